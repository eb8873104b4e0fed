#pragma once

// Tells whether an import has changed since a recovery world was made from it.

#include "kit/disk.hpp"

namespace cairn::editor {

/// Returns text that changes when a file's content does. For a save, it follows the files that hold its chunks.
std::string fingerprint_of(const Path& input);

/// Returns the file that keeps the fingerprint of a recovery world's original.
inline Path fingerprint_file(Path recovery_world) { return recovery_world.replace_extension(".original"); }

/// `fingerprint` is that of `input` now. If none was kept, the times of the files decide.
bool has_changed_since(const Path& recovery_world, const Path& input, const std::string& fingerprint);

}  // namespace cairn::editor
