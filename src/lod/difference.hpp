#pragma once

#include "lod/collapse.hpp"

namespace cairn {

/// Whether the two have the same bytes. Bricks that were built apart may hold equal voxels and still differ here.
bool stored_alike(const Brick& a, const Brick& b);

BrickMask differing_cells(const Brick& a, const Brick& b);

/// The tight bounds, in the chunks' own coordinates, of the cells of `bricks` where they hold different voxels.
Box difference(const Chunk& a, const Chunk& b, BrickSet bricks = kAllBricks);

}  // namespace cairn
