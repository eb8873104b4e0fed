#pragma once

// Readers of images that hold linear light. Their errors give the cause alone.

#include "base/bytes.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Fails unless an image of this size has from 1 to `max_pixels` pixels.
Result<void> check_map_size(std::int64_t width, std::int64_t height, std::int64_t max_pixels);

Result<Raster<Radiance>> decode_pfm(Bytes file, std::int64_t max_pixels);
Result<Raster<Radiance>> decode_exr(Bytes file, std::int64_t max_pixels);

/// Does the work of `read_environment_map`.
Result<Raster<Radiance>> decode_environment_map(Bytes file, std::int64_t max_pixels);

}  // namespace cairn
