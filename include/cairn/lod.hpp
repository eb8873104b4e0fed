#pragma once

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Decides which cells of a tier are solid, from their 2x2x2 children in the next finer tier. Under either rule a cell
/// is solid only if one of its children is.
enum class LodRule : std::uint8_t {
  silhouette,  ///< As `majority`, and also keeps poles, cables and whatever joins them to the rest.
  majority,    ///< `collapse_occupancy` alone. Anything thinner than a wall vanishes at the first step.
};

/// How many of its eight children make a parent solid. Half is enough, so that a wall one cell thick survives.
inline constexpr int kMajorityFill = 4;

/// Whether the parent of a 2x2x2 group is solid. Bit i of `children` is the child at (i & 1, i >> 1 & 1, i >> 2).
constexpr bool collapse_occupancy(std::uint8_t children) { return std::popcount(children) >= kMajorityFill; }

/// A cubic grid of bits, from (0, 0, 0) to `extent() - 1` on each axis. It applies the majority rule to data that is
/// not a world.
class OccupancyGrid {
 public:
  static constexpr int kMaxExtent = 2048;

  /// Creates a grid with no cells.
  OccupancyGrid() = default;

  /// Creates a grid with all cells clear. Fails unless `extent` is from 0 to `kMaxExtent`.
  static Result<OccupancyGrid> empty(int extent);

  /// Cell (x, y, z) is `cells[x + extent * (y + extent * z)]`. Fails like `empty`, or unless there are `extent`^3
  /// cells.
  static Result<OccupancyGrid> from_cells(int extent, std::vector<bool> cells);

  int extent() const { return extent_; }

  /// `cell` must be in the grid, which debug builds check.
  bool get(Vec3i cell) const { return cells_[offset(cell)]; }
  void set(Vec3i cell, bool solid) { cells_[offset(cell)] = solid; }

  /// Returns the next coarser tier, which has half the extent. Fails if the extent is zero or odd.
  Result<OccupancyGrid> collapse() const;

  friend bool operator==(const OccupancyGrid&, const OccupancyGrid&) = default;

 private:
  std::size_t offset(Vec3i cell) const {
    assert((Box{Vec3i(0), Vec3i(extent_ - 1)}.contains(cell)) && "the cell is outside the grid");
    const auto side = static_cast<std::size_t>(extent_);
    return static_cast<std::size_t>(cell.x) +
           side * (static_cast<std::size_t>(cell.y) + side * static_cast<std::size_t>(cell.z));
  }

  int extent_ = 0;
  std::vector<bool> cells_;
};

}  // namespace cairn
