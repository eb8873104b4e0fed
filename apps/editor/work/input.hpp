#pragma once

#include "common/pack_options.hpp"
#include "work/scene_file.hpp"

namespace cairn::editor {

/// A file or a folder, opened for editing.
struct Input {
  /// Opens anything that Cairn reads, by its canonical path.
  static Result<Input> open(const Path& path, const OpenOptions& options, const Folders& folders);

  struct Recoveries {
    std::optional<Path> newest;  ///< The newest with the same dimension or voxel size.
    std::vector<Path> others;
  };
  Recoveries recoveries() const;

  /// Continues from a recovery world.
  Result<void> recover(const Path& recovery_world, const OpenOptions& options);

  Path path;
  Path world_path;  ///< The file of its voxels. It is `path`, unless that is a scene with a world.
  World world;
  Path world_file;  ///< Where edits go.
  std::optional<SceneFile> scene;
  std::optional<cli::BlockTextures> textures{};  ///< If it is not set, the view keeps those that it has.
};

}  // namespace cairn::editor
