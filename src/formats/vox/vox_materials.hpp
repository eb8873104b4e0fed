#pragma once

#include <vector>

#include "cairn/material.hpp"
#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// Returns a material for each index of MagicaVoxel's default palette.
std::vector<Material> default_vox_materials();

/// Gives `material` the properties of a MATL chunk.
void apply_vox_properties(const VoxDict& properties, Material& material);

/// Whether a MATL chunk sets something that `Material` cannot hold, such as the strength of highlights.
bool has_unkept_vox_properties(const VoxDict& properties);

/// Reads what follows the index in a MATT chunk, the older form of a material, and gives the equal MATL chunk.
VoxProperties read_old_vox_material(Cursor& content);

/// Returns the nearest MATL chunk. It is empty for a plain material.
VoxProperties vox_properties_of(const Material& material);

/// Returns `material` after a round trip through a MATL chunk.
Material as_vox_stores_it(const Material& material);

}  // namespace cairn
