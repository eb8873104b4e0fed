#pragma once

#include "cairn/minecraft.hpp"
#include "formats/bedrock/block_context.hpp"
#include "formats/bedrock/chunk_data.hpp"
#include "world/metadata_builder.hpp"

namespace cairn::bedrock {

/// What the 2 x 2 Minecraft chunks under one column of Cairn's chunks became.
struct ConvertedColumn {
  std::vector<PlacedChunk> chunks;
  MetadataLeaves metadata;
  Box extent;
  std::uint64_t chunks_read = 0;
  Losses skipped;
  std::vector<std::string> damage;  ///< A message for each damaged chunk.
};

/// Turns Bedrock's chunks into voxels and metadata. It loads a neighbouring chunk only if a block on the border depends
/// on it. It is for one thread.
class ColumnConverter : private Surroundings {
 public:
  ColumnConverter(ChunkLoader loader, const minecraft::BiomeTable& biomes, minecraft::MaterialInterner& materials,
                  std::span<const Box> regions);

  /// `places` are chunks of one column. Those that do not exist add nothing.
  Result<ConvertedColumn> convert(std::span<const Vec3i> places);

 private:
  const Block& block(Vec3i step) override;
  const Nbt& entity(Vec3i step) override;

  const Result<ChunkData>& chunk_at(Vec3i place);
  const ChunkData* chunk_with(Vec3i cell);
  void forget_chunks_far_from(Vec3i place);
  bool is_counted(std::optional<Vec3i> cell) const;
  Block& with_other_layers(Block& block, const SubChunk& layers, int index);
  Storage<Voxel> voxels_of(const SubChunk& layers, Vec3i corner, const BiomeStorage* biomes);
  void add_metadata(const ChunkData& chunk, MetadataBuilder& metadata);

  ChunkLoader loader_;
  const minecraft::BiomeTable& biome_table_;
  minecraft::MaterialInterner& materials_;
  std::span<const Box> regions_;
  std::unique_ptr<BlockCache> cache_;
  std::map<Vec3i, Result<ChunkData>, CellOrder> loaded_;
  minecraft::NbtTree tree_{std::endian::little};
  Losses skipped_;
  Vec3i cell_{};                          // The cell whose surroundings are asked for.
  const BlockStorage* blocks_ = nullptr;  // The first layer of its sub-chunk, if that is at hand.
};

}  // namespace cairn::bedrock
