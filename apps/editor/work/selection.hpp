#pragma once

#include "work/gesture.hpp"

namespace cairn::editor {

/// A box of the world, or some voxels in one, and what can be done with it. Changes are shown in the world, for the
/// caller to save. With no box, they do nothing.
class Selection {
 public:
  explicit Selection(SavedWorld& world) : world_(&world) {}

  /// Selects in the brush's mode, or with Shift adds to the selection. A drag from inside it moves it and its contents.
  /// The result may be null.
  Result<std::unique_ptr<Gesture>> gesture(const Pointer& pointer);

  void set(std::optional<Box> box);
  const std::optional<Box>& box() const { return box_; }

  /// If there is a mask, only its cells are selected, and the box is its bounds.
  const std::shared_ptr<const Snapshot>& mask() const { return mask_; }
  std::optional<Shape> shape() const;

  /// Returns the contents as a stamp at their current position, or nothing if there are none.
  Result<std::optional<Stamp>> contents() const;

  Result<void> fill(const Ink& ink);
  Result<void> paint(const Ink& ink);
  Result<void> erase();
  Result<void> move(Vec3i offset);

  /// Turns a quarter about the vertical through the box's middle, anticlockwise from above.
  Result<void> turn();

  /// Mirrors the contents within the box.
  Result<void> flip(int axis);

 private:
  class Marquee;
  class BoxDrag;

  Result<bool> holds(Vec3i cell) const;
  Result<void> pick_voxels(const Pointer& pointer, const std::optional<Target>& target);
  Result<void> build(const Edit& edit);

  /// Moves the contents as `how` would move a model that fills the box. The model of `how` is not used.
  Result<void> rearrange(Stamp how, const Box& to);

  SavedWorld* world_;
  std::optional<Box> box_;
  std::shared_ptr<const Snapshot> mask_;
};

}  // namespace cairn::editor
