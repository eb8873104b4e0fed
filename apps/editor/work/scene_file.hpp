#pragma once

#include <memory>

#include "cairn/io.hpp"
#include "kit/disk.hpp"
#include "work/gesture.hpp"

namespace cairn::editor {

/// A scene and its file, kept alike: a change is written at once, and the file's own changes are read. Objects go by
/// their place in the file's list.
class SceneFile {
 public:
  static Result<SceneFile> open(const Path& path, const OpenOptions& options);

  /// Writes a new scene of `world`, beside it.
  static Result<SceneFile> create(const Path& world, const OpenOptions& options);

  /// Where `create` puts the first.
  static Path beside(const Path& world) { return world.parent_path() / (world.stem().string() + " scene.json"); }

  const Path& path() const { return path_; }
  const std::string& text() const { return text_; }

  /// Empty if the scene has no world.
  const Path& world_path() const { return world_path_; }

  /// Another pointer after every change.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }

  /// Whether the file has been written by another program, since this last read it or tried to.
  bool is_stale() const;
  std::filesystem::file_time_type time() const { return time_; }

  /// For later reads.
  void read_with(const OpenOptions& options) { options_ = options; }

  /// If it fails, the scene stays as it was.
  Result<void> reload();

  /// The nearest object whose voxels the ray hits before `limit`.
  Result<std::optional<std::size_t>> object_along(const Ray& ray, double limit) const;

  /// Moves an object in the scene alone, during a drag.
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
