#include "platform/desktop.hpp"

namespace cairn {

// The manifest makes the program aware of each monitor's scale, so SDL reports the one that the user chose.
double desktop_dpi() { return 0; }

}  // namespace cairn
