#pragma once

#include "base/resource_budget.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Reads a file of any format that stb_image knows, unless it has more than `max_pixels`. Errors give the cause alone,
/// and are `ErrorCode::unsupported` for other formats.
Result<Image> decode_image(Bytes file, std::int64_t max_pixels, ResourceBudget& budget);

/// Reads a Radiance HDR file as linear light. Errors give the cause alone.
Result<Raster<Radiance>> decode_hdr(Bytes file, std::int64_t max_pixels);

/// Charges `budget` for keeping an image as a `Texture`, as `decode_image` does.
Result<void> budget_texture(std::uint64_t pixels, ResourceBudget& budget);

}  // namespace cairn
