// Looks up the ambient occlusion of the ground. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

// NOLINTBEGIN(modernize-avoid-c-style-cast): not in GLSL.

#ifdef __cplusplus
#pragma once

#include "light/light_volume-glsl.hpp"

namespace cairn::glsl {
#endif

/// Places a map of the ground in frame space. Each texel is a float, and X runs fastest.
struct ContactMapView {
  ivec2 size;   ///< This is 0 if there is no map.
  vec2 corner;  ///< The X and Z of the first texel's centre.
  float per_voxel;
};

/// Returns the fraction of ambient light that reaches a point of the ground, with bilinear filtering.
inline float ground_visibility(ContactMapView map, WordArray texels, vec2 point) {
  const vec2 at = (point - map.corner) * map.per_voxel;
  if (!(at.x >= 0.0f && at.y >= 0.0f && at.x < float(map.size.x - 1) && at.y < float(map.size.y - 1))) return 1.0f;
  const vec2 share = at - floor(at);
  const uint first = uint(int(at.y) * map.size.x + int(at.x));
  const uint below = first + uint(map.size.x);
  return mix(mix(uintBitsToFloat(word_of(texels, first)), uintBitsToFloat(word_of(texels, first + 1u)), share.x),
             mix(uintBitsToFloat(word_of(texels, below)), uintBitsToFloat(word_of(texels, below + 1u)), share.x),
             share.y);
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif

// NOLINTEND(modernize-avoid-c-style-cast)
