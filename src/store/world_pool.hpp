#pragma once

#include "store/new_world.hpp"

namespace cairn {

/// Keeps any number of worlds, such as a scene's models, under one memory cap and with few open files.
///
/// The first worlds stay where they are. Later ones move into one temporary file, and all share one cache.
class WorldPool {
 public:
  explicit WorldPool(std::uint64_t memory_cap);

  /// Returns a pooled snapshot of the same voxels. Nothing else may be using `world`, which the caller should then
  /// drop.
  Result<Snapshot> adopt(const Snapshot& world);

 private:
  /// Whether a world may stay where it is. If so, it is counted against the pool's limits.
  Result<bool> may_stay(const Snapshot& world);
  Result<Snapshot> move_to_file(WorldState state);

  std::uint64_t memory_cap_;
  std::shared_ptr<ChunkCache> cache_;
  std::uint64_t held_bytes_ = 0;
  int open_files_ = 0;
  std::shared_ptr<NewWorld> overflow_;
  std::map<std::uint64_t, MaterialNames::Table> lists_;  // By hash. Null for one that has come only once.
};

}  // namespace cairn
