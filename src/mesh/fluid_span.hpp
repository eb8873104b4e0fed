#pragma once

#include "blocks/fluid_height-glsl.hpp"
#include "cairn/mesh.hpp"

namespace cairn {

/// The heights that a quad of water or lava covers in its cells, as in a `FluidSheet`. With `FluidShape::levels`, a
/// quad that is not whole has the top two bits of `Quad::place` set, and its two levels in the top byte of
/// `Quad::look`. An upright one is one cell high. gpu/shaders/raster.glsl reads the same bits.
struct FluidSpan {
  static constexpr std::uint32_t kMark = 3u << 30;

  std::uint32_t low = 0;
  std::uint32_t high = glsl::kFullFluid;

  static FluidSpan of(Quad quad) {
    return (quad.place & kMark) == kMark ? FluidSpan{quad.look >> 24 & 15, quad.look >> 28} : FluidSpan{};
  }

  bool is_whole() const { return low == 0 && high == glsl::kFullFluid; }

  Quad applied_to(Quad quad) const {
    return is_whole() ? quad : Quad{quad.place | kMark, (quad.look & 0xFFFFFF) | low << 24 | high << 28};
  }
};

}  // namespace cairn
