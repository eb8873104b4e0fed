#pragma once

#include "base/error.hpp"
#include "cairn/edit.hpp"
#include "world/chunk_draft.hpp"
#include "world/world_state.hpp"

namespace cairn {

Result<void> check_ink(const Ink& ink);

/// Returns the voxel for `material`, which is appended to the world's table if it is new.
Voxel adopt_material(const Material& material, WorldState& world);

Voxel voxel_of(const Ink& ink, WorldState& world);

/// Fails unless `materials` has the value's material.
inline Result<Voxel> checked_voxel(Substance value, std::span<const Material> materials) {
  if (const std::optional<Voxel> voxel = Voxel::of(value, materials)) return *voxel;
  return fail(ErrorCode::invalid_argument,
              "there is no material {}, as this world has {}; World::add_material gives one", value.material_number(),
              materials.size());
}

/// Writes `voxel` to `cells` of `draft`, which must still equal `before` there, and returns how many cells change. A
/// brick in which nothing changes stays packed.
int put_voxel(ChunkDraft& draft, const Chunk& before, const ChunkMask& cells, Voxel voxel);

/// How many cells of `chunk` do not hold `voxel`.
int count_unlike(const Chunk& chunk, Voxel voxel);

}  // namespace cairn
