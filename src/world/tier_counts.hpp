#pragma once

#include <mutex>

#include "world/world_state.hpp"

namespace cairn {

/// Returns the counts that the index carries, or else scans it.
Result<TierCounts> counts_of(const Index& index);

/// Returns the counts of `after`, at a cost proportional to its difference from `before`, which must be empty or carry
/// counts. Uniform space is counted a node at a time, and memory does not grow with the world.
Result<TierCounts> recount(const Index& before, const Index& after);

/// Returns the materials that any cell of any tier uses. `with_palette` adds those that have a palette index.
Result<std::vector<Material>> materials_in_use(const WorldState& state, bool with_palette = false);

/// Adds the counts of other chunks of the same tier.
inline TierCounts& operator+=(TierCounts& sum, const TierCounts& more) {
  sum.exposed_faces += more.exposed_faces;
  for (const auto& [id, cells] : more.materials) sum.materials[id] += cells;
  return sum;
}

/// Accumulates a tier's counts for a job that visits each chunk once anyway. It is thread-safe.
class TierTally {
 public:
  /// `before` holds the chunk's neighbours towards -X, -Y and -Z.
  void add(const Chunk& chunk, const std::array<Chunk, 3>& before);
  const TierCounts& counts() const { return counts_; }

 private:
  std::mutex mutex_;
  TierCounts counts_;
};

}  // namespace cairn
