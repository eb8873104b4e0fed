// The real-time lighting model, in linear radiance. This file is compiled as both C++ and GLSL: see view/glsl.hpp.
// render/shade-inl.hpp restates its functions for SIMD lanes, and tests/render/lighting_test.cpp compares the two.

#ifdef __cplusplus
#pragma once

#include "blocks/material_parameters-glsl.hpp"
#include "view/glsl.hpp"

namespace cairn::glsl {
#endif

/// Holds the lights and the atmosphere of one frame.
struct Lighting {
  vec3 sun;  ///< The unit vector toward the sun.
  vec3 sunlight;
  vec3 from_above;   ///< The ambient light on an unoccluded face that points up.
  vec3 from_below;   ///< The ambient light on one that points down.
  vec3 from_bounce;  ///< The extra light on walls that face away from the sun, and so toward sunlit walls.
  vec3 zenith;
  vec3 horizon;
  vec3 nadir;
  vec3 glow;              ///< The extra radiance of the sky around the sun.
  uint plain_background;  ///< If this is not 0, the sky is `horizon` in all directions.
  float haze_start;       ///< Haze begins at this distance, so that a model seen from afar is not washed out.
  float haze_per_voxel;
};

/// A ray blends this many transparent hits, and treats the next as opaque. That many of the faintest layers transmit
/// less than 2%.
inline constexpr int kMaxTransparentHits = 64;

inline constexpr float kOcclusionLinear = 0.2f;
inline constexpr float kOcclusionQuadratic = 0.018f;
inline constexpr float kHazeLinear = 0.25f;
inline constexpr float kWaterExtinction = 0.12f;  ///< Per voxel.
inline constexpr float kDeepestWater = 1e4f;      ///< In voxels. It keeps the sums finite where only sky lies behind.

/// Computes per-vertex ambient occlusion for a face. Bit 3 v + u of `solid` is set for each solid cell among the 3x3 in
/// front of it. The corner (u, v) gets two bits at 4 v + 2 u: 0 if it is open, up to 3 if it lies between two walls.
CAIRN_GLSL_CONSTEXPR uint corner_occlusion(uint solid) {
  uint levels = 0u;
  for (uint corner = 0u; corner < 4u; ++corner) {
    const uint u = 2u * (corner & 1u);
    const uint v = corner & 2u;
    const uint walls = (solid >> (3u + u) & 1u) + (solid >> (3u * v + 1u) & 1u);
    levels |= (walls == 2u ? 3u : walls + (solid >> (3u * v + u) & 1u)) << (2u * corner);
  }
  return levels;
}

/// Returns the fraction of ambient light that reaches `point` of a unit face, given its `corner_occlusion`. The falloff
/// is steeper near a wall than a straight line, so that the shade has no visible border.
inline float ambient_visibility(uint levels, vec2 point) {
  const vec4 corners = vec4(levels & 3u, levels >> 2u & 3u, levels >> 4u & 3u, levels >> 6u & 3u);
  const float level = mix(mix(corners.x, corners.y, point.x), mix(corners.z, corners.w, point.x), point.y);
  return 1.0f - level * (kOcclusionLinear + kOcclusionQuadratic * level);
}

/// Returns the radiance of the sky in a unit direction.
inline vec3 sky_radiance(Lighting lighting, vec3 direction) {
  if (lighting.plain_background != 0u) return lighting.horizon;
  const float low = 1.0f - abs(direction.y);
  float glow = max(dot(direction, lighting.sun), 0.0f);
  for (int i = 0; i < 3; ++i) glow *= glow;
  const vec3 pole = direction.y < 0.0f ? lighting.nadir : lighting.zenith;
  return mix(pole, lighting.horizon, low * low * low * low) + glow * lighting.glow;
}

/// Returns the radiance that leaves a surface: Lambertian reflection plus emission. `sun_cosine` is 0 in shadow.
/// Ambient occlusion also dims the sun a little, because sunlit steps would otherwise lose their shape.
inline vec3 surface_radiance(Lighting lighting, MaterialParameters material, vec3 albedo, vec3 normal, float sun_cosine,
                             float visibility) {
  const float away = max(-normal.x * lighting.sun.x - normal.z * lighting.sun.z, 0.0f);
  const vec3 ambient =
      mix(lighting.from_below, lighting.from_above, 0.5f * normal.y + 0.5f) + away * lighting.from_bounce;
  const vec3 direct = lighting.sunlight * (sun_cosine * (0.5f * visibility + 0.5f));
  return albedo * (ambient * visibility + direct + material.emission);
}

/// Returns the fraction of light that crosses `ray_length` voxels of haze. It is clearer than an exponential nearby,
/// where haze would only dull the colours.
inline float haze_transmittance(Lighting lighting, float ray_length) {
  const float x = max(ray_length - lighting.haze_start, 0.0f) * lighting.haze_per_voxel;
  return 1.0f / (1.0f + x * (kHazeLinear + x));
}

/// Composites a transparent `layer` over the radiance `behind` it. The top of water also absorbs over the `water_depth`
/// voxels beneath it, by a rational approximation of the Beer-Lambert law. Other layers pass 0.
inline vec3 blend_layer(vec3 behind, vec3 layer, float opacity, float water_depth) {
  const float x = min(water_depth, kDeepestWater) * kWaterExtinction;
  return mix(behind, layer, 1.0f - (1.0f - opacity) / (1.0f + x * (1.0f + 0.5f * x)));
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
