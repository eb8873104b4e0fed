#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cairn/grid_view.hpp"
#include "cairn/terrain.hpp"

namespace cairn {

/// From 0 at `from` to 1 at `to`, which may be the lower, and level at both.
constexpr float ease(float from, float to, float value) {
  const float t = std::clamp((value - from) * (1 / (to - from)), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

constexpr float mix(float from, float to, float t) { return from + (to - from) * t; }

/// The land at one column. Heights are from the surface of the water.
struct Site {
  float height = 0;
  float slope = 0;
  float snow_line = 0;
  float shore = 0;   ///< From 0 inland to 1 by the open sea.
  float arid = 0;    ///< From 0 to 1, in the country of red cliffs.
  float woods = 0;   ///< From 0 to 1: how close trees stand.
  float season = 0;  ///< About -1 to 1, over hundreds of voxels. It varies grass and leaves.
  float grain = 0;   ///< About -1 to 1, over a few voxels. It frays every border.
  float gully = 0;   ///< From -1 in a gully to 1 on a rib.
  float cave_middle = 0;
  float cave_room = 0;  ///< The square of half the cave's height. There is none unless it is above 0.

  /// The y of the highest voxel of the ground.
  int top() const { return static_cast<int>(height + (Terrain::kSeaLevel + 1)); }
};

/// The land of one column of chunks and a margin around it. It is worked out at every other column, and blended
/// between.
class Land {
 public:
  static constexpr int kMargin = 6;
  /// No ground is higher.
  static constexpr float kHighest = 680;

  /// (x, z) is the first column of the chunks.
  Land(std::uint32_t seed, int x, int z);

  Site at(int x, int z) const;

  /// `at(x, z).top()`, for less.
  int top(int x, int z) const;

 private:
  static constexpr int kSide = (kChunkSize + 2 * kMargin) / 2 + 1;

  /// Returns a function that blends any member of `Site` at this column.
  auto blender(int x, int z) const;

  int first_x_;
  int first_z_;
  std::array<std::array<Site, kSide>, kSide> sites_;
};

}  // namespace cairn
