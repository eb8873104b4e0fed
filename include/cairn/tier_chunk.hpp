#pragma once

#include <compare>
#include <tuple>

#include "cairn/geometry.hpp"

namespace cairn {

/// The space that one chunk of a tier covers: its cells from 32 * `index` to 32 * `index` + 31.
struct TierChunk {
  int tier = 0;
  Vec3i index{};

  friend bool operator==(const TierChunk&, const TierChunk&) = default;

  /// Orders chunks by tier, and then column by column, so that a chunk can be the key of a map.
  friend std::strong_ordering operator<=>(const TierChunk& a, const TierChunk& b) {
    return std::tie(a.tier, a.index.z, a.index.x, a.index.y) <=> std::tie(b.tier, b.index.z, b.index.x, b.index.y);
  }
};

}  // namespace cairn
