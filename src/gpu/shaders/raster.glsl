// The rasteriser's shaders share these definitions.

#include "heap.glsl"

#include "gpu/raster_layout-glsl.hpp"

uint word(uint at) { return heap.at[at]; }

#include "materials.glsl"

const uint kShadowPass = 0;
const uint kClearPass = 2;

// These decode a quad's first word, which cairn/mesh.hpp and raster_chunk.cpp define.
bool is_skirt(uint place) { return place >> 30 == 1; }
bool is_model(uint place) { return place >> 30 == 2; }
// Returns the heights that a quad covers in its cell, which are 0 and 1 unless it has a `FluidSpan` or a drop.
vec2 span_of(uint place, uint look) {
  if (place >> 30 == 3) return vec2(fluid_height(look >> 24 & 15), fluid_height(look >> 28));
  return vec2(0, place >> 30 == 0 ? 1 - float(look >> kQuadDropShift & 7) / 8 : 1);
}
uint first_paint(uint look) { return look & ((1u << kQuadDropShift) - 1); }
ivec3 cell_of(uint place) { return ivec3(place) >> ivec3(0, 5, 10) & 31; }
ivec2 size_of(uint place) { return (ivec2(place) >> ivec2(15, 20) & 31) + 1; }
uint face_of(uint place) { return place >> 25 & 7; }
vec3 axis_vector(uint axis) { return face_normal(axis % 3 * 2 + 1); }
