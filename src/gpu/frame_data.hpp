#pragma once

// What the host writes for the shaders. shaders/heap.glsl has the same structures, in the scalar layout.

#include "view/frame_plan.hpp"

namespace cairn::gpu {

struct FrameData {
  FrameData(const FramePlan& plan, const RenderOptions& options)
      : ray_generator{plan.ray_generator.origin, plan.ray_generator.forward, plan.ray_generator.right,
                      plan.ray_generator.down},
        start_depth(plan.ray_generator.start_depth),
        parallel(plan.ray_generator.parallel ? 1 : 0),
        size(plan.ray_generator.size),
        light{plan.lighting.sun,        plan.lighting.sunlight,    plan.lighting.from_above,
              plan.lighting.from_below, plan.lighting.from_bounce, plan.lighting.zenith,
              plan.lighting.horizon,    plan.lighting.nadir,       plan.lighting.glow},
        plain_background(plan.lighting.plain_background ? 1 : 0),
        haze_start(plan.lighting.haze_start),
        haze_per_voxel(plan.lighting.haze_per_voxel),
        debug(static_cast<std::uint32_t>(options.debug)),
        sample_count(static_cast<std::uint32_t>(plan.samples.size())) {}

  std::array<glm::vec3, 4> ray_generator;
  float start_depth;
  std::uint32_t parallel;
  Size size;
  std::array<glm::vec3, 9> light;
  std::uint32_t plain_background;
  float haze_start;
  float haze_per_voxel;
  std::uint32_t debug;
  std::uint32_t blue_first = 0;
  std::uint32_t sample_count;
  std::uint32_t samples = 0;
  Pixel inside{0, 0, 0, 0};
  std::uint32_t inside_emission = 0;
  std::uint32_t inside_tier = 0;
};

/// Some rows of the picture, and the places in the heap for their results. A place of 0 is not wanted.
struct Band {
  int first_row = 0;
  int rows = 0;
  std::uint32_t pixels = 0;
  std::uint32_t depths = 0;
  std::uint32_t counts = 0;  ///< 32 sums, of the pixels that show each tier.
};

}  // namespace cairn::gpu
