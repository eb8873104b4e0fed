#pragma once

#include "mesh/kernels.hpp"

namespace cairn {

/// Ambient occlusion at the corners of a chunk's faces, from the opaque cells around the one before each face.
class Occlusion {
 public:
  void read(const Neighborhood& around);

  /// Narrows `mergeable`, or all pairs if it is null, to the `faces` whose shades do not change along each axis.
  const AxisColumns& narrow(const Columns& faces, Face face, const AxisColumns* mergeable);

  /// Puts their shades in quads that were merged that way, and that all have this `face`.
  void shade(std::span<Quad> quads, Face face) const;

 private:
  static constexpr int kPitch = kChunkSize + 2;

  /// For each cell of a column, the shade of one corner of its face, as two bits.
  struct Shades {
    std::uint32_t low;
    std::uint32_t high;
  };

  /// Where the 3x3 cells before a face are, row by row: a step in `opaque_`, and a shift.
  using Ring = std::array<std::pair<int, int>, 9>;

  static Ring ring_of(Face face);
  std::array<Shades, 4> corners(int column, const Ring& ring) const;

  /// With a border of one cell all round.
  std::array<std::uint64_t, std::size_t{kPitch} * kPitch> opaque_{};
  Columns layer_;
  AxisColumns mergeable_;
};

}  // namespace cairn
