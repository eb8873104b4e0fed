#pragma once

// Partitions a world among shards, and says which cells of each tier a shard can compute alone.

#include <functional>
#include <span>

#include "cairn/shard.hpp"
#include "world/node.hpp"

namespace cairn {

/// A *tile* is a column of the index's cells of level 1, and its Y is 0.
struct TileLoad {
  Vec3i tile{};
  std::uint64_t weight = 0;  ///< The work that the tile takes, in any unit.
};

/// A rectangle of whole tiles, of every height. A job's shards cover the whole plane, so the outer ones are unbounded.
class ShardBounds {
 public:
  /// These partition the plane by recursive coordinate bisection across the longer side, so that the shards get similar
  /// weights and short borders. The second is for a box of voxels that is evenly filled.
  static ShardBounds of(Shard shard, std::span<const TileLoad> loads);
  static ShardBounds of(Shard shard, const Box& filled);

  /// In full-detail voxels. Empty if there are more shards than tiles, and this one got none.
  Box voxels;

  bool has_tile(Vec3i tile) const { return voxels.contains(cell_box(tile, 1)); }

  /// The cells of `tier` that nothing outside the shard's bounds can change.
  Box final_cells(int tier) const;

  /// The final cells whose neighbours towards -X and -Z are final too, so that their faces can be counted.
  Box settled_cells(int tier) const;
};

}  // namespace cairn
