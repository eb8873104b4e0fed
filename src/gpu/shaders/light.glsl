// Describes the surfaces along a ray, for shade.glsl.

#include "debug.glsl"

// Holds what shading needs to know of a hit.
struct Surface {
  float depth;
  vec4 color;  // In sRGB, with the opacity.
  vec3 normal;
  float visibility;  // Of the ambient light.
  MaterialParameters material;
  uint tier;
  bool is_water_top;
};

Surface empty_surface(float depth) { return Surface(depth, vec4(0), vec3(0), 1, kMatte, 0, false); }

// Returns the voxel that contains the eye, as a surface at depth 0.
Surface surface_around_eye() {
  return Surface(0, unpackUnorm4x8(frame.inside), vec3(0), 1, frame.inside_material, frame.inside_tier, false);
}

// Holds a surface in four words, for the G-buffer and for lists of transparent hits.
struct PackedSurface {
  float depth;
  uint color;     // The fourth byte is the opacity if it is transparent, and otherwise the ambient visibility.
  uint normal;    // Three signed bytes lie under five bits of the tier and the flags below.
  uint material;  // The address of a `MaterialRecord`, or 0 for a plain colour.
};

const uint kWaterTop = 1 << 29;
const uint kSeam = 1 << 30;       // The face shows only because a finer tier lies beyond it.
const uint kAroundEye = 1u << 31;  // The surface stands for `surface_around_eye`.

uint pack_normal(vec3 normal, uint tier) { return packSnorm4x8(vec4(normal, 0)) | tier << 24; }
uint tier_of(PackedSurface surface) { return surface.normal >> 24 & 31; }

Surface unpack_surface(PackedSurface surface, bool is_transparent) {
  if ((surface.normal & kAroundEye) != 0) return surface_around_eye();
  const vec4 color = unpackUnorm4x8(surface.color);
  return Surface(surface.depth, vec4(color.rgb, is_transparent ? color.a : 1), unpackSnorm4x8(surface.normal).xyz,
                 is_transparent ? 1 : color.a, material_parameters(surface.material), tier_of(surface),
                 (surface.normal & kWaterTop) != 0);
}

vec3 to_linear(vec3 srgb) {
  return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}
