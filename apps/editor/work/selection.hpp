#pragma once

#include "work/gesture.hpp"

namespace cairn::editor {

/// A box of the world, and what can be done with it. Changes are shown in the world, for the caller to save. With no
/// box, they do nothing.
class Selection {
 public:
  explicit Selection(SavedWorld& world) : world_(&world) {}

  /// Drags out a new box, or with Shift a larger one. From inside the box, it moves it and what it holds.
  Result<std::unique_ptr<Gesture>> gesture(const Pointer& pointer);

  /// What the box holds, ready to be put back where it is. None if that is nothing.
  Result<std::optional<Stamp>> contents() const;

  Result<void> fill(const Ink& ink);
  Result<void> erase();
  Result<void> move(Vec3i offset);

  /// A quarter about the vertical through its middle, anticlockwise from above.
  Result<void> turn();

  std::optional<Box> box;

 private:
  class Carry;

  /// Leaves the box at `to`.
  Result<void> replace_contents(const std::optional<Stamp>& stamp, const Box& to);

  SavedWorld* world_;
};

}  // namespace cairn::editor
