#pragma once

// How a face looks, in the two words that shading reads.
//
// Its *albedo* is the square root of its linear red, green and blue, in ten bits each: enough for every sRGB byte to
// come back unchanged. Its *shape* is its normal as three signed bytes, under two bits of shade for each corner.

#include <array>
#include <cstdint>

#include "trace/view_tree.hpp"

namespace cairn {

inline constexpr float kAlbedoScale = 1023;
inline constexpr float kNormalScale = 127;

/// One channel of an albedo, for each sRGB byte.
extern const std::array<std::uint16_t, 256> albedo_channels;

inline std::uint32_t pack_albedo(Color color) {
  return albedo_channels[color.r] | albedo_channels[color.g] << 10 | albedo_channels[color.b] << 20;
}

std::uint32_t pack_normal(glm::vec3 normal);

/// `color` as `RenderOptions::show_tiers` shows it.
Color tinted(Color color, int tier);

/// The colour of a cell that has none at hand: one that only a cut through the tiers exposes, or in an uncoloured run.
Color color_of_buried(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell);

/// For each axis and each coordinate from -1 to 32, a share of a cell's code. The three shares add up to its
/// `cell_number`, its `brick_number` from bit 9, and from bit 15 its chunk's number for `ViewTree::neighbor`.
inline constexpr auto kCellCodes = [] {
  std::array<std::array<std::uint32_t, kChunkSize + 2>, 3> codes{};
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
    for (int at = -1; at <= kChunkSize; ++at) {
      const Vec3i cell(axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
      codes[axis][at + 1] = cell_number(cell) | brick_number(cell) << 9 | ((at >> kChunkShift) + 1) * stride << 15;
    }
  }
  return codes;
}();

/// From the 3x3 cells before a face, bit 3 v + u for an opaque one, to the shade of its corners: bits 4 v + 2 u, from 0
/// for an open corner to 3 for one between two walls.
inline constexpr auto kCornerShade = [] {
  std::array<std::uint8_t, 512> shades{};
  for (int cells = 0; cells < 512; ++cells) {
    const auto at = [&](int u, int v) { return cells >> (3 * v + u) & 1; };
    // A face that its own tier covers shows only where a neighbouring tier is lower, and what shades it is not there.
    if (at(1, 1) != 0) continue;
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
