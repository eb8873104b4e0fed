#pragma once

#include <memory>

#include "work/aim.hpp"

namespace cairn::editor {

class SavedWorld;

/// What the left button does from its press to its release. Whatever it shows in the world is then one step.
class Gesture {
 public:
  virtual ~Gesture() = default;

  /// Called for the press too.
  virtual Result<void> drag(const Pointer& pointer) = 0;

  /// Called periodically while the pointer rests.
  virtual Result<void> hold(const Pointer& /*pointer*/) { return {}; }

  virtual Result<void> release() { return {}; }

  /// What the release would do, if that is not shown yet.
  virtual std::optional<Edit> pending() const { return std::nullopt; }
};

/// Starts the gesture for the pointer's brush.
std::unique_ptr<Gesture> brush_gesture(SavedWorld& world, const Pointer& pointer);

}  // namespace cairn::editor
