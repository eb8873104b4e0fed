#pragma once

#include "cairn/io.hpp"
#include "store/new_world.hpp"
#include "world/metadata.hpp"

namespace cairn {

/// Returns how many chunks the coarser tiers may need above the chunks at `places`. It fails past a limit that only
/// millions of scattered voxels can reach.
Result<std::uint64_t> count_coarse_chunks(std::vector<Vec3i> places);

/// Collects the chunks that a reader makes, in any order. They stay in memory while they take under a quarter of the
/// cap, and then spill to a temporary file. It is not thread-safe, but many threads may read `index`.
class WorldSink {
 public:
  /// `state` has the materials and the settings. `options` must outlive the sink.
  WorldSink(WorldState state, const OpenOptions& options);

  /// How many chunks to make for one call of `put`.
  std::size_t batch_size() const;

  /// Returns the full detail collected so far.
  const Index& index() const { return state_.tiers[0]; }

  /// Extends the table for a reader that finds materials as it goes. `table` must start with the current one.
  void grow_materials(MaterialNames::Table table);

  /// Replaces these chunks.
  Result<void> put(std::vector<PlacedChunk> chunks);

  /// Replaces these leaves of block entities, entities and biomes.
  Result<void> put_metadata(MetadataLeaves leaves);

  /// Derives the colours of exposed uncoloured voxels. Call it after the last `put`.
  Result<void> derive_colors();

  /// Reports progress, and fails if the callback cancels.
  Result<void> report(std::string stage, double done, double total) const;

  /// Returns the world. If it spilled, its coarser tiers are built in the file, unless the options need none.
  Result<WorldState> finish();

 private:
  /// `added` is an upper bound on how much more memory `index` holds than the current one.
  Result<void> replace_index(Index index, std::uint64_t added);
  Result<void> spill();

  WorldState state_;
  const OpenOptions& options_;
  std::uint64_t held_bytes_ = 0;
  std::shared_ptr<NewWorld> file_;
};

}  // namespace cairn
