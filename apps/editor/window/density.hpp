#pragma once

namespace cairn::editor {

/// How much larger than at 96 dots to an inch the interface should be on one of SDL's displays, from 1 to 4.
double scale_of_display(int display);

}  // namespace cairn::editor
