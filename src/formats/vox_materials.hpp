#pragma once

#include <vector>

#include "cairn/material.hpp"
#include "formats/vox_dict.hpp"

namespace cairn {

/// A material for each palette index, in the colours of a MagicaVoxel file that has no palette.
std::vector<Material> default_vox_materials();

/// Gives `material` the properties of a MATL chunk.
void apply_vox_properties(const VoxDict& properties, Material& material);

}  // namespace cairn
