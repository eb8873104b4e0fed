// Turns a pixel's mean radiance into a colour that a display can show. This file is compiled as both C++ and GLSL: see
// view/glsl.hpp. render/film-inl.hpp restates `develop` for SIMD lanes.

#ifdef __cplusplus
#pragma once

#include "view/glsl.hpp"

namespace cairn::glsl {
#endif

struct Film {
  float gain;        ///< The exposure, as a factor on radiance.
  uint tone_mapped;  ///< If this is 0, radiance is only clamped, so that flat shading keeps its colours exactly.
};

/// The tone curve is the identity up to `kToneKnee`, and then a parabola that reaches 1 with no slope at `kToneWhite`.
/// Pale voxels in sunlight thus keep their shading.
inline constexpr float kToneKnee = 0.75f;
inline constexpr float kToneWhite = 1.25f;

/// Premultiplied radiance is divided by its alpha, or by this if that is less.
inline constexpr float kLeastAlpha = 1e-6f;

/// Applies exposure and tone mapping. The result is linear, from 0 to 1, and is ready for sRGB encoding.
inline vec3 develop(Film film, vec3 radiance) {
  if (film.tone_mapped == 0u) return min(radiance, 1.0f);
  const vec3 exposed = min(radiance * film.gain, kToneWhite);
  const vec3 excess = max(exposed - kToneKnee, 0.0f);
  return exposed - excess * excess;
}

/// Inverts `develop`: returns the least radiance that is shown as the linear `color`.
inline vec3 radiance_shown_as(Film film, vec3 color) {
  if (film.tone_mapped == 0u) return color;
  const vec3 above_knee = (kToneWhite - kToneKnee) - sqrt(1.0f - max(color, kToneKnee));
  return (min(color, kToneKnee) + above_knee) / film.gain;
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
