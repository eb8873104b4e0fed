// Looks up an environment map. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

// NOLINTBEGIN(modernize-avoid-c-style-cast, modernize-use-std-numbers): not in GLSL.

#ifdef __cplusplus
#pragma once

#include <glm/trigonometric.hpp>

#include "light/light_volume-glsl.hpp"

namespace cairn::glsl {

using glm::acos, glm::atan;
#endif

/// Describes an equirectangular map whose texels are in the form that `unpack_radiance` reads.
struct SkyMapView {
  ivec2 size;  ///< This is 0 if no map is shown.
  float turn;  ///< In whole turns, anticlockwise as seen from above.
  float strength;
};

/// Returns the map's radiance in a unit direction, with bilinear filtering.
inline vec3 sky_map_radiance(SkyMapView map, WordArray texels, vec3 direction) {
  const float pi = 3.14159265f;
  // The small term gives straight up and straight down a bearing.
  const float around = 0.5f + atan(direction.x, 1e-20f - direction.z) / (2.0f * pi) + map.turn;
  const vec2 at = vec2(around - floor(around), acos(clamp(direction.y, -1.0f, 1.0f)) / pi) * vec2(map.size) - 0.5f;
  const vec2 first = floor(at);
  vec3 sum = vec3(0.0f);
  for (int corner = 0; corner < 4; ++corner) {
    const ivec2 moved = ivec2(corner & 1, corner >> 1);
    const int x = (int(first.x) + moved.x + map.size.x) % map.size.x;
    const int y = clamp(int(first.y) + moved.y, 0, map.size.y - 1);
    const vec2 along = mix(1.0f - (at - first), at - first, vec2(moved));
    sum += along.x * along.y * unpack_radiance(word_of(texels, uint(y * map.size.x + x)));
  }
  return sum * map.strength;
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif

// NOLINTEND(modernize-avoid-c-style-cast, modernize-use-std-numbers)
