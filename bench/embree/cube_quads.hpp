#pragma once

#include <array>
#include <vector>

#include "world/index.hpp"

namespace cairn::bench {

/// Returns the faces between the cells of `index` and air, merged on occupancy alone into quads of up to 32x32.
std::vector<std::array<glm::vec3, 4>> cube_quads(const Index& index);

}  // namespace cairn::bench
