#pragma once

#include "cairn/lod.hpp"
#include "lod/family.hpp"

namespace cairn {

/// Returns which of a tile's parents are solid, as a mask for each of their bricks by `octant_position`. Only visible
/// children count. docs/lod.md states the rules.
std::array<BrickMask, 8> solid_parents(const Tile& tile, LodRule rule);

}  // namespace cairn
