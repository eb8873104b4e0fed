#pragma once

#include <string>

#include "cairn/edit.hpp"

namespace cairn::editor {

/// Returns a block's name or pattern as the library takes it, given one that may have capitals, or spaces for its
/// underscores, as in "Oak Stairs".
std::string block_words(std::string_view typed);

/// Returns the edit for what was typed in the fields of Replace. See `Workbench::replace`.
Result<Edit> replacement(const Snapshot& world, std::string_view from, std::string_view to, const Ink& ink,
                         const Shape& within);

}  // namespace cairn::editor
