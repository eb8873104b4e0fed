#pragma once

#include <vector>

#include "generate/land.hpp"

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

  explicit Woods(std::uint32_t seed);

  /// Writes each tree that reaches into the column.
  void plant(const Land& land, ColumnWriter& column) const;

 private:
  std::uint32_t seed_;
  std::vector<std::vector<TreeRun>> shapes_;
};

}  // namespace cairn
