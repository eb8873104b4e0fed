#pragma once

#include <algorithm>
#include <glm/vec3.hpp>

#include "base/srgb.hpp"
#include "view/color_words.hpp"

namespace cairn::paths {

inline float mean_of(glm::vec3 color) { return (color.r + color.g + color.b) / 3; }
inline float peak_of(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

}  // namespace cairn::paths
