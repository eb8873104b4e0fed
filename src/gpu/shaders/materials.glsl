// Reads the table of look_table.hpp. It needs `word(at)`. Places within the table count from `table`, its start.

float real(uint at) { return uintBitsToFloat(word(at)); }
vec2 real2(uint at) { return vec2(real(at), real(at + 1)); }
vec3 real3(uint at) { return vec3(real(at), real(at + 1), real(at + 2)); }

const uint kMaterialIsWater = 4;
const uint kMaterialCastsShadow = 8;

const uint kQuadWords = 32;
const uint kNoFace = 7;
const uint kCutout = 1;
const uint kTranslucent = 2;

bool is_material(uint voxel) { return voxel >> 24 < 16; }

uint material_of(uint table, uint voxel, uint tier) { return table + word(table + 2 * (voxel & 0xFFFFFF) + min(tier, 1)); }
uint material_color(uint material) { return word(material); }
uint material_flags(uint material) { return word(material + 1); }
float material_emission(uint material) { return float(material_flags(material) >> 8) / 16; }
uint material_filling(uint table, uint material) { return table + word(material + 2); }

// The model for a cell of the world, or 0 if the look has none.
uint variant_at(uint table, uint material, ivec3 cell) {
  const uint count = word(material + 3);
  if (count == 0) return 0;
  uint hash = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u + uint(cell.z) * 0xC2B2AE3Du;
  hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
  return table + word(material + 4 + (hash >> 16) % count);
}

uint quad_count(uint model) { return word(model); }
uint quad_at(uint model, uint number) { return model + 8 + kQuadWords * number; }

uint quad_facing(uint quad) { return word(quad) & 7; }
uint quad_cull(uint quad) { return word(quad) >> 3 & 7; }
uint quad_coverage(uint quad) { return word(quad) >> 6 & 3; }
bool quad_is_shaded(uint quad) { return (word(quad) & 256) != 0; }
float quad_offset(uint quad) { return real(quad + 3); }
vec3 quad_normal(uint quad) { return real3(quad + 4); }
vec2 quad_low(uint quad) { return real2(quad + 13); }
vec2 quad_high(uint quad) { return real2(quad + 15); }
vec2 quad_point(uint quad, vec3 in_cell) { return vec2(dot(in_cell, real3(quad + 7)), dot(in_cell, real3(quad + 10))); }
// From 0 to 1 along each of its two edges, of which the first turns anticlockwise into the second.
vec3 quad_corner(uint quad, vec2 along) { return real3(quad + 23) + along.x * real3(quad + 26) + along.y * real3(quad + 29); }

// As `ModelQuad::shown_at`, in sRGB.
vec4 quad_color(uint table, uint quad, vec2 point, float footprint) {
  const vec4 color = unpackUnorm4x8(word(quad + 1));
  if (word(quad + 2) == 0) return color;
  const uint texture = table + word(quad + 2);
  const vec2 inside = min(max(point, quad_low(quad) + 1e-5), quad_high(quad) - 1e-5);
  const vec2 uv = real2(quad + 17) * inside.x + real2(quad + 19) * inside.y + real2(quad + 21);
  const float texels = footprint * float(word(texture + 1));
  const uint level = texture + 1 + 3 * (texels < 2 ? 0 : min((floatBitsToUint(texels) >> 23) - 127, word(texture) - 1));
  const ivec2 size = ivec2(word(level), word(level + 1));
  const ivec2 texel = clamp(ivec2(fract(uv) * vec2(size)), ivec2(0), size - 1);
  return round(unpackUnorm4x8(word(table + word(level + 2) + texel.y * size.x + texel.x)) * color * 255) / 255;
}

// One side of a cube, in sRGB with its opacity. A coarse cell shows the mean of its textures.
vec4 side_color(uint table, uint material, uint face, uint tier, ivec3 cell, vec3 in_cell, float footprint) {
  const uint model = variant_at(table, material, tier == 0 ? cell : ivec3(0));
  if (model == 0) return unpackUnorm4x8(material_color(material));
  vec4 color = vec4(0);
  const uint first = word(model + 1 + face);
  for (uint number = first; number < word(model + 2 + face); ++number) {
    const uint quad = quad_at(model, number);
    const vec4 over = quad_color(table, quad, quad_point(quad, in_cell), tier == 0 ? footprint : 1e6);
    color = number == first ? over : round(mix(color, vec4(over.rgb, 1), over.a) * 255) / 255;
  }
  return color;
}
