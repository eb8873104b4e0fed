// The records that the host writes for the ray caster. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

#ifdef __cplusplus
#pragma once

#include "gpu/frame_layout-glsl.hpp"

namespace cairn::glsl {
#endif

/// Places one voxel tree in the frame. The world's tree is the first, and each object has an instance after it.
struct RaySpace {
  mat3 to_tree;
  vec3 offset;
  ivec3 anchor;  ///< The voxel that the floats of a ray are relative to.
  ivec3 low;     ///< The inclusive bounds of the tree's voxels.
  ivec3 high;
  ivec3 corner;  ///< The position of the tree in its world.
  uint root;     ///< The address of the root node, or 0 if the tree is empty.
  int root_shift;
  uint materials;  ///< The address of the material table.
  uint dither;
  uint lamps;  ///< The number of its model in the table of light volumes, or 0 if it has no lamps of its own.
};

/// A node of the objects' BVH, which is stored in depth-first order with skip links for stackless traversal.
struct BvhNode {
  vec3 low;
  uint end;  ///< A ray that misses the box continues at this node.
  vec3 high;
  uint space;  ///< The object of a leaf, or 0 for an interior node.
};

/// Names some samples of a path-traced band, whose `pixels` are then their sums.
struct PathPiece {
  uint scene;      ///< The address of the `PathScene`.
  uint materials;  ///< The address of a word for each space: where its materials are in the path tracer's tables.
  uint last_word;  ///< Of those tables.
  uint medium;     ///< The material around the eye.
  uint first_sample;
  uint samples;
};

CAIRN_GLSL_POINTER(RaySpacePointer, RaySpace);
CAIRN_GLSL_POINTER(BvhNodePointer, BvhNode);

CAIRN_GLSL_PUSH_CONSTANTS RayArguments {
  WordPointer heap;
  FramePointer frames;
  RaySpacePointer spaces;
  BvhNodePointer bounds;
  uint bound_count;
  Band band;
  PathPiece piece;
};

// These are the offsets of the words of a packed chunk's header, which ray_chunk.hpp describes.
inline constexpr uint kHeaderFormat = 512u;
inline constexpr uint kHeaderOffsets = 513u;
inline constexpr uint kHeaderBuried = 514u;
inline constexpr uint kHeaderSides = 515u;
inline constexpr uint kHeaderLooks = 527u;
inline constexpr uint kHeaderEnd = 528u;

// A coarse cell's *look word* has its drop in the low three bits, then a bit for each face with a voxel of its own, and
// then the offset of those voxels. For a cell that is not solid, those six bits are its transparent faces.
inline constexpr uint kPartLookWords = 3u;
inline constexpr uint kLookFacesShift = 3u;
inline constexpr uint kLookVoxelsShift = 9u;

// The format word has the width of a palette index, or `kNoPalette`, in its low five bits, under these two flags.
inline constexpr uint kNoPalette = 31u;
inline constexpr uint kHasWideValues = 256u;
inline constexpr uint kHasModels = 512u;

// The second word of a wide value has six bits of transparent faces, six bits of culled sides, and a flag for a model.
inline constexpr uint kHiddenShift = 6u;
inline constexpr uint kIsModel = 4096u;

// Above those it has five digits in base `kFullFluid`. The lowest is how many levels the cell's fluid lacks of being
// full. The others are the levels at which its faces start toward -X, +X, -Z and +Z.
inline constexpr uint kLevelsShift = 16u;

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
