// Reads MagicaVoxel scenes. Models are cut into tiles, each placed tile is binned by the chunks that it touches, and
// then the chunks are made one by one. So each thread unpacks only one chunk, however scattered the scene is.

#include <glm/common.hpp>
#include <set>

#include <utility>
#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/common/cursor.hpp"
#include "formats/formats.hpp"
#include "formats/original.hpp"
#include "formats/vox/vox_animation.hpp"
#include "formats/vox/vox_scene.hpp"
#include "store/world_sink.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

constexpr int kTileShift = 4;

using VoxVoxel = std::array<std::uint8_t, 4>;  // X, y, z and a palette index.

/// The voxels of a model within one cube of 16 a side. Where two have the same cell, the later one counts.
class VoxTile {
 public:
  void add(VoxVoxel voxel) {
    min_ = glm::min(min_, Vec3i(voxel[0], voxel[1], voxel[2]));
    max_ = glm::max(max_, Vec3i(voxel[0], voxel[1], voxel[2]));
    if (listed_.size() == kCells / sizeof voxel) {
      grid_.resize(kCells);
      for (const VoxVoxel earlier : std::exchange(listed_, {})) grid_[place_of(earlier)] = earlier[3];
    }
    if (grid_.empty()) {
      listed_.push_back(voxel);
    } else {
      grid_[place_of(voxel)] = voxel[3];
    }
  }

  Vec3i min() const { return min_; }
  Vec3i max() const { return max_; }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const VoxVoxel& voxel : listed_) visit(voxel);
    const Vec3i corner = min_ & ~15;
    for (int place = 0; place < std::ssize(grid_); ++place) {
      if (grid_[place] == 0) continue;
      const glm::vec<3, std::uint8_t> cell = corner + Vec3i(place & 15, place >> 4 & 15, place >> 8);
      visit(VoxVoxel{cell.x, cell.y, cell.z, grid_[place]});
    }
  }

 private:
  static constexpr std::size_t kCells = 1 << (3 * kTileShift);

  static int place_of(VoxVoxel voxel) { return (voxel[2] & 15) << 8 | (voxel[1] & 15) << 4 | (voxel[0] & 15); }

  Vec3i min_{255};
  Vec3i max_{0};
  std::vector<VoxVoxel> listed_;
  std::vector<std::uint8_t> grid_;  // Palette indices. It replaces the list once that would be the larger.
};

struct TiledModel {
  std::vector<VoxTile> tiles;
  std::uint64_t without_color = 0;  ///< Entries with index 0, which means no voxel.
  std::bitset<256> indices;         ///< The palette indices that its voxels use.
};

struct PlacedTile {
  const AxisMap* to_world;
  const VoxTile* tile;
};

using TilesByChunk = std::unordered_map<Vec3i, std::vector<PlacedTile>, CellHash>;

Result<TiledModel> cut_into_tiles(const VoxFile& file, std::size_t number, const Reading& reading) {
  const VoxModel& model = file.models[number];
  TiledModel tiled;
  const Vec3i across = (model.size >> kTileShift) + 1;
  std::vector<std::uint16_t> slots(static_cast<std::size_t>(across.x) * across.y *
                                   across.z);  // A tile's number plus 1.
  for (Cursor input(model.voxels); input.remaining() != 0;) {
    const auto voxel = input.read<VoxVoxel>();
    if (input.offset() % (1 << 20) == 0) reading.drop_pages();
    const Vec3i cell(voxel[0], voxel[1], voxel[2]);
    if (cell.x >= model.size.x || cell.y >= model.size.y || cell.z >= model.size.z) {
      return fail(ErrorCode::damaged, "model {} has a voxel at ({}, {}, {}), outside its size of {} x {} x {}", number,
                  cell.x, cell.y, cell.z, model.size.x, model.size.y, model.size.z);
    }
    if (voxel[3] == 0) {
      ++tiled.without_color;
      continue;
    }
    const Vec3i place = cell >> kTileShift;
    std::uint16_t& slot = slots[(place.z * across.y + place.y) * across.x + place.x];
    if (slot == 0) {
      tiled.tiles.emplace_back();
      slot = static_cast<std::uint16_t>(tiled.tiles.size());
    }
    tiled.tiles[slot - 1].add(voxel);
    tiled.indices[voxel[3]] = true;
  }
  return tiled;
}

Result<TilesByChunk> list_by_chunk(std::span<const VoxInstance> instances, std::span<const TiledModel> models) {
  TilesByChunk lists;
  for (const VoxInstance& instance : instances) {
    for (const VoxTile& tile : models[instance.model].tiles) {
      const Vec3l a = instance.to_world(tile.min());
      const Vec3l b = instance.to_world(tile.max());
      if (a != Vec3l(Vec3i(a)) || b != Vec3l(Vec3i(b))) {
        return fail(ErrorCode::too_large, "the scene puts model {} beyond 32-bit coordinates", instance.model);
      }
      for_each_cell(Box::between(a, b).at_tier(kChunkShift),
                    [&](Vec3i place) { lists[place].push_back({&instance.to_world, &tile}); });
    }
  }
  return lists;
}

Chunk draw_tiles(Vec3i place, std::span<const PlacedTile> tiles, std::span<const Voxel> palette, Chunk before) {
  ChunkDraft draft(std::move(before));
  for (const auto& [to_world, tile] : tiles) {
    const Vec3i axis = to_world->axis;
    const Vec3i sign = to_world->sign;
    const Vec3i offset = to_world->offset - Vec3l(place * kChunkSize);
    tile->for_each([&](const VoxVoxel& voxel) {
      const Vec3i cell = sign * Vec3i(voxel[axis.x], voxel[axis.y], voxel[axis.z]) + offset;
      if ((cell.x | cell.y | cell.z) >> kChunkShift == 0) draft.set(cell, palette[voxel[3]]);
    });
  }
  return draft.finish();
}

std::uint64_t voxels_of(const VoxModel& model) { return model.voxels.size() / sizeof(VoxVoxel); }

/// Refuses a graph that expands past the limits, before any of it is drawn. Returns how many voxels it places.
Result<std::uint64_t> check_scene_size(const VoxFile& file, const VoxScene& scene) {
  constexpr std::uint64_t kMaxPlacedVoxels = std::uint64_t{1} << 33;
  std::uint64_t placed = 0;
  std::vector<Vec3i> places;
  for (const VoxInstance& instance : scene.instances) {
    const VoxModel& model = file.models[instance.model];
    placed += voxels_of(model);
    if (!model.voxels.empty()) places.push_back(chunk_of(Vec3i(instance.to_world(Vec3i(0)))));
  }
  if (placed > kMaxPlacedVoxels) {
    return fail(ErrorCode::too_large, "its instances come to {} voxels, past the limit of {}", with_commas(placed),
                with_commas(kMaxPlacedVoxels));
  }
  CAIRN_TRY(count_coarse_chunks(std::move(places)));
  return placed;
}

/// Draws a scene's instances in order, as many at a time as fit in memory.
class VoxPainter {
 public:
  VoxPainter(const VoxFile& file, const Reading& reading, const VoxPlaces* only = nullptr)
      : file_(file),
        reading_(reading),
        only_(only),
        models_(file.models.size()),
        sink_({.material_table = std::make_shared<const MaterialList>(file.materials)}, reading.options) {
    for (std::size_t index = 1; index < palette_.size(); ++index) {
      const std::uint32_t id = file.swatch_of_index[index];
      if (id < file.materials.size()) palette_[index] = Voxel::of_material(id, file.materials[id]);
    }
  }

  Result<WorldState> draw(const VoxScene& scene) {
    CAIRN_ASSIGN(total_, check_scene_size(file_, scene));
    for (std::span<const VoxInstance> rest = scene.instances; !rest.empty();) {
      std::set<std::size_t> used;
      const std::size_t count = take_batch(rest, used);
      CAIRN_TRY(draw_batch(rest.first(count), {used.begin(), used.end()}));
      rest = rest.subspan(count);
    }
    return sink_.finish();
  }

  /// Models that have been drawn keep their counts, but not their tiles.
  std::span<const TiledModel> models() const { return models_; }

 private:
  /// Returns how many of the first instances to draw together, and lists their models in `used`.
  std::size_t take_batch(std::span<const VoxInstance> instances, std::set<std::size_t>& used) const {
    constexpr std::uint64_t kBytesToListATile = 192;
    std::size_t count = 0;
    for (std::uint64_t bytes = 0; count < instances.size() && bytes < reading_.options.max_memory / 16; ++count) {
      const VoxModel& model = file_.models[instances[count].model];
      const Vec3l tiles = (model.size >> kTileShift) + 1;
      bytes += kBytesToListATile * std::min<std::uint64_t>(voxels_of(model), tiles.x * tiles.y * tiles.z);
      if (used.insert(instances[count].model).second) bytes += 2 * model.voxels.size();
    }
    return count;
  }

  Result<void> draw_batch(std::span<const VoxInstance> instances, const std::vector<std::size_t>& used) {
    CAIRN_TRY(parallel_for(used.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(models_[used[i]], cut_into_tiles(file_, used[i], reading_));
      return {};
    }));
    reading_.drop_pages();
    CAIRN_ASSIGN(const TilesByChunk lists, list_by_chunk(instances, models_));
    std::vector<Vec3i> places;
    for (const auto& list : lists) {
      if (only_ == nullptr || only_->contains(list.first)) places.push_back(list.first);
    }
    std::ranges::sort(places, CellOrder{});

    double voxels = 0;
    for (const VoxInstance& instance : instances)
      voxels += static_cast<double>(voxels_of(file_.models[instance.model]));
    for (std::size_t first = 0; first < places.size(); first += sink_.batch_size()) {
      std::vector<PlacedChunk> chunks(std::min(sink_.batch_size(), places.size() - first));
      CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
        const Vec3i place = places[first + i];
        CAIRN_ASSIGN(Chunk before, sink_.index().chunk(place));
        chunks[i] = {place, draw_tiles(place, lists.at(place), palette_, std::move(before))};
        return {};
      }));
      done_ += voxels * static_cast<double>(chunks.size()) / static_cast<double>(places.size());
      CAIRN_TRY(sink_.put(std::move(chunks)));
      CAIRN_TRY(sink_.report("reading", done_, static_cast<double>(total_)));
    }
    for (const std::size_t number : used) models_[number].tiles = std::vector<VoxTile>();
    return {};
  }

  const VoxFile& file_;
  const Reading& reading_;
  const VoxPlaces* only_;
  std::vector<TiledModel> models_;
  WorldSink sink_;
  std::array<Voxel, 256> palette_{};  // Indexed by the file's palette index.
  std::uint64_t total_ = 0;           // How many voxels the scene places.
  double done_ = 0;
};

/// Counts what the scene leaves out. It fails if that is every voxel of the file.
Result<Source> vox_source(const VoxFile& file, const VoxScene& scene, std::span<const TiledModel> models) {
  Source source{.camera = file.camera, .skipped = scene.skipped, .lighting = file.lighting};
  std::bitset<256> indices;
  for (const TiledModel& model : models) {
    add_loss(source.skipped, "voxels_of_index_0", model.without_color);
    indices |= model.indices;
  }
  add_loss(source.skipped, "material_properties", (indices & file.has_unkept_properties).count());
  if (indices.any()) return source;
  for (const auto& [kind, cause] : {std::array{"hidden_instances", "are hidden; show them in MagicaVoxel and save it"},
                                    {"unused_models", "are in models that its scene does not place"},
                                    {"later_frames", "are in later frames, and a still has only the first"},
                                    {"voxels_of_index_0", "have the palette index 0, which means no voxel"}}) {
    if (source.skipped.contains(kind)) return fail(ErrorCode::unsupported, "all of its voxels {}", cause);
  }
  return source;
}

/// MagicaVoxel's ground is at a height of 0, and hides what reaches below it. A world that lies clear of that, or
/// mostly under it, stands on the ground instead.
void place_vox_ground(const Box& bounds, std::optional<StoredLighting>& lighting) {
  if (lighting && lighting->ground && bounds.min.y < 0 && bounds.max.y > -std::int64_t{bounds.min.y})
    lighting->ground->height = 0;
}

void warn_if_mostly_hidden(const VoxScene& scene, const Reading& reading) {
  const auto hidden = scene.skipped.find("hidden_instances");
  if (hidden == scene.skipped.end() || hidden->second < scene.instances.size()) return;
  reading.warn(fmt::format("{} of its {} instances are hidden; to bring them in, show them in MagicaVoxel and save it",
                           hidden->second, hidden->second + scene.instances.size()));
}

Result<WorldState> read_vox(Bytes bytes, const Reading& reading) {
  CAIRN_ASSIGN(const VoxFile file, parse_vox(bytes));
  CAIRN_ASSIGN(const VoxScene scene, flatten_vox(file));
  VoxPainter painter(file, reading);
  CAIRN_ASSIGN(WorldState state, painter.draw(scene));
  CAIRN_ASSIGN(state.source, vox_source(file, scene, painter.models()));
  place_vox_ground(state.tiers[0].bounds(), state.source.lighting);
  warn_if_mostly_hidden(scene, reading);
  return state;
}

}  // namespace

Result<WorldState> paint_vox(const VoxFile& file, const VoxScene& scene, const Reading& reading,
                             const VoxPlaces* only) {
  return VoxPainter(file, reading, only).draw(scene);
}

Format vox_format() {
  return {.name = "vox",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(kVoxSignature); },
          .read = read_vox,
          .extension = ".vox",
          .write = write_vox,
          .read_original = read_vox_original,
          .zipped_extensions = ".vox"};
}

}  // namespace cairn
