#pragma once

#include "base/allowance.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Reads a PNG, JPEG, TGA or BMP file, unless it has more than `max_pixels`. Errors give the cause alone.
Result<Image> decode_picture(Bytes file, std::int64_t max_pixels, Allowance& allowance);

/// Pays for keeping a picture as a `Texture`, as `decode_picture` does.
Result<void> afford_texture(std::uint64_t pixels, Allowance& allowance);

}  // namespace cairn
