#pragma once

#include "lod/collapse.hpp"

namespace cairn {

/// Whether the two have the same bytes. Bricks that were built separately may differ here even if their voxels match.
bool stored_alike(const Brick& a, const Brick& b);

BrickMask differing_cells(const Brick& a, const Brick& b);

/// Returns the tight bounds of the cells in `bricks` where the chunks differ, in the chunks' own coordinates.
Box difference(const Chunk& a, const Chunk& b, BrickSet bricks = kAllBricks);

}  // namespace cairn
