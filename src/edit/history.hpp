#pragma once

#include <memory>
#include <mutex>

#include "world/world_state.hpp"

namespace cairn {

/// A world's steps, and the state that it shows. `snapshot` is for any thread; all else is for one writer at a time.
///
/// An edit takes its state from `begin`, and hands the result to `commit`. A stroke hands each result to `show`, and
/// ends with `commit` of the last one, or with `abandon`. A call that fails changes nothing.
class History {
 public:
  virtual ~History() = default;

  /// What is shown: the last step, or a stroke that is growing on it.
  Snapshot snapshot() const;

  /// Makes this the world's one writer, and returns what is shown. For a file that can be newer than the last
  /// `snapshot`, as another program may have written meanwhile. New materials go at the end of its table.
  virtual Result<Snapshot> begin() { return snapshot(); }

  /// Shows `state` without making it a step.
  void show(WorldState state);

  /// Whether what is shown came from `show`.
  bool in_stroke() const { return &Internals::state(snapshot()) != &Internals::state(settled_); }

  /// Shows the last step again.
  void abandon();

  /// Makes `state`, with its tiers up to date, one step after the last, and drops the steps that were undone. When
  /// this returns, a file has it for good.
  virtual Result<void> commit(WorldState state) = 0;

  /// The same voxels, holding next to no memory: a file takes the chunks that only `state` has, and leaves keys. For an
  /// edit too large for `state.memory_cap`, between its batches. The tiers need not be up to date.
  virtual Result<WorldState> spill(WorldState state) { return state; }

  /// False if there is no such step. Both abandon a stroke.
  virtual Result<bool> undo() = 0;
  virtual Result<bool> redo() = 0;

  virtual bool is_stored() const { return false; }

 protected:
  /// Shows `step`, and makes it the one that `abandon` goes back to.
  void settle(Snapshot step);

  const Snapshot& settled() const { return settled_; }

 private:
  void publish(Snapshot shown);

  mutable std::mutex mutex_;  // Held only to copy `shown_`.
  Snapshot shown_;
  Snapshot settled_;
};

/// Forgets its oldest steps once they keep more than `most_bytes` alive. The last step can always be undone.
std::unique_ptr<History> memory_history(Snapshot first, std::uint64_t most_bytes);

}  // namespace cairn
