#pragma once

namespace cairn {

/// Returns the dots per inch that the user chose for the desktop, or 0 where SDL's figure for a display is already
/// that. Only the editor links this.
double desktop_dpi();

}  // namespace cairn
