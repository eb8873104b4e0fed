#pragma once

#include <vector>

#include "blocks/material_table.hpp"

namespace cairn::gpu {

/// Packs materials, with their models and textures, for shaders/materials.glsl. Offsets count words from the start.
///
/// - The index comes first. It has two offsets for each material: of its record for tier 0, and for coarser tiers.
/// - A material is a `MaterialRecord`, and then the offsets of its models.
/// - A model is a header of `kModelHeaderWords`, and then a `QuadRecord` for each quad.
/// - A texture is a count of mip levels, and then each level's width, height and offset of pixels.
std::vector<std::uint32_t> material_words(const MaterialTable& table);

}  // namespace cairn::gpu
