#pragma once

// Meshes, read as voxels. Their writers are in meshes/.

#include "formats/formats.hpp"

namespace cairn {

bool is_glb(Bytes bytes);
bool is_gltf_text(Bytes bytes);
Result<WorldState> read_gltf(Bytes bytes, const Reading& reading);

bool is_obj(Bytes bytes);
Result<WorldState> read_obj(Bytes bytes, const Reading& reading);

}  // namespace cairn
