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
layout(constant_id = 6) const bool kLamps = true;   // Whether the frame has any light volume.
layout(constant_id = 7) const bool kLights = true;  // Whether it has any point or spot light.
layout(constant_id = 8) const bool kOneRay = false;  // Whether each pixel has one ray, from a perspective camera.
layout(constant_id = 9) const bool kCoarse = true;   // Whether any chunk is of a coarser tier, and so may have looks.

uint word(uint at) { return heap.at[at]; }

#include "chunks.glsl"
#include "materials.glsl"
#include "light.glsl"
#include "pixels.glsl"
#include "walk.glsl"

#include "layers.glsl"
#include "shade.glsl"
#include "surfaces.glsl"

float sun_cosine(Surface surface, vec3 start, uint dither) {
  const float cosine = unshadowed_sun_cosine(surface.normal);
  if (cosine == 0) return 0;
  for (bool lifted = false;; lifted = true) {
    const Hit blocker = cast_ray(start, frame.lighting.sun, dither, true);
    if (blocker.entry == 0) return cosine;
    // A coarser tier stands a little higher, and that seam must cast no shadow.
    if (lifted || blocker.tier == 0 || !is_on_step(blocker)) return 0;
    start += float(1 << blocker.tier) * surface.normal;
  }
}

vec3 direct_light(vec3 point, vec3 normal, uint dither) {
  vec3 sum = vec3(0);
  PointLight light;
  for (uint node = 0; next_light(node, point, light);) {
    const float share = light_received(light, point, normal);
    if (share > 0 && cast_ray_within(1 - kLightClearance, point, light.position - point, dither, true).entry == 0) {
      sum += share * light.intensity;
    }
  }
  return sum;
}

// Returns the light of an object's own lamps.
vec3 model_lamplight(Hit hit, vec3 point, vec3 normal) {
  const Ray ray = ray_in(hit.space, point, normal);
  vec3 light = vec3(0);
  find_lamplight(spaces.at[hit.space].lamps, int(hit.tier), ray.anchor + spaces.at[hit.space].corner, ray.origin,
                 ray.origin - kSurfaceInset / length(spaces.at[hit.space].to_tree[0]) * ray.direction, light);
  return light;
}

// `hit` is that of the surface if it is an opaque voxel, and otherwise has no entry.
Incident light_on(Surface surface, Hit hit, vec3 origin, vec3 direction, uint dither) {
  const vec3 point = point_before(surface, origin, direction);
  Incident light = Incident(sun_cosine(surface, point, dither), vec3(0), vec3(0));
  if (kLamps) light.lamplight = world_lamplight(point, surface.normal);
  if (kLamps && kObjects && hit.entry != 0 && spaces.at[hit.space].lamps != 0 && hit.tier <= kCoarsestLampTier) {
    light.lamplight += model_lamplight(hit, point, surface.normal);
  }
  if (kLights) light.direct = direct_light(point, surface.normal, dither);
  return light;
}

// Returns the index of the farthest transparent hit in front of `depth`, or -1.
int transparent_hit_before(float depth) {
  int found = -1;
  for (int i = 0; i < transparent_count; ++i) {
    if (transparent_hits[i].depth < depth && (found < 0 || transparent_hits[i].depth > transparent_hits[found].depth)) found = i;
  }
  return found;
}

// Shades the opaque hit or the ground, and then composites the transparent hits from back to front. `ground` is the
// ground's depth if the ray ends there, and otherwise infinity.
vec4 shade(Hit hit, float ground, vec3 origin, vec3 direction, uint dither) {
  const vec3 sky = sky_radiance(frame.lighting, direction / length(direction));
  vec4 light = vec4(0);
  Surface surface = empty_surface(hit.depth);
  bool is_ground = ground < kInfinity;
  if (hit.entry != 0) {
    surface = surface_of(hit, origin, direction);
    if (hit.face == kNoFace && hit.quad == 0 && hit.space == 0 && frame.inside != 0) surface.color = unpackUnorm4x8(frame.inside);
  } else if (is_ground) {
    surface = ground_surface(ground, origin, direction);
  } else {
    light = open_sky(sky, direction / length(direction));
  }
  for (float gap = 0;;) {
    if (surface.color.a > 0 || surface.is_water_top) {
      const Incident incident = kLit ? light_on(surface, hit, origin, direction, dither) : kUnlit;
      light = composite(light, surface, is_ground, kLit, incident, sky, direction, gap);
    }
    const int next = kNonSolids ? transparent_hit_before(hit.depth) : -1;
    if (next < 0) return light;
    gap = hit.depth - transparent_hits[next].depth;
    surface = unpack_surface(transparent_hits[next], true);
    hit.depth = surface.depth;
    hit.entry = 0;
    is_ground = false;
  }
}

void draw(ivec2 local) {
  const ivec2 pixel = local + ivec2(0, band.first_row);
  const uint place = local.y * frame.camera.size.x + local.x;
  const uint dither = 1u << ((pixel.y & 3) << 2 | (pixel.x & 3));
  const uint sample_count = kColor && !kOneRay ? frame.sample_count : 0;
  const bool parallel = !kOneRay && frame.camera.parallel != 0;
  vec4 light = vec4(0);
  // The pixel's centre is traced first. If there are samples, it gives only the depth and the tier.
  for (uint number = 0; number <= sample_count; ++number) {
    const vec3 varied = spread(frame.camera, pixel, number == 0 ? vec2(0.5) : real2(frame.samples + 2 * number - 2));
    const vec3 origin = parallel ? varied : frame.camera.origin;
    const vec3 direction = parallel ? frame.camera.forward : varied;
    transparent_count = 0;
    steps = 0;
    if (kNonSolids && frame.inside != 0) {
      transparent_hits[transparent_count++] = PackedSurface(0, frame.inside, pack_normal(vec3(0), frame.inside_tier) | kAroundEye, 0);
    }
    float ground = depth_of_ground(origin, direction);
    const float limit = limit_before(ground);
    const Hit hit = cast_ray_within(limit, origin, direction, dither, false);
    if (hit.entry != 0 || hit.depth < limit) ground = kInfinity;
    if (number == 0) {
      float depth = hit.depth;
      uint tier = ground < kInfinity ? kTierCounts : hit.tier;
      for (int i = 0; kNonSolids && i < transparent_count; ++i) {
        if (transparent_hits[i].depth < depth) tier = tier_of(transparent_hits[i]);
        depth = min(depth, transparent_hits[i].depth);
      }
      note_first(place, tier == kTierCounts ? shown_depth_of(ground) : depth, tier);
    }
    if (kColor && (number > 0 || sample_count == 0)) {
      const uint view_steps = steps;
      const vec4 seen = shade(hit, ground, origin, direction, dither);
      light += kDebug && frame.debug == kDebugCost ? vec4(heat_of(view_steps) * (0.3 + 0.7 * seen.g), 1) : seen;
    }
  }
  if (kColor) write_pixel(place, light / float(max(sample_count, 1)));
}
