#pragma once

#include <cmath>
#include <glm/geometric.hpp>

#include "query/grid.hpp"

namespace cairn {

/// `within_reach`, inlined for the loops over rays.
inline bool is_valid_origin(const Vec3d& origin) {
  return std::abs(origin.x) <= kFarthestPoint && std::abs(origin.y) <= kFarthestPoint &&
         std::abs(origin.z) <= kFarthestPoint;
}

inline bool is_valid(const Ray& ray) {
  const double squared = glm::dot(ray.direction, ray.direction);
  return squared > 0 && std::isfinite(squared) && is_valid_origin(ray.origin);
}

/// The same, with a message for users.
Result<void> check_ray(const Ray& ray);

/// Fails if the ray, whose direction may have any length, could cross too much of an endless world.
Result<void> check_endless_ray(const Grid& grid, const Ray& ray, double max_distance);

/// Turns `entry`, where a ray enters the cube of a cell of `chunk`, into its hit on the cell as its looks have it. The
/// ray may pass over a lowered cell.
std::optional<Hit> hit_with_looks(const Grid& grid, const Chunk& chunk, Hit entry, const Ray& ray, double max_distance,
                                  HitDetail& detail);

/// Casts one ray at a grid, in doubles and with nothing prepared. It is the scalar reference of `cast_in_streams`.
/// `detail` is set only on a hit.
Result<std::optional<Hit>> walk_grid(const Grid& grid, const Ray& ray, double max_distance, Kinds passed,
                                     HitDetail& detail);

}  // namespace cairn
