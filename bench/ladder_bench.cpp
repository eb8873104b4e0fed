#include <fmt/format.h>

#include <random>

#include "harness.hpp"
#include "lod/ladder.hpp"
#include "world/chunk_draft.hpp"
#include "world/derive_colors.hpp"

namespace cairn::bench {
namespace {

constexpr int kMapColumns = 512;

WorldState state_of_map(const char* name) { return Internals::state(must(open(ace_of_spades_map(name))).snapshot()); }

/// Hashes every voxel of the coarser tiers.
std::string hash_of_tiers(const WorldState& state) {
  std::string hashes;
  std::vector<Voxel> voxels;
  for (const Index& tier : std::span(state.tiers).subspan(1)) {
    for (const Vec3i place : must(tier.chunks_in())) {
      const Chunk chunk = must(tier.chunk(place));
      voxels.clear();
      for_each_cell(chunk_box(place), [&](Vec3i cell) { voxels.push_back(chunk.at(cell)); });
      hashes += hash_of(std::as_bytes(std::span(voxels)));
    }
  }
  return hash_of(std::as_bytes(std::span(hashes)));
}

void time_whole_ladders() {
  print_heading("Making every tier from full detail, on one thread",
                {"Map", "Majority, ms", "Silhouette, ms", "Ratio", "Majority's hash", "Silhouette's hash"});
  for (const char* map : kAceOfSpadesMaps) {
    WorldState majority = state_of_map(map);
    WorldState silhouette = majority;
    const auto times = median_times(9, {[&] { majority = must(build_ladder(majority, LodRule::majority)); },
                                        [&] { silhouette = must(build_ladder(silhouette, LodRule::silhouette)); }});
    print_row({map, fmt::format("{:.1f}", times[0]), fmt::format("{:.1f}", times[1]),
               fmt::format("{:.2f}", times[1] / times[0]), hash_of_tiers(majority), hash_of_tiers(silhouette)});
  }
}

/// Copies of a map side by side, in full detail alone.
WorldState side_by_side(const Index& map, int columns) {
  std::vector<PlacedChunk> chunks;
  const int last = columns / kMapColumns - 1;
  for (const Vec3i place : must(map.chunks_in())) {
    for_each_cell({{0, 0, 0}, {last, 0, last}}, [&](Vec3i copy) {
      chunks.push_back({place + copy * (kMapColumns / kChunkSize), must(map.chunk(place))});
    });
  }
  return {.tiers = {must(Index{}.with(std::move(chunks)))}};
}

/// Returns `before` with a sphere of `voxel`. `chunks` must hold the sphere and all that it exposes.
Index with_sphere(const Index& before, Vec3i center, int radius, Voxel voxel, std::span<const Vec3i> chunks) {
  const Index filled = must(with_each(before, chunks, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    ChunkMask inside;
    for_each_cell(chunk_box(place).clipped({center - radius, center + radius}), [&](Vec3i cell) {
      const Vec3i way = cell - center;
      if (way.x * way.x + way.y * way.y + way.z * way.z > radius * radius) return;
      inside.set(column_number(cell.x, cell.z) * kChunkSize + (cell.y & 31));
    });
    ChunkDraft draft(must(before.chunk(place)));
    draft.fill(inside, voxel);
    return draft.finish();
  }));
  return must(derive_colors(filled, chunks, before, {}));
}

/// The median time to update the tiers after a sphere at the surface, added and removed by turns.
double time_updates(const WorldState& state, int radius, int rounds) {
  const Snapshot snapshot = Internals::snapshot(state);
  const Vec3i last = state.tiers[0].bounds().max;
  std::mt19937 random(1);
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    Vec3i center{random() % (last.x + 1), last.y, random() % (last.z + 1)};
    center.y = must(snapshot.view().run_at_or_below(center)).value_or(Run{}).top;
    std::vector<Vec3i> chunks;
    for_each_cell(Box{center - radius - 1, center + radius + 1}.at_tier(kChunkShift),
                  [&](Vec3i place) { chunks.push_back(place); });
    const Voxel voxel = round % 2 == 0 ? Voxel::colored({200, 40, 40}) : Voxel{};
    const Index edited = with_sphere(state.tiers[0], center, radius, voxel, chunks);
    times.push_back(time_of([&] { must(update_ladder(state, edited, chunks)); }));
  }
  return median(times);
}

void time_growing_worlds() {
  print_heading("Tiers of harbor2 laid side by side, on one thread",
                {"Columns a side", "Tiers", "Making all, ms", "After a sphere of radius 16, ms", "Of radius 128, ms"});
  const Index map = state_of_map("harbor2").tiers[0];
  for (const int columns : {kMapColumns, 8 * kMapColumns}) {
    WorldState state = side_by_side(map, columns);
    const double whole = time_of([&] { state = must(build_ladder(state, LodRule::silhouette)); });
    print_row({std::to_string(columns), std::to_string(state.tiers.size()), fmt::format("{:.0f}", whole),
               fmt::format("{:.2f}", time_updates(state, 16, 200)),
               fmt::format("{:.1f}", time_updates(state, 128, 10))});
  }
}

}  // namespace

void ladder() {
  with_threads(1, [] {
    time_whole_ladders();
    time_growing_worlds();
  });
}

}  // namespace cairn::bench
