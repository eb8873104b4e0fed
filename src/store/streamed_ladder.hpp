#pragma once

// Builds tiers while streaming them into a new file. Each is made in blocks of 4x4x4 chunks, which are written as soon
// as they are done; only a slot for each block stays in memory. The next tier reads the last one back through the
// cache.

#include "store/part.hpp"

namespace cairn {

/// Slots of one level, with their cells.
using Blocks = std::vector<std::pair<Vec3i, Slot>>;

/// Builds an index from blocks of level 1.
Index tree_over(Blocks blocks, std::shared_ptr<ChunkSource> source, int tier);

/// Lists all the blocks of `index`, in order. It is the reverse of `tree_over`.
Result<Blocks> blocks_of(const Index& index);

/// Returns the blocks of the next tier that may be occupied. They are ordered in narrow strips, so that neighbours are
/// still in the cache.
Result<std::vector<Vec3i>> parent_blocks(const Index& below);

/// Writes the blocks of `index` that lie in `cells`, and adds them to `blocks`.
Result<void> write_blocks(const Index& index, const Box& cells, TreeWriter& writer, Blocks& blocks);

/// Writes the tiers that `build_ladder` would make, and counts them all. `state` has one tier, which came from
/// `add_tier`. Progress goes on from the end of `progress_range`.
Result<WorldState> with_ladder(NewWorld& world, WorldState state, ProgressRange progress_range);

/// Runs `with_ladder` and then finishes `world`, as a part if `share` is given.
Result<void> finish_with_ladder(NewWorld& world, WorldState state, const ProgressRange& progress_range,
                                const std::optional<Share>& share);

/// As `save_world`, but only full detail is read, and the coarser tiers are rebuilt. Progress starts at `first`.
Result<void> save_with_new_ladder(const WorldState& state, const std::filesystem::path& path,
                                  const NewWorld::Options& options, const ProgressCallback& progress, double first = 0,
                                  std::optional<Shard> shard = {});

}  // namespace cairn
