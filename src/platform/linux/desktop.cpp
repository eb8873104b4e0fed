#include "platform/desktop.hpp"

#include <X11/Xlib.h>

#include <cstdlib>
#include <memory>

namespace cairn {

// X11 desktops publish the user's choice as a resource. SDL knows only the physical size.
double desktop_dpi() {
  const std::unique_ptr<Display, decltype(&XCloseDisplay)> server(XOpenDisplay(nullptr), XCloseDisplay);
  const char* text = server != nullptr ? XGetDefault(server.get(), "Xft", "dpi") : nullptr;
  return text != nullptr ? std::strtod(text, nullptr) : 0;
}

}  // namespace cairn
