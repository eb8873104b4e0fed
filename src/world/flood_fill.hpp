#pragma once

// Flood fill within one chunk, on bit masks of whole columns.

#include <utility>
#include <vector>

#include "world/mask.hpp"

namespace cairn {

/// Returns the runs of set bits in `open` that contain a bit of `seeds`.
constexpr std::uint32_t runs_holding(std::uint32_t seeds, std::uint32_t open) {
  std::uint32_t through = open;
  for (int distance = 1; distance < kChunkSize; distance *= 2) {
    seeds |= through & seeds >> distance;
    through &= through >> distance;
  }
  return (((open + seeds) ^ open) | seeds) & open;
}

/// A span flood fill: removes from `open` each cell that is connected to a seed. A seed is a column and a mask of its
/// cells.
inline void flood_fill(ChunkMask& open, std::vector<std::pair<int, std::uint32_t>>& seeds) {
  while (!seeds.empty()) {
    const int column = seeds.back().first;
    const std::uint32_t filled = runs_holding(seeds.back().second & open.words[column], open.words[column]);
    seeds.pop_back();
    open.words[column] &= ~filled;
    const auto spread = [&](bool inside, int next) {
      if (inside && (open.words[next] & filled) != 0) seeds.emplace_back(next, filled);
    };
    spread(column % kChunkSize != 0, column - 1);
    spread(column % kChunkSize != kChunkSize - 1, column + 1);
    spread(column >= kChunkSize, column - kChunkSize);
    spread(column < kChunkSize * (kChunkSize - 1), column + kChunkSize);
  }
}

}  // namespace cairn
