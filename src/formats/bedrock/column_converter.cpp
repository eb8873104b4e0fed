#include "formats/bedrock/column_converter.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/bedrock/java_data.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::size_t kMostCachedBlocks = 1 << 14;

Vec3i chunk_place_of(Vec3i cell) { return {cell.x >> 4, 0, cell.z >> 4}; }

template <typename Map>
const auto* value_at(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

/// Builds a palette of voxels in which each occurs once.
class VoxelPalette {
 public:
  explicit VoxelPalette(std::vector<Voxel>& voxels) : voxels_(voxels) {}

  std::uint16_t place_of(Voxel voxel) {
    if (last_ >= voxels_.size() || voxels_[last_] != voxel) last_ = std::ranges::find(voxels_, voxel) - voxels_.begin();
    if (last_ == voxels_.size()) voxels_.push_back(voxel);
    return static_cast<std::uint16_t>(last_);
  }

 private:
  std::vector<Voxel>& voxels_;
  std::size_t last_ = 0;
};

/// A brick's cells, like a sub-chunk's, have Y fastest, so each of its columns is copied whole.
void put_sub_chunk(ChunkDraft& draft, Vec3i corner, const Storage<Voxel>& voxels) {
  if (voxels.cells.empty()) {
    minecraft::clear_section(draft, corner, voxels.palette[0]);
  } else if (voxels.palette.size() > 256) {
    for (int index = 0; index < kSectionCells; ++index) draft.set(corner + storage_position(index), voxels.at(index));
  } else {
    std::array<std::uint8_t, kSectionCells> narrow;
    std::ranges::transform(voxels.cells, narrow.begin(), [](auto place) { return static_cast<std::uint8_t>(place); });
    for_each_cell({Vec3i(0), Vec3i(1)}, [&](Vec3i part) {
      std::array<std::uint8_t, kBrickCells> places;
      for_each_cell({Vec3i(0), {kBrickSize - 1, 0, kBrickSize - 1}}, [&](Vec3i foot) {
        std::memcpy(&places[cell_number(foot)], &narrow[storage_index(part * kBrickSize + foot)], kBrickSize);
      });
      draft.assign(brick_number(corner + part * kBrickSize), places, voxels.palette);
    });
  }
}

BiomeSection numbered_biomes(const BiomeStorage& biomes, BiomeColumn& column) {
  std::vector<std::uint16_t> numbers;
  numbers.reserve(biomes.palette.size());
  for (const JavaBiome* biome : biomes.palette) numbers.push_back(column.number(biome->name));
  if (biomes.cells.empty()) return {{numbers[0]}};
  BiomeSection section{std::vector<std::uint16_t>(kSectionCells)};
  for (int cell = 0; cell < kSectionCells; ++cell)
    section.numbers[cell] = numbers[biomes.cells[storage_index(minecraft::section_position(cell))]];
  section.shrink();
  return section;
}

}  // namespace

ColumnConverter::ColumnConverter(ChunkLoader loader, const minecraft::BiomeTable& biomes,
                                 minecraft::MaterialInterner& materials, std::span<const Box> regions)
    : loader_(std::move(loader)), biome_table_(biomes), materials_(materials), regions_(regions) {}

const Result<ChunkData>& ColumnConverter::chunk_at(Vec3i place) {
  const Result<ChunkData>* known = value_at(loaded_, place);
  return known != nullptr ? *known : loaded_.emplace(place, loader_(place, *cache_)).first->second;
}

const ChunkData* ColumnConverter::chunk_with(Vec3i cell) {
  const Result<ChunkData>& chunk = chunk_at(chunk_place_of(cell));
  return chunk ? &*chunk : nullptr;
}

const Block& ColumnConverter::block(Vec3i step) {
  const Vec3i cell = cell_ + step;
  if (blocks_ != nullptr && (cell >> 4) == (cell_ >> 4)) return *blocks_->at(storage_index(cell));
  const ChunkData* chunk = chunk_with(cell);
  const SubChunk* layers = chunk != nullptr ? value_at(chunk->sub_chunks, cell.y >> 4) : nullptr;
  return layers != nullptr ? *layers->front().at(storage_index(cell)) : cache_->air();
}

const Nbt& ColumnConverter::entity(Vec3i step) {
  const ChunkData* chunk = chunk_with(cell_ + step);
  const Blob* bytes = chunk != nullptr ? value_at(chunk->block_entities, cell_ + step) : nullptr;
  return bytes != nullptr ? *tree_.parse(*bytes, kMaxEntityTags).value_or(&Nbt::missing()) : Nbt::missing();
}

/// Chunks that are kept point into the cache of blocks, so they go when it does.
void ColumnConverter::forget_chunks_far_from(Vec3i place) {
  if (cache_ == nullptr || cache_->size() > kMostCachedBlocks) {
    loaded_.clear();
    cache_ = std::make_unique<BlockCache>(biome_table_, materials_);
  }
  const Vec3i first = (place >> 1) * 2;
  const Box reach{first - Vec3i(1, 0, 1), first + Vec3i(2, 0, 2)};
  std::erase_if(loaded_, [&](const auto& entry) { return !reach.contains(entry.first); });
}

bool ColumnConverter::is_counted(std::optional<Vec3i> cell) const {
  return !cell || regions_.empty() ||
         std::ranges::any_of(regions_, [&](const Box& box) { return box.contains(*cell); });
}

Block& ColumnConverter::with_other_layers(Block& block, const SubChunk& layers, int index) {
  Block* result = &block;
  for (const BlockStorage& layer : std::span(layers).subspan(1)) {
    const Block& other = *layer.at(index);
    if (other.is_air || (block.holds_water && other.state.path() == "water")) continue;
    // Java's waterlogged blocks are sources, so flowing water would flood what is around it.
    if (Block* wet = other.is_water_source ? cache_->in_water(block) : nullptr) {
      result = wet;
    } else if (is_counted(cell_)) {
      add_loss(skipped_, other.state.path() == "water" ? "waterlogging" : "second_layer_blocks");
    }
  }
  return *result;
}

Storage<Voxel> ColumnConverter::voxels_of(const SubChunk& layers, Vec3i corner, const BiomeStorage* biomes) {
  constexpr std::uint16_t kByCell = 0xFFFF;
  blocks_ = layers.data();
  const bool has_other_layers = std::ranges::any_of(std::span(layers).subspan(1), [](const BlockStorage& layer) {
    return !layer.cells.empty() || !layer.palette[0]->is_air;
  });
  const bool has_mixed_biomes = biomes != nullptr && !biomes->cells.empty();
  const auto tints_at = [&](int index) { return biomes != nullptr ? biomes->at(index)->tints : minecraft::kPlains; };

  // Most blocks are the same voxel wherever they are in the sub-chunk. Each is resolved when a cell first has it.
  Storage<Voxel> voxels;
  VoxelPalette palette(voxels.palette);
  std::vector<std::uint16_t> places(blocks_->palette.size(), kByCell);
  const auto resolve = [&](int index, std::size_t entry) {
    Block& stored = *blocks_->palette[entry];
    cell_ = corner + storage_position(index);
    Block& dry = in_context(stored, *this, *cache_);
    Block& placed = has_other_layers ? with_other_layers(dry, layers, index) : dry;
    const std::uint16_t place = palette.place_of(placed.entry.voxel(tints_at(index)));
    const bool varies = stored.context != Context::none || (has_mixed_biomes && stored.entry.is_tinted());
    if (!varies && &placed == &stored) places[entry] = place;
    return place;
  };
  if (blocks_->cells.empty() && !has_other_layers) {
    resolve(0, 0);
    if (places[0] != kByCell) return voxels;
  }
  voxels.cells = blocks_->cells;
  voxels.cells.resize(kSectionCells);
  const auto is_shared = [&](int index) {
    return std::ranges::any_of(std::span(layers).subspan(1),
                               [&](const auto& layer) { return !layer.at(index)->is_air; });
  };
  for (int index = 0; index < kSectionCells; ++index) {
    std::uint16_t& cell = voxels.cells[index];
    cell = places[cell] == kByCell || (has_other_layers && is_shared(index)) ? resolve(index, cell) : places[cell];
  }
  return voxels;
}

void ColumnConverter::add_metadata(const ChunkData& chunk, MetadataBuilder& metadata) {
  blocks_ = nullptr;
  for (const auto& [cell, bytes] : chunk.block_entities) {
    cell_ = cell;
    const Block& owner = block(Vec3i(0));
    Losses uncounted;
    // The game ignores a block entity whose block is gone.
    if (!owner.is_air)
      add_block_entity(entity(Vec3i(0)), cell, owner.state, metadata, is_counted(cell) ? skipped_ : uncounted);
  }
  for (const SkippedThing& thing : chunk.skipped) add_loss(skipped_, thing.kind, is_counted(thing.cell) ? 1 : 0);
  const Vec3i place = chunk_place_of(chunk.extent.min);
  const BiomeStorage* last = nullptr;
  BiomeSection section;
  for (const auto& [y, biomes] : chunk.biomes) {
    BiomeColumn& column = metadata.biomes_at(chunk.extent.min);
    if (std::exchange(last, biomes.get()) != biomes.get()) section = numbered_biomes(*biomes, column);
    column.set_section({place.x, y, place.z}, section);
  }
}

Result<ConvertedColumn> ColumnConverter::convert(std::span<const Vec3i> places) {
  forget_chunks_far_from(places.front());
  ConvertedColumn column;
  MetadataBuilder metadata;
  std::map<int, ChunkDraft> drafts;
  for (const Vec3i place : places) {
    const Result<ChunkData>& chunk = chunk_at(place);
    if (!chunk)
      column.damage.push_back(fmt::format("chunk ({}, {}) is damaged: {}", place.x, place.z, chunk.error().message));
    if (!chunk || chunk->extent.empty()) continue;
    ++column.chunks_read;
    column.extent = column.extent.joined(chunk->extent);
    for (const auto& [y, layers] : chunk->sub_chunks) {
      const Vec3i corner = 16 * Vec3i(place.x, y, place.z);
      const auto* biomes = value_at(chunk->biomes, y);
      const Storage<Voxel> voxels = voxels_of(layers, corner, biomes != nullptr ? biomes->get() : nullptr);
      if (voxels.palette.size() > 1 || !voxels.palette[0].is_air()) put_sub_chunk(drafts[y >> 1], corner, voxels);
    }
    add_metadata(*chunk, metadata);
  }
  // A file that cannot be read at all is no damage to one chunk, even if only a neighbour needed it.
  for (const auto& [place, chunk] : loaded_) {
    if (!chunk && chunk.error().code == ErrorCode::io) return tl::unexpected(chunk.error());
  }
  for (const auto& [y, draft] : drafts)
    column.chunks.push_back({{places.front().x >> 1, y, places.front().z >> 1}, draft.finish()});
  CAIRN_ASSIGN(column.metadata, metadata.finish());
  column.skipped = std::exchange(skipped_, {});
  return column;
}

}  // namespace cairn::bedrock
