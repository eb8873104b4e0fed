#pragma once

// Carries the NBT of block entities and entities from the layout of their own version to that of a target. It is
// unchanged if its id is a mod's, or if no change of layout lies between. What cannot be carried is left out, and
// counted in `lost`. All of this is thread-safe.

#include "blocks/block_state.hpp"
#include "cairn/losses.hpp"
#include "nbt/nbt_value.hpp"
#include "world/entities.hpp"

namespace cairn::minecraft {

/// Returns the block entity with its `id` and with no position, or nothing if none should be written. `block` is the
/// state that is written in its cell, under the target's name.
Result<std::optional<NbtValue>> translate_block_entity(const BlockEntity& entity, const BlockState& block, int target,
                                                       Losses& lost);

/// Returns a block entity that has only its `id`, or nothing if `block` needs none. The game does not draw a chest, a
/// bed or a sign whose chunk lacks its block entity. `block` is under the target's name.
std::optional<NbtValue> blank_block_entity(const BlockState& block, int target);

/// Returns the entity, or nothing if the target lacks its kind. Pass the result to `place_entity`: one that hangs has
/// the target's tags for its block, but not yet their values.
Result<std::optional<NbtValue>> translate_entity(const Entity& entity, int target, Losses& lost);

}  // namespace cairn::minecraft
