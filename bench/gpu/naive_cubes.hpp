#pragma once

#include "cairn/cairn.hpp"

namespace cairn::bench {

struct NaiveFigures {
  double milliseconds = 0;  ///< The median, by the device's clock.
  std::uint64_t bytes = 0;
};

/// Draws a cube for each voxel that air touches, in flat colour at 1920x1080.
NaiveFigures draw_naive_cubes(const Snapshot& world, const Camera& camera);

}  // namespace cairn::bench
