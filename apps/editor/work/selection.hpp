#pragma once

#include "work/gesture.hpp"

namespace cairn::editor {

/// A box of the world, and what can be done with it. Changes are shown in the world, for the caller to save. With no
/// box, they do nothing.
class Selection {
 public:
  explicit Selection(SavedWorld& world) : world_(&world) {}

  /// Drags out a new box, or with Shift extends it. A drag from inside the box moves it and its contents.
  Result<std::unique_ptr<Gesture>> gesture(const Pointer& pointer);

  /// Returns the box's contents as a stamp at their current position, or nothing if the box is empty.
  Result<std::optional<Stamp>> contents() const;

  Result<void> fill(const Ink& ink);
  Result<void> erase();
  Result<void> move(Vec3i offset);

  /// Turns a quarter about the vertical through the box's middle, anticlockwise from above.
  Result<void> turn();

  std::optional<Box> box;

 private:
  class BoxDrag;

  /// Leaves the box at `to`.
  Result<void> replace_contents(std::optional<Stamp> stamp, const Box& to);

  SavedWorld* world_;
};

}  // namespace cairn::editor
