// Bedrock's structure files: little-endian NBT, with two layers of indices into one palette.

#include <algorithm>

#include "base/losses.hpp"
#include "blocks/block_list.hpp"
#include "formats/bedrock/chunk_import.hpp"
#include "formats/common/cursor.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/listed_cells.hpp"
#include "platform/numbers.hpp"
#include "world/biome_column.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace bedrock {
namespace {

constexpr int kMaxStructureHeight = 4096;
constexpr int kMaxStructureWidth = 1 << 20;

std::optional<Vec3i> three_integers(const Nbt& list) {
  if (list.integer_count() != 3) return std::nullopt;
  return Vec3i(list.integer_at(0), list.integer_at(1), list.integer_at(2));
}

/// Presents a structure as chunks, with its corner at the origin. Its tags must outlive it.
class Structure {
 public:
  static Result<Structure> of(const Nbt& root) {
    Structure made;
    made.size_ = three_integers(root["size"]).value_or(Vec3i(-1));
    const Vec3i size = made.size_;
    if (std::min({size.x, size.y, size.z}) < 0) return fail(ErrorCode::damaged, "the structure has no valid size");
    if (size.y > kMaxStructureHeight || std::max(size.x, size.z) > kMaxStructureWidth) {
      return fail(ErrorCode::too_large, "the structure passes the limit of {} blocks in height and {} in width",
                  with_commas(kMaxStructureHeight), with_commas(kMaxStructureWidth));
    }
    for (const Nbt& layer : root["structure"]["block_indices"]) made.layers_.push_back(&layer);
    if (made.layers_.size() > 1 && made.layers_.back()->integer_count() == 0) made.layers_.pop_back();
    const auto is_whole = [&](const Nbt* layer) { return layer->integer_count() == made.volume(); };
    if (made.layers_.empty() || made.layers_.size() > 2 || !std::ranges::all_of(made.layers_, is_whole))
      return fail(ErrorCode::damaged, "its layers do not hold {} x {} x {} blocks", size.x, size.y, size.z);
    const Nbt& palette = root["structure"]["palette"]["default"];
    for (const Nbt& entry : palette["block_palette"]) made.palette_.push_back(&entry);
    for (const Nbt& data : palette["block_position_data"]) CAIRN_TRY(made.add_position_data(data));
    return made;
  }

  Box extent() const { return volume() == 0 ? Box{} : Box{Vec3i(0), size_ - 1}; }

  /// Each block states the release in which a block's states last changed, a byte for each part.
  int data_version() const {
    constexpr std::array<std::int64_t, 3> kLastChange{1, 21, 60};
    std::int64_t newest = 0;
    for (const Nbt* entry : palette_) newest = std::max(newest, (*entry)["version"].integer().value_or(0));
    const std::array release{newest >> 24, newest >> 16 & 255, newest >> 8 & 255};
    return release >= kLastChange || newest == 0 ? kNewestDataVersion : matching_data_version(release);
  }

  Result<ChunkData> load(Vec3i place, BlockCache& cache) const {
    ChunkData chunk{.extent = cells_of_chunk(place).clipped(extent())};
    if (chunk.extent.empty()) return chunk;
    for (int y = 0; y <= chunk.extent.max.y >> 4; ++y) {
      const Vec3i corner = 16 * Vec3i(place.x, y, place.z);
      for (const Nbt* layer : layers_) {
        CAIRN_ASSIGN(chunk.sub_chunks[y].emplace_back(),
                     storage(*layer, extent().clipped({corner, corner + 15}), cache));
      }
    }
    const auto [first, end] = position_data_.equal_range(place);
    for (auto data = first; data != end; ++data) add_to_chunk(data->second, chunk);
    return chunk;
  }

  /// Returns the leaves of `Metadata::listed_cells`, or none if the structure has no voids.
  Result<std::vector<PlacedChunk>> listed_cells(const Reading& reading) const {
    minecraft::ListedCells listed;
    bool has_voids = false;
    for (std::size_t index = 0; index < volume(); ++index) {
      if (layers_[0]->integer_at(index) == -1) {
        has_voids = true;
      } else {
        CAIRN_TRY(listed.add(cell_at(index), reading.budget));
      }
    }
    return has_voids ? listed.leaves() : std::vector<PlacedChunk>();
  }

 private:
  struct PositionData {
    Vec3i cell;
    const Nbt* tag;
  };

  std::uint64_t volume() const { return std::uint64_t{1} * size_.x * size_.y * size_.z; }

  /// The cells have Z fastest, then Y, then X.
  std::size_t index_of(Vec3i cell) const { return (std::size_t{1} * cell.x * size_.y + cell.y) * size_.z + cell.z; }
  Vec3i cell_at(std::size_t index) const {
    return {index / size_.z / size_.y, index / size_.z % size_.y, index % size_.z};
  }

  Result<void> add_position_data(const Nbt& data) {
    std::uint64_t index = 0;
    if (read_number(data.name(), index).error != std::errc() || index >= volume())
      return fail(ErrorCode::damaged, "it has data for a block outside the structure");
    const Vec3i cell = cell_at(index);
    position_data_.emplace(Vec3i(cell.x >> 4, 0, cell.z >> 4), PositionData{cell, &data});
    return {};
  }

  static void add_to_chunk(const PositionData& data, ChunkData& chunk) {
    if (const Nbt& entity = (*data.tag)["block_entity_data"]; entity.type() == minecraft::NbtType::compound) {
      const bool fits =
          minecraft::NbtTree(std::endian::little).parse(bytes_with_header(entity), kMaxEntityTags).has_value();
      if (fits) put_bytes(chunk.block_entities[data.cell] = {}, bytes_with_header(entity));
      if (!fits) chunk.skipped.push_back({"block_entities", data.cell});
    }
    const Nbt& ticks = (*data.tag)["tick_queue_data"];
    chunk.skipped.insert(chunk.skipped.end(), std::ranges::distance(ticks), {"scheduled_ticks", data.cell});
  }

  /// An index of -1 is a structure void, which leaves a cell empty.
  Result<BlockStorage> storage(const Nbt& layer, const Box& cells, BlockCache& cache) const {
    BlockStorage made{.palette = {&cache.air()}, .cells = std::vector<std::uint16_t>(kSectionCells)};
    std::unordered_map<std::int64_t, std::uint16_t> places{{-1, 0}};
    std::vector<std::int64_t> used;
    for_each_cell(cells, [&](Vec3i cell) {
      const auto [found, is_new] = places.try_emplace(layer.integer_at(index_of(cell)), places.size());
      if (is_new) used.push_back(found->first);
      made.cells[storage_index(cell)] = found->second;
    });
    for (const std::int64_t entry : used) {
      if (entry < 0 || entry >= std::ssize(palette_))
        return fail(ErrorCode::damaged, "a block uses entry {} of a palette of {}", entry, palette_.size());
      CAIRN_ASSIGN(made.palette.emplace_back(), cache.of_entry(*palette_[entry]));
    }
    if (used.empty()) made.cells = {};
    return made;
  }

  Vec3i size_{};
  std::vector<const Nbt*> layers_;
  std::vector<const Nbt*> palette_;
  std::multimap<Vec3i, PositionData, CellOrder> position_data_;  // By chunk.
};

bool is_mcstructure(Bytes bytes) {
  Cursor input(bytes);
  if (as_text(input.take(3)) != std::string_view("\x0a\0\0", 3)) return false;
  input.skip(1);
  return matches("format_version size structure structure_world_origin",
                 as_text(input.take(input.read<std::uint16_t>())));
}

Result<WorldState> read_mcstructure(Bytes bytes, const Reading& reading) {
  constexpr std::size_t kMaxStructureTags = 1 << 24;
  minecraft::NbtTree tree(std::endian::little);
  CAIRN_ASSIGN(const Nbt* root, tree.parse(bytes, kMaxStructureTags));
  CAIRN_TRY(reading.budget.hold(tree.tag_count(), 2 * sizeof(Nbt)));
  CAIRN_ASSIGN(const Structure structure, Structure::of(*root));
  std::vector<Vec3i> places;
  for_each_cell(biome_leaves_of(structure.extent().at_tier(4)), [&](Vec3i place) { places.push_back(place); });

  ChunkLoader loader = [&](Vec3i place, BlockCache& cache) {
    reading.drop_pages();
    return structure.load(place, cache);
  };
  // A structure with a damaged part is refused whole, like any schematic.
  OpenOptions options = reading.options;
  options.warn = nullptr;
  options.minecraft.strict = false;
  DamageReport damage("", options);
  CAIRN_ASSIGN(ImportedChunks read, import_chunks(std::move(places), [&] { return loader; }, options, damage));
  if (!damage.first_message().empty()) return fail(ErrorCode::damaged, "{}", damage.first_message());

  CAIRN_ASSIGN(std::vector<PlacedChunk> listed, structure.listed_cells(reading));
  CAIRN_TRY(import_metadata(read.state, {{Metadata::listed_cells, std::move(listed)}}));

  Source& source = read.state.source;
  add_loss(source.skipped, "entities", std::ranges::distance((*root)["structure"]["entities"]));
  source.minecraft = {.data_version = structure.data_version(),
                      .extent = structure.extent(),
                      .copied_from = three_integers((*root)["structure_world_origin"])};
  return std::move(read.state);
}

}  // namespace
}  // namespace bedrock

Format mcstructure_format() {
  return {.name = "mcstructure",
          .recognize = bedrock::is_mcstructure,
          .read = bedrock::read_mcstructure,
          .zipped_extensions = ".mcstructure"};
}

}  // namespace cairn
