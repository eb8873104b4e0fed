#pragma once

#include "blocks/block_traits.hpp"
#include "blocks/model.hpp"

namespace cairn {

/// A block's built-in shape, in one colour.
BlockModel built_in_model(const BlockTraits& traits, Color color, std::uint8_t opacity);

/// A whole cube with one texture.
BlockModel textured_cube(const Texture& texture, Color tint);

/// Returns the multiplier for the faces of a pack's model that have a tint index. `biome` is the material's tint.
Color model_tint(const BlockState& state, const BlockTraits& traits, Color biome);

}  // namespace cairn
