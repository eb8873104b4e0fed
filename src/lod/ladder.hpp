#pragma once

#include <span>

#include "world/world_state.hpp"

namespace cairn {

/// How many tiers a world with these full-detail bounds has: up to one that is no wider than a chunk, and at least
/// four.
int tier_count_for(const Box& bounds);

/// `state` with every coarser tier made anew from its full detail.
Result<WorldState> build_ladder(WorldState state, LodRule rule);

/// `state` with `full_detail` as its tier 0, and the other tiers as `build_ladder` would make them.
///
/// `changed` lists each chunk in which `full_detail` may differ from the tier 0 of `state`, derived colours included.
/// The work follows the cells that really differ, and a chunk whose voxels stay the same keeps its identity.
Result<WorldState> update_ladder(WorldState state, Index full_detail, std::span<const Vec3i> changed);

}  // namespace cairn
