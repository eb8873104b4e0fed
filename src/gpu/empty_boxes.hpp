#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "cairn/geometry.hpp"

namespace cairn::gpu {

/// 8x8x8 cells: a word for each y, with bit 8 z + x.
using Occupancy = std::array<std::uint64_t, 8>;

/// For each cell that is not occupied, at 64 y + 8 z + x: what `describe` makes of a large box of such cells around it.
/// A ray crosses that box in one step. The other entries are 0.
std::array<std::uint32_t, 512> empty_boxes(const Occupancy& occupied,
                                           const std::function<std::uint32_t(const Box&)>& describe);

/// Five bits for each coordinate of the lowest cell, then of the highest.
inline std::uint32_t pack_box(const Box& box) {
  return static_cast<std::uint32_t>(box.min.x | box.min.y << 5 | box.min.z << 10 | box.max.x << 15 | box.max.y << 20 |
                                    box.max.z << 25);
}

}  // namespace cairn::gpu
