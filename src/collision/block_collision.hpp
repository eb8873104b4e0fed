#pragma once

#include <vector>

#include "blocks/block_state.hpp"
#include "cairn/collision.hpp"

namespace cairn::collision {

/// How one kind of voxel collides. A waterlogged block has both boxes and fluid.
struct VoxelShape {
  std::vector<Aabb> boxes{};  ///< Relative to the cell's corner. They may overlap, and reach out by `kBlockOverhang`.
  double fluid = 0;           ///< The height of its fluid when there is none above it, or 0.

  bool is_fluid() const { return boxes.empty() && fluid > 0; }
  bool is_cube() const { return boxes.size() == 1 && boxes[0] == Aabb{{0, 0, 0}, {1, 1, 1}}; }
};

/// How far a block's boxes may reach out of its cell: a fence upwards, and a piston's arm any way.
inline constexpr Aabb kBlockOverhang{{-0.25, -0.25, -0.25}, {0.25, 0.5, 0.25}};

/// Returns the game's collision shape. A modded block's is guessed from its name and properties. Bamboo and dripstone,
/// which the game shifts at random, are centred.
VoxelShape block_collision(BlockState state);

}  // namespace cairn::collision
