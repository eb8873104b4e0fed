#pragma once

#include <SDL.h>

#include "core/editor.hpp"

namespace cairn::editor {

/// Routes each of SDL's events either to the panels or to the editor's controls.
class Events {
 public:
  Events(SDL_Window* window, Editor& editor) : window_(window), editor_(editor) {}

  /// Handles queued events, up to one that the panels must see in a frame of its own. Returns whether there were any.
  /// `density` is how many pixels there are to each of the window's units.
  bool take(double density);

  /// Returns, once, whether the last event may move the caret, or open or close a panel. Further input must then wait
  /// for the panels to settle.
  bool take_pause() { return std::exchange(wants_pause_, false); }

  /// Tells ImGui where the mouse was as of those events. Its own back end looks at where it is now.
  void place_mouse() const;

 private:
  /// Returns whether the panels must see it.
  bool take(const SDL_Event& event, double density);
  bool take_button(const SDL_MouseButtonEvent& event);
  bool take_key(const SDL_KeyboardEvent& event);
  void point(Point drag);
  void follow_steering(double density);

  SDL_Window* window_;
  Editor& editor_;
  std::optional<Point> mouse_;
  bool held_on_panel_ = false;
  bool was_steering_ = false;
  bool wants_pause_ = false;
  bool was_command_ = false;  // The text of a key that opens a field must not land in it.
};

}  // namespace cairn::editor
