#pragma once

#include <limits>
#include <optional>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "cairn/world.hpp"

namespace cairn {

/// In full-detail voxels. The direction may have any length but zero.
struct Ray {
  Vec3d origin{};
  Vec3d direction{0, 0, -1};
};

/// The ray through a point of a picture. The centre of the top left pixel is (0.5, 0.5).
Result<Ray> ray_through(const Camera& camera, Size size, double x, double y);

struct PickOptions {
  int tier = 0;
  double max_distance = std::numeric_limits<double>::infinity();
};

struct Hit {
  Vec3i cell{};              ///< Of the tier that was asked for.
  std::optional<Face> face;  ///< Through which the ray came in. None if it starts inside the cell.
  double distance = 0;       ///< From the ray's origin, in full-detail voxels.
};

/// The first visible voxel along `ray`, if any. It works in doubles, so it holds across the whole range of coordinates.
Result<std::optional<Hit>> pick(const Snapshot& world, const Ray& ray, const PickOptions& options = {});

}  // namespace cairn
