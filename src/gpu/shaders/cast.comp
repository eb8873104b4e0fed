#version 460
#extension GL_GOOGLE_include_directive : require

// Draws a band of the picture: one ray for each sample of each pixel, as render/tile_kernel.cpp does.

#include "heap.glsl"

layout(constant_id = 0) const bool kColor = true;
layout(constant_id = 1) const bool kLit = true;
layout(constant_id = 2) const bool kNonSolids = true;  // Whether any chunk has clear cubes or models.
layout(constant_id = 3) const bool kObjects = true;
layout(constant_id = 4) const bool kBlocks = true;  // Whether any look has quads: a model, or a textured cube.
layout(constant_id = 5) const bool kDebug = true;

// A tree, placed in the frame. The world's is the first.
struct Space {
  mat3 to_tree;
  vec3 offset;
  ivec3 anchor;  // The voxel that rays' floats count from.
  ivec3 low;     // Around all that it holds.
  ivec3 high;
  ivec3 corner;  // Of the tree, in its world.
  uint root;
  int root_shift;
  uint materials;
  uint dither;
};

// The objects' hierarchy of boxes, parents first. A ray that misses one goes on at `end`.
struct Bound {
  vec3 low;
  uint end;
  vec3 high;
  uint space;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Spaces { Space at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Bounds { Bound at[]; };

layout(push_constant, scalar) uniform Arguments {
  Words heap;
  Frame frame;
  Spaces spaces;
  Bounds bounds;
  uint bound_count;
  Band band;
};

uint word(uint at) { return heap.at[at]; }

#include "chunks.glsl"
#include "light.glsl"
#include "pixels.glsl"
#include "materials.glsl"
#include "walk.glsl"

#include "surfaces.glsl"

float sun_cosine(Surface surface, vec3 origin, vec3 direction, uint dither) {
  const float cosine = dot(surface.normal, frame.lighting.sun);
  if (cosine <= 0) return 0;
  const float reach = frame.ray_generator.parallel != 0 ? length(spread(frame.ray_generator, ivec2(0), vec2(0))) : 0;
  const float margin = (surface.depth + reach) * exp2(-19.0) + exp2(-16.0);
  vec3 start = origin + (surface.depth - margin) * direction + margin * surface.normal;
  for (bool lifted = false;; lifted = true) {
    const Hit blocker = cast_ray(start, frame.lighting.sun, dither, true);
    if (blocker.entry == 0) return cosine;
    // A coarser tier stands a little higher, and that step must cast no shadow.
    if (lifted || blocker.tier == 0 || !is_on_step(blocker)) return 0;
    start += float(1 << blocker.tier) * surface.normal;
  }
}

// The farthest veil before `depth`, or -1.
int transparent_hit_before(float depth) {
  int found = -1;
  for (int i = 0; i < transparent_count; ++i) {
    if (transparent_hits[i].depth < depth && (found < 0 || transparent_hits[i].depth > transparent_hits[found].depth)) found = i;
  }
  return found;
}

// The hit, and then each veil from the back.
vec3 shade(Hit hit, vec3 origin, vec3 direction, uint dither) {
  const float stretch = length(direction);
  const vec3 behind = sky(frame.lighting, direction / stretch);
  vec3 light = behind;
  Surface surface = Surface(hit.depth, vec4(0), vec3(0), 1, 0, 0, false);
  if (hit.entry != 0) {
    surface = surface_of(hit, origin, direction);
    if (hit.face == kNoFace && hit.quad == 0 && hit.space == 0 && frame.inside != 0) surface.color = unpackUnorm4x8(frame.inside);
  }
  for (float gap = 0;;) {
    if (surface.color.a > 0 || surface.is_water_top) {
      const float sunlit = kLit ? sun_cosine(surface, origin, direction, dither) : 0;
      light = overlaid(light, surface, kLit, sunlit, behind, stretch, gap);
    }
    const int next = kNonSolids ? transparent_hit_before(surface.depth) : -1;
    if (next < 0) return light;
    gap = surface.depth - transparent_hits[next].depth;
    surface = surface_of(transparent_hits[next]);
  }
}

void draw(ivec2 local) {
  const ivec2 pixel = local + ivec2(0, band.first_row);
  const uint place = local.y * frame.ray_generator.size.x + local.x;
  const uint dither = 1u << ((pixel.y & 3) << 2 | (pixel.x & 3));
  const uint sample_count = kColor ? frame.sample_count : 0;
  vec3 light = vec3(0);
  // The centre comes first. With samples, it gives only the depth and the tier.
  for (uint number = 0; number <= sample_count; ++number) {
    const vec3 varied = spread(frame.ray_generator, pixel, number == 0 ? vec2(0.5) : real2(frame.samples + 2 * number - 2));
    const vec3 origin = frame.ray_generator.parallel != 0 ? varied : frame.ray_generator.origin;
    const vec3 direction = frame.ray_generator.parallel != 0 ? frame.ray_generator.forward : varied;
    transparent_count = 0;
    steps = 0;
    if (kNonSolids && frame.inside != 0 && frame.inside >> 24 != 255) {
      transparent_hits[transparent_count++] = TransparentHit(0, frame.inside, 0, frame.inside_emission | frame.inside_tier << 8);
    }
    const Hit hit = cast_ray(origin, direction, dither, false);
    if (number == 0) {
      float depth = hit.depth;
      uint tier = hit.tier;
      for (int i = 0; kNonSolids && i < transparent_count; ++i) {
        if (transparent_hits[i].depth < depth) tier = transparent_hits[i].finish >> 8 & 255;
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
  if (kColor) Results(heap).at[band.pixels + place] = encode_pixel(light / float(max(sample_count, 1)), frame.blue_first != 0);
}
