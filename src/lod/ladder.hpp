#pragma once

#include <span>

#include "world/world_state.hpp"

namespace cairn {

/// Returns how many tiers a world with these full-detail bounds has. The last is no wider than a chunk, and there are
/// at least four.
int tier_count_for(const Box& bounds);

/// Returns `state` with every coarser tier rebuilt from its full detail. The *ladder* is this mipmap-like chain of
/// tiers.
Result<WorldState> build_ladder(WorldState state, LodRule rule);

/// Returns `state` with `full_detail` as its tier 0, and the other tiers as `build_ladder` would make them.
///
/// `changed` lists each chunk in which `full_detail` may differ from the tier 0 of `state`, derived colours included.
/// The work is proportional to the cells that really differ, and a chunk whose voxels stay the same keeps its identity.
Result<WorldState> update_ladder(WorldState state, Index full_detail, std::span<const Vec3i> changed);

}  // namespace cairn
