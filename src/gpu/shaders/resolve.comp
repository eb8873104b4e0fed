#version 460
#extension GL_GOOGLE_include_directive : require

// Performs deferred shading of the G-buffer, and composites each pixel's transparent hits from back to front.

#include "raster.glsl"

#include "light.glsl"
#include "pixels.glsl"
#include "shade.glsl"

layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform sampler2D shadows;

// Returns the fraction of sunlight that reaches a point. It uses the first cascade of the shadow map that contains the
// point, with 2x2 percentage-closer filtering.
float sun_share(vec3 point, vec3 normal) {
  for (int cascade = 0; cascade < kCascades; ++cascade) {
    const CameraRecord sun = views.at[cascade].camera;
    const vec2 texel = vec2(length(sun.right), length(sun.down));
    // A normal offset of more than a texel prevents shadow acne.
    const vec3 from = point + normal * (1.5 * max(texel.x, texel.y)) - sun.origin;
    const vec2 at = vec2(dot(from, sun.right), dot(from, sun.down)) / (texel * texel) + vec2(sun.size) / 2 - 0.5;
    if (any(lessThan(at, vec2(0))) || any(greaterThanEqual(at, vec2(sun.size - 1)))) continue;
    // The ground may lie beyond all that the map spans.
    const float nearness = max(1 - dot(from, sun.forward) / views.at[cascade].depth_span, 0) + exp2(-20.0);
    vec4 reached;
    for (int i = 0; i < 4; ++i) {
      reached[i] = step(texelFetch(shadows, views.at[cascade].corner + ivec2(at) + ivec2(i & 1, i >> 1), 0).r, nearness);
    }
    return mix(mix(reached.x, reached.y, fract(at.x)), mix(reached.z, reached.w, fract(at.x)), fract(at.y));
  }
  return 1;
}

// Point and spot lights have no shadow maps.
Incident light_on(Surface surface, vec3 origin, vec3 direction) {
  Incident light = Incident(unshadowed_sun_cosine(surface.normal), vec3(0), vec3(0));
  if (light.sun_cosine > 0) light.sun_cosine *= sun_share(origin + surface.depth * direction, surface.normal);
  const vec3 point = point_before(surface, origin, direction);
  if (frame.light.volume_slots != 0) light.lamplight = world_lamplight(point, surface.normal);
  PointLight source;
  for (uint node = 0; next_light(node, point, source);) light.direct += light_received(source, point, surface.normal) * source.intensity;
  return light;
}

Surface surface_of(uvec4 words, bool is_clear) {
  return unpack_surface(PackedSurface(uintBitsToFloat(words.x), words.y, words.z, words.w), is_clear);
}

// Returns the farthest of a pixel's transparent hits in front of `depth`, or a surface of depth -1. A seam between two
// tiers counts only for a ray that is not yet under water.
Surface transparent_hit_before(uint last, float depth) {
  uvec4 found = uvec4(floatBitsToUint(-1.0), 0, 0, 0);
  uvec4 first = uvec4(floatBitsToUint(depth), 0, 0, 0);
  for (uint link = last; link != 0;) {
    const uint at = transparent_hits + kTransparentHitWords * (link - 1);
    const uvec4 layer = uvec4(word(at), word(at + 1), word(at + 2), word(at + 3));
    link = word(at + 4);
    const float own = uintBitsToFloat(layer.x);
    if (own < uintBitsToFloat(first.x)) first = layer;
    if ((layer.z & kSeam) == 0 && own < depth && own > uintBitsToFloat(found.x)) found = layer;
  }
  return surface_of(uintBitsToFloat(found.x) < 0 && (first.z & kSeam) != 0 && frame.inside == 0 ? first : found, true);
}

void draw(ivec2 local) {
  const uint place = local.y * frame.camera.size.x + local.x;
  const vec3 varied = spread(frame.camera, local + ivec2(0, band.first_row), within);
  const vec3 origin = frame.camera.parallel != 0 ? varied : frame.camera.origin;
  const vec3 direction = frame.camera.parallel != 0 ? frame.camera.forward : varied;
  const vec3 sky = sky_radiance(frame.lighting, direction / length(direction));

  const uvec4 opaque = texelFetch(surfaces, local, 0);
  Surface surface = surface_of(opaque, false);
  // The G-buffer is cleared to 0, and no surface has a normal of 0.
  if (opaque.z == 0) surface = empty_surface(kInfinity);
  const float ground = depth_of_ground(origin, direction);
  float depth = min(surface.depth, limit_before(ground));
  bool is_ground = depth < surface.depth;
  if (is_ground) surface = ground_surface(ground, origin, direction);
  vec4 light = depth < kInfinity ? vec4(0) : open_sky(sky, direction / length(direction));
  for (float gap = 0;;) {
    if (depth < kInfinity) {
      const Incident incident = lit != 0 ? light_on(surface, origin, direction) : kUnlit;
      light = composite(light, surface, is_ground, lit != 0, incident, sky, direction, gap);
    }
    Surface next = transparent_hit_before(word(heads + 1 + place), depth);
    if (next.depth < 0 && (frame.inside == 0 || depth == 0)) break;
    if (next.depth < 0) next = surface_around_eye();
    gap = depth - next.depth;
    surface = next;
    depth = next.depth;
    is_ground = false;
  }

  if (sample_number == 0) {
    note_first(place, is_ground ? shown_depth_of(ground) : depth, is_ground ? kTierCounts : surface.tier);
  } else {
    const uint sum = sums + 4 * place;
    if (sample_number > 1) light += vec4(real3(sum), real(sum + 3));
    for (int channel = 0; channel < 4; ++channel) Results(heap).at[sum + channel] = floatBitsToUint(light[channel]);
  }
  if (band.pixels != 0) write_pixel(place, light / float(max(sample_number, 1)));
}
