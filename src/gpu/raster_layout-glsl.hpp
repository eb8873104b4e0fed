// The records that the host writes for the rasteriser. This file is compiled as both C++ and GLSL: see view/glsl.hpp.

#ifdef __cplusplus
#pragma once

#include "gpu/frame_layout-glsl.hpp"

namespace cairn::glsl {
#endif

/// Describes what one pass rasterises: some rows of the camera's image, or one cascade of the shadow map.
struct RasterView {
  CameraRecord camera;
  float depth_span;  ///< The range of depth of an orthographic view.
  int first_row;
  int rows;
  ivec2 corner;  ///< The position of the viewport in its attachment.
};

/// Places the world or one object in the frame.
struct RasterSpace {
  mat3 to_tree;
  vec3 offset;
  mat3 to_frame;
  uint materials;  ///< The address of the material table.
  uint dither;
};

/// Places one chunk in one space.
struct RasterChunk {
  vec3 corner;  ///< It is relative to the space's anchor, which for the world is the camera.
  uint tier;
  ivec3 first_cell;
  uint space;
  uint paints;  ///< The address of the colours and materials of its quads' cells.
};

CAIRN_GLSL_POINTER(RasterViewPointer, RasterView);
CAIRN_GLSL_POINTER(RasterSpacePointer, RasterSpace);
CAIRN_GLSL_POINTER(RasterChunkPointer, RasterChunk);

CAIRN_GLSL_PUSH_CONSTANTS RasterArguments {
  WordPointer heap;
  FramePointer frames;
  RasterSpacePointer spaces;
  RasterChunkPointer chunks;
  RasterViewPointer views;
  uint view;
  vec2 within;         ///< The position of the sample within its pixel.
  uint sample_number;  ///< Samples count from 1, and 0 is the pixel's centre.
  uint lit;
  uint heads;             ///< The address of the count of transparent hits, and then of the head of each pixel's list.
  uint transparent_hits;  ///< The address of the nodes of those lists.
  uint transparent_room;  ///< The number of nodes that fit there.
  uint sums;              ///< The address of each pixel's radiance and alpha, summed over the samples so far.
  Band band;
};

/// A node of a pixel's list holds a packed surface of four words, and then the link to the next node.
inline constexpr uint kTransparentHitWords = 5u;

/// The three bits of `Quad::look` from here on, which no index of a paint reaches, hold the quad's drop.
inline constexpr uint kQuadDropShift = 21u;

inline constexpr int kCascades = 4;

#ifdef __cplusplus
}  // namespace cairn::glsl
#endif
