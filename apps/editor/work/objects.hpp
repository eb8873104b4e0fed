#pragma once

#include "work/scene_file.hpp"

namespace cairn::editor {

class SavedWorld;

/// The tool that places, selects and moves a scene's objects.
class Objects {
 public:
  /// `input` is what was opened.
  Objects(SavedWorld& world, std::optional<SceneFile> scene_file, Path input, OpenOptions options);

  /// Chooses the object under the pointer, and drags it over the ground.
  Result<std::unique_ptr<Gesture>> gesture(const Pointer& pointer);

  /// Reads a model, and finds where it would stand on what is under the pointer.
  Result<Vec3d> position_for(const Path& model, const Pointer& pointer) const;

  /// Writes a scene file for the input, unless it already is one.
  Result<void> make_scene();

  /// Adds an object, and selects it.
  Result<void> place(const Path& model, Vec3d position);

  /// These two act on the selected object, if any.
  Result<void> change(const std::function<void(Transform&)>& how);
  Result<void> remove();

  /// Deselects an object that the scene no longer has.
  void check_choice();

  std::optional<SceneFile> file;
  std::optional<std::size_t> chosen;

 private:
  SavedWorld* world_;
  Path input_;
  OpenOptions options_;
};

}  // namespace cairn::editor
