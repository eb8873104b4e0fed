#pragma once

#include "work/scene_file.hpp"

namespace cairn::editor {

/// A file or a folder, opened for editing.
struct Input {
  /// Anything that Cairn reads, by its canonical path.
  static Result<Input> open(const Path& path, const OpenOptions& options, const Folders& folders);

  struct Recoveries {
    std::optional<Path> newest;  ///< Of those made with the same dimension or size of voxel.
    std::vector<Path> others;
  };
  Recoveries recoveries() const;

  /// Goes on from one.
  Result<void> recover(const Path& recovery_world, const OpenOptions& options);

  Path path;
  Path world_path;  ///< Of its voxels: the same, unless it is a scene with a world.
  World world;
  Path world_file;  ///< Where edits go.
  std::optional<SceneFile> scene;
};

}  // namespace cairn::editor
