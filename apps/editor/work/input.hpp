#pragma once

#include "work/reading.hpp"
#include "work/scene_file.hpp"

namespace cairn::editor {

/// A file or a folder, opened for editing.
struct Input {
  /// Receives the warnings and the progress of opening.
  struct Watcher {
    std::function<void(const std::string&)> warn;
    ProgressCallback progress;
  };

  /// Opens anything that Cairn reads, by its canonical path.
  static Result<Input> open(const Path& path, const Reading& reading, const Folders& folders,
                            const Watcher& watcher = {});

  struct Recoveries {
    std::optional<Path> newest;  ///< The newest with the same dimension or voxel size.
    std::vector<Path> others;
  };
  Recoveries recoveries() const;

  /// Continues from a recovery world.
  Result<void> recover(const Path& recovery_world);

  Path path;
  Path world_path;  ///< The file of its voxels. It is `path`, unless that is a scene with a world.
  World world;
  Path world_file;  ///< Where edits go.
  std::optional<SceneFile> scene;
  Reading reading;
  std::string fingerprint;                       ///< That of `world_path`, if it is imported.
  std::vector<std::string> dimensions;           ///< Those of a save.
  std::shared_ptr<const Scene> frames;           ///< For an animated model, a scene that plays it.
  std::optional<cli::BlockTextures> textures{};  ///< If it is not set, the view keeps those that it has.
};

}  // namespace cairn::editor
