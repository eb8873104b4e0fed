#pragma once

#include "blocks/block_state.hpp"
#include "blocks/model.hpp"
#include "blocks/packs.hpp"

namespace cairn {

/// Returns the quads that the game draws in code for a block entity, such as a chest, a bed or a sign. They may reach
/// outside the cell. There are none for any other block, or if the packs lack the texture.
Result<std::vector<ModelQuad>> entity_quads(const Packs& packs, const BlockState& state);

}  // namespace cairn
