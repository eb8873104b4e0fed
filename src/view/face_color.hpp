#pragma once

// How a face looks, in the word that shading reads: its sRGB colour, red lowest, under the shades of its corners.

#include <array>
#include <cstdint>

#include "view/view_tree.hpp"

namespace cairn {

inline std::uint32_t pack_color(Color color) { return color.r | color.g << 8 | color.b << 16; }

/// What shading needs of a face that is clear or that glows, a byte each: its opacity; its emission in sixteenths; and
/// whether it is the top of water.
inline std::uint32_t pack_finish(std::uint8_t opacity, float emission = 0, bool water_top = false) {
  const auto sixteenths = static_cast<std::uint32_t>(std::clamp(emission * 16 + 0.5f, 0.0f, 255.0f));
  return opacity | sixteenths << 8 | (water_top ? 1u : 0u) << 16;
}
inline constexpr std::uint32_t kPlainFinish = 255;

/// A face of a cube or a quad of a model, for each ray to sample: the first quad, with any others lying on it.
using Skin = std::span<const ModelQuad>;

/// The colour of a cell that has none at hand: one that only a cut through the tiers exposes, or in an uncoloured run.
std::uint32_t color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

/// The side of a cell that its own tier leaves open, the top before any other.
Face open_side(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

/// For the model in `cell` of a leaf, a bit for each `Face` toward which a neighbour hides its quads.
unsigned hidden_sides(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell);

/// The shades of that cell's corners, as a quad of its model has them.
std::uint32_t quad_shades(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell, const ModelQuad& quad);

/// The colour and opacity of a skin at `point` of its plane. `footprint` is a pixel's width there, in cells.
Pixel sample_skin(Skin skin, glm::vec2 point, float footprint);

/// For each axis and each brick along it from -1 to 4, a share of a brick's code. The three shares add up to its
/// `child_number`, plus 64 times its chunk's number for `ViewTree::neighbor`.
inline constexpr auto kBrickCodes = [] {
  std::array<std::array<std::uint32_t, 6>, 3> codes{};
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
    for (int at = -1; at <= 4; ++at) {
      const Vec3i brick(axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
      codes[axis][at + 1] = child_number(brick) + 64 * stride * ((at >> 2) + 1);
    }
  }
  return codes;
}();

/// From the 3x3 cells before a face, bit 3 v + u for a solid one, to the shade of its corners: bits 4 v + 2 u, from 0
/// for an open corner to 3 for one between two walls.
inline constexpr auto kCornerShades = [] {
  std::array<std::uint8_t, 512> shades{};
  for (int cells = 0; cells < 512; ++cells) {
    const auto at = [&](int u, int v) { return cells >> (3 * v + u) & 1; };
    for (int corner = 0; corner < 4; ++corner) {
      const int u = 2 * (corner & 1);
      const int v = corner & 2;
      const int shade = at(u, 1) + at(1, v) == 2 ? 3 : at(u, 1) + at(1, v) + at(u, v);
      shades[cells] |= static_cast<std::uint8_t>(shade << (2 * corner));
    }
  }
  return shades;
}();

/// As above, for a caller that knows which cells are solid.
template <typename IsSolid>
std::uint32_t quad_shades(Vec3i cell, const ModelQuad& quad, const IsSolid& is_solid) {
  if (!quad.plane.facing || !quad.shaded) return 0;
  const int side = static_cast<int>(*quad.plane.facing);
  const int axis = side / 2;
  // A quad within the cell is shaded by the cell's own layer.
  if (quad.corners[0][axis] == static_cast<float>(side % 2)) cell += normal(*quad.plane.facing);
  int solid = 0;
  for (int bit = 0; bit < 9; ++bit) {
    Vec3i around = cell;
    around[kAxisU[axis]] += bit % 3 - 1;
    around[kAxisV[axis]] += bit / 3 - 1;
    if (is_solid(around)) solid |= 1 << bit;
  }
  return kCornerShades[solid];
}

}  // namespace cairn
