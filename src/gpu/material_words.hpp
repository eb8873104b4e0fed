#pragma once

#include <vector>

#include "blocks/material_table.hpp"

namespace cairn::gpu {

/// Looks with their models and textures, for shaders/materials.glsl. Places count from the table's start.
///
/// | Part | Words |
/// | --- | --- |
/// | Start | For each material, the places of its look in tier 0 and in coarser tiers |
/// | Look | Colour and opacity; flags and emission; the place of its filling; a count and the places of its models |
/// | Model | A count of quads; where each side's quads start, for a cube, and their end; 32 words for each quad |
/// | Texture | A count of levels, and for each its width, its height and the place of its pixels |
std::vector<std::uint32_t> material_words(const MaterialTable& render_materials);

}  // namespace cairn::gpu
