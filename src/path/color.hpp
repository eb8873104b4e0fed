#pragma once

#include <algorithm>
#include <bit>
#include <glm/vec3.hpp>

#include "base/srgb.hpp"
#include "cairn/image.hpp"
#include "cairn/material.hpp"

namespace cairn::paths {

/// Returns the word for `Surface::color`.
inline std::uint32_t color_word(Color color, std::uint8_t opacity = 255) {
  return std::bit_cast<std::uint32_t>(Pixel{color.r, color.g, color.b, opacity});
}

inline float mean_of(glm::vec3 color) { return (color.r + color.g + color.b) / 3; }
inline float peak_of(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

}  // namespace cairn::paths
