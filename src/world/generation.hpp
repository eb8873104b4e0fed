#pragma once

// An endless world is an ordinary set of trees, whose unedited parts have *generated keys*. Such a key holds its own
// tier and position, so any node is known at once, and any chunk is one call to the generator away.

#include "cairn/generator.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Fails if the bounds pass the limits of an endless world.
Result<void> check_endless(const Endless& endless);

/// Returns one tier as the generator makes it, with no edits.
Index generated_tier(const Endless& endless, int tier, std::shared_ptr<ChunkSource> source);

/// Returns full detail as it was before any edit: generated for an endless world, and otherwise empty.
Index unedited_detail(const WorldState& state);

/// Returns a number that is equal for the generated keys of one column of chunks.
std::uint64_t generated_column(StoredKey key);

/// Makes what generated keys stand for. It has no cache, and is thread-safe.
class Generation {
 public:
  struct Made {
    StoredKey key;
    Chunk chunk;
  };

  /// With no generator, nodes can be made, and every chunk is an error.
  explicit Generation(Endless endless) : endless_(std::move(endless)) {}

  /// Fails unless `generator` is the one that `endless` describes, and `table` has its materials.
  static Result<Generation> of(Endless endless, std::shared_ptr<const TieredGenerator> generator,
                               std::shared_ptr<const MaterialList> table);

  const Endless& endless() const { return endless_; }

  NodePtr node(StoredKey key) const;

  /// Makes the whole column of chunks that `key` lies in, air included.
  Result<std::vector<Made>> column(StoredKey key) const;

 private:
  Endless endless_;
  std::shared_ptr<const TieredGenerator> generator_;
  std::shared_ptr<const MaterialList> table_;
  std::vector<Voxel> voxels_;  // For each of the generator's materials.
};

}  // namespace cairn
