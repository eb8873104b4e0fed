#pragma once

#include <vector>

#include "generate/ground.hpp"

namespace cairn {

/// A vertical run of a tree's voxels, relative to the ground under its trunk.
struct TreeRun {
  enum class Part : std::uint8_t { wood, leaves, sunlit_leaves };

  int x = 0;
  int z = 0;
  int bottom = 0;
  int top = 0;
  Part part = Part::wood;
};

/// The trees of one seed. A few shapes of each species are built once, and then instanced.
class Woods {
 public:
  /// No tree is taller.
  static constexpr int kTallest = 24;

  /// Above this tier a tree is about one cell, and woods are a `Canopy`.
  static constexpr int kCoarsestWithTrees = 2;

  struct Canopy {
    Color color;
    int height = 0;  ///< In voxels above the ground.
  };

  /// No tree stands at an x or a z below `first`.
  Woods(std::uint32_t seed, int first);

  /// Returns what a column of `tier` shows from above, given the colour of its ground.
  Canopy canopy(const Site& site, Topsoil ground, Vec3i cell, int tier) const;

  /// Writes each tree that reaches into the column.
  void plant(const Land& land, ColumnWriter& column) const;

 private:
  void plant_plot(const Land& land, int plot_x, int plot_z, const Box& reach, ColumnWriter& column) const;

  std::uint32_t seed_;
  int first_;
  std::vector<std::vector<TreeRun>> shapes_;
};

}  // namespace cairn
