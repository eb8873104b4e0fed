#pragma once

// The state that the game gives a block when a player places it. The rules match names and properties, so they also
// suit most modded blocks.

#include <optional>

#include "blocks/near_block.hpp"

namespace cairn {

struct Placing {
  Face face = Face::positive_y;  ///< The face that was clicked.
  Vec3d point{0, 0, 0};          ///< The click, relative to the corner of the new block's cell.
  Vec3d view{0, 0, -1};
};

/// Returns the state of a new block, or of its lower half or foot. It keeps each property of `held` that does not have
/// its default value.
BlockState placed_block(const BlockState& held, const Placing& placing, const BlocksAround& around);

/// Returns what `there` becomes if one more of `held` goes into its cell, as for a slab or a candle.
std::optional<BlockState> stacked_block(const BlockState& held, const BlockState& there);

/// Whether a new block simply takes the place of this one, as it does of grass or water.
bool gives_way(const BlockState& state);

/// Undoes all that `placed_block` and `joined_block` set.
BlockState held_block(BlockState state);

}  // namespace cairn
