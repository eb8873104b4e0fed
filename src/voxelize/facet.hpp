#pragma once

// Conservative voxelization of one triangle. Positions here are in voxels.

#include <array>
#include <optional>
#include <vector>

#include "world/cells.hpp"

namespace cairn::voxelizer {

/// A mask of the column at (x, z) in a chunk, with a bit for each y.
struct Column {
  int x = 0;
  int z = 0;
  std::uint32_t cells = 0;
};

using Corners = std::array<Vec3d, 3>;

/// `value` must be within the range of `int`. This avoids a call where the processor has no instruction for `floor`.
inline int floor_to_int(double value) {
  const auto whole = static_cast<int>(value);
  return whole - static_cast<int>(value < whole);
}

/// Rounds each coordinate to the nearest multiple of 1/256.
inline Vec3d snapped(Vec3d point) { return point + 0x1.8p44 - 0x1.8p44; }

/// A triangle that is set up for voxelization. It covers each cell whose interior it passes through; or, if it lies in
/// a plane of the grid, the cells behind it. So no path of face-adjacent cells can leak through it.
///
/// Its corners are `snapped`, which makes the tests exact for triangles up to some hundreds of cells wide. In larger
/// ones, rounding can only affect a cell that is grazed.
class Facet {
 public:
  /// Returns nothing for a triangle with no area. `corners` go anticlockwise from the front. If the cells behind it are
  /// outside `within`, it covers those in front.
  static std::optional<Facet> of(const Corners& corners, const Box& within = Box::everywhere());

  /// Appends the chunks in which `cover` may find something.
  void add_chunks(int reach, std::vector<Vec3i>& chunks) const;

  /// Sets `columns` to the cells that it covers in a chunk. With a `reach`, they are the cells whose centres are not in
  /// front of it, and that lie within that many cells of it along every axis.
  void cover(Vec3i chunk, int reach, std::vector<Column>& columns) const;

 private:
  Facet() = default;

  Corners corners_{};
  Box cells_;  // The bounds of the cells that it covers.
};

/// The point of a triangle that is sampled for one cell.
struct SamplePoint {
  Vec3d barycentrics;  ///< Its barycentric coordinates.
  float weight = 0;    ///< Its weight among the triangles of that cell.
};

/// Finds the sample point of a triangle for each cell. The triangle must have an area.
class TriangleSampler {
 public:
  explicit TriangleSampler(const Corners& corners);

  /// Returns the point of the triangle that is nearest to the cell's centre.
  SamplePoint at(Vec3i cell) const;

  /// Returns the magnitude of the gradient, per cell, of an attribute that has these values at the corners.
  double slope(Vec3d values) const;

 private:
  Vec3d nearest_on_edges(Vec3d point) const;

  Corners corners_;
  std::array<Vec3d, 2> gradients_{};  // The gradients of the barycentric coordinates of corners 1 and 2.
  float area_ = 0;
};

}  // namespace cairn::voxelizer
