#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "lod/cut.hpp"

namespace cairn {

/// Rays never run exactly along an axis: a smaller component of a direction counts as this, with its sign.
inline constexpr float kLeastComponent = 0x1p-64f;

/// Fails, with a message for users, unless the camera and the size make a picture.
Result<void> check_view(const Camera& camera, Size size);

/// The camera's right, up and forward unit vectors, as columns.
glm::dmat3 axes_of(const Camera& camera);

Viewpoint viewpoint_of(const Camera& camera, Size size);

/// A camera as the kernels use it. Its floats are in *frame space*: the world's axes, from `anchor`.
///
/// The ray through a point of the picture has `right` and `down`, times the point's offset from the centre, added to
/// its direction, or for parallel rays to its origin. A ray's parameter is then the depth along the view axis.
struct RayGenerator {
  /// Parallel rays start where `content` begins, if that is ahead of the eye, so that a far eye costs no precision.
  RayGenerator(const Camera& camera, Size picture, const Extent& content);

  Size size;
  bool parallel = false;
  Vec3l anchor{};
  glm::vec3 origin{};  ///< Within the voxel at `anchor`, and on none of its faces.
  glm::vec3 forward{};
  glm::vec3 right{};
  glm::vec3 down{};
  float start_depth = 0;  ///< Of the rays' origins.

  /// The offset from the picture's centre of a point in a pixel. `within` is 0.5, 0.5 at the pixel's centre.
  glm::vec2 offset(int x, int y, glm::vec2 within) const {
    return (glm::vec2(x, y) - glm::vec2(size.width, size.height) / 2.0f) + within;
  }

  /// The origin of a parallel ray, or else the direction, rounded as the kernels round it.
  glm::vec3 spread(glm::vec2 at) const { return ((parallel ? origin : forward) + at.y * down) + at.x * right; }
};

}  // namespace cairn
