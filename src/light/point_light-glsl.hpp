// Point and spot lights. This file is compiled as both C++ and GLSL: see view/glsl.hpp. render/point_lights-inl.hpp
// restates `light_received` for SIMD lanes.

#ifdef __cplusplus
#pragma once

#include "view/glsl.hpp"

namespace cairn::glsl {
#endif

/// Holds a `Light`, in frame space.
struct PointLight {
  vec3 position;
  vec3 intensity;
  vec3 direction;
  float edge_cosine;  ///< The cosine of the angle from `direction` at which the beam ends.
  float sharpness;    ///< The reciprocal of the range of cosines over which the beam fades.
  float cutoff;       ///< The reciprocal of the square of the light's range.
};

/// A node of the BVH over the lights' ranges. It is stored in depth-first order, with skip links.
struct LightNode {
  vec3 low;
  uint end;  ///< A point outside the box continues at this node.
  vec3 high;
  uint light;  ///< For a leaf, this is one more than the light's index. For an interior node it is 0.
};

/// A shadow ray leaves out this share of its length at the light's end, so that a light can lie on a surface.
inline constexpr float kLightClearance = 1e-4f;

/// This limit on the square of the distance keeps the light finite.
inline constexpr float kNearestLightSquared = 1e-4f;

/// Returns the factor on a light's intensity at an unshadowed surface. The inverse square is lowered by a constant, so
/// that it reaches 0 at the light's range.
inline float light_received(PointLight light, vec3 point, vec3 normal) {
  const vec3 outward = point - light.position;
  const float per_square = 1.0f / max(dot(outward, outward), kNearestLightSquared);
  const float per_distance = sqrt(per_square);
  const float beam =
      clamp((dot(outward, light.direction) * per_distance - light.edge_cosine) * light.sharpness, 0.0f, 1.0f);
  return max(per_square - light.cutoff, 0.0f) * max(-dot(outward, normal) * per_distance, 0.0f) *
         (beam * beam * (3.0f - 2.0f * beam));
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
