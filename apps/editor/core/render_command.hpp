#pragma once

// The picture that the Light panel renders, and the command line that renders the same.

#include "work/picture.hpp"

namespace cairn::editor {

class Editor;

/// Returns the view as a picture of the chosen size, with no path yet. A turntable goes round the centre of the view.
Picture picture_of_view(const Editor& editor, bool is_turntable);

std::string render_command(const Editor& editor, bool is_turntable = false);

}  // namespace cairn::editor
