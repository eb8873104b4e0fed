#pragma once

#include "cairn/io.hpp"
#include "store/new_world.hpp"

namespace cairn {

/// How many chunks the coarser tiers may need above the chunks at `places`. Fails past the limit, which only voxels
/// that are scattered by the million can reach.
Result<std::uint64_t> count_coarse_chunks(std::vector<Vec3i> places);

/// Collects the chunks that a reader makes, in any order. They stay in memory if they take under a quarter of the cap.
/// If not, they go to a temporary file as they come. For one thread, but `index` may be read from many.
class WorldSink {
 public:
  /// `state` has the materials and the settings. `options` must outlive the sink.
  WorldSink(WorldState state, const OpenOptions& options);

  /// How many chunks to make for one call of `put`.
  std::size_t batch_size() const;

  /// Full detail so far.
  const Index& index() const { return state_.tiers[0]; }

  /// For a reader that meets its materials on the way. `table` starts with all the earlier ones.
  void grow_materials(MaterialNames::Table table);

  /// Replaces these chunks.
  Result<void> put(std::vector<PlacedChunk> chunks);

  /// Colours the uncoloured voxels that can be seen. Call it after the last `put`.
  Result<void> derive_colors();

  /// Tells the user how far the reading is, and fails if it is to stop.
  Result<void> report(std::string stage, double done, double total) const;

  /// A world that went to the file gets its coarser tiers there, unless the options say that none are needed.
  Result<WorldState> finish();

 private:
  /// `added` is at least the growth of the memory that `index` holds.
  Result<void> replace_index(Index index, std::uint64_t added);
  Result<void> spill();

  WorldState state_;
  const OpenOptions& options_;
  std::uint64_t held_bytes_ = 0;
  std::shared_ptr<NewWorld> file_;
};

}  // namespace cairn
