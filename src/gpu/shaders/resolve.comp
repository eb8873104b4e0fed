#version 460
#extension GL_GOOGLE_include_directive : require

// Lights what the rasteriser found in each pixel, and blends its clear faces from the back.

#include "raster.glsl"

#include "light.glsl"
#include "pixels.glsl"

layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform sampler2D shadows;

const int kCascades = 4;

// The share of the sun that reaches a point, by the first map that holds it.
float sun_share(vec3 point, vec3 normal) {
  for (int cascade = 0; cascade < kCascades; ++cascade) {
    const RayGenerator sun = views.at[cascade].ray_generator;
    const vec2 texel = vec2(length(sun.right), length(sun.down));
    // Off its own face, by more than a texel's slope can span.
    const vec3 from = point + normal * (1.5 * max(texel.x, texel.y)) - sun.origin;
    const vec2 at = vec2(dot(from, sun.right), dot(from, sun.down)) / (texel * texel) + vec2(sun.size) / 2 - 0.5;
    if (any(lessThan(at, vec2(0))) || any(greaterThanEqual(at, vec2(sun.size - 1)))) continue;
    const float nearness = 1 - dot(from, sun.forward) / sun.start_depth + exp2(-20.0);
    vec4 reached;
    for (int i = 0; i < 4; ++i) {
      reached[i] = step(texelFetch(shadows, views.at[cascade].corner + ivec2(at) + ivec2(i & 1, i >> 1), 0).r, nearness);
    }
    return mix(mix(reached.x, reached.y, fract(at.x)), mix(reached.z, reached.w, fract(at.x)), fract(at.y));
  }
  return 1;
}

Surface surface_of(uvec4 words, bool is_clear) {
  const vec4 color = unpackUnorm4x8(words.y);
  return Surface(uintBitsToFloat(words.x), vec4(color.rgb, is_clear ? color.a : 1), unpackSnorm4x8(words.z).xyz,
                 is_clear ? 1 : color.a, unpack_emission(words.z), is_clear ? words.w & 31 : words.w - 1, (words.z & kWaterTop) != 0);
}

// The farthest of a pixel's veils that is before `depth`, or one of depth -1. A step between two tiers counts only for a
// ray that is not yet under water.
Surface transparent_hit_before(uint last, float depth) {
  uvec4 found = uvec4(floatBitsToUint(-1.0), 0, 0, 0);
  uvec4 first = uvec4(floatBitsToUint(depth), 0, 0, 0);
  for (uint link = last; link != 0;) {
    const uint at = transparent_hits + 4 * (link - 1);
    const uvec4 transparent = uvec4(word(at), word(at + 1), word(at + 2), word(at + 3));
    link = transparent.w >> 5;
    const float own = uintBitsToFloat(transparent.x);
    if (own < uintBitsToFloat(first.x)) first = transparent;
    if ((transparent.z & kStep) == 0 && own < depth && own > uintBitsToFloat(found.x)) found = transparent;
  }
  return surface_of(uintBitsToFloat(found.x) < 0 && (first.z & kStep) != 0 && frame.inside == 0 ? first : found, true);
}

void draw(ivec2 local) {
  const uint place = local.y * frame.ray_generator.size.x + local.x;
  const vec3 varied = spread(frame.ray_generator, local + ivec2(0, band.first_row), within);
  const vec3 origin = frame.ray_generator.parallel != 0 ? varied : frame.ray_generator.origin;
  const vec3 direction = frame.ray_generator.parallel != 0 ? frame.ray_generator.forward : varied;
  const float stretch = length(direction);
  const vec3 behind = sky(frame.lighting, direction / stretch);

  const uvec4 opaque = texelFetch(surfaces, local, 0);
  Surface surface = surface_of(opaque, false);
  if (opaque.w == 0) surface = Surface(kInfinity, vec4(0), vec3(0), 1, 0, 0, false);
  const Surface inside = Surface(0, unpackUnorm4x8(frame.inside), vec3(0), 1, float(frame.inside_emission) / 16, frame.inside_tier, false);
  vec3 light = behind;
  for (float gap = 0;;) {
    if (surface.depth < kInfinity) {
      const float cosine = lit != 0 ? dot(surface.normal, frame.lighting.sun) : 0;
      const float sunlit = cosine > 0 ? cosine * sun_share(origin + surface.depth * direction, surface.normal) : 0;
      light = overlaid(light, surface, lit != 0, sunlit, behind, stretch, gap);
    }
    Surface next = transparent_hit_before(word(heads + 1 + place), surface.depth);
    if (next.depth < 0 && (frame.inside == 0 || surface.depth == 0)) break;
    if (next.depth < 0) next = inside;
    gap = surface.depth - next.depth;
    surface = next;
  }

  if (sample_number == 0) {
    note_first(place, surface.depth, surface.tier);
  } else {
    const uint sum = sums + 3 * place;
    if (sample_number > 1) light += real3(sum);
    for (int channel = 0; channel < 3; ++channel) Results(heap).at[sum + channel] = floatBitsToUint(light[channel]);
  }
  if (band.pixels != 0) Results(heap).at[band.pixels + place] = encode_pixel(light / float(max(sample_number, 1)), frame.blue_first != 0);
}
