#pragma once

// Which cells a triangle takes. Positions here are in voxels.

#include <array>
#include <optional>
#include <vector>

#include "world/cells.hpp"

namespace cairn::voxelizer {

/// Some of the 32 cells above (x, z) in a chunk, a bit for each y.
struct Column {
  int x = 0;
  int z = 0;
  std::uint32_t cells = 0;
};

using Corners = std::array<Vec3d, 3>;

/// For a value within the range of `int`. It spares a call where the processor has no instruction for `floor`.
inline int floor_to_int(double value) {
  const auto whole = static_cast<int>(value);
  return whole - static_cast<int>(value < whole);
}

/// The nearest multiple of 1/256.
inline Vec3d snapped(Vec3d point) { return point + 0x1.8p44 - 0x1.8p44; }

/// A triangle as the grid sees it. It takes each cell whose inside it passes through; or, if it lies in a plane of the
/// grid, the cells behind it. So no walk from cell to cell through their faces crosses it.
///
/// Its corners are `snapped`, which makes the tests exact for triangles up to some hundreds of cells wide. In larger
/// ones rounding can only decide about a cell that is grazed.
class Facet {
 public:
  /// None for a triangle with no area. `corners` go anticlockwise from the front. If the cells behind it are outside
  /// `within`, it takes those before it.
  static std::optional<Facet> of(const Corners& corners, const Box& within = Box::everywhere());

  /// Appends the chunks in which `cover` may find something.
  void add_chunks(int reach, std::vector<Vec3i>& chunks) const;

  /// Sets `columns` to its cells in a chunk. With a `reach`, they are the cells whose centres are not before it, and
  /// that lie within so many cells of it along every axis.
  void cover(Vec3i chunk, int reach, std::vector<Column>& columns) const;

 private:
  Facet() = default;

  Corners corners_{};
  Box cells_;  // Their bounds.
};

/// A point of a triangle that stands for one cell.
struct Spot {
  Vec3d shares;      ///< Of the three corners.
  float weight = 0;  ///< Its say among the triangles of that cell.
};

/// Finds the points of a triangle, which must have an area, for cells.
class SpotFinder {
 public:
  explicit SpotFinder(const Corners& corners);

  /// The point that is nearest to the cell's centre.
  Spot at(Vec3i cell) const;

  /// How much a value that has these at the corners changes over the width of a cell.
  double slope(Vec3d values) const;

 private:
  Vec3d nearest_on_edges(Vec3d point) const;

  Corners corners_;
  std::array<Vec3d, 2> gradients_{};  // Of the shares of corners 1 and 2.
  float area_ = 0;
};

}  // namespace cairn::voxelizer
