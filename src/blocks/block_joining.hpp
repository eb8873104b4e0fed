#pragma once

// The properties that the game works out from a block's neighbours.

#include <optional>

#include "blocks/near_block.hpp"

namespace cairn {

/// Whether a block's state, or its being there at all, may depend on its neighbours.
bool heeds_neighbors(const BlockState& state);

/// Returns `state`, joined to the blocks around it.
BlockState joined_block(BlockState state, const BlocksAround& around);

/// The other cell of a door, a bed or a tall plant.
struct OtherHalf {
  Vec3i step{0, 0, 0};
  BlockState state{};
};

std::optional<OtherHalf> other_half_of(const BlockState& state);

/// Whether the block has another half, and that is not there.
bool lacks_other_half(const BlockState& state, const BlocksAround& around);

}  // namespace cairn
