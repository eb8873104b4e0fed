#pragma once

#include <mutex>

#include "world/world_state.hpp"

namespace cairn {

/// The counts that the index carries, or else those of a scan.
Result<TierCounts> counts_of(const Index& index);

/// The counts of `after`, at a cost that follows where it differs from `before`, which must be empty or carry its own.
/// Uniform space is counted a node at a time, and memory does not grow with the world.
Result<TierCounts> recount(const Index& before, const Index& after);

/// The materials that some cell of some tier has, and if `with_palette`, those with a palette index too.
Result<std::vector<Material>> materials_in_use(const WorldState& state, bool with_palette = false);

/// Adds the counts of other chunks of the same tier.
inline TierCounts& operator+=(TierCounts& sum, const TierCounts& more) {
  sum.exposed_faces += more.exposed_faces;
  for (const auto& [id, cells] : more.materials) sum.materials[id] += cells;
  return sum;
}

/// Counts a tier for a job that meets each of its chunks once anyway, on any threads.
class TierTally {
 public:
  /// `before` are the chunks next to it towards -X, -Y and -Z.
  void add(const Chunk& chunk, const std::array<Chunk, 3>& before);
  const TierCounts& counts() const { return counts_; }

 private:
  std::mutex mutex_;
  TierCounts counts_;
};

}  // namespace cairn
