#pragma once

#include "cairn/scene.hpp"

namespace cairn::bench {

/// Returns 10,000 LOD groups of three levels, standing on the ground at random.
Scene forest_on(const Snapshot& land);

}  // namespace cairn::bench
