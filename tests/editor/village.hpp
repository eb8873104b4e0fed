#pragma once

#include "support/temp_dir.hpp"

namespace cairn::editor {

/// Writes a save of four chunks by two as the folder "home". Its grass has its top at Y 4, and tufts along Z 12, and
/// its spawn is at (8, 4, 2). A bell at (52, 4, 20) has torches around it, and there is another underground at (60, 1,
/// 4). The Nether is one chunk of netherrack.
void write_village(const TempDir& folder);

}  // namespace cairn::editor
