#pragma once

#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// Whether the artist changed any of the render settings in an rOBJ or META chunk. MagicaVoxel saves them all, so most
/// files hold nothing but the defaults of their version.
bool has_own_vox_settings(const VoxDict& settings);

}  // namespace cairn
