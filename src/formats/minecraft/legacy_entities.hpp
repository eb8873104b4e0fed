#pragma once

// Whether part of a block's state was in its block entity before 1.13: the colours of beds and banners, the kinds and
// rotations of skulls, the plants in pots and the notes of note blocks.

#include "formats/minecraft/legacy_ids.hpp"
#include "nbt/nbt.hpp"

namespace cairn::minecraft {

bool has_state_in_entity(LegacyBlock block);

/// Returns the state that `entity` adds to `block`, as a number. It is 0 if the entity is missing.
std::uint32_t entity_state(LegacyBlock block, const Nbt& entity);

/// Applies a non-zero result of `entity_state` to `state`, which is that of `block` alone.
void apply_entity_state(BlockState& state, LegacyBlock block, std::uint32_t said);

/// Whether a member of a block entity is one that `entity_state` reads, so that nothing is lost with it.
bool is_entity_state(const Nbt& entity, const Nbt& member);

}  // namespace cairn::minecraft
