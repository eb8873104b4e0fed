#include "gpu/raster_view.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace cairn::gpu {
namespace {

Extent in_frame_space(const FramePlan& plan) {
  return {plan.reach.drawn.low - Vec3d(plan.ray_generator.anchor),
          plan.reach.drawn.high - Vec3d(plan.ray_generator.anchor)};
}

/// Works like `in_frame_space`, but also bounds the shadow on the ground.
Extent with_shadow_on_ground(const FramePlan& plan) {
  constexpr double kLowestSun = 0.05;
  const Extent content = in_frame_space(plan);
  const Vec3d sun = plan.lighting.sun;
  if (!plan.ground || sun.y <= 0 || *plan.ground >= plan.reach.drawn.high.y) return content;
  const Vec3d shift = sun * ((*plan.ground - plan.reach.drawn.high.y) / std::max(sun.y, kLowestSun));
  Extent all = content.joined({content.low + shift, content.high + shift});
  all.low.y = std::min(content.low.y, *plan.ground - static_cast<double>(plan.ray_generator.anchor.y));
  return all;
}

/// Bounds the slice of the frustum between two depths, along `axes`.
Extent stretch_along(const RayGenerator& camera, const glm::dmat3& axes, double near, double far) {
  Extent all{Vec3d(kFarthestPoint), Vec3d(-kFarthestPoint)};
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3d varied =
        camera.spread(camera.offset(corner % 2 * camera.size.width, corner / 2 % 2 * camera.size.height, {0, 0}));
    const double depth = corner < 4 ? near : far;
    const Vec3d point =
        (camera.parallel ? varied + depth * Vec3d(camera.forward) : Vec3d(camera.origin) + depth * varied) * axes;
    all = all.joined({point, point});
  }
  return all;
}

/// Returns the range of depths at which a camera's rays may be within `content`. Parallel rays that look down cross a
/// wide world's height in a small part of its depth.
std::pair<double, double> depths_within(const RayGenerator& camera, const Extent& content) {
  const auto [nearest, farthest] = content.depth_range(camera.origin, camera.forward);
  if (!camera.parallel || camera.forward.y >= 0) return {nearest, farthest};
  const Extent start = stretch_along(camera, glm::dmat3(1), 0, 0);
  const auto fall = static_cast<double>(-camera.forward.y);
  return {std::max(nearest, (start.low.y - content.high.y) / fall),
          std::min(farthest, (start.high.y - content.low.y) / fall)};
}

}  // namespace

bool may_show(const RasterView& view, glm::vec3 centre, float radius) {
  const glsl::CameraRecord& camera = view.camera;
  const glm::vec3 from = centre - camera.origin;
  const float depth = glm::dot(from, camera.forward);
  // `edge` is in pixels from the centre, and gets a margin of one. `axis` is one pixel's step outward.
  const auto within = [&](glm::vec3 axis, float edge) {
    const float pixel = glm::length(axis);
    const float slope = camera.parallel != 0 ? 0 : (edge + 1) * pixel;
    const float limit = camera.parallel != 0 ? (edge + 1) * pixel : slope * depth;
    return glm::dot(from, axis) / pixel - limit < radius * std::sqrt(1 + slope * slope);
  };
  const float half_width = static_cast<float>(camera.size.x) / 2;
  const float top = static_cast<float>(view.first_row) - static_cast<float>(camera.size.y) / 2;
  return depth > -radius && within(camera.right, half_width) && within(-camera.right, half_width) &&
         within(-camera.down, -top) && within(camera.down, top + static_cast<float>(view.rows));
}

RasterView camera_view(const FramePlan& plan, int first_row, int rows) {
  const RayGenerator& camera = plan.ray_generator;
  const double farthest = in_frame_space(plan).depth_range(camera.origin, camera.forward).second;
  return {.camera = camera_record(camera),
          .depth_span = static_cast<float>(std::max(farthest, 0.0) + 2),
          .first_row = first_row,
          .rows = rows};
}

std::array<RasterView, kCascades> shadow_views(const FramePlan& plan, int side) {
  constexpr double kShortestStretch = 24;
  const glm::dmat3 axes = axes_of({.eye = Vec3d(plan.lighting.sun), .target = {0, 0, 0}});
  const Extent content = with_shadow_on_ground(plan);
  Extent lit;
  for (int axis = 0; axis < 3; ++axis)
    std::tie(lit.low[axis], lit.high[axis]) = content.depth_range({0, 0, 0}, axes[axis]);
  const auto [nearest, farthest] = depths_within(plan.ray_generator, content);
  const double first = std::max(nearest, 0.0);
  const double last = std::max(farthest, first + 1);

  std::array<RasterView, kCascades> views;
  double near = first;
  for (int number = 0; number < kCascades; ++number) {
    // In perspective the splits are logarithmic, because pixels grow with depth.
    const double share = (number + 1.0) / kCascades;
    const double base = std::min(std::max(first, kShortestStretch), last);
    const double far = plan.ray_generator.parallel ? glm::mix(first, last, share) : base * std::pow(last / base, share);
    const Extent seen = stretch_along(plan.ray_generator, axes, std::exchange(near, far), far);
    const Vec3d low = glm::max(seen.low, lit.low);
    const Vec3d high = glm::max(glm::min(seen.high, lit.high), low + 1.0);
    // A border of texels is left for filtering.
    const Vec3d texel = (high - low) / (side - 8.0);
    views[number] = {.camera = {.origin = axes * Vec3d((low.x + high.x) / 2, (low.y + high.y) / 2, lit.low.z - 1),
                                .forward = axes[2],
                                .right = axes[0] * texel.x,
                                .down = -axes[1] * texel.y,
                                .parallel = 1,
                                .size = {side, side}},
                     .depth_span = static_cast<float>(lit.high.z - lit.low.z + 2),
                     .rows = side,
                     .corner = side * glm::ivec2(number % 2, number / 2)};
  }
  return views;
}

}  // namespace cairn::gpu
