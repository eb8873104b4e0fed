#pragma once

#include "base/bytes.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// A picture that is drawn for a look is encoded quickly. One that is shipped inside a model is worth more time.
enum class PngEffort : std::uint8_t { quick, small };

/// `image` must have a pixel for each place, and at least one.
Result<Buffer> encode_png(const Image& image, PngEffort effort);

}  // namespace cairn
