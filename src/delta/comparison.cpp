#include "delta/comparison.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/delta.hpp"
#include "world/generation.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

void sort_places(std::vector<Vec3i>& places) {
  std::ranges::sort(places, CellOrder{});
  places.erase(std::ranges::unique(places).begin(), places.end());
}

/// Keeps the places whose two chunks pass `differ`.
Result<std::vector<Vec3i>> differing_places(std::span<const Vec3i> places, const Index& before, const Index& after,
                                            const std::function<bool(const Chunk&, const Chunk&)>& differ) {
  Blob differs(places.size());
  CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk old, before.chunk(places[i]));
    CAIRN_ASSIGN(const Chunk now, after.chunk(places[i]));
    differs[i] = differ(old, now) ? 1 : 0;
    return {};
  }));
  std::vector<Vec3i> kept;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (differs[i] != 0) kept.push_back(places[i]);
  }
  return kept;
}

}  // namespace

WorldContent WorldContent::of(const WorldState& world, const MaterialNames& known) {
  return {{.tiers = {world.tiers[0]},
           .material_table = world.material_table,
           .memory_cap = world.memory_cap,
           .metadata = world.metadata,
           .endless = world.endless},
          known.table()->starts_with(*world.material_table) ? known : MaterialNames(world.material_table, known)};
}

std::uint64_t WorldContent::code(Voxel voxel) const {
  if (!voxel.is_material()) return voxel.bits();
  return static_cast<std::uint64_t>(names.name(voxel.material_id())) | std::uint64_t{1} << 63;
}

CellCodes WorldContent::codes(const Brick& brick) const {
  CellCodes all{};
  Voxel last;
  std::uint64_t last_code = 0;
  brick.for_each_voxel([&](int cell, Voxel voxel) {
    if (voxel != last) last_code = code(last = voxel);
    all[cell] = last_code;
  });
  return all;
}

Comparison::Comparison(const WorldContent& before, const WorldContent& after)
    : before_(&before),
      after_(&after),
      shares_ids_(after.state.material_table->starts_with(*before.state.material_table) ||
                  before.state.material_table->starts_with(*after.state.material_table)) {}

Result<std::vector<Vec3i>> Comparison::suspect_chunks() const {
  if (before_->state.endless != after_->state.endless) {
    return fail(ErrorCode::invalid_argument,
                "an endless world can be compared only with one from the same generator; crop both to a region");
  }
  std::vector<Vec3i> places;
  if (shares_ids_) {
    CAIRN_ASSIGN(places, changed_chunks(before_->voxels(), after_->voxels()));
  } else {
    // Two slots that hold one id may then differ, so only what neither world has edited can be passed over.
    for (const WorldContent* world : {before_, after_}) {
      CAIRN_ASSIGN(const std::vector<Vec3i> edited, changed_chunks(unedited_detail(world->state), world->voxels()));
      places.insert(places.end(), edited.begin(), edited.end());
    }
  }
  sort_places(places);
  return places;
}

Result<std::vector<Vec3i>> Comparison::changed_leaves(Metadata kind) const {
  const Index& from = before_->state.tree(kind);
  const Index& to = after_->state.tree(kind);
  if (from.root().node == to.root().node) return std::vector<Vec3i>();
  CAIRN_ASSIGN(std::vector<Vec3i> places, changed_chunks(from, to));
  sort_places(places);
  return differing_places(places, from, to, [](const Chunk& old, const Chunk& now) {
    return !std::ranges::equal(old.payload(), now.payload());
  });
}

bool Comparison::are_copies(const Brick& old, const Brick& now) const {
  if (old.is_uniform() || now.is_uniform())
    return old.is_uniform() && now.is_uniform() && before_->code(old.fill()) == after_->code(now.fill());
  return shares_ids_ && old.fill() == now.fill() && std::ranges::equal(old.record(), now.record());
}

BrickMask Comparison::changed_cells(const Brick& old, const Brick& now) const {
  if (are_copies(old, now)) return {};
  if (old.is_air() || now.is_air()) return old.mask() | now.mask();
  if (old.is_uniform() && now.is_uniform()) return BrickMask::all();
  const CellCodes from = before_->codes(old);
  const CellCodes to = after_->codes(now);
  BrickMask changed;
  for (int cell = 0; cell < kBrickCells; ++cell) {
    if (from[cell] != to[cell]) changed.set(cell);
  }
  return changed;
}

bool Comparison::differ(const Chunk& old, const Chunk& now) const {
  for (int number = 0; number < kChildren; ++number) {
    if (!changed_cells(old.brick(number), now.brick(number)).none()) return true;
  }
  return false;
}

Result<std::vector<Vec3i>> changed_chunks(const Snapshot& before, const Snapshot& after) {
  const WorldContent from = WorldContent::of(Internals::full_detail(before));
  const WorldContent to = WorldContent::of(Internals::full_detail(after), from.names);
  const Comparison pair(from, to);
  CAIRN_ASSIGN(const std::vector<Vec3i> suspects, pair.suspect_chunks());
  const auto differ = [&](const Chunk& old, const Chunk& now) { return pair.differ(old, now); };
  CAIRN_ASSIGN(std::vector<Vec3i> places, differing_places(suspects, from.voxels(), to.voxels(), differ));
  for (const Metadata kind : {Metadata::block_entities, Metadata::entities}) {
    CAIRN_ASSIGN(const std::vector<Vec3i> leaves, pair.changed_leaves(kind));
    places.insert(places.end(), leaves.begin(), leaves.end());
  }
  sort_places(places);
  return places;
}

}  // namespace cairn
