#pragma once

// The ways that a new file gets its tiers from `write_with_ladder`.

#include "store/ladder_writer.hpp"
#include "store/part.hpp"

namespace cairn {

/// Returns the blocks of the next tier that may be occupied. They are ordered in narrow strips, so that neighbours are
/// still in the cache.
Result<std::vector<Vec3i>> parent_blocks(const Index& below);

/// Runs `write_with_ladder` and then finishes `world`, as a part if `share` is given.
Result<void> finish_with_ladder(NewWorld& world, WorldState state, const FullDetail& full_detail,
                                const ProgressRange& progress_range, const std::optional<Share>& share);

/// As `save_world`, but only full detail is read, and the coarser tiers are rebuilt. Progress starts at `first`.
Result<void> save_with_new_ladder(const WorldState& state, const std::filesystem::path& path,
                                  const NewWorld::Options& options, const ProgressCallback& progress, double first = 0,
                                  std::optional<Shard> shard = {});

}  // namespace cairn
