#pragma once

#include "work/input.hpp"
#include "work/objects.hpp"
#include "work/saved_world.hpp"
#include "work/selection.hpp"

namespace cairn::editor {

/// A snapshot of all that the window shows of a workbench.
struct Status {
  Path input;       ///< What was opened, or the scene that has been made of it.
  Path world_path;  ///< The same as `Input::world_path`.
  Path world_file;  ///< The file that stores the edits, if there is one yet.
  Snapshot world;
  std::shared_ptr<const Scene> scene;          ///< The scene with the objects, or null if the input is not a scene.
  std::filesystem::file_time_type scene_time;  ///< The scene file's last known modification time.
  bool names_another_world = false;            ///< Whether the changed scene file names a different world.

  std::optional<Box> selection;
  std::shared_ptr<const Snapshot> selection_mask;  ///< Null if the whole box is selected. It changes with the mask.
  std::optional<std::size_t> object;               ///< The selected object.
  std::optional<Stamp> clipboard;
  std::optional<Stamp> floating;  ///< What is being pasted.
  Edits pending;                  ///< What releasing the button would do.
  std::string measure;            ///< The size of that, for display.
  bool dragging = false;
  bool awaits_click = false;  ///< Whether the drag goes on with no button held.

  std::string failure;   ///< Why the last change was not saved, if it was not.
  bool unsaved = false;  ///< Whether the world shows changes that could not be saved.

  // These cover the time since the last status.
  Box touched;
  std::optional<Ink> picked;
  std::string remark;
  std::string error;
};

/// Everything that changes a world or a scene, with one history for both. It may wait for the disk, so it has a thread
/// to itself, and it knows nothing of the window.
class Workbench {
 public:
  Workbench(Input input, Meter& meter);

  /// Chooses whether edits cause the game's block updates.
  void follow_game(bool follows) { world_.updates_blocks = follows; }

  /// These handle the tool's button. `drag` also takes the moves between the two clicks of a gesture.
  void press(const Pointer& pointer);
  void drag(const Pointer& pointer);
  void hold(const Pointer& pointer);
  void release();

  /// Reports the ink under the pointer as `Status::picked`.
  void pick_ink(const Pointer& pointer);

  /// Cancels the drag, or else the paste, or else the selection.
  void cancel();

  // These act on the selected object, or else on the selected box. Selecting one deselects the other.
  void nudge(Vec3i offset);
  void turn();
  void erase();

  void select(std::optional<Box> box);
  void select_all();
  void fill(const Ink& ink);
  void paint(const Ink& ink);

  /// Mirrors what is being pasted, or else the selection.
  void flip(int axis);

  /// In the selection, replaces the blocks that fit a pattern, or the voxels of a colour such as "#c04030". `to` is a
  /// block or such a colour, or is empty for `ink`.
  void replace(const std::string& from, const std::string& to, const Ink& ink);

  /// Gives another ink to the voxels that have exactly `from`: in the selection, or with none in the whole world.
  void swap_ink(const Ink& from, const Ink& to);

  void copy();
  void cut();
  void paste();

  void place_object(const Path& model, const Pointer& pointer);
  void transform_object(const Transform& transform);
  void reload_scene();

  /// Makes the scene refer to another world. The scene must then be opened again.
  void name_world(const Path& world);

  /// Records what the calls above have shown as a step, unless a drag is in progress. It is separate so that the window
  /// can get a status first.
  void save();
  void undo() { walk(done_, undone_, true); }
  void redo() { walk(undone_, done_, false); }

  Status take_status();

  std::optional<Stamp> clipboard;

 private:
  Result<void> copy_selection();
  /// The scene's text on the other side of a step, or nothing for a step of the world.
  using Step = std::optional<std::string>;

  /// Runs part of a step. If it fails, the whole step is dropped.
  void attempt(const std::function<Result<void>()>& work);

  /// Works like `attempt`, for a command that may not run during a drag.
  void command(const std::function<Result<void>()>& work);

  /// Shows an edit, and remarks on how many voxels it changed.
  Result<void> show_counted(const Edit& edit);

  Result<void> begin_gesture(const Pointer& pointer);
  Result<bool> take_step(std::vector<Step>& from, std::vector<Step>& to, bool back);
  void walk(std::vector<Step>& from, std::vector<Step>& to, bool back);
  std::string scene_text() const { return objects_.file ? objects_.file->text() : ""; }

  SavedWorld world_;
  Selection selection_;
  Objects objects_;
  std::unique_ptr<Gesture> gesture_;
  std::size_t edits_before_step_ = 0;
  std::vector<Step> done_;
  std::vector<Step> undone_;
  Path scene_world_;
  Status status_;
};

}  // namespace cairn::editor
