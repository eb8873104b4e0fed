#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "lod/cut.hpp"

namespace cairn {

/// A smaller component of a ray's direction is raised to this, with its sign, so that its reciprocal is finite.
inline constexpr float kLeastComponent = 0x1p-64f;

/// Fails, with a message for users, unless the camera and the image size are valid.
Result<void> check_view(const Camera& camera, Size size);

/// Returns the camera's right, up and forward unit vectors, as columns.
glm::dmat3 axes_of(const Camera& camera);

Viewpoint viewpoint_of(const Camera& camera, Size size);

/// Generates camera rays. Its floats are in *frame space*, which has the world's axes and its origin at `anchor`.
///
/// A point's offset from the image's centre scales `right` and `down`. The result is added to the ray's direction, or
/// to its origin in an orthographic view. The ray parameter t is therefore the depth along the view axis.
struct RayGenerator {
  /// Parallel rays start where `content` begins, if that is ahead of the eye, so that a far eye costs no precision.
  RayGenerator(const Camera& camera, Size picture, const Extent& content);

  Size size;
  bool parallel = false;
  Vec3l anchor{};
  glm::vec3 origin{};  ///< It lies strictly inside the voxel at `anchor`.
  glm::vec3 forward{};
  glm::vec3 right{};
  glm::vec3 down{};
  float start_depth = 0;  ///< The depth at which the rays start.

  /// Returns the offset of a point in a pixel from the image's centre. `within` is (0.5, 0.5) at the pixel's centre.
  glm::vec2 offset(int x, int y, glm::vec2 within) const {
    return (glm::vec2(x, y) - glm::vec2(size.width, size.height) / 2.0f) + within;
  }

  /// Returns a ray's direction, or its origin in an orthographic view, rounded exactly as in the kernels.
  glm::vec3 spread(glm::vec2 at) const { return ((parallel ? origin : forward) + at.y * down) + at.x * right; }
};

}  // namespace cairn
