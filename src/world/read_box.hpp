#pragma once

#include "cairn/substance.hpp"
#include "world/index.hpp"

namespace cairn {

/// Fails unless an array of this length has one element for each cell of `box`.
Result<void> check_array(const Box& box, std::size_t length);

/// The axes of an order, from the fastest to the slowest.
constexpr std::array<int, 3> axes_of(ArrayOrder order) {
  if (order == ArrayOrder::yxz) return {1, 0, 2};
  return order == ArrayOrder::xyz ? std::array{0, 1, 2} : std::array{2, 1, 0};
}

/// How far apart neighbours along each axis lie in a brick's `cell_number`s.
inline constexpr std::array<int, 3> kCellStrides{kBrickSize, 1, kBrickSize* kBrickSize};

}  // namespace cairn
