#pragma once

#include "formats/formats.hpp"

namespace cairn {

bool is_obj(Bytes bytes);

/// Voxelizes the file's faces.
Result<WorldState> read_obj(Bytes bytes, const Reading& reading);

}  // namespace cairn
