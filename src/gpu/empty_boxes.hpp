#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "cairn/geometry.hpp"

namespace cairn::gpu {

/// Holds a bit for each of 8x8x8 cells: one word for each y, with bit 8 z + x.
using Occupancy = std::array<std::uint64_t, 8>;

/// Finds a large empty box around each unoccupied cell, for empty-space skipping. Entry 64 y + 8 z + x of the result is
/// what `describe` returns for that cell's box, or 0 if the cell is occupied.
std::array<std::uint32_t, 512> empty_boxes(const Occupancy& occupied,
                                           const std::function<std::uint32_t(const Box&)>& describe);

/// Packs a box into five bits for each coordinate of its lowest cell, and then of its highest.
inline std::uint32_t pack_box(const Box& box) {
  return static_cast<std::uint32_t>(box.min.x | box.min.y << 5 | box.min.z << 10 | box.max.x << 15 | box.max.y << 20 |
                                    box.max.z << 25);
}

}  // namespace cairn::gpu
