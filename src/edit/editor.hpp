#pragma once

#include "edit/brush.hpp"
#include "edit/history.hpp"

namespace cairn {

struct CellVoxel {
  Vec3i cell{};
  Voxel voxel;
};

/// Makes one step on a working copy of a world's state. Readers see nothing until `commit` or `show`. It edits full
/// detail only, and leaves the coarser tiers to catch up when they are needed.
class Editor {
 public:
  /// Starts from the history's current state. The history must outlive the editor.
  static Result<Editor> begin(History& history);

  /// The working copy. Its materials and metadata may be changed directly.
  WorldState& state() { return state_; }

  /// Applies a brush that was made for `state()` as it is now.
  Result<void> apply(const Brush& brush);

  /// Writes cells in order, at a cost that is proportional to their number.
  Result<void> write(std::span<const CellVoxel> cells);

  /// Puts chunks in place exactly as they are, derived colours included, and counts `changed` voxels for them. The
  /// block entities of replaced blocks go. Give at most `batch_size()` at a time.
  Result<void> replace(std::vector<PlacedChunk> chunks, std::uint64_t changed);

  /// How many chunks may be worked on at once under the memory cap.
  std::size_t batch_size() const { return batch_size_for(state_); }

  /// Records the step, which takes in a stroke in progress, and returns how many voxels changed. If none did, and there
  /// is no stroke, there is no step.
  Result<std::uint64_t> commit() &&;

  /// Works like `commit`, but adds to the stroke, and brings the tiers up to date at once.
  Result<std::uint64_t> show() &&;

 private:
  Editor(History& history, WorldState state) : history_(&history), state_(std::move(state)) {}

  Result<void> apply_batch(const Brush& brush, const Index& before, std::span<const Vec3i> batch);

  /// Makes `after` full detail. `edited` lists the chunks whose voxels changed, and `before` has the originals.
  Result<void> take(Index after, const Index& before, std::span<const Vec3i> edited);

  /// Returns full detail with `chunks` in place, and notes their size.
  Result<Index> with_chunks(const Index& index, std::vector<PlacedChunk> chunks);

  History* history_;
  WorldState state_;
  std::uint64_t changed_ = 0;
  std::uint64_t unspilled_bytes_ = 0;
};

}  // namespace cairn
