#pragma once

// Helps to measure one source of light by itself.

#include "render/reference_caster.hpp"
#include "support/results.hpp"

namespace cairn {

inline constexpr Voxel kWhiteVoxel = Voxel::colored({255, 255, 255});
inline const Sky kBlackSky{.kind = SkyKind::even, .color = {0, 0, 0}};  // NOLINT(readability-identifier-naming)

/// Looks straight down from `eye` on a square of `width` voxels, with a pixel for each, under a black sky.
inline RenderOptions dark_plan(Vec3d eye, int width) {
  return {.size = {width, width},
          .camera = Camera{.eye = eye,
                           .target = eye - Vec3d(0, 1, 0),
                           .projection = Projection::orthographic,
                           .height = 1.0 * width},
          .tier = 0,
          .radiance = true,
          .sky = kBlackSky};
}

/// Returns the radiance of the first surface below `eye`, under a black sky.
inline Radiance radiance_below(const Scene& scene, Vec3d eye) {
  Frame frame;
  must(Renderer().draw(scene, dark_plan(eye, 1), frame));
  return frame.radiance.at(0, 0);
}

inline float brightest_in(const Frame& frame) {
  float most = 0;
  for (const Radiance& light : frame.radiance.pixels) most = std::max({most, light.r, light.g, light.b});
  return most;
}

}  // namespace cairn
