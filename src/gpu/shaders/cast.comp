#version 460
#extension GL_GOOGLE_include_directive : require

// Draws a band of the image, with one ray for each sample of each pixel. It is the GPU's counterpart of
// render/tile_kernel.cpp.

#include "heap.glsl"

#include "gpu/ray_layout-glsl.hpp"

layout(constant_id = 0) const bool kColor = true;
layout(constant_id = 1) const bool kLit = true;
layout(constant_id = 2) const bool kNonSolids = true;  // Whether any chunk has transparent cubes or models.
layout(constant_id = 3) const bool kObjects = true;
layout(constant_id = 4) const bool kBlocks = true;  // Whether any material has quads: a model, or a textured cube.
layout(constant_id = 5) const bool kDebug = true;

uint word(uint at) { return heap.at[at]; }

#include "chunks.glsl"
#include "materials.glsl"
#include "light.glsl"
#include "pixels.glsl"
#include "walk.glsl"

#include "surfaces.glsl"

float sun_cosine(Surface surface, vec3 origin, vec3 direction, uint dither) {
  const float cosine = dot(surface.normal, frame.lighting.sun);
  if (cosine <= 0) return 0;
  const float reach = frame.camera.parallel != 0 ? length(spread(frame.camera, ivec2(0), vec2(0))) : 0;
  const float margin = (surface.depth + reach) * exp2(-19.0) + exp2(-16.0);
  vec3 start = origin + (surface.depth - margin) * direction + margin * surface.normal;
  for (bool lifted = false;; lifted = true) {
    const Hit blocker = cast_ray(start, frame.lighting.sun, dither, true);
    if (blocker.entry == 0) return cosine;
    // A coarser tier stands a little higher, and that seam must cast no shadow.
    if (lifted || blocker.tier == 0 || !is_on_step(blocker)) return 0;
    start += float(1 << blocker.tier) * surface.normal;
  }
}

// Returns the index of the farthest transparent hit in front of `depth`, or -1.
int transparent_hit_before(float depth) {
  int found = -1;
  for (int i = 0; i < transparent_count; ++i) {
    if (transparent_hits[i].depth < depth && (found < 0 || transparent_hits[i].depth > transparent_hits[found].depth)) found = i;
  }
  return found;
}

// Shades the opaque hit, and then composites the transparent hits from back to front.
vec3 shade(Hit hit, vec3 origin, vec3 direction, uint dither) {
  const float stretch = length(direction);
  const vec3 sky = sky_radiance(frame.lighting, direction / stretch);
  vec3 light = sky;
  Surface surface = empty_surface(hit.depth);
  if (hit.entry != 0) {
    surface = surface_of(hit, origin, direction);
    if (hit.face == kNoFace && hit.quad == 0 && hit.space == 0 && frame.inside != 0) surface.color = unpackUnorm4x8(frame.inside);
  }
  for (float gap = 0;;) {
    if (surface.color.a > 0 || surface.is_water_top) {
      const float sunlit = kLit ? sun_cosine(surface, origin, direction, dither) : 0;
      light = composite(light, surface, kLit, sunlit, sky, stretch, gap);
    }
    const int next = kNonSolids ? transparent_hit_before(surface.depth) : -1;
    if (next < 0) return light;
    gap = surface.depth - transparent_hits[next].depth;
    surface = unpack_surface(transparent_hits[next], true);
  }
}

void draw(ivec2 local) {
  const ivec2 pixel = local + ivec2(0, band.first_row);
  const uint place = local.y * frame.camera.size.x + local.x;
  const uint dither = 1u << ((pixel.y & 3) << 2 | (pixel.x & 3));
  const uint sample_count = kColor ? frame.sample_count : 0;
  vec3 light = vec3(0);
  // The pixel's centre is traced first. If there are samples, it gives only the depth and the tier.
  for (uint number = 0; number <= sample_count; ++number) {
    const vec3 varied = spread(frame.camera, pixel, number == 0 ? vec2(0.5) : real2(frame.samples + 2 * number - 2));
    const vec3 origin = frame.camera.parallel != 0 ? varied : frame.camera.origin;
    const vec3 direction = frame.camera.parallel != 0 ? frame.camera.forward : varied;
    transparent_count = 0;
    steps = 0;
    if (kNonSolids && frame.inside != 0) {
      transparent_hits[transparent_count++] = PackedSurface(0, frame.inside, pack_normal(vec3(0), frame.inside_tier) | kAroundEye, 0);
    }
    const Hit hit = cast_ray(origin, direction, dither, false);
    if (number == 0) {
      float depth = hit.depth;
      uint tier = hit.tier;
      for (int i = 0; kNonSolids && i < transparent_count; ++i) {
        if (transparent_hits[i].depth < depth) tier = tier_of(transparent_hits[i]);
        depth = min(depth, transparent_hits[i].depth);
      }
      note_first(place, depth, tier);
    }
    if (kColor && (number > 0 || sample_count == 0)) {
      const uint view_steps = steps;
      const vec3 seen = shade(hit, origin, direction, dither);
      light += kDebug && frame.debug == kDebugCost ? heat_of(view_steps) * (0.3 + 0.7 * seen.g) : seen;
    }
  }
  if (kColor) write_pixel(place, light / float(max(sample_count, 1)));
}
