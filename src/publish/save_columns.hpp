#pragma once

#include "formats/minecraft/save_reader.hpp"
#include "publish/block_column.hpp"

namespace cairn::published {

/// The columns of one dimension of a Java save, which the game may be writing. Of each chunk, it decodes only the
/// sections that are asked for.
class SaveColumns final : public ColumnSource {
 public:
  /// `reader` must outlive it.
  explicit SaveColumns(minecraft::SaveReader& reader);

  /// Returns the places of the columns in a tile of the plan.
  std::vector<Vec3i> places_in(Vec3i tile) const;

  /// Returns what `BlockColumn::stamp` would be for each of those, without decoding anything.
  Result<std::vector<std::uint64_t>> stamps_in(Vec3i tile) const;

  /// Whether a column has blocks from before 1.13, whose shapes depend on the chunks around them.
  bool depends_on_neighbors(Vec3i place) const;

  bool has(Vec3i place) const override;
  Result<std::unique_ptr<BlockColumn>> read(Vec3i place) override;
  Result<MaterialNames::Table> materials() override;
  Material material(std::uint32_t id) const override { return reader_.materials().at(id); }
  Voxel filler() const override { return filler_; }
  const std::string& dimension() const override { return reader_.plan().source.dimension; }

 private:
  class Column;

  /// Returns the chunks of a column that the options want.
  std::vector<minecraft::PlannedChunk> chunks_of(Vec3i place) const;
  const minecraft::PlannedChunk* planned(minecraft::ChunkPos place) const;
  Result<std::vector<minecraft::ChunkRecord>> records_of(std::span<const minecraft::PlannedChunk> chunks) const;

  minecraft::SaveReader& reader_;
  Voxel filler_;
  MaterialNames::Table table_;
  Pool<minecraft::RecordParser> parsers_;
  Pool<std::optional<minecraft::ChunkReader>> readers_;
};

}  // namespace cairn::published
