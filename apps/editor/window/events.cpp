#include "window/events.hpp"

#include <backends/imgui_impl_sdl.h>
#include <imgui.h>
#include <imgui_internal.h>

namespace cairn::editor {
namespace {

bool has_popup() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

/// ImGui's own answer is for where the mouse was in the last frame.
bool is_on_panel(Point point) {
  return has_popup() || std::ranges::any_of(ImGui::GetCurrentContext()->Windows, [&](const ImGuiWindow* panel) {
           return panel->Active && !panel->Hidden && (panel->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 &&
                  panel->OuterRectClipped.Contains(ImVec2(static_cast<float>(point.x), static_cast<float>(point.y)));
         });
}

}  // namespace

void Events::point(Point drag) {
  const bool is_free = mouse_ && !held_on_panel_ && !editor_.files.asking() && !is_on_panel(*mouse_);
  editor_.controls.point(editor_.controls.dragging() || is_free ? mouse_ : std::nullopt, drag);
}

bool Events::take_button(const SDL_MouseButtonEvent& event) {
  if (event.button > SDL_BUTTON_X2) return false;
  const auto button = static_cast<Button>(event.button - SDL_BUTTON_LEFT);
  if (event.state == SDL_RELEASED) {
    editor_.controls.release(button);
    wants_pause_ = button == Button::left && std::exchange(held_on_panel_, false);
    return wants_pause_;
  }
  point({});
  editor_.controls.press(button);
  if (editor_.controls.dragging() || editor_.controls.walking()) {
    ImGui::ClearActiveID();  // A click on the view ends any typing.
  } else if (button == Button::left) {
    held_on_panel_ = true;
  }
  return held_on_panel_;
}

bool Events::take_key(const SDL_KeyboardEvent& event) {
  const SDL_Keysym& key = event.keysym;
  editor_.controls.set_modifiers({(key.mod & KMOD_CTRL) != 0, (key.mod & KMOD_SHIFT) != 0, (key.mod & KMOD_LALT) != 0});
  const Modifiers& held = editor_.controls.modifiers();
  ImGuiIO& io = ImGui::GetIO();
  io.KeyCtrl = held.ctrl;
  io.KeyShift = held.shift;
  io.KeyAlt = held.alt;
  const bool down = event.state == SDL_PRESSED;
  const bool for_panels = io.WantTextInput || editor_.files.asking() || has_popup();
  if (!down || for_panels) io.KeysDown[key.scancode] = down;
  // On some layouts the number row gives digits only with Shift.
  const bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0;
  const char* name = is_digit ? SDL_GetScancodeName(key.scancode) : SDL_GetKeyName(key.sym);
  const Shown before = editor_.shown;
  if (!down || !for_panels) {
    editor_.controls.key(name, down, event.repeat != 0);
  } else if (event.repeat == 0) {
    editor_.controls.key_on_panel(name);
  }
  was_command_ = down && !for_panels;
  const bool leaves_field = for_panels && (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER ||
                                           key.sym == SDLK_ESCAPE || key.sym == SDLK_TAB);
  wants_pause_ = down && (leaves_field || editor_.shown != before);
  return for_panels || wants_pause_ || editor_.files.asking();
}

bool Events::take(const SDL_Event& event, double density) {
  switch (event.type) {
    case SDL_MOUSEMOTION:
      if (!editor_.controls.steering()) mouse_ = Point(event.motion.x + 0.5, event.motion.y + 0.5) * density;
      point(Point(event.motion.xrel, event.motion.yrel) * density);
      return false;
    case SDL_MOUSEBUTTONDOWN:
      if (!editor_.controls.steering()) mouse_ = Point(event.button.x + 0.5, event.button.y + 0.5) * density;
      return take_button(event.button);
    case SDL_MOUSEBUTTONUP: return take_button(event.button);
    case SDL_MOUSEWHEEL:
      if (!editor_.controls.steering()) ImGui_ImplSDL2_ProcessEvent(&event);
      editor_.controls.wheel(static_cast<double>(event.wheel.preciseY), static_cast<double>(event.wheel.preciseX));
      return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP: return take_key(event.key);
    case SDL_TEXTINPUT:
      if (std::exchange(was_command_, false)) return false;
      ImGui_ImplSDL2_ProcessEvent(&event);
      return ImGui::GetIO().WantTextInput;
    case SDL_DROPFILE:
      editor_.controls.drop(event.drop.file);
      SDL_free(event.drop.file);
      return false;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) editor_.controls.release_all();
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !editor_.controls.dragging() && !held_on_panel_)
        mouse_.reset();
      return false;
    case SDL_QUIT: editor_.files.quit(); return false;
    default: return false;
  }
}

void Events::follow_steering(double density) {
  const bool steering = editor_.controls.steering();
  if (std::exchange(was_steering_, steering) == steering) return;
  SDL_SetRelativeMouseMode(steering ? SDL_TRUE : SDL_FALSE);
  if (!steering && mouse_)
    SDL_WarpMouseInWindow(window_, static_cast<int>(mouse_->x / density), static_cast<int>(mouse_->y / density));
}

bool Events::take(double density) {
  bool any = false;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    any = any || event.type != SDL_USEREVENT;
    const bool for_panels = take(event, density);
    follow_steering(density);
    if (for_panels) break;
  }
  follow_steering(density);
  if (!editor_.controls.dragging()) point({});
  return any;
}

void Events::place_mouse() const {
  ImGuiIO& io = ImGui::GetIO();
  const bool shown = mouse_ && !editor_.controls.dragging() && !editor_.controls.walking();
  io.MousePos =
      shown ? ImVec2(static_cast<float>(mouse_->x), static_cast<float>(mouse_->y)) : ImVec2(-FLT_MAX, -FLT_MAX);
  io.MouseDown[0] = held_on_panel_;
  io.MouseDown[1] = io.MouseDown[2] = false;
}

}  // namespace cairn::editor
