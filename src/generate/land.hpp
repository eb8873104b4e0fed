#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cairn/grid_view.hpp"
#include "cairn/terrain.hpp"

namespace cairn {

/// Smoothstep: 0 at `from` and 1 at `to`, which may be the lower of the two.
constexpr float smoothstep(float from, float to, float value) {
  const float t = std::clamp((value - from) * (1 / (to - from)), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

constexpr float mix(float from, float to, float t) { return from + (to - from) * t; }

/// The terrain's parameters at one column. Heights are relative to sea level.
struct Site {
  float height = 0;
  float slope = 0;
  float snow_line = 0;
  float shore = 0;   ///< From 0 inland to 1 by the open sea.
  float arid = 0;    ///< From 0 to 1. It is 1 in the desert of red cliffs.
  float woods = 0;   ///< The density of trees, from 0 to 1.
  float season = 0;  ///< Low-frequency noise, about -1 to 1, that varies the colour of grass and leaves.
  float grain = 0;   ///< High-frequency noise, about -1 to 1, that roughens every border.
  float gully = 0;   ///< From -1 in a gully to 1 on a ridge.
  float cave_middle = 0;
  float cave_room = 0;  ///< The square of half the cave's height. There is a cave only where it is above 0.

  /// The y of the highest voxel of the ground.
  int top() const { return static_cast<int>(height + (Terrain::kSeaLevel + 1)); }
};

/// The terrain of one column of chunks and a margin around it. It is computed at every other column, and interpolated
/// bilinearly in between.
class Land {
 public:
  static constexpr int kMargin = 6;
  /// An upper bound on the height of the ground.
  static constexpr float kHighest = 680;

  /// (x, z) is the chunks' first column. Columns are those of `tier`, here and below, but heights are in voxels.
  Land(std::uint32_t seed, int x, int z, int tier = 0);

  Site at(int x, int z) const;

  /// A cheaper way to get `at(x, z).top()`.
  int top(int x, int z) const;

 private:
  static constexpr int kSide = (kChunkSize + 2 * kMargin) / 2 + 1;

  /// Returns a function that interpolates any member of `Site` at this column.
  auto interpolator(int x, int z) const;

  int first_x_;
  int first_z_;
  std::array<std::array<Site, kSide>, kSide> sites_;
};

}  // namespace cairn
