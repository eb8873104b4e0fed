// Reads the material table of material_words.hpp. The shader must define `word(at)`. Offsets in the table are relative
// to its address, `table`.

float real(uint at) { return uintBitsToFloat(word(at)); }
vec2 real2(uint at) { return vec2(real(at), real(at + 1)); }
vec3 real3(uint at) { return vec3(real(at), real(at + 1), real(at + 2)); }

CAIRN_GLSL_POINTER(MaterialPointer, MaterialRecord);
CAIRN_GLSL_POINTER(QuadPointer, QuadRecord);

// Converts an address in the heap to a device address. It adds in two halves, so that no 64-bit integers are needed.
uvec2 device_address(uint at) {
  const uvec2 base = uvec2(heap);
  uint carry;
  const uint low = uaddCarry(base.x, at << 2, carry);
  return uvec2(low, base.y + carry);
}

#define MATERIAL(address) MaterialPointer(device_address(address)).at[0]
#define QUAD(address) QuadPointer(device_address(address)).at[0]

const uint kCutout = 1;
const uint kTranslucent = 2;

bool is_material(uint voxel) { return voxel >> 24 < 16; }

uint material_of(uint table, uint voxel, uint tier) { return table + word(table + 2 * (voxel & 0xFFFFFF) + min(tier, 1)); }
uint material_color(uint material) { return MATERIAL(material).color; }
uint material_flags(uint material) { return MATERIAL(material).flags; }
uint material_filling(uint table, uint material) { return table + MATERIAL(material).filling; }

MaterialParameters material_parameters(uint material) {
  if (material == 0) return kMatte;
  return MATERIAL(material).parameters;
}

// Returns the model for a cell of the world, or 0 if the material has none.
uint variant_at(uint table, uint material, ivec3 cell) {
  const uint count = MATERIAL(material).variant_count;
  if (count == 0) return 0;
  uint hash = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u + uint(cell.z) * 0xC2B2AE3Du;
  hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
  return table + word(material + kMaterialWords + (hash >> 16) % count);
}

uint quad_count(uint model) { return word(model); }
uint quad_at(uint model, uint number) { return model + kModelHeaderWords + kQuadWords * number; }

uint quad_facing(uint quad) { return QUAD(quad).flags & 7; }
uint quad_cull(uint quad) { return QUAD(quad).flags >> 3 & 7; }
uint quad_coverage(uint quad) { return QUAD(quad).flags >> 6 & 3; }
bool quad_is_shaded(uint quad) { return (QUAD(quad).flags & 256) != 0; }
float quad_offset(uint quad) { return QUAD(quad).offset; }
vec3 quad_normal(uint quad) { return QUAD(quad).normal; }
vec2 quad_low(uint quad) { return QUAD(quad).low; }
vec2 quad_high(uint quad) { return QUAD(quad).high; }
vec2 quad_point(uint quad, vec3 in_cell) { return vec2(dot(in_cell, QUAD(quad).u_axis), dot(in_cell, QUAD(quad).v_axis)); }
// Returns the point that lies `along` the quad's two edges, from 0 to 1 on each.
vec3 quad_corner(uint quad, vec2 along) { return QUAD(quad).corner + along.x * QUAD(quad).first_edge + along.y * QUAD(quad).second_edge; }

// Samples a quad's colour in sRGB, as `ModelQuad::shown_at` does.
vec4 quad_color(uint table, uint quad, vec2 point, float footprint) {
  const vec4 color = unpackUnorm4x8(QUAD(quad).color);
  if (QUAD(quad).texture == 0) return color;
  const uint texture = table + QUAD(quad).texture;
  const vec2 inside = min(max(point, quad_low(quad) + 1e-5), quad_high(quad) - 1e-5);
  const vec2 uv = QUAD(quad).to_texture[0] * inside.x + QUAD(quad).to_texture[1] * inside.y + QUAD(quad).to_texture[2];
  const float scale = min(length(vec2(QUAD(quad).to_texture[0].x, QUAD(quad).to_texture[1].x)), 1);
  const float texels = footprint * scale * float(word(texture + 1));
  const uint level = texture + 1 + 3 * (texels < 2 ? 0 : min((floatBitsToUint(texels) >> 23) - 127, word(texture) - 1));
  const ivec2 size = ivec2(word(level), word(level + 1));
  const ivec2 texel = clamp(ivec2(fract(uv) * vec2(size)), ivec2(0), size - 1);
  return round(unpackUnorm4x8(word(table + word(level + 2) + texel.y * size.x + texel.x)) * color * 255) / 255;
}

// Samples one side of a cube, in sRGB with its opacity. A coarse cell shows the mean of its textures.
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
