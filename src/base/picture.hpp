#pragma once

#include "base/bytes.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Reads a PNG, JPEG or TGA file, unless it has more than `max_pixels`. Errors give the cause alone.
Result<Image> decode_picture(Bytes file, std::int64_t max_pixels);

}  // namespace cairn
