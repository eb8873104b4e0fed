#pragma once

#include "cairn/geometry.hpp"

namespace cairn {

/// The space that one chunk of a tier covers: its cells from 32 * `index` to 32 * `index` + 31.
struct TierChunk {
  int tier = 0;
  Vec3i index{};

  friend bool operator==(const TierChunk&, const TierChunk&) = default;
};

}  // namespace cairn
