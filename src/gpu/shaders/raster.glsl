// What the rasteriser's shaders share. The host has the same structures in raster_*.hpp and raster_backend.cpp.

#include "heap.glsl"

struct View {
  RayGenerator ray_generator;  // Its `start_depth` is the span of depth, for parallel rays.
  int first_row;
  int rows;
  ivec2 corner;
};

struct Space {
  mat3 to_tree;
  vec3 offset;
  mat3 to_frame;
  uint materials;
  uint dither;
};

struct Chunk {
  vec3 corner;
  uint tier;
  ivec3 first_cell;
  uint space;
  uint paints;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Views { View at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Spaces { Space at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Chunks { Chunk at[]; };

layout(push_constant, scalar) uniform Arguments {
  Words heap;
  Frame frame;
  Spaces spaces;
  Chunks chunks;
  Views views;
  uint view;
  vec2 within;
  uint sample_number;
  uint lit;
  uint heads;
  uint transparent_hits;
  uint transparent_room;
  uint sums;
  Band band;
};

uint word(uint at) { return heap.at[at]; }

#include "materials.glsl"

const uint kShadowPass = 0;
const uint kClearPass = 2;

// A quad's first word, as cairn/mesh.hpp and raster_chunk.cpp lay it out.
bool is_skirt(uint place) { return place >> 30 == 1; }
bool is_model(uint place) { return place >> 30 == 2; }
ivec3 cell_of(uint place) { return ivec3(place) >> ivec3(0, 5, 10) & 31; }
ivec2 size_of(uint place) { return (ivec2(place) >> ivec2(15, 20) & 31) + 1; }
uint face_of(uint place) { return place >> 25 & 7; }
vec3 axis_vector(uint axis) { return face_normal(axis % 3 * 2 + 1); }

// A surface in three words: its depth; its colour, under its opacity or else its openness; and its normal in three bytes,
// under its emission in five bits and these flags. An opaque one has its tier plus one in a fourth word, and a clear one
// in the low five bits of the link to the next.
const uint kWaterTop = 1 << 29;
const uint kStep = 1 << 30;

// Emission in sixteenths, exactly up to 1 and then coarser.
uint pack_emission(uint sixteenths) { return (sixteenths < 16 ? sixteenths : min(14 + sixteenths / 8, 31)) << 24; }
float unpack_emission(uint packed) {
  const uint code = packed >> 24 & 31;
  return code < 16 ? float(code) / 16 : float(code - 14) / 2;
}
