#pragma once

// What block entities held of a block's state before 1.13: the colours of beds and banners, the kinds and turns of
// skulls, the plants in pots and the notes of note blocks.

#include "formats/minecraft/legacy_ids.hpp"
#include "formats/nbt/nbt.hpp"

namespace cairn::minecraft {

bool has_state_in_entity(LegacyBlock block);

/// What `entity` says of `block`, as a number. It is 0 if the entity is missing.
std::uint32_t entity_state(LegacyBlock block, const Nbt& entity);

/// Changes `state`, which is that of `block` alone, by a result of `entity_state` other than 0.
void apply_entity_state(BlockState& state, LegacyBlock block, std::uint32_t said);

/// Whether a member of a block entity is one that `entity_state` reads, so that nothing is lost with it.
bool is_entity_state(const Nbt& entity, const Nbt& member);

}  // namespace cairn::minecraft
