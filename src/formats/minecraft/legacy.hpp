#pragma once

// Blocks before 1.13. The game stored only an id and four bits, and worked out the rest from the neighbours.

#include <functional>

#include "cairn/geometry.hpp"
#include "formats/minecraft/legacy_ids.hpp"
#include "nbt/nbt.hpp"

namespace cairn::minecraft {

/// A `LegacyBlock` in the low bits, and above it the state that the neighbours or the block entity add.
using LegacyState = std::uint64_t;

/// Returns the block at offset `step` from the one being resolved.
using LegacyNeighbors = std::function<LegacyBlock(Vec3i step)>;

bool depends_on_context(LegacyBlock block);

/// Connects fences, panes, walls, wire and chests, turns the corners of stairs, joins the halves of doors and tall
/// plants, and puts snow on grass. `entity` is the block's block entity, which is read if it `has_state_in_entity`.
LegacyState in_context(LegacyBlock block, const LegacyNeighbors& at, const Nbt& entity);

/// `legacy` must be one of the game's own blocks.
BlockState state_of(LegacyState legacy);

}  // namespace cairn::minecraft
