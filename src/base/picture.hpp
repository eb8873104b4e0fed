#pragma once

#include "base/allowance.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Reads a file of any format that stb_image knows, unless it has more than `max_pixels`. Errors give the cause alone,
/// and are `ErrorCode::unsupported` for other formats.
Result<Image> decode_picture(Bytes file, std::int64_t max_pixels, Allowance& allowance);

/// Pays for keeping a picture as a `Texture`, as `decode_picture` does.
Result<void> afford_texture(std::uint64_t pixels, Allowance& allowance);

}  // namespace cairn
