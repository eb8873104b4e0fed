#include <fmt/format.h>

#include <random>

#include "base/parallel.hpp"
#include "harness.hpp"
#include "lod/ladder.hpp"
#include "openvdb_peer.hpp"
#include "view/residency.hpp"
#include "world/index_pair.hpp"

namespace cairn::bench {
namespace {

constexpr int kTileColumns = 512;
constexpr int kWideColumns = 16'384;

/// Repeats the tile whose first chunk is `from`, `copies` times along X and Z. `side` is its width in chunks.
Index repeated(const Index& index, Vec3i from, int side, int copies) {
  std::vector<PlacedChunk> chunks;
  for (const Vec3i place : must(index.chunks_in())) {
    if (!Box{from, from + (side - 1)}.contains(place)) continue;
    const Chunk chunk = must(index.chunk(place));
    for_each_cell({{0, 0, 0}, {copies - 1, 0, copies - 1}},
                  [&](Vec3i copy) { chunks.push_back({place - from + copy * side, chunk}); });
  }
  return must(Index{}.with(std::move(chunks)));
}

/// Tiles copies of a map. They share their chunks in each tier in which a copy is a whole number of chunks wide.
Snapshot tiled(const Snapshot& map, int columns) {
  constexpr int kSide = kTileColumns / kChunkSize;
  const WorldState nine =
      must(build_ladder({.tiers = {repeated(Internals::state(map).tiers[0], {}, kSide, 3)}}, LodRule::silhouette));
  WorldState state{.tiers = {}};
  for (int side = kSide; side > 0; side /= 2) {
    state.tiers.push_back(repeated(nine.tiers[state.tiers.size()], {side, 0, side}, side, columns / kTileColumns));
  }
  return Internals::snapshot(must(update_ladder(state, state.tiers[0], {})));
}

/// Does the work of a renderer that shows every tier, when `before` becomes `after`.
void prepare_surfaces(const Snapshot& before, const Snapshot& after) {
  const auto& old_tiers = Internals::state(before).tiers;
  const auto& new_tiers = Internals::state(after).tiers;
  std::vector<Chunk> chunks;
  const auto gather = [&](Vec3i /*cell*/, int /*level*/, const Slot& /*old*/, const Slot& now) -> Result<bool> {
    if (const Chunk* chunk = std::get_if<Chunk>(&now.content); chunk != nullptr && !chunk->is_air()) {
      chunks.push_back(*chunk);
    }
    return !now.is_uniform();
  };
  for (std::size_t tier = 0; tier < new_tiers.size(); ++tier) {
    must(for_each_difference(tier < old_tiers.size() ? old_tiers[tier] : Index{}, new_tiers[tier], gather));
  }
  const MaterialTable render_materials;
  std::vector<std::unique_ptr<ChunkSurface>> surfaces(chunks.size());
  must(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
    const ResidentChunk resident(chunks[i], {&render_materials});
    surfaces[i] = std::make_unique<ChunkSurface>(resident.chunk, resident.solid);
    return {};
  }));
}

double time_with_surfaces(World& world, const std::function<void()>& change) {
  return time_of([&] {
    const Snapshot before = world.snapshot();
    change();
    prepare_surfaces(before, world.snapshot());
  });
}

Edit sphere_edit(Vec3i center, int radius, bool add) {
  const Sphere sphere{center, static_cast<double>(radius)};
  return add ? Edit(Add{sphere, Color{200, 40, 40}}) : Edit(Remove{sphere});
}

/// Points on the map's ground, far enough from its edges for the largest sphere.
std::vector<Vec3i> ground_points(const Snapshot& map, int count) {
  std::mt19937 random(1);
  std::vector<Vec3i> points(count);
  for (Vec3i& point : points) {
    point = {128 + random() % 256, kTileColumns, 128 + random() % 256};
    point.y = must(map.view().run_at_or_below(point)).value_or(Run{}).top;
  }
  return points;
}

struct StepTimes {
  std::vector<double> edits;
  std::vector<double> undos;
  std::uint64_t changed = 0;

  void measure(World& world, const Edit& edit) {
    edits.push_back(time_with_surfaces(world, [&] { changed += must(world.apply(edit)); }));
    undos.push_back(time_with_surfaces(world, [&] { must(world.undo()); }));
  }
};

constexpr std::array<std::pair<int, int>, 2> kRadiiAndRounds{{{16, 200}, {128, 20}}};

void time_two_sizes(const Snapshot& map) {
  std::array worlds{World(map), World(tiled(map, kWideColumns))};
  print_heading("A sphere on harbor2's ground, with all tiers and the renderer's surfaces, in memory",
                {"Radius", "Brush", "Columns a side", "Edit, ms", "Undo, ms", "Voxels changed"});
  std::array<double, 2> slowest{};
  double growth = 0;
  double undo_share = 0;
  for (std::size_t size = 0; size < kRadiiAndRounds.size(); ++size) {
    const auto [radius, rounds] = kRadiiAndRounds[size];
    for (const bool add : {true, false}) {
      std::array<StepTimes, 2> times;
      int round = 0;
      for (const Vec3i point : ground_points(map, rounds)) {
        // Edit another copy each time, so that the wide world's nodes are not in the processor's cache.
        ++round;
        times[0].measure(worlds[0], sphere_edit(point, radius, add));
        times[1].measure(worlds[1],
                         sphere_edit(point + kTileColumns * Vec3i(round * 7 % 32, 0, round * 13 % 31), radius, add));
      }
      for (std::size_t wide = 0; wide < 2; ++wide) {
        const double edit = median(times[wide].edits);
        const double undo = median(times[wide].undos);
        print_row({std::to_string(radius), add ? "add" : "remove",
                   std::to_string(wide != 0 ? kWideColumns : kTileColumns), fmt::format("{:.2f}", edit),
                   fmt::format("{:.2f}", undo), std::to_string(times[wide].changed)});
        slowest[size] = std::max(slowest[size], edit);
        undo_share = std::max(undo_share, undo / edit);
      }
      growth = std::max(
          {growth, median(times[1].edits) / median(times[0].edits), median(times[1].undos) / median(times[0].undos)});
    }
  }
  print_at_most("Radius 16, ms", slowest[0], 2);
  print_at_most("Radius 128, ms", slowest[1], 40);
  print_at_most("Undo against its edit", undo_share, 1);
  print_at_most("The wide world against the narrow", growth, 1.5);
}

void time_beside_openvdb(const Snapshot& map) {
  print_heading("Spheres added and removed by turns. Cairn also keeps tiers, history and the renderer's surfaces",
                {"Radius", "Cairn, ms", "OpenVDB's level set tools, ms", "Ratio", "A fill of its colours by hand, ms",
                 "Ratio", "Voxels in both"});
  double least_ratio = std::numeric_limits<double>::infinity();
  for (const auto& [radius, rounds] : kRadiiAndRounds) {
    World world(map);
    OpenVdbPeer peer(map);
    std::array<std::vector<double>, 3> times;
    bool add = false;
    for (const Vec3i point : ground_points(map, rounds)) {
      add = !add;
      times[0].push_back(time_with_surfaces(world, [&] { must(world.apply(sphere_edit(point, radius, add))); }));
      times[1].push_back(time_of([&] { peer.sculpt(point, radius, add); }));
      times[2].push_back(time_of([&] { peer.fill(point, radius, add); }));
    }
    const std::uint64_t voxels = must(world.snapshot().statistics()).voxels;
    if (voxels != peer.voxel_count()) throw std::runtime_error("Cairn and OpenVDB disagree on the voxels");
    const std::array medians{median(times[0]), median(times[1]), median(times[2])};
    print_row({std::to_string(radius), fmt::format("{:.2f}", medians[0]), fmt::format("{:.2f}", medians[1]),
               fmt::format("{:.2f}", medians[1] / medians[0]), fmt::format("{:.2f}", medians[2]),
               fmt::format("{:.2f}", medians[2] / medians[0]), std::to_string(voxels)});
    least_ratio = std::min(least_ratio, medians[1] / medians[0]);
  }
  print_at_least("Speed against OpenVDB's level set tools", least_ratio, 1);
}

}  // namespace

void brushes() {
  const Snapshot map = must(open(ace_of_spades_map("harbor2"))).snapshot();
  time_two_sizes(map);
  time_beside_openvdb(map);
}

}  // namespace cairn::bench
