#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "cairn/render.hpp"
#include "trace/lens.hpp"
#include "trace/lighting.hpp"
#include "trace/object_tree.hpp"
#include "trace/tile.hpp"

namespace cairn {

/// All that the kernels need to draw one frame.
struct Stage {
  Lens lens;
  Lighting lighting;
  Space world;
  const ObjectTree* objects = nullptr;

  /// The spaces in which a ray may start inside a voxel.
  std::vector<const Space*> around_eye;

  Shading shading = Shading::lit;
  bool show_tiers = false;
  std::vector<glm::vec2> samples;  ///< Where in its pixel each ray passes. Empty for the centre alone.

  Pixel* image = nullptr;  ///< Either may be null.
  float* depth = nullptr;
};

/// Draws the pixels from `first` up to, but not including, `end`. `first` is the corner of a tile. Each pixel that
/// shows a tier is added to that tier's count.
void draw_block(const Stage& stage, glm::ivec2 first, glm::ivec2 end, std::span<std::uint64_t> pixels_by_tier);

/// The vector instructions that `draw_block` uses on this machine.
const char* vector_instructions();

/// What a ray that starts at `point`, in frame space, is inside of, if that can be seen.
std::optional<Target> target_around(const Stage& stage, glm::vec3 point);

}  // namespace cairn
