#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "cairn/render.hpp"
#include "render/tile.hpp"
#include "view/lighting.hpp"
#include "view/object_bvh.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

/// All that the kernels need to draw one frame.
struct Stage {
  RayGenerator ray_generator;
  Lighting lighting;
  Space world;
  const ObjectBvh* objects = nullptr;
  const Residency* room = nullptr;  ///< Null if tiles never wait for room.

  /// The spaces in which a ray may start inside a voxel.
  std::vector<const Space*> around_eye;

  Shading shading = Shading::lit;
  DebugView debug = DebugView::none;
  bool textured = false;           ///< Whether any space has textures.
  std::vector<glm::vec2> samples;  ///< Where in its pixel each ray passes. Empty for the centre alone.

  Pixel* image = nullptr;  ///< Either may be null.
  float* depth = nullptr;

  bool short_of_room() const { return room != nullptr && room->full(); }
};

/// Tiles that are drawn by one thread, row by row.
struct Block {
  glm::ivec2 first{};  ///< The corner of a tile.
  glm::ivec2 end{};    ///< Just past its last pixel.
  glm::ivec2 next{};   ///< The corner of the first tile that is still to be drawn.

  bool done() const { return next.y >= end.y; }
};

/// Draws one tile, and then more until the block is done or room is short. Each pixel that shows a tier is added to
/// that tier's count.
void draw_block(const Stage& stage, Block& block, std::span<std::uint64_t> pixels_by_tier);

/// The vector instructions that `draw_block` uses on this machine.
const char* vector_instructions();

/// What a ray that starts at `point`, in frame space, is inside of, if that is a solid or a clear cube.
std::optional<Target> target_around(const Stage& stage, glm::vec3 point);

}  // namespace cairn
