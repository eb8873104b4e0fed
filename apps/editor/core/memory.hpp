#pragma once

// What the editor remembers from one run to the next.

#include <array>

#include "core/lighting.hpp"
#include "kit/disk.hpp"
#include "work/pointer.hpp"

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
  std::optional<std::vector<Material>> palette;  ///< Unset until it differs from `first_palette`.

  int floor = 0;  ///< It stays where it was at first, whatever is built.
  bool has_grid = false;
  Symmetry symmetry;
  double walker_height = 1.8;  ///< In voxels.

  Lighting lighting;                 ///< An image for the sky is not kept.
  std::optional<Size> picture_size;  ///< By default that of the window.
  int turntable_frames = 120;

  friend bool operator==(const Session&, const Session&) = default;
};

inline constexpr double kShortestWalker = 0.25;
inline constexpr double kTallestWalker = 256;
inline constexpr int kMostTurntableFrames = 3600;

bool has_blocks(const Snapshot& world);

/// Returns the recently opened inputs, newest first.
std::vector<Path> read_recent(const Folders& folders);
Result<void> add_recent(const Folders& folders, const Path& input);

/// A block's state, or else a colour as in "#c04030".
std::string ink_text(const Ink& ink);

}  // namespace cairn::editor
