#pragma once

// MagicaVoxel's camera slots, which are its rCAM chunks.

#include "cairn/camera.hpp"
#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// Whether nothing was saved in the slot. MagicaVoxel writes all ten, used or not.
bool is_empty_vox_camera(const VoxDict& slot);

/// The slot's view, in Cairn's axes. There is none for a panorama, or for numbers that give no view.
std::optional<Camera> read_vox_camera(const VoxDict& slot);

VoxProperties vox_properties_of(const Camera& camera);

}  // namespace cairn
