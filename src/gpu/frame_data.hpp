#pragma once

// Converts the plan of a frame to the records that shaders read.

#include <bit>

#include "gpu/frame_layout-glsl.hpp"
#include "view/color_words.hpp"
#include "view/frame_plan.hpp"

namespace cairn::gpu {

using glsl::Band;
using glsl::FrameRecord;

inline glsl::CameraRecord camera_record(const RayGenerator& camera) {
  return {.origin = camera.origin,
          .forward = camera.forward,
          .right = camera.right,
          .down = camera.down,
          .start_depth = camera.start_depth,
          .parallel = camera.parallel ? 1u : 0u,
          .size = {camera.size.width, camera.size.height}};
}

/// The caller fills in the pixel format, the address of the samples, the `LightRecord`, and the voxel around the eye.
inline FrameRecord frame_record(const FramePlan& plan, const RenderOptions& options) {
  return {.camera = camera_record(plan.ray_generator),
          .lighting = plan.lighting,
          .film = plan.film,
          .debug = static_cast<std::uint32_t>(options.debug),
          .sample_count = static_cast<std::uint32_t>(plan.samples.size()),
          .inside_material = glsl::kMatte,
          .backdrop = backdrop_for(options, plan.ground, plan.ray_generator.anchor)};
}

}  // namespace cairn::gpu
