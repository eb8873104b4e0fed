#pragma once

#include "lod/collapse.hpp"

namespace cairn {

/// The tight bounds, in the chunks' own coordinates, of the cells of `bricks` where they hold different voxels.
Box difference(const Chunk& a, const Chunk& b, BrickSet bricks = kAllBricks);

}  // namespace cairn
