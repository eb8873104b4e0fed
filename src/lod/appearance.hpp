#pragma once

#include "lod/family.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {

/// Chooses the colour or material of each parent in `solid`, and writes it to brick `number` of `draft`, which must be
/// air. That brick is the one at `octant` among the tile's parents. docs/lod.md states the rules.
void paint_parents(const Tile& tile, Vec3i octant, const BrickMask& solid, ChunkDraft& draft, int number);

}  // namespace cairn
