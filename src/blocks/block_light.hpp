#pragma once

#include "blocks/block_state.hpp"
#include "cairn/material.hpp"

namespace cairn {

inline constexpr int kMaxLightLevel = 15;

/// The light that a block casts. The game has only the level, so the colour is Cairn's own choice.
struct BlockLight {
  int level = 0;  ///< From 0 to `kMaxLightLevel`. In the game, it falls by one for each block of distance.
  Color color{};
};

BlockLight block_light(const BlockState& state);

}  // namespace cairn
