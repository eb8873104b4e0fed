#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "cairn/grid_view.hpp"
#include "cairn/terrain.hpp"

namespace cairn {

/// Smoothstep: 0 at `from` and 1 at `to`, which may be the lower of the two.
constexpr float smoothstep(float from, float to, float value) {
  const float share = (value - from) * (1 / (to - from));
  const float positive = share < 0 ? 0 : share;
  const float t = positive > 1 ? 1 : positive;
  return t * t * (3 - 2 * t);
}

constexpr float mix(float from, float to, float t) { return from + (to - from) * t; }

/// The terrain's parameters at one column. Heights are relative to sea level.
struct alignas(16) Site {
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
  float unused = 0;     ///< This makes a site a whole number of vectors.

  /// The y of the highest voxel of the ground.
  int top() const { return static_cast<int>(height + (Terrain::kSeaLevel + 1)); }
};

/// The terrain of one column of chunks and a margin around it. It is computed at every other column, and interpolated
/// bilinearly in between.
class Land {
 public:
  /// The margin at full detail, in columns. A tree reaches one less from its trunk.
  static constexpr int kMargin = 6;
  /// An upper bound on the height of the ground.
  static constexpr float kHighest = 680;

  /// (x, z) is the chunks' first column. Columns are those of `tier`, here and below, but heights are in voxels.
  Land(std::uint32_t seed, int x, int z, int tier = 0);

  Site at(int x, int z) const {
    using Numbers = std::array<float, sizeof(Site) / sizeof(float)>;
    const auto corners = corners_of(x, z);
    const auto [a, b, c, d] = std::array{std::bit_cast<Numbers>(*corners[0]), std::bit_cast<Numbers>(*corners[1]),
                                         std::bit_cast<Numbers>(*corners[2]), std::bit_cast<Numbers>(*corners[3])};
    Numbers mean;
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] = ((a[i] + b[i]) + (c[i] + d[i])) / 4;
    return std::bit_cast<Site>(mean);
  }

  /// Returns `at(x, z).top()` for a column of the chunks, or one beside them.
  int top(int x, int z) const { return tops_[z - first_z_ - margin_ + 1][x - first_x_ - margin_ + 1]; }
  int lowest_top() const { return lowest_top_; }
  int lowest_top_beside(int x, int z) const {
    return std::min({top(x - 1, z), top(x + 1, z), top(x, z - 1), top(x, z + 1)});
  }

  static constexpr int kMostSites = (kChunkSize + 2 * kMargin) / 2 + 1;
  using Sites = std::array<std::array<Site, kMostSites>, kMostSites>;

 private:
  std::array<const Site*, 4> corners_of(int x, int z) const {
    const auto column = static_cast<unsigned>(x - first_x_);
    const auto row = static_cast<unsigned>(z - first_z_);
    const auto& near = sites_[row / 2];
    const auto& far = sites_[(row + 1) / 2];
    return {&near[column / 2], &near[(column + 1) / 2], &far[column / 2], &far[(column + 1) / 2]};
  }

  int margin_;
  int first_x_;
  int first_z_;
  int lowest_top_ = 0;
  Sites sites_;
  std::array<std::array<int, kChunkSize + 2>, kChunkSize + 2> tops_;
};

}  // namespace cairn
