#pragma once

#include <span>

#include "world/world_state.hpp"

namespace cairn {

/// Returns `state` with every coarser tier rebuilt from its full detail. The *ladder* is this mipmap-like chain of
/// tiers.
Result<WorldState> build_ladder(WorldState state, LodRule rule);

/// Returns `state` with `full_detail` as its tier 0, and the other tiers as `build_ladder` would make them.
///
/// `changed` lists each chunk in which `full_detail` may differ from the tier 0 of `state`, derived colours included.
/// The work is proportional to the cells that really differ, and a chunk whose voxels stay the same keeps its identity.
Result<WorldState> update_ladder(WorldState state, Index full_detail, std::span<const Vec3i> changed);

/// Returns `state` with only full detail, which may then be edited freely, and a `TierMaker`. That updates whichever
/// tiers it made last, so that each reader pays only for the edits since the one before.
WorldState with_lazy_tiers(WorldState state);

}  // namespace cairn
