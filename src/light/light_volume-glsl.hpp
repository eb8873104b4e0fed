// Reads a *light volume*: the lamplight in the cells of one chunk. This file is compiled as both C++ and GLSL: see
// view/glsl.hpp. render/lamplight-inl.hpp restates `sample_volume` for SIMD lanes.
//
// A volume has a border, so that no sample needs a second volume. It starts with a table of the offsets of its blocks
// of 4x4x4 cells, and the dark blocks share one. A cell is one word: a colour, under a bit for each `Face` through
// which light can leave the cell.

// NOLINTBEGIN(modernize-avoid-c-style-cast): not in GLSL.

#ifdef __cplusplus
#pragma once

#include "view/glsl.hpp"

namespace cairn::glsl {

using WordArray = const uint*;
inline uint word_of(WordArray words, uint index) { return words[index]; }
#else
#define WordArray uint
#define word_of(words, index) word((words) + (index))
#endif

inline constexpr int kVolumeBorder = 2;
inline constexpr int kVolumeSize = 36;
inline constexpr int kVolumeBlocks = 9;  ///< Along each axis.
inline constexpr uint kOpenSidesShift = 26u;

/// Above this tier, lamplight would span only a cell or two, and is left out.
inline constexpr int kCoarsestLampTier = 3;

/// A surface takes its light from the volume of the chunk that lies this far behind it, in voxels.
inline constexpr float kSurfaceInset = 0.0625f;

/// A packed colour has three mantissas of 7 bits, red lowest, under a shared exponent of 5 bits with this bias.
inline constexpr uint kSharedExponentBias = 22u;

inline vec3 unpack_radiance(uint packed_color) {
  const float scale = uintBitsToFloat(((packed_color >> 21u & 31u) + 127u - kSharedExponentBias) << 23u);
  return vec3(packed_color & 127u, packed_color >> 7u & 127u, packed_color >> 14u & 127u) * scale;
}

/// These number a cell's block in the table, and the cell in its block. Cells count from the volume's corner.
inline uint volume_block(ivec3 cell) {
  return uint(((cell.z >> 2) * kVolumeBlocks + (cell.x >> 2)) * kVolumeBlocks + (cell.y >> 2));
}
inline uint cell_in_block(ivec3 cell) { return uint((cell.z & 3) << 4 | (cell.x & 3) << 2 | (cell.y & 3)); }

/// Returns the light at a point, in cells from the volume's corner. It interpolates trilinearly, but only over the
/// cells that are connected to the point's own, so that no light crosses a wall or a diagonal seam.
inline vec3 sample_volume(WordArray volume, vec3 point) {
  const vec3 own = clamp(floor(point), 1.0f, float(kVolumeSize - 2));
  const vec3 offset = point - own - 0.5f;
  const vec3 share = min(abs(offset), 0.5f);
  const ivec3 ahead = ivec3(greaterThanEqual(offset, vec3(0.0f)));
  vec3 sum = vec3(0.0f);
  float weights = 0.0f;
  uint reached = 1u;
  for (uint corner = 0u; corner < 8u; ++corner) {
    if ((reached >> corner & 1u) == 0u) continue;
    const ivec3 moved = ivec3(corner & 1u, corner >> 1u & 1u, corner >> 2u);
    const ivec3 cell = ivec3(own) + moved * (2 * ahead - 1);
    const uint value = word_of(volume, word_of(volume, volume_block(cell)) + cell_in_block(cell));
    for (int axis = 0; axis < 3; ++axis) {
      reached |= (value >> (kOpenSidesShift + uint(2 * axis + ahead[axis])) & 1u) << (corner | 1u << uint(axis));
    }
    const vec3 along = mix(1.0f - share, share, vec3(moved));
    const float weight = along.x * along.y * along.z;
    sum += weight * unpack_radiance(value);
    weights += weight;
  }
  return sum / weights;
}

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif

// NOLINTEND(modernize-avoid-c-style-cast)
