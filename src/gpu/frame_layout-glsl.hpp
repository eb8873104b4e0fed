// The records that the host writes and every shader reads. This file is compiled as both C++ and GLSL: see
// view/glsl.hpp. An address is an index into the heap's 32-bit words, and 0 means none.

// NOLINTBEGIN(modernize-avoid-c-style-cast): not in GLSL.

#ifdef __cplusplus
#pragma once

#include "light/contact_map-glsl.hpp"
#include "light/point_light-glsl.hpp"
#include "light/sky_map-glsl.hpp"
#include "view/film-glsl.hpp"
#include "view/lighting-glsl.hpp"

namespace cairn::glsl {
#endif

/// Holds the fields of `cairn::RayGenerator` that shaders need.
struct CameraRecord {
  vec3 origin;
  vec3 forward;
  vec3 right;
  vec3 down;
  float start_depth;
  uint parallel;
  ivec2 size;
};

/// Locates what real-time shading reads besides the voxels.
struct LightRecord {
  SkyMapView sky_map;
  uint sky_texels;
  ContactMapView contact_map;
  uint contact_texels;
  uint lights;  ///< The address of the `PointLight`s.
  uint light_nodes;
  uint light_node_count;
  uint volume_slots;   ///< The address of a hash table of `VolumeSlot`s, with linear probing.
  uint volume_mask;    ///< One less than the number of those slots.
  ivec3 anchor;        ///< The origin of frame space.
  uint terrain_water;  ///< If this is not 0, a plain colour with this opacity is the surface of water.
};

/// Locates the light volume of one chunk.
struct VolumeSlot {
  ivec3 chunk;
  uint owner;   ///< Four times the number of its model, or 0 for the world, plus its tier.
  uint volume;  ///< This is 0 in an empty slot.
};

inline constexpr uint kVolumeSlotWords = 5u;

inline uint volume_hash(ivec3 chunk, uint owner) {
  const uint sum =
      uint(chunk.x) * 0x9E3779B1u + uint(chunk.y) * 0x85EBCA77u + uint(chunk.z) * 0xC2B2AE3Du + owner * 0x27D4EB2Fu;
  return sum ^ sum >> 15u;
}

struct FrameRecord {
  CameraRecord camera;
  Lighting lighting;
  Film film;
  uint debug;         ///< A `DebugView`.
  uint blue_first;    ///< Whether pixels are encoded as BGRA.
  uint sample_count;  ///< This is 0 if only the pixel's centre is sampled.
  uint samples;       ///< The address of the samples' positions within a pixel, two floats each.
  uint inside;        ///< The RGBA colour of the world's voxel that contains the eye, or 0.
  uint inside_tier;
  MaterialParameters inside_material;
  Backdrop backdrop;
  LightRecord light;
};

/// Names some rows of the image, and the addresses that receive their results.
struct Band {
  int first_row;
  int rows;
  uint pixels;
  uint depths;
  uint radiances;  ///< Each pixel has three floats.
  uint counts;     ///< There are `kTierCounts` counters, of the pixels that show each tier.
  uint alphas;
  uint tiers;  ///< Each pixel has the tier that it shows, or 0 for none.
};

/// Names the rows that the far filter writes, and the rows that it reads.
struct FarFilterRows {
  ivec2 size;  ///< That of the image.
  int first_row;
  int rows;
  uint filtered;
  int first_drawn_row;
  uint pixels;
  uint tiers;
  float weight;
};

inline constexpr uint kTierCounts = 32u;

/// Holds a `RenderMaterial`. The offsets of its `variant_count` models follow it. Offsets count words from the start
/// of the material table.
struct MaterialRecord {
  MaterialParameters parameters;
  uint color;    ///< RGBA bytes, in sRGB.
  uint flags;    ///< The two flags below.
  uint filling;  ///< The offset of the record for `RenderMaterial::filling`.
  uint variant_count;
};

inline constexpr uint kMaterialWords = 8u;
inline constexpr uint kMaterialIsWater = 1u;
inline constexpr uint kMaterialCastsShadow = 2u;

/// Holds a `ModelQuad`.
struct QuadRecord {
  uint flags;    ///< The facing is in bits 0-2, the cull face in 3-5, the `Coverage` in 6-7, and `shaded` in bit 8.
  uint color;    ///< RGBA bytes, in sRGB.
  uint texture;  ///< The offset of the texture, or 0.
  float offset;
  vec3 normal;
  vec3 u_axis;
  vec3 v_axis;
  vec2 low;
  vec2 high;
  mat3x2 to_texture;
  vec3 corner;
  vec3 first_edge;  ///< It turns anticlockwise into the second.
  vec3 second_edge;
};

inline constexpr uint kQuadWords = 32u;

/// A model starts with its number of quads, then the first quad of each side of a cube, and then their end.
inline constexpr uint kModelHeaderWords = 8u;

/// Stands in for a `Face` where there is none.
inline constexpr uint kNoFace = 7u;

CAIRN_GLSL_POINTER(WordPointer, uint);
CAIRN_GLSL_POINTER(FramePointer, FrameRecord);

#ifdef __cplusplus
static_assert(sizeof(VolumeSlot) == sizeof(uint) * kVolumeSlotWords && kCoarsestLampTier < 4);
static_assert(sizeof(MaterialRecord) == sizeof(uint) * kMaterialWords);
static_assert(sizeof(QuadRecord) == sizeof(uint) * kQuadWords);

}  // namespace cairn::glsl
#endif

// NOLINTEND(modernize-avoid-c-style-cast)
