#pragma once

// How a face looks, in the word that shading reads: its sRGB colour, red lowest, under the shades of its corners.

#include <array>
#include <cstdint>

#include "trace/view_tree.hpp"

namespace cairn {

inline std::uint32_t pack_color(Color color) { return color.r | color.g << 8 | color.b << 16; }

/// `look` as `RenderOptions::show_tiers` shows it.
std::uint32_t tinted(std::uint32_t look, int tier);

/// The colour of a cell that has none at hand: one that only a cut through the tiers exposes, or in an uncoloured run.
std::uint32_t color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

/// The side of a cell that its own tier leaves open, the top before any other.
Face open_side(ViewTree& tree, const ViewTree::Leaf& leaf, int brick, int cell);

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

/// From the 3x3 cells before a face, bit 3 v + u for an opaque one, to the shade of its corners: bits 4 v + 2 u, from 0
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

}  // namespace cairn
