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

  /// For each of the 3x3 cells before a face, row by row: the word of the first column whose bits say if it is opaque.
  std::array<const std::uint32_t*, 9> ring_of(Face face) const;

  /// Columns with a border of one all round, three times: bit y is for the cell at y - 1, at y, and at y + 1.
  std::array<std::array<std::uint32_t, std::size_t{kPitch} * kPitch>, 3> opaque_{};
  Columns layer_;
  AxisColumns mergeable_;
};

}  // namespace cairn
