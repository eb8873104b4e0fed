#include "path/lamp_search.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <queue>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "path/chunk_lamps.hpp"
#include "path/color.hpp"

namespace cairn::paths {
namespace {

constexpr std::size_t kMostLamps = std::size_t{1} << 19;
constexpr std::size_t kMostSearchedChunks = std::size_t{1} << 17;
constexpr std::size_t kMostGeneratedChunks = std::size_t{1} << 13;
constexpr std::size_t kSearchBatch = 64;

using EmissiveCells = std::vector<EmissiveCell>;

/// An object, or an aligned cube of 2^level chunks a side in one of the world's grids.
struct SearchItem {
  double distance = 0;
  std::uint32_t grid = 0;
  int level = 0;
  Vec3i index{};
  const Instance* instance = nullptr;

  bool operator<(const SearchItem& other) const { return distance > other.distance; }
};

class LampSearch {
 public:
  LampSearch(const TracedScene& traced, bool surfaces) : traced_(traced), scene_(*traced.scene), surfaces_(surfaces) {}

  Result<LampList> run(std::span<const Light> lights) && {
    for (const Light& light : lights) add_light(light);
    start_world();
    CAIRN_TRY(start_objects());
    while (!queue_.empty()) {
      CAIRN_ASSIGN(const std::vector<SearchItem> batch, next_batch());
      CAIRN_TRY(search(batch));
    }
    const vec3 centre = in_frame(traced_.centre);
    std::erase_if(list_.lamps, [&](const Lamp& lamp) {
      const float distance = glm::distance(lamp.centre, centre) - glm::length(lamp.radii);
      return !(lamp.power > 0) || (lamp.cell != 0 && static_cast<double>(distance) > list_.reach);
    });
    if (!surfaces_) list_.reach = 0;
    return std::move(list_);
  }

 private:
  vec3 in_frame(Vec3d point) const { return point - Vec3d(traced_.anchor); }

  uint add_extra(const LampList::Extra& extra) {
    if (extra == list_.extras.front()) return 0;
    if (extra != list_.extras.back()) list_.extras.push_back(extra);
    return static_cast<uint>(list_.extras.size() - 1) << 8;
  }

  void add_point(Vec3d position, vec3 intensity, vec3 direction = {0, 1, 0}, float outer = -3, float inner = -2) {
    const uint extra =
        add_extra({intensity.r, intensity.g, intensity.b, direction.x, direction.y, direction.z, outer, inner});
    list_.lamps.push_back({.centre = in_frame(position), .sides = extra, .power = mean_of(intensity)});
  }

  void add_light(const Light& light) {
    const vec3 intensity = linear_color(light.color) * static_cast<float>(light.intensity) * kPi;
    const auto cosine = [&](double share) {
      return static_cast<float>(std::cos(glm::radians(light.cone_degrees) / 2 * share));
    };
    if (light.cone_degrees < 360) {
      add_point(light.position, intensity, glm::normalize(light.direction), cosine(1), cosine(1 - light.softness));
    } else {
      add_point(light.position, intensity);
    }
  }

  void push_cubes(std::uint32_t grid, int level, const Box& cubes) {
    const int tier = scene_.grids[grid].tier;
    for_each_cell(cubes.clipped(scene_.grids[grid].bounds().at_tier(kChunkShift).at_tier(level)), [&](Vec3i index) {
      const Vec3d size(std::ldexp(kChunkSize, level + tier));
      const Extent extent{Vec3d(index) * size, (Vec3d(index) + 1.0) * size};
      queue_.push({extent.distance_to(traced_.centre), grid, level, index});
    });
  }

  void start_world() {
    constexpr int kTopLevel = 31 - kChunkShift;
    for (std::uint32_t grid = 0; grid < scene_.world_grids; ++grid) {
      if (traced_.materials[grid]->has_emitters) push_cubes(grid, kTopLevel, Box::everywhere());
      if (scene_.grids[grid].index().is_endless()) chunks_left_ = kMostGeneratedChunks;
    }
  }

  /// Searches each model once, whatever the number of its instances.
  Result<void> start_objects() {
    for (const Instance& instance : scene_.instances) {
      if (!traced_.materials[instance.grid]->has_emitters) continue;
      const Grid& grid = scene_.grids[instance.grid];
      const auto [known, added] = models_.try_emplace(instance.grid);
      if (added) {
        CAIRN_ASSIGN(const std::vector<Vec3i> chunks, grid.index().chunks_in());
        for (std::size_t i = 0; i < chunks.size() && known->second.size() <= kMostLamps; ++i) {
          CAIRN_ASSIGN(const EmissiveCells cells, emissive_cells(grid, *traced_.materials[instance.grid], chunks[i]));
          known->second.insert(known->second.end(), cells.begin(), cells.end());
        }
      }
      const Extent extent = instance.placement * Extent::of(grid.bounds(), grid.tier);
      if (!known->second.empty())
        queue_.push({.distance = extent.distance_to(traced_.centre), .grid = instance.grid, .instance = &instance});
    }
    return {};
  }

  /// Returns the nearest chunks and objects that have not been searched.
  Result<std::vector<SearchItem>> next_batch() {
    std::vector<SearchItem> batch;
    while (!queue_.empty() && batch.size() < kSearchBatch) {
      const SearchItem item = queue_.top();
      queue_.pop();
      if (item.level == 0) {
        batch.push_back(item);
        continue;
      }
      const Grid& grid = scene_.grids[item.grid];
      const Vec3i inside = glm::max(item.index * (1 << item.level), chunk_of(grid.bounds().min));
      CAIRN_ASSIGN(const Grid::Leaf leaf, grid.leaf(inside));
      const Voxel all = leaf.chunk.uniform();
      const bool emits = all.is_material() && traced_.materials[item.grid]->of(all, grid.tier).emitter != nullptr;
      if (emits || leaf.shift < kChunkShift + item.level)
        push_cubes(item.grid, item.level - 1, {2 * item.index, 2 * item.index + 1});
    }
    return batch;
  }

  Result<void> search(std::span<const SearchItem> batch) {
    std::vector<EmissiveCells> found(batch.size());
    CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
      const SearchItem& item = batch[i];
      if (item.instance != nullptr) return {};
      CAIRN_ASSIGN(found[i], emissive_cells(scene_.grids[item.grid], *traced_.materials[item.grid], item.index));
      return {};
    }));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const SearchItem& item = batch[i];
      const EmissiveCells& cells = item.instance != nullptr ? models_[item.grid] : found[i];
      if (list_.lamps.size() + cells.size() > kMostLamps || (item.instance == nullptr && chunks_left_-- == 0)) {
        list_.reach = item.distance;
        queue_ = {};
        break;
      }
      for (const EmissiveCell& cell : cells)
        add_cell(cell, scene_.grids[item.grid], item.instance != nullptr ? item.instance->placement : Placement{});
    }
    return {};
  }

  void add_cell(const EmissiveCell& found, const Grid& grid, const Placement& placement) {
    const Emitter& emitter = *found.emitter;
    const auto size = static_cast<float>(grid.cell_size() * placement.scale);
    const vec3 high(emitter.high.x, emitter.high.y * found.top, emitter.high.z);
    const Vec3d centre = placement * ((Vec3d(found.cell) + Vec3d(emitter.low + high) / 2.0) * grid.cell_size());
    const vec3 intensity = emitter.radiance * emitter.area * size * size;
    if (emitter.is_point) {
      add_point(centre, intensity);
    } else if (surfaces_) {
      // From where a cube's one open side can be seen, it is about half as large as the whole cube.
      const float open = static_cast<float>(std::popcount(found.sides) + 3) / 9;
      list_.lamps.push_back({in_frame(centre), (high - emitter.low) * (size / 2),
                             cell_key(found.cell.x, found.cell.y, found.cell.z),
                             found.sides | add_extra(std::bit_cast<LampList::Extra>(glm::mat3(placement.axes))),
                             mean_of(intensity) * open});
    }
  }

  const TracedScene& traced_;
  const QueryScene& scene_;
  bool surfaces_;
  LampList list_;
  std::priority_queue<SearchItem> queue_;
  std::map<std::uint32_t, EmissiveCells> models_;
  std::size_t chunks_left_ = kMostSearchedChunks;
};

}  // namespace

Result<LampList> find_lamps(const TracedScene& traced, std::span<const Light> lights, bool surfaces) {
  return LampSearch(traced, surfaces).run(lights);
}

}  // namespace cairn::paths
