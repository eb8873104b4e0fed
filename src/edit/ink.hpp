#pragma once

#include "cairn/edit.hpp"
#include "world/chunk_draft.hpp"
#include "world/world_state.hpp"

namespace cairn {

Result<void> check_ink(const Ink& ink);

/// A material that is new joins the end of the world's table.
Voxel adopt_material(const Material& material, WorldState& world);

Voxel voxel_of(const Ink& ink, WorldState& world);

/// Puts `voxel` in `cells` of `draft`, where it still holds what `before` does, and returns how many that changes. A
/// brick in which nothing changes stays packed.
int put_voxel(ChunkDraft& draft, const Chunk& before, const ChunkMask& cells, Voxel voxel);

/// How many cells of `chunk` do not hold `voxel`.
int count_unlike(const Chunk& chunk, Voxel voxel);

}  // namespace cairn
