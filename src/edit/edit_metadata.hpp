#pragma once

// What edits do to block entities, entities and biomes.

#include "edit/placement.hpp"
#include "edit/selection.hpp"
#include "world/metadata.hpp"

namespace cairn {

/// Removes the block entities, in the chunks at `places`, whose blocks in `before` were replaced by another kind in
/// `world`. `before` must use the material ids of `world`.
Result<void> drop_replaced_block_entities(const Index& before, std::span<const Vec3i> places, WorldState& world);

/// Removes the entities in the selected cells, and returns how many there were.
Result<std::uint64_t> remove_entities(const Selection& selection, WorldState& world);

/// Copies a model's metadata into `after`, which is `before` with the model's voxels. Returns the entities that it
/// added, plus the blocks of which only the data changed.
Result<std::uint64_t> stamp_metadata(const WorldState& model, const StampPlacement& placement, const WorldState& before,
                                     WorldState& after);

/// Counts the cells that have the same block in both worlds, but different block entities.
Result<std::uint64_t> count_changed_data(const WorldState& before, const WorldState& after);

}  // namespace cairn
