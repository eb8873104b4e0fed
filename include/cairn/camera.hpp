#pragma once

#include <cstdint>

#include "cairn/geometry.hpp"

namespace cairn {

enum class Projection : std::uint8_t { perspective, orthographic };

/// A point of view, in full-detail voxels. Rays pass through the centres of pixels.
struct Camera {
  Vec3d eye{0, 0, 0};
  Vec3d target{0, 0, -1};
  /// The direction that is up in the image. When the camera looks along it, -Z takes its place.
  Vec3d up{0, 1, 0};
  Projection projection = Projection::perspective;
  double fov_degrees = 60;  ///< Perspective: the vertical angle, above 0 and below 180.
  double height = 100;      ///< Orthographic: how many voxels the image spans from bottom to top.

  friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace cairn
