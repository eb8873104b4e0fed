#pragma once

#include "cairn/edit.hpp"
#include "world/chunk_draft.hpp"
#include "world/world_state.hpp"

namespace cairn {

Result<void> check_ink(const Ink& ink);

/// Returns the voxel for `material`, which is appended to the world's table if it is new.
Voxel adopt_material(const Material& material, WorldState& world);

Voxel voxel_of(const Ink& ink, WorldState& world);

/// Writes `voxel` to `cells` of `draft`, which must still equal `before` there, and returns how many cells change. A
/// brick in which nothing changes stays packed.
int put_voxel(ChunkDraft& draft, const Chunk& before, const ChunkMask& cells, Voxel voxel);

/// How many cells of `chunk` do not hold `voxel`.
int count_unlike(const Chunk& chunk, Voxel voxel);

}  // namespace cairn
