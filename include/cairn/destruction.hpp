#pragma once

// Finds the parts of a world that an edit has cut loose.

#include <cstdint>
#include <functional>
#include <vector>

#include "cairn/collision.hpp"

namespace cairn {

/// Says what holds a world up.
///
/// Voxels that share a face are joined, unless one is a fluid. An edit that removes voxels may split a joined body into
/// *parts*. A part stays if it has an *anchor*, or if it is too large to fall. The other parts are loose. But if the
/// body had no anchor and none of its parts is too large, as with a floating island, then its largest part stays.
///
/// If no anchors are given, they are the world's lowest layer, provided that the world has a flat bottom.
struct SupportRules {
  std::vector<Box> anchors{};                        ///< Every voxel in these boxes is an anchor.
  std::function<bool(const Material&)> is_anchor{};  ///< So is every voxel of these materials.
  /// A part with more voxels than this is ground. It also bounds the search.
  std::uint64_t max_piece_voxels = std::uint64_t{1} << 22;
  CollisionRules collision{};  ///< Says which voxels are fluids.
};

struct LoosePiece {
  /// Its voxels and block entities, with its lowest corner at (0, 0, 0). It shares the world's materials.
  Snapshot model{};
  Box bounds{};  ///< Where it was in the world. An object at the position `bounds.min` takes its place exactly.
  std::uint64_t voxels = 0;
  Vec3d center{0, 0, 0};  ///< Its centre of mass in the model, if all voxels weigh the same.
};

/// Returns the pieces of `after` that are loose because of the voxels removed since `before`, largest first. Between
/// snapshots of one world, the cost follows the edit and the pieces, and not the ground.
Result<std::vector<LoosePiece>> find_loose_pieces(const Snapshot& before, const Snapshot& after,
                                                  const SupportRules& rules = {});

/// Finds the pieces that the edits since `before` have cut loose, and removes them from `world` as one step. If there
/// are none, no step is recorded. A call that fails changes nothing.
Result<std::vector<LoosePiece>> lift_loose_pieces(World& world, const Snapshot& before, const SupportRules& rules = {});

}  // namespace cairn
