#pragma once

#include "cairn/scene.hpp"

namespace cairn::bench {

/// 10,000 groups of three levels, standing on the ground at random.
Scene forest_on(const Snapshot& land);

}  // namespace cairn::bench
