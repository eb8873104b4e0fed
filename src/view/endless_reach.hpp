#pragma once

// A ray generates every column that it crosses, and a level ray never leaves an endless world.

#include <cmath>
#include <limits>

#include "world/index.hpp"

namespace cairn {

/// How many cells of one tier of an endless world a ray may cross, along the ground.
inline constexpr int kMostEndlessCells = 8192;

/// Returns an upper bound on how many cells of `tier`, whose tree is `index`, a ray crosses along the ground among
/// generated chunks. `direction` is a unit vector, and `max_distance` is in voxels.
inline double generated_run(const Index& index, int tier, Vec3d direction,
                            double max_distance = std::numeric_limits<double>::infinity()) {
  const Endless* endless = index.is_endless() ? index.source()->endless() : nullptr;
  if (endless == nullptr) return 0;
  const Vec3d size = Vec3d(endless->bounds.max - endless->bounds.min + 1);
  const double length = std::min(max_distance, size.y / std::abs(direction.y));
  return std::ldexp(std::min(length * std::hypot(direction.x, direction.z), std::max(size.x, size.z)), -tier);
}

}  // namespace cairn
