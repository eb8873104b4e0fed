#pragma once

#include <set>

#include "core/keys.hpp"
#include "core/navigator.hpp"
#include "kit/worker.hpp"
#include "work/aim.hpp"

namespace cairn::editor {

enum class Button : std::uint8_t { left, middle, right };

/// Turns mouse and key input into camera moves, work for the workbench, and the *ghost*: a preview of the next edit.
class Controls {
 public:
  explicit Controls(Editor& editor);

  /// `position` is empty over a panel, or outside the window. `drag` is the mouse's relative motion.
  void point(std::optional<Point> position, Point drag = {});
  void press(Button button);
  void release(Button button);
  void wheel(double steps);
  void key(std::string_view name, bool down, bool repeat = false);

  /// Handles a key press in a dialog, a menu or a field. It can only quit, and not if it could be typing.
  void key_on_panel(std::string_view name);

  void set_modifiers(Modifiers held);

  /// Releases every key and button, as when the window loses the focus.
  void release_all();

  /// With the objects tool a dropped file is placed, and otherwise opened.
  void drop(const Path& path);
  void place(const Path& model, Point where);

  /// Requests a new ghost.
  void aim_again() { aim_is_stale_ = true; }

  /// Returns whether anything changed.
  bool update(double now);
  double due() const;
  bool busy() const { return aim_worker_.busy() || aim_is_stale_; }

  bool flying() const { return held_.contains(Button::right); }
  bool dragging() const { return !held_.empty(); }
  const Modifiers& modifiers() const { return modifiers_; }

  /// Returns what the pointer was last found to be on.
  const std::optional<Target>& target() const { return target_; }

 private:
  Pointer pointer_at(Point position) const;

  /// Returns the world position shown at a pixel. For the sky, it uses the last known depth.
  Vec3d point_under(Point position);

  void fly(double seconds);
  void aim();

  Editor& editor_;
  std::optional<Point> position_;
  Modifiers modifiers_;
  std::set<Button> held_;
  std::set<std::string> flight_keys_;
  Vec3d pivot_{};
  double depth_ = 100;
  double distance_ = 40;  // The distance to the nearest ground, which sets the speed of flight.
  double throttle_ = 1;
  double now_ = 0;
  double next_hold_ = 0;
  std::optional<Camera> aimed_from_;
  bool aim_is_stale_ = false;
  std::optional<Target> target_;
  Worker aim_worker_;
};

}  // namespace cairn::editor
