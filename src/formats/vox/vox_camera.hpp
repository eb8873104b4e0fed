#pragma once

// MagicaVoxel's camera slots, which are its rCAM chunks.

#include "cairn/camera.hpp"
#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// Whether nothing was saved in the slot. MagicaVoxel writes all ten, used or not.
bool is_empty_vox_camera(const VoxDict& slot);

/// Returns the slot's view in Cairn's axes, or nothing for a panorama or for invalid numbers.
std::optional<Camera> read_vox_camera(const VoxDict& slot);

VoxProperties vox_properties_of(const Camera& camera);

}  // namespace cairn
