#pragma once

#include "work/scene_file.hpp"

namespace cairn::editor {

/// A file or a folder, opened for editing.
struct Input {
  /// Anything that Cairn reads, by its canonical path.
  static Result<Input> open(const Path& path, const OpenOptions& options, const Folders& folders);

  /// The newest recovery world, if there is any.
  std::optional<Path> recovery() const;

  /// Goes on from that.
  Result<void> recover(const Path& recovery_world, const OpenOptions& options);

  Path path;
  Path world_path;  ///< Of its voxels: the same, unless it is a scene with a world.
  World world;
  Path world_file;  ///< Where edits go.
  std::optional<SceneFile> scene;
};

}  // namespace cairn::editor
