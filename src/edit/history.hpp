#pragma once

#include <memory>
#include <mutex>

#include "world/world_state.hpp"

namespace cairn {

class WorldHasher;

/// A world's undo history and its current state. `snapshot` and `save_status` are thread-safe; all else is for
/// one writer at a time.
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

  using Materials = std::shared_ptr<const MaterialList>;

  /// Returns the table that the next edit must extend, given that of `begin`. An undo does not shorten it, so that the
  /// ids that a program holds keep their meaning.
  Materials longest_materials(const Materials& current) const;

  /// Lengthens the table, in the current state and all later ones too.
  void keep_materials(Materials table);

  /// Makes `state` current without recording a step.
  void show(WorldState state);

  /// Whether the current state came from `show`.
  bool in_stroke() const { return &Internals::full_detail(snapshot()) != &Internals::full_detail(settled_); }

  /// Discards the stroke, and makes the last step current again.
  void abandon();

  /// Records `state` as the next step, and drops the steps that were undone.
  virtual Result<void> commit(WorldState state) = 0;

  /// Frees memory between the batches of an edit that is too large for `state.memory_cap`. A file stores the chunks
  /// that only `state` has, and returns the same voxels with keys in their place.
  virtual Result<WorldState> spill(WorldState state) { return state; }

  /// These return false if there is no such step. Both abandon a stroke.
  virtual Result<bool> undo() = 0;
  virtual Result<bool> redo() = 0;

  virtual bool is_stored() const { return false; }

  /// Waits until each step is durable.
  virtual Result<void> flush() { return {}; }
  virtual SaveStatus save_status() const;

  /// Says whether steps are kept for `undo` from now on.
  void set_keeps_steps(bool keeps) { keeps_steps_ = keeps; }

  /// What `apply_delta` knows of a recent state, or null. That keeps the state alive, so it is dropped once many steps
  /// have passed with no delta.
  const WorldHasher* hasher() const { return hasher_.get(); }
  void keep_hasher(std::shared_ptr<const WorldHasher> hasher);

 protected:
  bool keeps_steps() const { return keeps_steps_; }

  /// Counts a step, an undo or a redo for `save_status`, and returns the total.
  std::uint64_t count_change() { return ++changes_; }

  /// Makes `step` current, and the state that `abandon` goes back to.
  void settle(Snapshot step);

  const Snapshot& settled() const { return settled_; }

 private:
  Snapshot with_kept_materials(Snapshot snapshot) const;
  void publish(Snapshot shown);

  mutable std::mutex mutex_;  // Held only to copy `shown_`.
  Snapshot shown_;
  Snapshot settled_;
  Materials longest_;
  std::shared_ptr<const WorldHasher> hasher_;
  int hasher_steps_left_ = 0;
  bool keeps_materials_ = false;
  bool keeps_steps_ = true;
  std::atomic<std::uint64_t> changes_ = 0;
};

/// Creates a history in memory. It drops its oldest steps once they keep more than `most_bytes` alive, but the last
/// step can always be undone.
std::unique_ptr<History> memory_history(Snapshot first, std::uint64_t most_bytes);

}  // namespace cairn
