#include "store/hills.hpp"

#include "base/error.hpp"
#include "edit/history.hpp"
#include "lod/ladder.hpp"
#include "store/material_names.hpp"
#include "support/results.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

constexpr int kSeaHeight = 20;
constexpr int kOreHeight = 3;

Color speckle(int x, int z) {
  const std::size_t hash = CellHash{}({x, 0, z});
  return {static_cast<std::uint8_t>(hash), static_cast<std::uint8_t>(hash >> 8), static_cast<std::uint8_t>(hash >> 16)};
}

}  // namespace

int Hills::top(int x, int z) const {
  return std::min(cells_.max.y, cells_.min.y + 10 + (x >> 4 & 3) * 9 + (z >> 2 & 7));
}

Result<void> Hills::generate(ColumnWriter& column) const {
  const Box own = column.bounds();
  const int floor = cells_.min.y;
  column.fill({cells_.min, {cells_.max.x, floor + kSeaHeight, cells_.max.z}}, Substance::material(1));
  for_each_cell({own.min, {own.max.x, own.min.y, own.max.z}}, [&](Vec3i cell) {
    column.fill_run(cell.x, cell.z, floor, top(cell.x, cell.z), Substance::uncolored());
    column.set({cell.x, floor + kOreHeight, cell.z}, Substance::material(0));
    column.set({cell.x, top(cell.x, cell.z), cell.z}, Substance::colored(speckle(cell.x, cell.z)));
  });
  return {};
}

VoxelModel Hills::model() const {
  VoxelModel made;
  const Voxel ore = made.add(Hills::ore());
  const Voxel water = made.add(Hills::water());
  for_each_cell(cells_, [&](Vec3i cell) {
    const int above = cell.y - top(cell.x, cell.z);
    if (above > 0 && cell.y <= cells_.min.y + kSeaHeight) made.set(cell, water);
    if (above == 0) made.set(cell, Voxel::colored(speckle(cell.x, cell.z)));
    if (above < 0) made.set(cell, cell.y == cells_.min.y + kOreHeight ? ore : Voxel::uncolored());
  });
  return made;
}

WorldState with_filled(const WorldState& state, const Box& box, Voxel voxel) {
  std::vector<Vec3i> places;
  for_each_cell(box.at_tier(kChunkShift), [&](Vec3i place) { places.push_back(place); });
  Index full = must(with_each(state.tiers[0], places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    CAIRN_ASSIGN(Chunk chunk, state.tiers[0].chunk(place));
    ChunkDraft draft(std::move(chunk));
    draft.fill(box_mask(moved(box.clipped(chunk_box(place)), -place * kChunkSize)), voxel);
    return draft.finish();
  }));
  return must(update_ladder(state, std::move(full), places));
}

Result<void> fill_step(World& world, const Box& box, Voxel voxel) {
  History& history = Internals::history(world);
  CAIRN_ASSIGN(const Snapshot before, history.begin());
  return history.commit(with_filled(Internals::state(before), box, voxel));
}

std::uint64_t world_hash(const Snapshot& snapshot) {
  const WorldState& state = Internals::state(snapshot);
  const MaterialNames names(state.material_table);
  std::uint64_t sum = 0;
  for (std::size_t tier = 0; tier < state.tiers.size(); ++tier) {
    for (const Vec3i place : must(state.tiers[tier].chunks_in())) {
      const Chunk chunk = must(state.tiers[tier].chunk(place));
      const std::uint64_t seed = CellHash{}(place) + tier;
      for (int number = 0; number < kChildren; ++number) {
        chunk.brick(number).for_each_voxel([&](int cell, Voxel voxel) {
          const auto value =
              voxel.is_material() ? static_cast<std::uint64_t>(names.name(voxel.material_id())) : voxel.bits();
          const std::uint64_t mixed =
              (seed + (number << 20) + (cell << 8) + (value << 32 ^ value)) * 0x9E3779B97F4A7C15;
          sum += mixed ^ mixed >> 29;
        });
      }
    }
  }
  return sum;
}

}  // namespace cairn
