#pragma once

#include "cairn/destruction.hpp"
#include "collision/shape_table.hpp"
#include "world/world_state.hpp"

namespace cairn::destruction {

/// The boxes of anchors that a search uses.
class AnchorBoxes {
 public:
  /// Both arguments must outlive it.
  AnchorBoxes(const SupportRules& rules, const Index& before);

  /// Returns the anchored cells of the brick at `place`, which is in bricks.
  Result<BrickMask> cells_in(Vec3i place);

 private:
  const SupportRules& rules_;
  const Index& before_;
  Box floor_;  // The default anchors. They are checked only when a search gets there.
  bool is_floor_checked_ = false;
};

/// Tells which voxels of one world bear weight, and which are anchors.
class Structure {
 public:
  /// The arguments must outlive it.
  Structure(const WorldState& world, const SupportRules& rules, AnchorBoxes& boxes);

  /// Returns the cells that are neither air nor fluid.
  BrickMask joining(const Brick& brick);

  /// Returns those of `cells` that are anchors, in the brick at `place`.
  Result<BrickMask> anchors(const Brick& brick, Vec3i place, const BrickMask& cells);

 private:
  const SupportRules& rules_;
  AnchorBoxes& boxes_;
  collision::ShapeTable shapes_;
  std::vector<std::optional<bool>> is_anchor_;  // By material.
};

}  // namespace cairn::destruction
