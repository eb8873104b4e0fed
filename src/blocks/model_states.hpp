#pragma once

#include "blocks/block_state.hpp"
#include "blocks/model.hpp"
#include "blocks/packs.hpp"

namespace cairn {

/// Returns the models that the packs give a state, all equally likely. They have no quads for a block that the game
/// draws in code. The list is empty if the packs lack a file, or have no variant for the state under its current or
/// former name.
Result<std::vector<BlockModel>> pack_variants(const Packs& packs, const BlockState& state, Color tint);

}  // namespace cairn
