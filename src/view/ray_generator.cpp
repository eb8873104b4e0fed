#include "view/ray_generator.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"

namespace cairn {

Result<void> check_view(const Camera& camera, Size size) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (size.width < 1 || size.height < 1) return fail(kBad, "a picture of {}x{} has no pixels", size.width, size.height);
  if (std::max(size.width, size.height) > kMaxImageSide || std::int64_t{size.width} * size.height > kMaxImagePixels) {
    return fail(ErrorCode::too_large, "a picture of {}x{} is past the limit of {} pixels a side and {} in all",
                size.width, size.height, kMaxImageSide, kMaxImagePixels);
  }
  if (!within_reach(camera.eye) || !within_reach(camera.target) || !within_reach(camera.up)) {
    return fail(kBad, "the camera's coordinates must be numbers within 2^40 of zero");
  }
  if (glm::distance(camera.eye, camera.target) == 0) return fail(kBad, "the camera's eye and target are one point");
  if (glm::length(camera.up) == 0) return fail(kBad, "the camera's up vector has no length");
  if (camera.projection == Projection::perspective) {
    if (camera.fov_degrees > 0 && camera.fov_degrees < 180) return {};
    return fail(kBad, "the field of view must be above 0 and below 180 degrees, not {}", camera.fov_degrees);
  }
  if (camera.height > 0 && camera.height <= kFarthestPoint) return {};
  return fail(kBad, "an orthographic picture's height must be above 0 and at most 2^40 voxels, not {}", camera.height);
}

glm::dmat3 axes_of(const Camera& camera) {
  const Vec3d forward = glm::normalize(camera.target - camera.eye);
  Vec3d right{};
  for (const Vec3d up : {glm::normalize(camera.up), Vec3d(0, 0, -1), Vec3d(0, 1, 0)}) {
    right = glm::cross(forward, up);
    if (glm::length(right) > 1e-9) break;
  }
  right = glm::normalize(right);
  return {right, glm::cross(right, forward), forward};
}

Viewpoint viewpoint_of(const Camera& camera, Size size) {
  Viewpoint viewpoint{.eye = camera.eye, .forward = axes_of(camera)[2]};
  if (camera.projection == Projection::orthographic) {
    viewpoint.pixel_at_eye = camera.height / size.height;
  } else {
    viewpoint.pixel_per_depth = 2 * std::tan(glm::radians(camera.fov_degrees) / 2) / size.height;
    viewpoint.edge_cosine = 1 / std::hypot(1.0, viewpoint.pixel_per_depth * std::hypot(size.width, size.height) / 2);
  }
  return viewpoint;
}

RayGenerator::RayGenerator(const Camera& camera, Size picture, const Extent& content)
    : size(picture), parallel(camera.projection == Projection::orthographic) {
  const glm::dmat3 axes = axes_of(camera);
  const double pixel = viewpoint_of(camera, size).pixel_size(1);
  forward = axes[2];
  right = axes[0] * pixel;
  down = -axes[1] * pixel;

  // Whole voxels and the fraction are kept apart, so that rounding is the same wherever the world lies.
  const Vec3d voxel = glm::floor(camera.eye);
  Vec3d start = camera.eye - voxel;
  if (parallel) {
    const double skipped = std::max(0.0, std::floor(content.depth_range(camera.eye, axes[2]).first) - 1);
    start += skipped * axes[2];
    start_depth = static_cast<float>(skipped);
  }
  anchor = voxel + glm::floor(start);
  // An eye on a face belongs to the voxel that `floor` gives, whichever way it looks.
  origin = glm::clamp(glm::vec3(start - glm::floor(start)), 0x1p-24f, 1 - 0x1p-24f);
}

}  // namespace cairn
