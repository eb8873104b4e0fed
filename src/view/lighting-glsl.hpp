// The real-time lighting model, in linear radiance. This file is compiled as both C++ and GLSL: see view/glsl.hpp.
// render/shade-inl.hpp restates its functions for SIMD lanes, and tests/render/lighting_test.cpp compares the two.

// NOLINTBEGIN(modernize-avoid-c-style-cast): not in GLSL.

#ifdef __cplusplus
#pragma once

#include "blocks/material_parameters-glsl.hpp"
#include "view/glsl.hpp"

namespace cairn::glsl {
#endif

/// Holds the lights and the atmosphere of one frame.
struct Lighting {
  vec3 sun;  ///< The unit vector toward what casts shadows: the sun or, at night, the moon.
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
  vec3 sun_in_sky;  ///< These two are unit vectors, and may point below the horizon.
  vec3 moon_in_sky;
  vec3 dusk;      ///< What is added to the horizon on the sun's side. It may take blue away.
  vec3 sun_disc;  ///< The radiance of the two discs.
  vec3 moon_disc;
  float disc_size;  ///< One less the cosine of a disc's radius. If it is 0, the sky has no discs and no stars.
  float stars;      ///< The radiance of the brightest star.
};

/// Says what a ray shows if it hits no voxel.
struct Backdrop {
  uint transparent;
  uint ground_color;    ///< RGBA bytes in sRGB, or 0 if there is no ground.
  float ground_height;  ///< In frame space.
};

/// A ray blends this many transparent hits, and treats the next as opaque. That many of the faintest layers transmit
/// less than 2%.
inline constexpr int kMaxTransparentHits = 64;

inline constexpr float kOcclusionLinear = 0.2f;
inline constexpr float kOcclusionQuadratic = 0.018f;
inline constexpr float kHazeLinear = 0.25f;
inline constexpr float kWaterExtinction = 0.12f;  ///< Per voxel.
inline constexpr float kDeepestWater = 1e4f;      ///< In voxels. It keeps the sums finite where only sky lies behind.

inline constexpr float kWaterReflectance = 0.02f;   ///< At normal incidence.
inline constexpr float kGrazingReflectance = 0.8f;  ///< Ripples keep water from being a perfect mirror.
inline constexpr int kGlintSquarings = 9;
inline constexpr float kGlintStrength = 6.0f;
inline constexpr float kHaloStrength = 0.12f;
inline constexpr float kStarCells = 170.0f;  ///< The cells of the grid that holds the stars, along the sky's radius.
inline constexpr uint kStarRarity = 64u;     ///< One cell in this many has a star.
inline constexpr float kStarSharpness = 9.0f;
inline constexpr float kFarthestGround = 1e9f;
inline constexpr float kGroundOvershoot =
    1.000004f;  ///< Rays look for voxels up to this many times the ground's depth.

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
  const float thick = low * low * low * low;
  const float sunward = dot(direction, lighting.sun_in_sky);
  float glow = max(sunward, 0.0f);
  for (int i = 0; i < 3; ++i) glow *= glow;
  const float side = 0.5f * sunward + 0.5f;
  const vec3 pole = direction.y < 0.0f ? lighting.nadir : lighting.zenith;
  return mix(pole, lighting.horizon, thick) + glow * lighting.glow +
         (thick * thick * side * side * side) * lighting.dusk;
}

/// Returns the brightness of a disc and its halo, given the cosine of the angle to its centre.
inline float disc_brightness(Lighting lighting, float cosine) {
  const float outward = max(1.0f - cosine, 0.0f) / lighting.disc_size;
  return clamp(4.0f - 4.0f * outward, 0.0f, 1.0f) + kHaloStrength / (1.0f + outward);
}

/// Returns what the sun, the moon and the stars add to the sky. Haze does not take this light, so they never show
/// through distant land.
inline vec3 celestial_radiance(Lighting lighting, vec3 direction) {
  if (lighting.disc_size == 0.0f) return vec3(0.0f);
  const vec3 cell = floor(direction * kStarCells);
  const vec3 within = direction * kStarCells - cell - 0.5f;
  uint hash = uint(int(cell.x)) * 0x9E3779B1u + uint(int(cell.y)) * 0x85EBCA77u + uint(int(cell.z)) * 0xC2B2AE3Du;
  hash = (hash ^ hash >> 15u) * 0x2C1B3C6Du;
  const float size = (hash >> 24u) % kStarRarity == 0u ? float(hash >> 16u & 255u) / 255.0f : 0.0f;
  const float star = size * size * size * max(1.0f - kStarSharpness * dot(within, within), 0.0f);
  return clamp(direction.y * 50.0f, 0.0f, 1.0f) *
         (disc_brightness(lighting, dot(direction, lighting.sun_in_sky)) * lighting.sun_disc +
          disc_brightness(lighting, dot(direction, lighting.moon_in_sky)) * lighting.moon_disc +
          star * lighting.stars * min(3.0f * direction.y, 1.0f));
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

/// Returns what nearby sources add to `surface_radiance`. `direct` is the light of point and spot lights. A surface
/// that glows does not light itself, so its own radiance is taken out of `lamplight`, and a bright one takes none.
inline vec3 local_radiance(MaterialParameters material, vec3 albedo, vec3 lamplight, vec3 direct, float visibility) {
  const vec3 from_others = max(lamplight - material.emission * albedo, 0.0f);
  return albedo * (from_others * (visibility * max(1.0f - material.emission, 0.0f)) + direct);
}

/// Returns the share of light that water reflects, by Schlick's approximation of the Fresnel equations. `direction` is
/// the ray's unit vector.
inline float water_reflectance(vec3 direction, vec3 normal) {
  const float grazing = clamp(1.0f + dot(direction, normal), 0.0f, 1.0f);
  return mix(kWaterReflectance, kGrazingReflectance, grazing * grazing * grazing * grazing * grazing);
}

/// Returns the radiance that water mirrors: the sky, and a Blinn-Phong glint unless `sun_cosine` is 0.
inline vec3 water_reflection(Lighting lighting, vec3 direction, vec3 normal, float sun_cosine) {
  const vec3 halfway = lighting.sun - direction;
  const float along = dot(halfway, normal);
  float glint = sun_cosine > 0.0f ? min(along * along / max(dot(halfway, halfway), 1e-12f), 1.0f) : 0.0f;
  for (int i = 1; i < kGlintSquarings; ++i) glint *= glint;
  return sky_radiance(lighting, direction - 2.0f * dot(direction, normal) * normal) +
         (glint * kGlintStrength) * lighting.sunlight;
}

/// Returns the opacity of the black that stands for the ground on a transparent background: the share of its light
/// that is blocked.
inline float shadow_opacity(Lighting lighting, float sun_cosine, float visibility) {
  const vec3 up = vec3(0.0f, 1.0f, 0.0f);
  const float open = surface_radiance(lighting, kMatte, vec3(1.0f), up, max(lighting.sun.y, 0.0f), 1.0f).g;
  return max(open - surface_radiance(lighting, kMatte, vec3(1.0f), up, sun_cosine, visibility).g, 0.0f) /
         max(open, 1e-12f);
}

/// Returns the fraction of light that crosses `ray_length` voxels of haze. It is clearer than an exponential nearby,
/// where haze would only dull the colours.
inline float haze_transmittance(Lighting lighting, float ray_length) {
  const float x = max(ray_length - lighting.haze_start, 0.0f) * lighting.haze_per_voxel;
  return 1.0f / (1.0f + x * (kHazeLinear + x));
}

/// Returns the share of a transparent layer in what is seen through it. The top of water also absorbs over the
/// `water_depth` voxels beneath it, by a rational approximation of the Beer-Lambert law. Other layers pass 0.
inline float layer_weight(float opacity, float water_depth) {
  const float x = min(water_depth, kDeepestWater) * kWaterExtinction;
  return 1.0f - (1.0f - opacity) / (1.0f + x * (1.0f + 0.5f * x));
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif

// NOLINTEND(modernize-avoid-c-style-cast)
