// Light, sky and haze, as render/shade-inl.hpp has them.

#include "debug.glsl"

vec3 sky(Lighting lighting, vec3 direction) {
  if (lighting.plain_background != 0) return lighting.horizon;
  const float low = 1 - abs(direction.y);
  float glow = max(dot(direction, lighting.sun), 0);
  for (int i = 0; i < 3; ++i) glow *= glow;
  const vec3 pole = direction.y < 0 ? lighting.nadir : lighting.zenith;
  return mix(pole, lighting.horizon, low * low * low * low) + glow * lighting.glow;
}

// From the shades of a face's corners, each from 0 to 3, at a point of it.
float openness(vec4 corners, vec2 point) {
  const float shade = mix(mix(corners.x, corners.y, point.x), mix(corners.z, corners.w, point.x), point.y);
  return 1 - shade * (0.2 + 0.018 * shade);
}

// `sunlit` is the cosine of the sun on the face, and 0 in shadow.
vec3 reflected(Lighting lighting, vec3 albedo, vec3 normal, float sunlit, float open, float emission) {
  const float away = max(-dot(normal.xz, lighting.sun.xz), 0);
  const vec3 ambient = mix(lighting.from_below, lighting.from_above, normal.y / 2 + 0.5) + away * lighting.from_bounce;
  const vec3 light = min(albedo * (ambient * open + lighting.sunlight * sunlit * (open + 1) / 2), 1.25);
  const vec3 excess = max(light - 0.75, 0);
  return min(light - excess * excess + albedo * emission, 1);
}

float clearness(Lighting lighting, float distance) {
  const float x = max(distance - lighting.haze_start, 0) * lighting.haze_per_voxel;
  return 1 / (1 + x * (0.25 + x));
}

// What a ray meets.
struct Surface {
  float depth;
  vec4 color;  // In sRGB.
  vec3 normal;
  float open;
  float emission;
  uint tier;
  bool is_water_top;
};

// How much a clear face hides. `water_depth` is how much water lies behind it.
float hiding(float opacity, float water_depth) {
  const float murk = min(water_depth, 1e4) * 0.12;
  return 1 - (1 - opacity) / (1 + murk * (1 + murk / 2));
}

// `light` with a surface laid over it. `behind` is the sky, `stretch` the length of the ray for each unit of depth, and
// `gap` the depth from the surface to the next.
vec3 overlaid(vec3 light, Surface surface, bool lit, float sunlit, vec3 behind, float stretch, float gap) {
  vec3 own = to_linear(frame.debug != 0 ? debug_color(surface.color.rgb, surface.tier, surface.normal) : surface.color.rgb);
  if (!lit) return mix(light, own, surface.color.a);
  own = reflected(frame.lighting, own, surface.normal, sunlit, surface.open, surface.emission);
  own = mix(behind, own, clearness(frame.lighting, surface.depth * stretch));
  return mix(light, own, hiding(surface.color.a, surface.is_water_top ? gap * stretch : 0));
}
