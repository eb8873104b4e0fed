#pragma once

#include "blocks/block_state.hpp"
#include "blocks/model.hpp"
#include "blocks/packs.hpp"

namespace cairn {

/// The ways that the packs draw a state, each as likely as the next. They have no quads for a block that the game draws
/// in code. There are none if the packs lack a file, or have no variant for the state, under today's name and under
/// that of an earlier jar.
Result<std::vector<BlockModel>> pack_variants(const Packs& packs, const BlockState& state, Color tint);

}  // namespace cairn
