#pragma once

#include "base/bytes.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// A rendered image is encoded quickly. A texture that is shipped inside a model is worth more time.
enum class PngEffort : std::uint8_t { quick, small };

/// `image` must not be empty, and its pixel count must match its size.
Result<Buffer> encode_png(const Image& image, PngEffort effort);

}  // namespace cairn
