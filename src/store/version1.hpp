#pragma once

// Migrates the steps of version 1 files, which did not keep what was imported from a save.

#include "store/world_file.hpp"

namespace cairn {

/// Whether a step is of a world that version 1 imported from a Minecraft save.
bool is_version1_save(const WorldState& step);

/// Takes `oldest`, the first step of the history, for the save as it was imported, and gives `step` the chunks in which
/// the two differ. It loads only nodes. If those are damaged, `step` is left as it is.
void recall_import(const WorldState& oldest, const Store& store, WorldState& step);

}  // namespace cairn
