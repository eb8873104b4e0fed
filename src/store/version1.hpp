#pragma once

// Migrates the steps of version 1 files, which did not keep what was imported from a save, and whose silhouette tiers
// have no seals and no looks.

#include "store/world_file.hpp"

namespace cairn {

/// Whether a step is of a world that version 1 imported from a Minecraft save.
bool is_version1_save(const WorldState& step);

/// Takes `oldest`, the first step of the history, for the save as it was imported, and gives `step` the chunks in which
/// the two differ. It loads only nodes. If those are damaged, `step` is left as it is.
void recall_import(const WorldState& oldest, const Store& store, WorldState& step);

/// If the tiers of `step` are outdated, returns it with only full detail, and a `TierMaker` that rebuilds the others
/// within the memory cap. The file is not changed. If damage prevents that, the stored tiers stand in.
WorldState with_current_tiers(WorldState step);

}  // namespace cairn
