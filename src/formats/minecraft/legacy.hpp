#pragma once

// Blocks before 1.13. The game stored only an id and four bits, and worked out the rest from the neighbours.

#include <functional>

#include "blocks/block_state.hpp"
#include "cairn/geometry.hpp"

namespace cairn::minecraft {

/// 16 times an id, plus the data value.
using LegacyBlock = std::uint16_t;

/// A `LegacyBlock`, and above it what the neighbours add.
using LegacyState = std::uint32_t;

/// Gives the block that lies a step from the one in question.
using LegacyNeighbors = std::function<LegacyBlock(Vec3i step)>;

bool depends_on_neighbors(LegacyBlock block);

/// Connects fences, panes, walls, wire and chests, turns the corners of stairs, joins the halves of doors and tall
/// plants, and puts snow on grass.
LegacyState in_context(LegacyBlock block, const LegacyNeighbors& at);

BlockState state_of(LegacyState legacy);

}  // namespace cairn::minecraft
