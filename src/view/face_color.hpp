#pragma once

// Finds the colour of a face. Shading reads a *colour word*: three sRGB bytes with red lowest, and then a byte of
// ambient occlusion for the face's corners.

#include <array>
#include <cstdint>

#include "view/color_words.hpp"
#include "view/lighting-glsl.hpp"
#include "view/view_tree.hpp"

namespace cairn {

/// The textured quads of one surface, which each ray samples. The first is the base, and the others are overlays.
using Skin = std::span<const ModelQuad>;

/// Returns the colour of a cell that stores none, because only a seam between tiers exposes it or its run is
/// uncoloured.
std::uint32_t color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

/// Returns a side of a cell that no neighbour in its own tier covers. It prefers the top.
Face open_side(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

/// Returns a bit for each `Face` on which a neighbour culls the quads of the model in `cell`.
unsigned hidden_sides(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell);

/// Returns the ambient occlusion at the corners of `cell`, as it applies to one quad of the cell's model.
std::uint32_t quad_shades(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell, const ModelQuad& quad);

/// Returns the colour and opacity of a skin at `point` in its plane. `footprint`, the width of a pixel there in cells,
/// selects the mip level.
Pixel sample_skin(Skin skin, glm::vec2 point, float footprint);

/// This table finds a brick in or around a chunk. It has a term for each axis and each brick coordinate from -1 to 4.
/// The three terms add up to the brick's `child_number`, plus 64 times its chunk's number for `ViewTree::neighbor`.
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

/// Tabulates `glsl::corner_occlusion`.
inline constexpr auto kCornerShades = [] {
  std::array<std::uint8_t, 512> shades{};
  for (unsigned solid = 0; solid < shades.size(); ++solid)
    shades[solid] = static_cast<std::uint8_t>(glsl::corner_occlusion(solid));
  return shades;
}();

/// Returns the same occlusion as the overload above, but asks `is_solid(cell)` for the neighbours.
template <typename IsSolid>
std::uint32_t quad_shades(Vec3i cell, const ModelQuad& quad, const IsSolid& is_solid) {
  if (!quad.plane.facing || !quad.shaded) return 0;
  const int side = static_cast<int>(*quad.plane.facing);
  const int axis = side / 2;
  // A quad inside the cell is occluded by the cell's own layer, and one on its boundary by the next layer.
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
