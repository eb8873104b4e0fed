#pragma once

#include "formats/formats.hpp"

namespace cairn {

bool is_glb(Bytes bytes);
bool is_gltf_text(Bytes bytes);

/// Voxelizes the file's default scene.
Result<WorldState> read_gltf(Bytes bytes, const Reading& reading);

}  // namespace cairn
