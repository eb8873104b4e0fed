// cairn_drop WINDOW FILE drops a file on an X11 window, by the XDND protocol. The window's corner is the screen's.

#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <string>

int main(int argc, char** argv) {
  Display* const display = XOpenDisplay(nullptr);
  if (argc != 3 || display == nullptr) return 2;
  const Window target = std::stoul(argv[1]);
  const std::string uris = std::string("file://") + argv[2] + "\r\n";
  const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const auto send = [&](const char* type, const std::array<unsigned long, 4>& words) {
    XEvent event{.xclient = {.type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(words, &event.xclient.data.l[1]);
    XSendEvent(display, target, False, 0, &event);
  };

  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {5UL << 24, atom("text/uri-list")});
  send("XdndPosition", {0, 100UL << 16 | 100, CurrentTime, atom("XdndActionCopy")});
  for (XEvent event{}; XNextEvent(display, &event) == 0;) {
    if (event.type == SelectionRequest) {
      const XSelectionRequestEvent& asked = event.xselectionrequest;
      XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                      reinterpret_cast<const unsigned char*>(uris.data()), static_cast<int>(uris.size()));
      XEvent answer{.xselection = {.type = SelectionNotify,
                                   .requestor = asked.requestor,
                                   .selection = asked.selection,
                                   .target = asked.target,
                                   .property = asked.property,
                                   .time = asked.time}};
      XSendEvent(display, asked.requestor, False, 0, &answer);
    } else if (event.type == ClientMessage && event.xclient.message_type == atom("XdndStatus")) {
      send("XdndDrop", {0, CurrentTime});
    } else if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) {
      return 0;
    }
  }
  return 1;
}
