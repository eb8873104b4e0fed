#pragma once

#include <cmath>
#include <glm/geometric.hpp>

#include "query/grid.hpp"

namespace cairn {

inline bool is_valid(const Ray& ray) {
  const double squared = glm::dot(ray.direction, ray.direction);
  return squared > 0 && std::isfinite(squared) && within_reach(ray.origin);
}

/// The same, with a message for users.
Result<void> check_ray(const Ray& ray);

/// Casts one ray at a grid, in doubles and with nothing prepared. It is the scalar reference of `cast_in_streams`.
/// `detail` is set only on a hit.
Result<std::optional<Hit>> walk_grid(const Grid& grid, const Ray& ray, double max_distance, Kinds passed,
                                     HitDetail& detail);

}  // namespace cairn
