#pragma once

#include <memory>
#include <mutex>

#include "world/world_state.hpp"

namespace cairn {

/// A world's undo history and its current state. `snapshot` is thread-safe; all else is for one writer at a time.
///
/// An edit takes its state from `begin`, and passes the result to `commit`. A stroke passes each result to `show`, and
/// ends with `commit` of the last one, or with `abandon`. A call that fails changes nothing.
class History {
 public:
  virtual ~History() = default;

  /// Returns the current state: the last step, or a stroke in progress on top of it.
  Snapshot snapshot() const;

  /// Makes this the world's only writer, and returns the current state. For a file that can be newer than the last
  /// `snapshot`, because another program may have written meanwhile. New materials go at the end of its table.
  virtual Result<Snapshot> begin() { return snapshot(); }

  /// Makes `state` current without recording a step.
  void show(WorldState state);

  /// Whether the current state came from `show`.
  bool in_stroke() const { return &Internals::state(snapshot()) != &Internals::state(settled_); }

  /// Discards the stroke, and makes the last step current again.
  void abandon();

  /// Records `state`, whose tiers must be up to date, as the next step, and drops the steps that were undone. In a
  /// file, the step is durable when this returns.
  virtual Result<void> commit(WorldState state) = 0;

  /// Frees memory between the batches of an edit that is too large for `state.memory_cap`. A file stores the chunks
  /// that only `state` has, and returns the same voxels with keys in their place. The tiers need not be up to date.
  virtual Result<WorldState> spill(WorldState state) { return state; }

  /// These return false if there is no such step. Both abandon a stroke.
  virtual Result<bool> undo() = 0;
  virtual Result<bool> redo() = 0;

  virtual bool is_stored() const { return false; }

 protected:
  /// Makes `step` current, and the state that `abandon` goes back to.
  void settle(Snapshot step);

  const Snapshot& settled() const { return settled_; }

 private:
  void publish(Snapshot shown);

  mutable std::mutex mutex_;  // Held only to copy `shown_`.
  Snapshot shown_;
  Snapshot settled_;
};

/// Creates a history in memory. It drops its oldest steps once they keep more than `most_bytes` alive, but the last
/// step can always be undone.
std::unique_ptr<History> memory_history(Snapshot first, std::uint64_t most_bytes);

}  // namespace cairn
