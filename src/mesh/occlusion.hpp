#pragma once

#include "mesh/kernels.hpp"

namespace cairn {

/// Per-vertex ambient occlusion, from the opaque cells around the cell in front of each face. A *shade* is its level at
/// one corner, from 0 to 3.
class Occlusion {
 public:
  void read(const Neighborhood& around);

  /// Narrows `mergeable`, or all pairs if it is null, to the `faces` whose shades are constant along each axis.
  const AxisColumns& narrow(const Columns& faces, Face face, const AxisColumns* mergeable);

  /// Writes the shades of quads that were merged under `narrow`, and that all have this `face`.
  void shade(std::span<Quad> quads, Face face) const;

 private:
  static constexpr int kPitch = kChunkSize + 2;

  /// For each of the 3x3 cells in front of a face, row by row, returns a pointer to the first column of its opacity
  /// bits.
  std::array<const std::uint32_t*, 9> ring_of(Face face) const;

  /// Three copies of the columns, with a border of one cell. In them, bit y is for the cell at y - 1, y and y + 1.
  std::array<std::array<std::uint32_t, std::size_t{kPitch} * kPitch>, 3> opaque_{};
  Columns layer_;
  AxisColumns mergeable_;
};

}  // namespace cairn
