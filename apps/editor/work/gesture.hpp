#pragma once

#include <memory>
#include <string>

#include "work/dab.hpp"

namespace cairn::editor {

class SavedWorld;

/// What the tool's button does from its press to its release. Whatever it shows in the world is then one step.
class Gesture {
 public:
  virtual ~Gesture() = default;

  /// Called for the press too.
  virtual Result<void> drag(const Pointer& pointer) = 0;

  /// Called periodically while the pointer rests.
  virtual Result<void> hold(const Pointer& /*pointer*/) { return {}; }

  virtual Result<void> release() { return {}; }

  /// Returns its brush if the last release did not end it. It then follows the pointer until a second click.
  virtual std::optional<Brush> awaits_click() const { return std::nullopt; }

  /// What the release would do, if that is not shown yet.
  virtual Edits pending() const { return {}; }

  /// Its size so far, for display.
  virtual std::string measure() const { return {}; }
};

/// Starts the gesture for the pointer's brush. It may be null if the pointer is on nothing.
Result<std::unique_ptr<Gesture>> brush_gesture(SavedWorld& world, const Pointer& pointer);

/// Follows the pointer over the surface, and dabs as it goes.
std::unique_ptr<Gesture> stroke_gesture(SavedWorld& world);

/// As in "4 × 7 × 2".
std::string size_text(const Box& box);

}  // namespace cairn::editor
