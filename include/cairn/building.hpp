#pragma once

// Places Minecraft blocks as a player of the game does. These calls only read a world, and return the edits to apply.

#include <vector>

#include "cairn/edit.hpp"

namespace cairn {

/// A click on a face of a cell, which may be air.
struct BlockClick {
  Vec3i cell{0, 0, 0};
  Face face = Face::positive_y;
  Vec3d point{0, 0, 0};  ///< Where the view's ray meets the block, in the world.
  Vec3d view{0, 0, -1};  ///< The direction of that ray.
};

/// Returns the edits that put a block against the clicked face, or in place of a tuft of grass or the like. There are
/// none if there is no room.
///
/// The block is turned by the face and the view, joined to its neighbours, and waterlogged in water. A door, a bed or a
/// tall plant gets both its halves, and a second slab fills the cell. A property that does not have its default value
/// in `block` is kept. Follow these edits with `block_updates`.
Result<std::vector<Edit>> place_block(const Snapshot& world, const Material& block, const BlockClick& click);

/// Returns the block turned as the click would turn it with nothing around, to fill a larger shape with.
Material block_as_placed(const Material& block, const BlockClick& click);

/// Whether the block takes two cells, as a door does.
bool has_two_halves(const Material& block);

/// Returns the block as a player holds it, without the properties that placing it sets. A wall torch becomes a torch.
Material block_as_held(const Material& block);

/// Returns the edits with which the game would follow a change from `before` to `after`, two snapshots of one world.
/// In and beside the changed cells, fences, walls, panes, stairs and chests join or part, and a block that has lost its
/// other half goes. The cost follows the size of the change.
Result<std::vector<Edit>> block_updates(const Snapshot& before, const Snapshot& after);

}  // namespace cairn
