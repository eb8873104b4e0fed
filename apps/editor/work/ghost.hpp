#pragma once

#include "work/workbench.hpp"

namespace cairn::editor {

/// What the pointer is on, and the *ghost*: a preview of what a click, or the end of the drag, would change.
struct Sighting {
  std::optional<Target> target;
  Snapshot ghost;
};

Result<Sighting> sight(const Status& status, const Pointer& pointer);

}  // namespace cairn::editor
