#pragma once

#include "store/new_world.hpp"

namespace cairn {

/// Keeps any number of worlds, such as a scene's models, under one memory cap and with few open files.
///
/// The first worlds stay where they are. Later ones move into one temporary file, and all share one cache.
class WorldPool {
 public:
  explicit WorldPool(std::uint64_t memory_cap);

  /// The same voxels. Nothing else may be using `world`, which should then be dropped.
  Result<Snapshot> adopt(const Snapshot& world);

 private:
  /// Counts a world that may stay against the pool's limits.
  Result<bool> may_stay(const Snapshot& world);
  Result<Snapshot> move_to_file(WorldState state);

  std::uint64_t memory_cap_;
  std::shared_ptr<ChunkCache> cache_;
  std::uint64_t held_bytes_ = 0;
  int open_files_ = 0;
  std::shared_ptr<NewWorld> overflow_;
};

}  // namespace cairn
