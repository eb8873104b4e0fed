#pragma once

#include "edit/history.hpp"

namespace cairn {

/// Returns a history whose steps take effect at once, and reach `stored` from another thread, in order.
std::unique_ptr<History> background_history(std::unique_ptr<History> stored);

}  // namespace cairn
