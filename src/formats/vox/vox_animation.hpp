#pragma once

#include "formats/formats.hpp"

namespace cairn {

/// Keeps a .vox file, whose frames are drawn when they are first shown.
Result<Original> read_vox_original(const OriginalReading& original, const Reading& reading);

}  // namespace cairn
