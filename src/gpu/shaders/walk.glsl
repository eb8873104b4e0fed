// Traces one ray through the world and the objects with a hierarchical 3D DDA. Each step skips the largest empty box
// that is known to contain the ray, and finds the next cell by integer arithmetic.

struct Hit {
  float depth;
  uint space;
  uint entry;  // The tree's entry, or 0 for a miss.
  uint tier;
  ivec3 voxel;
  uint face;  // This is `kNoFace` if the ray starts inside the voxel.
  uint quad;  // The address of the quad, or 0 for a cube.
  uint material;  // The address of the quad's material.
};

uint steps = 0;  // Steps are counted only for a debug view.

// Holds a ray in the coordinates of one space.
struct Ray {
  vec3 origin;
  vec3 direction;
  vec3 inverse;
  ivec3 anchor;
  bvec3 backward;
};

Ray ray_in(uint space, vec3 origin, vec3 direction) {
  Ray ray;
  ray.origin = origin + spaces.at[space].offset;
  ray.direction = direction;
  if (kObjects && space != 0) {
    ray.origin = spaces.at[space].to_tree * origin + spaces.at[space].offset;
    ray.direction = spaces.at[space].to_tree * direction;
  }
  ray.backward = lessThan(ray.direction, vec3(0));
  ray.inverse = mix(vec3(1), vec3(-1), ray.backward) / max(abs(ray.direction), exp2(-64.0));
  ray.anchor = spaces.at[space].anchor;
  return ray;
}

vec3 reaches(Ray ray, ivec3 planes) { return (vec3(planes - ray.anchor) - ray.origin) * ray.inverse; }
ivec3 voxel_at(Ray ray, float t) { return ivec3(floor(ray.origin + t * ray.direction)) + ray.anchor; }
vec3 in_cell(Ray ray, float t, ivec3 corner) { return (ray.origin - vec3(corner - ray.anchor)) + t * ray.direction; }

vec3 frame_normal(uint space, vec3 own) { return kObjects && space != 0 ? normalize(own * spaces.at[space].to_tree) : own; }

// Returns the level at which a fluid's face on one side of its cell starts.
uint side_level(uint levels, uint face) {
  for (uint digit = face < 2 ? face + 1 : face - 1; digit > 0; --digit) levels /= kFullFluid;
  return levels % kFullFluid;
}

// Moves `at`, where the ray enters a cell, to where it enters the cell's fluid. Returns false if it crosses no face.
// `levels` holds the digits that `kLevelsShift` describes.
bool reach_fluid(Ray ray, inout Hit at, uint levels) {
  const uint level = kFullFluid - levels % kFullFluid;
  const float floor_y = float(at.voxel.y - ray.anchor.y);
  precise float to_top = ((floor_y + fluid_height(level)) - ray.origin.y) * ray.inverse.y;
  if (level < kFullFluid && (ray.backward.y ? to_top >= at.depth : to_top < at.depth)) {
    const vec3 exits = reaches(ray, mix(at.voxel + 1, at.voxel, ray.backward));
    at.depth = to_top;
    at.face = 3;
    return ray.backward.y && to_top < min(exits.x, exits.z);
  }
  if (at.face / 2 == 1 || at.face == kNoFace) return true;
  const uint low = side_level(levels, at.face);
  precise float to_low = ((floor_y + fluid_height(low)) - ray.origin.y) * ray.inverse.y;
  return low == 0 || (ray.backward.y ? to_low >= at.depth : to_low < at.depth);
}

// Moves `at`, where the ray enters the cube of a coarse cell, to where it enters the cell, which ends `drop` eighths
// below the cube's top. Returns false if it passes over.
bool reach_lowered(Ray ray, inout Hit at, uint drop) {
  const int size = 1 << at.tier;
  const ivec3 corner = at.voxel >> at.tier << at.tier;
  precise float to_top = ((float(corner.y + size - ray.anchor.y) - float(drop) / 8 * float(size)) - ray.origin.y) * ray.inverse.y;
  if (ray.backward.y ? to_top < at.depth : to_top >= at.depth) return true;
  const vec3 exits = reaches(ray, mix(corner + size, corner, ray.backward));
  at.depth = to_top;
  at.face = 3;
  return ray.backward.y && to_top <= min(exits.x, exits.z);
}

// The shader defines what a ray does in a cell with transparent faces, and at a `point` of a translucent quad. The
// latter returns whether the quad stops the ray.
void meet_clear_cell(Ray ray, Hit at, uvec2 value, inout Hit hit);
bool meet_clear_quad(Hit at, vec2 point, inout Hit hit);

// Intersects the ray with the quads of a block model, as render/models-inl.hpp does.
void meet_model(Ray ray, Hit at, uvec2 value, const bool for_shadow, inout Hit hit) {
  const uint table = spaces.at[at.space].materials;
  const uint material = material_of(table, value.x, 0);
  if (for_shadow && (material_flags(material) & kMaterialCastsShadow) == 0) return;
  const uint model = variant_at(table, material, at.voxel + spaces.at[at.space].corner);
  const vec3 corner = vec3(at.voxel - ray.anchor);
  const vec3 origin = ray.origin - corner;
  const float slack = (dot(abs(origin), vec3(1)) + 4) * exp2(-21.0);
  for (uint number = 0; number < quad_count(model); ++number) {
    const uint quad = quad_at(model, number);
    const vec3 normal = quad_normal(quad);
    const float approach = dot(ray.direction, normal);
    if (approach >= 0 || (quad_cull(quad) != kNoFace && (value.y >> (kHiddenShift + quad_cull(quad)) & 1) != 0)) continue;
    if (for_shadow && (!quad_is_shaded(quad) || quad_coverage(quad) == kTranslucent)) continue;
    float t = (quad_offset(quad) - dot(origin, normal)) / approach;
    if (quad_facing(quad) != kNoFace) {
      precise vec3 exact = ((corner + quad_offset(quad) * normal) - ray.origin) * ray.inverse;
      t = exact[quad_facing(quad) / 2];
    }
    const vec3 point = origin + t * ray.direction;
    const vec2 flat_point = quad_point(quad, point);
    const vec2 outside = max(quad_low(quad) - flat_point, flat_point - quad_high(quad));
    if (t <= 0 || t > hit.depth || max(outside.x, outside.y) > slack) continue;
    if (any(greaterThan(abs(point - 0.5), vec3(0.5 + slack)))) continue;

    if (quad_coverage(quad) == kCutout && quad_color(table, quad, flat_point, 0).a < 0.5) continue;
    const Hit met = Hit(t, at.space, at.entry, 0, at.voxel, kNoFace, quad, material);
    if (quad_coverage(quad) != kTranslucent || meet_clear_quad(met, flat_point, hit)) hit = met;
  }
}

// Handles a cell that the ray enters at `at`, and that is not air. `part` is its entry in the chunk's table. Returns
// whether the ray ends there.
bool meet_cell(Ray ray, Hit at, uint part, const bool for_shadow, inout Hit hit) {
  const uint chunk = address_of(at.entry);
  const ivec3 cell = at.voxel >> at.tier & 31;
  const uint look = kCoarse && at.tier > 0 && part >> 30 != kFull ? look_at(chunk, cell) : 0;
  if ((look & 7) != 0 && (!reach_lowered(ray, at, look & 7) || at.depth >= hit.depth)) return false;
  if (!kNonSolids || part >> 30 != kMixed || has_bit(record_of(chunk, part) + 4, bit_of(cell))) {
    // A shadow ray that was lifted into a coarse cell goes on.
    if (for_shadow && at.face == kNoFace) return false;
    hit = at;
    return true;
  }
  if (for_shadow && (!kBlocks || (word(chunk + kHeaderFormat) & kHasModels) == 0)) return false;
  const uvec2 value = value_at(chunk, cell) | uvec2(0, look >> kLookFacesShift & 63);
  if (!for_shadow && (value.y & 63) != 0) meet_clear_cell(ray, at, value, hit);
  if (kBlocks && (value.y & kIsModel) != 0) meet_model(ray, at, value, for_shadow, hit);
  return for_shadow && hit.entry != 0;
}

void walk(uint space, vec3 origin, vec3 direction, const bool for_shadow, inout Hit hit) {
  const Ray ray = ray_in(space, origin, direction);
  const ivec3 first = spaces.at[space].low;
  const ivec3 last = spaces.at[space].high;
  const vec3 enters = reaches(ray, mix(first, last + 1, ray.backward));
  const vec3 leaves = reaches(ray, mix(last + 1, first, ray.backward));
  float t = max(max(enters.x, enters.y), enters.z);
  // Ties are broken in the order x, y, z, so the ray enters through the last of the tied planes.
  int axis = t < 0 ? -1 : (enters.z == t ? 2 : (enters.y == t ? 1 : 0));
  t = max(t, 0);
  const float end = min(min(leaves.x, leaves.y), leaves.z);
  if (t > end) return;
  ivec3 p = clamp(voxel_at(ray, t), first, last);
  p = mix(p, mix(first, last, ray.backward), equal(ivec3(axis), ivec3(0, 1, 2)));

  // A step needs only the far corner of an empty box: its last cell in the ray's direction on each axis.
  const ivec3 forward = mix(ivec3(-1), ivec3(0), ray.backward);
  const ivec3 far_fields = ivec3(0, 5, 10) + (forward & 15);
  uint node = spaces.at[space].root;
  int shift = spaces.at[space].root_shift;
  uint entry = descend(node, shift, p);
  int tier = tier_of(entry, shift);
  while (t < hit.depth) {
    if (kDebug) ++steps;
    const bool in_node = entry >> 30 == kEmpty;
    const ivec3 cell = p >> tier & 31;
    const uint part = entry >> 30 == kChunk ? table_entry(address_of(entry), cell) : (in_node ? entry : kFull << 30);
    ivec3 last_cell = ivec3(part) >> far_fields & 31;
    if (part >> 30 != kEmpty) {
      const uint bit = bit_of(cell);
      const uint half_mask = part >> 30 == kFull ? ~0u : word(record_of(address_of(entry), part) + (bit >> 5));
      const ivec3 spread = half_mask == 0 ? ivec3(3, 1, 3) : ivec3((half_mask >> (bit & 10) & 0x330033) == 0 ? 1 : 0);
      last_cell = (cell & ~spread) | (spread & forward);
      if ((half_mask >> (bit & 31) & 1) != 0) {
        const Hit at = Hit(t, space, entry, tier, p, axis < 0 ? kNoFace : 2 * axis + uint(ray.backward[axis]), 0, 0);
        if (meet_cell(ray, at, part, for_shadow, hit)) return;
      }
    }
    const int unit = in_node ? shift : tier;
    const int span = in_node ? shift + 2 : tier + 5;
    const ivec3 far = (p >> span << span) + (last_cell << unit) + (forward & ((1 << unit) - 1));

    const vec3 exits = reaches(ray, far - forward);
    const float exit = min(min(exits.x, exits.y), exits.z);
    if (exit >= end) return;
    axis = exits.x == exit ? 0 : (exits.y == exit ? 1 : 2);
    t = max(t, exit);
    // The clamp keeps every coordinate from moving backward through rounding.
    const ivec3 before = p;
    p = clamp(voxel_at(ray, t), min(p, far), max(p, far));
    p = mix(p, far - 2 * forward - 1, equal(ivec3(axis), ivec3(0, 1, 2)));

    const ivec3 changed = p ^ before;
    const int moved = changed.x | changed.y | changed.z;
    if (moved >> (tier + 5) == 0) continue;
    if (moved >> (shift + 2) != 0) {
      node = spaces.at[space].root;
      shift = spaces.at[space].root_shift;
    }
    entry = descend(node, shift, p);
    tier = tier_of(entry, shift);
  }
}

// Traverses the objects' BVH from `node`, with no stack. Returns the next object whose box the ray hits before `limit`,
// or 0. `dither` is the ray's bit in the objects' masks.
uint next_object(inout uint node, vec3 origin, vec3 inverse, float limit, uint dither) {
  while (node < bound_count) {
    const BvhNode bound = bounds.at[node];
    const vec3 a = (bound.low - origin) * inverse;
    const vec3 b = (bound.high - origin) * inverse;
    const vec3 near = min(a, b);
    const vec3 far = max(a, b);
    const bool meets = max(max(near.x, near.y), max(near.z, 0)) <= min(min(far.x, far.y), min(far.z, limit));
    node = meets ? node + 1 : bound.end;
    if (meets && bound.space != 0 && (spaces.at[bound.space].dither & dither) != 0) return bound.space;
  }
  return 0;
}

// A miss has the depth `limit`.
Hit cast_ray_within(float limit, vec3 origin, vec3 direction, uint dither, const bool for_shadow) {
  Hit hit = Hit(limit, 0, 0, 0, ivec3(0), kNoFace, 0, 0);
  const vec3 inverse = mix(vec3(1), vec3(-1), lessThan(direction, vec3(0))) / max(abs(direction), exp2(-64.0));
  uint node = 0;
  uint space = 0;
  do {
    if (spaces.at[space].root != 0) walk(space, origin, direction, for_shadow, hit);
    if (!kObjects || (for_shadow && hit.entry != 0)) break;
    space = next_object(node, origin, inverse, hit.depth, dither);
  } while (space != 0);
  return hit;
}

Hit cast_ray(vec3 origin, vec3 direction, uint dither, const bool for_shadow) {
  return cast_ray_within(kInfinity, origin, direction, dither, for_shadow);
}
