#include "gpu/cull_volume.hpp"

#include <glm/geometric.hpp>

#include "light/light_tree.hpp"

namespace cairn::gpu {

CullVolume::CullVolume(const FramePlan& plan, bool shadows, std::span<const Light> lights)
    : eye_(plan.camera.eye),
      floor_(std::min(plan.reach.drawn.low.y, plan.ground.value_or(kFarthestPoint))),
      span_(plan.ground ? kFarthestPoint : glm::distance(plan.reach.drawn.low, plan.reach.drawn.high)),
      sun_height_(static_cast<double>(plan.lighting.sun.y)) {
  const glm::dmat3 axes = axes_of(plan.camera);
  const Viewpoint viewpoint = viewpoint_of(plan.camera, plan.ray_generator.size);
  const auto add = [&](Vec3d inward, double offset) {
    const double toward_shadow = shadows ? -glm::dot(inward, Vec3d(plan.lighting.sun)) : 0;
    sides_.push_back({inward, offset, std::max(toward_shadow, 0.0)});
  };
  add(axes[2], 0);
  for (int axis = 0; axis < 2; ++axis) {
    const double half = (axis == 0 ? plan.ray_generator.size.width : plan.ray_generator.size.height) / 2.0;
    for (const double sign : {-1.0, 1.0}) {
      add(sign * axes[axis] + half * viewpoint.pixel_per_depth * axes[2], half * viewpoint.pixel_at_eye);
    }
  }
  // What lies between a light and the view casts shadows into it, so each side moves out to the lights in range.
  const std::vector<Side> frustum = sides_;
  for (const Light& light : lights) {
    const Vec3d from_eye = light.position - eye_;
    const double range = range_of(light, static_cast<double>(plan.film.gain));
    const auto is_beyond = [&](const Side& side) {
      return glm::dot(from_eye, side.inward) + side.offset < -range * glm::length(side.inward);
    };
    if (std::ranges::any_of(frustum, is_beyond)) continue;
    for (Side& side : sides_) side.offset = std::max(side.offset, -glm::dot(from_eye, side.inward));
  }
}

CullVolume::Overlap CullVolume::overlap(const Extent& extent) const {
  // Ambient occlusion looks one cell past what is seen.
  const Vec3d half = (extent.high - extent.low) * (0.5 + 2.0 / kChunkSize);
  const Vec3d centre = extent.centre() - eye_;
  const double shadow = sun_height_ > 0 ? std::clamp((extent.high.y - floor_) / sun_height_, 0.0, span_) : span_;
  Overlap found = Overlap::all;
  for (const Side& side : sides_) {
    const double middle = glm::dot(centre, side.inward) + side.offset;
    const double reach = glm::dot(half, glm::abs(side.inward));
    if (middle + reach + shadow * side.toward_shadow < 0) return Overlap::none;
    if (middle < reach) found = Overlap::part;
  }
  return found;
}

}  // namespace cairn::gpu
