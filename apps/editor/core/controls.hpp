#pragma once

#include <set>

#include "core/keys.hpp"
#include "core/navigator.hpp"
#include "core/walker.hpp"
#include "kit/worker.hpp"
#include "work/aim.hpp"

namespace cairn::editor {

/// Turns mouse and key input into camera moves, work for the workbench, and requests for a new ghost.
class Controls {
 public:
  explicit Controls(Editor& editor);

  /// `position` is empty over a panel, or outside the window. `drag` is the mouse's relative motion.
  void point(std::optional<Point> position, Point drag = {});
  void press(Button button);
  void release(Button button);

  /// Takes the steps of a wheel, or of two fingers: away from the user, and to the right.
  void wheel(double steps, double sideways = 0);
  void key(std::string_view name, bool down, bool repeat = false);

  /// Handles a key press in a dialog, a menu or a field. It can only quit, and not if it could be typing.
  void key_on_panel(std::string_view name);

  void set_modifiers(Modifiers held);

  /// Releases every key and button, and stops walking, as when the window loses the focus.
  void release_all();

  /// With the objects tool a dropped file is placed, and otherwise opened.
  void drop(const Path& path);
  void place(const Path& model, Point where);

  void toggle_walking();

  /// Requests a new ghost.
  void aim_again() { aim_is_stale_ = true; }

  /// Tells it that the world or its objects have changed.
  void note_change();

  /// Returns whether anything changed.
  bool update(double now);
  double due() const;
  bool busy() const { return aim_worker_.busy() || aim_is_stale_; }

  bool flying() const { return is_held(MouseUse::fly); }
  bool walking() const { return walker_.has_value(); }

  /// Whether the mouse turns the camera, and so has no cursor.
  bool steering() const { return flying() || walking(); }
  bool dragging() const { return held_.has_value(); }
  const Modifiers& modifiers() const { return modifiers_; }
  const std::optional<Point>& position() const { return position_; }

  /// Returns what the pointer was last found to be on.
  const std::optional<Target>& target() const { return target_; }

  /// Whether a click could edit that. A walker can reach only what is near.
  bool is_within_reach() const;

 private:
  struct Held {
    Button button = Button::left;
    MouseUse use = MouseUse::tool;
    Point start{};
    bool may_pick = false;  ///< True until it has moved too far to be a click.
  };

  bool is_held(MouseUse use) const { return held_ && held_->use == use; }
  Pointer pointer_at(Point position) const;

  /// Returns the position that the camera turns about or moves toward, for a pixel.
  Vec3d point_under(Point position, MouseUse use);
  void move_camera(MouseUse use, Point drag);

  /// Returns the way that the held keys point: to the right, up and ahead.
  Vec3d steered_way() const;
  void fly(double seconds);
  void walk(double seconds);
  void aim();

  Editor& editor_;
  std::optional<Point> position_;
  Modifiers modifiers_;
  std::optional<Held> held_;
  std::set<std::string> flight_keys_;
  std::optional<Walker> walker_;
  Vec3d pivot_{};
  double scrolled_until_ = -1;  // A run of scrolling keeps its pivot.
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
