#include "window/density.hpp"

#include <SDL.h>
#include <X11/Xlib.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace cairn::editor {
namespace {

/// Returns the dots per inch that the user chose, as X11 desktops publish it, or 0. SDL knows only the physical size.
double desktop_dpi() {
  const std::unique_ptr<Display, decltype(&XCloseDisplay)> server(XOpenDisplay(nullptr), XCloseDisplay);
  const char* text = server != nullptr ? XGetDefault(server.get(), "Xft", "dpi") : nullptr;
  return text != nullptr ? SDL_atof(text) : 0;
}

}  // namespace

double scale_of_display(int display) {
  static const double chosen = desktop_dpi();
  float of_glass = 0;
  SDL_GetDisplayDPI(display, nullptr, &of_glass, nullptr);
  const double dots = chosen > 0 ? chosen : static_cast<double>(of_glass);
  return std::clamp(std::floor(dots / 96 * 4 + 0.25) / 4, 1.0, 4.0);
}

}  // namespace cairn::editor
