#pragma once

// What the editor remembers from one run to the next.

#include <array>

#include "cairn/edit.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

inline constexpr int kSlots = 9;

/// The editor's saved state for one input.
struct Session {
  struct SavedCamera {
    std::string name;
    Camera camera;

    friend bool operator==(const SavedCamera&, const SavedCamera&) = default;
  };

  /// Returns the default state. Its slots hold colours, or blocks for a world of blocks.
  static Session fresh(const Snapshot& world);

  /// Fields that the file lacks keep their values.
  Result<void> read(const Path& path);
  std::string text() const;

  std::optional<Camera> camera;
  std::vector<SavedCamera> saved;
  std::array<Ink, kSlots> slots;

  friend bool operator==(const Session&, const Session&) = default;
};

/// Returns the recently opened inputs, newest first.
std::vector<Path> read_recent(const Folders& folders);
Result<void> add_recent(const Folders& folders, const Path& input);

/// A block's state, or else a colour as in "#c04030".
std::string ink_text(const Ink& ink);

}  // namespace cairn::editor
