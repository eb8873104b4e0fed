#pragma once

#include <vector>

#include "cairn/material.hpp"
#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// A material for each palette index, in the colours of a MagicaVoxel file that has no palette.
std::vector<Material> default_vox_materials();

/// Gives `material` the properties of a MATL chunk.
void apply_vox_properties(const VoxDict& properties, Material& material);

/// Whether a MATL chunk sets something that `Material` has no place for, such as an index of refraction.
bool has_unkept_vox_properties(const VoxDict& properties);

/// Reads what follows the index in a MATT chunk, the older form of a material, and gives the equal MATL chunk.
VoxProperties read_old_vox_material(Cursor& content);

/// The MATL chunk that comes nearest. Empty for a plain material.
VoxProperties vox_properties_of(const Material& material);

/// What reading that chunk gives.
Material as_vox_stores_it(const Material& material);

}  // namespace cairn
