#pragma once

#include <vector>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "kit/disk.hpp"
#include "kit/worker.hpp"

namespace cairn::editor {

/// A world whose every step goes to a .cairn file. At its first step, an imported world moves into a new .cairn file,
/// its *recovery world*. The file that it came from is never written.
class SavedWorld {
 public:
  /// `file` is the world's own file if it is stored, and otherwise the path for its recovery world. `meter` tracks the
  /// writing of that, and `fingerprint` is that of the import.
  SavedWorld(World world, Path file, std::string fingerprint, OpenOptions options, Meter& meter);

  Snapshot snapshot() const { return world_.snapshot(); }

  /// Returns an empty path until an imported world has a step.
  Path file() const { return world_.is_stored() ? file_ : Path(); }

  /// Shows an edit, as part of the next step.
  Result<void> show(const Edit& edit);

  /// Shows edits, and then the block updates that they cause.
  Result<void> build(std::span<const Edit> edits);

  /// Saves all shown edits as one step. If that fails they stay shown, and the next call tries again.
  Result<void> save();
  bool has_unsaved() const { return !unsaved_.empty(); }

  /// Drops all but the first `kept` of the edits that are not saved.
  Result<void> drop_unsaved(std::size_t kept = 0);
  std::size_t unsaved_count() const { return unsaved_.size(); }

  /// Both need a world with nothing unsaved, and return false at that end of the history.
  Result<bool> undo();
  Result<bool> redo();

  /// Returns a box around what has changed since the last call.
  Box take_touched();

  bool updates_blocks = true;  ///< With false, `build` changes only what its edits do.

 private:
  Result<void> move_to_recovery();

  World world_;
  Snapshot imported_;
  Path file_;
  std::string fingerprint_;
  OpenOptions options_;
  Meter* meter_;
  std::vector<Edit> unsaved_;
  Box touched_;
};

}  // namespace cairn::editor
