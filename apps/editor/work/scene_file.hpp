#pragma once

#include <memory>

#include "cairn/io.hpp"
#include "kit/disk.hpp"
#include "work/gesture.hpp"

namespace cairn::editor {

/// Keeps a scene and its file in sync: a change is written at once, and outside changes to the file are read. Objects
/// are identified by their index in the file's list.
class SceneFile {
 public:
  static Result<SceneFile> open(const Path& path, const OpenOptions& options);

  /// Writes a new scene of `world`, beside it.
  static Result<SceneFile> create(const Path& world, const OpenOptions& options);

  /// Returns the path that `create` tries first.
  static Path beside(const Path& world) { return world.parent_path() / (world.stem().string() + " scene.json"); }

  const Path& path() const { return path_; }
  const std::string& text() const { return text_; }

  /// Empty if the scene has no world.
  const Path& world_path() const { return world_path_; }

  /// Every change makes a new scene, so the pointer changes too.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }

  /// Whether another program has written the file since this last read it, or tried to.
  bool is_stale() const;
  std::filesystem::file_time_type time() const { return time_; }

  /// Sets the options for later reads.
  void read_with(const OpenOptions& options) { options_ = options; }

  /// If it fails, the scene stays as it was.
  Result<void> reload();

  /// The nearest object whose voxels the ray hits before `limit`.
  Result<std::optional<std::size_t>> object_along(const Ray& ray, double limit) const;

  /// Moves an object during a drag, without writing the file.
  Result<void> show(std::size_t object, const Transform& transform);

  Result<void> move(std::size_t object, const Transform& transform);
  Result<void> add(const Path& model, Vec3d position);
  Result<void> remove(std::size_t object);
  Result<void> name_world(const Path& world);

  /// Goes back to an earlier `text`.
  Result<void> restore(const std::string& text);

 private:
  SceneFile(Path path, OpenOptions options) : path_(std::move(path)), options_(std::move(options)) {}

  std::filesystem::file_time_type time_on_disk() const;
  Result<void> write(const std::string& text);

  Path path_;
  OpenOptions options_;
  std::string text_;
  Path world_path_;
  std::filesystem::file_time_type time_;
  std::shared_ptr<const Scene> scene_;
};

}  // namespace cairn::editor
