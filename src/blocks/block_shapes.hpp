#pragma once

// Shapes that depend on a block's properties.

#include "blocks/block_traits.hpp"

namespace cairn::shapes {

/// Parses boxes written as in "0,0,0,16,8,16 0,8,0,16,16,8".
BlockBoxes boxes(std::string_view text);

/// Rotates north-facing boxes by the block's `facing`, `axis` or `rotation`. If the block has a `face`, the boxes are
/// given as they are on a wall.
BlockBoxes oriented(BlockBoxes north, const BlockState& state);

using Shape = BlockBoxes (*)(const BlockState&);

BlockBoxes slab(const BlockState& state);
BlockBoxes stairs(const BlockState& state);
BlockBoxes fence(const BlockState& state);
BlockBoxes fence_occlusion(const BlockState& state);
BlockBoxes gate(const BlockState& state);
BlockBoxes gate_occlusion(const BlockState& state);
BlockBoxes wall(const BlockState& state);
BlockBoxes pane(const BlockState& state);
BlockBoxes door(const BlockState& state);
BlockBoxes trapdoor(const BlockState& state);
BlockBoxes snow(const BlockState& state);
BlockBoxes chest(const BlockState& state);
BlockBoxes bed(const BlockState& state);
BlockBoxes rail(const BlockState& state);
BlockBoxes wire(const BlockState& state);
BlockBoxes vine(const BlockState& state);
BlockBoxes lantern(const BlockState& state);
BlockBoxes piston(const BlockState& state);
BlockBoxes piston_head(const BlockState& state);
BlockBoxes cake(const BlockState& state);
BlockBoxes portal_frame(const BlockState& state);
BlockBoxes bell(const BlockState& state);
BlockBoxes dripleaf(const BlockState& state);
BlockBoxes hopper(const BlockState& state);
BlockBoxes spike(const BlockState& state);
BlockBoxes chorus(const BlockState& state);

}  // namespace cairn::shapes
