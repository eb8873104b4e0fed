#pragma once

namespace cairn::editor {

/// Returns the interface's scale on one of SDL's displays, relative to 96 dots per inch. It is from 1 to 4.
double scale_of_display(int display);

}  // namespace cairn::editor
