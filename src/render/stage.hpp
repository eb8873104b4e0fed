#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "cairn/render.hpp"
#include "light/contact_map.hpp"
#include "light/light_tree.hpp"
#include "light/sky_map.hpp"
#include "render/frame_lamps.hpp"
#include "render/tile.hpp"
#include "view/lighting.hpp"
#include "view/object_bvh.hpp"
#include "view/ray_generator.hpp"

namespace cairn {

/// Holds everything that the kernels need to draw one frame.
struct Stage {
  RayGenerator ray_generator;
  Lighting lighting;
  Film film;
  Space world;
  const ObjectBvh* objects = nullptr;
  const Residency* room = nullptr;  ///< The cache, or null if tiles are never postponed when it is full.

  /// The spaces in which a ray may start inside a voxel.
  std::vector<const Space*> around_eye;

  Shading shading = Shading::lit;
  DebugView debug = DebugView::none;
  bool textured = false;           ///< Whether any space has textures.
  std::vector<glm::vec2> samples;  ///< The sample positions within a pixel. If empty, only the centre is sampled.

  // The outputs that are not wanted are null.
  Pixel* image = nullptr;
  float* depth = nullptr;
  Radiance* radiance = nullptr;
  float* alpha = nullptr;
  std::uint8_t* tiers = nullptr;

  Backdrop backdrop{};
  // These four are null if the frame has no use for them.
  const SkyMap* sky_map = nullptr;
  const ContactMap* contact_map = nullptr;
  FrameLamps* lamps = nullptr;
  const LightTree* lights = nullptr;

  bool short_of_room() const { return room != nullptr && room->full(); }
};

/// A rectangle of tiles that one thread draws, row by row.
struct Block {
  glm::ivec2 first{};  ///< The corner of its first tile.
  glm::ivec2 end{};    ///< The position just past its last pixel.
  glm::ivec2 next{};   ///< The corner of the first tile that is still to be drawn.

  bool done() const { return next.y >= end.y; }
};

/// Draws at least one tile, and goes on until the block is done or the cache is full. Each pixel that shows a tier is
/// added to that tier's count.
void draw_block(const Stage& stage, Block& block, std::span<std::uint64_t> pixels_by_tier);

/// Names the vector instructions that `draw_block` uses on this machine.
const char* vector_instructions();

/// Returns the solid or transparent cube that contains `point`, which is in frame space, if there is one.
std::optional<Target> target_around(const Stage& stage, glm::vec3 point);

}  // namespace cairn
