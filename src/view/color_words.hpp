#pragma once

#include <bit>
#include <cstdint>

#include "cairn/image.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// Packs three sRGB bytes, with red lowest.
inline std::uint32_t pack_color(Color color) { return color.r | color.g << 8 | color.b << 16; }

/// Does the same, with the opacity in the top byte.
inline std::uint32_t pack_rgba(Color color, std::uint8_t opacity = 255) {
  return std::bit_cast<std::uint32_t>(Pixel{color.r, color.g, color.b, opacity});
}

}  // namespace cairn
