#pragma once

// What Cairn knows of the NBT of Minecraft's entities and block entities.

#include "blocks/block_turning.hpp"
#include "nbt/nbt_value.hpp"
#include "world/entities.hpp"

namespace cairn {

/// Whether a block entity stays when one block state replaces another. It does if both are the same block, or differ
/// only in wood, colour or mounting, as signs, banners and shulker boxes do.
bool shares_block_entity(std::string_view state, std::string_view other);

/// Makes `entity` a copy that has been turned: its rotation, motion and facing follow, and it loses its UUID so that
/// the game takes it for a new entity, unless `keeps_uuid`. Its position is left to the caller.
Result<void> turn_copied_entity(Entity& entity, const CubeSymmetry& symmetry, bool keeps_uuid = false);

/// Gives an entity's NBT the tags that place it at `position`: `Pos`, also for its passengers, and the block that it
/// hangs in if it has such tags.
void place_entity(minecraft::NbtValue& nbt, Vec3d position);

/// The block that an entity at `position` is anchored in. That of a painting is not always the one at its centre.
Vec3i anchor_of(const minecraft::NbtValue& nbt, Vec3d position);

}  // namespace cairn
