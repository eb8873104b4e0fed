#pragma once

#include <filesystem>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "cairn/image.hpp"

namespace cairn {

/// Fails unless `raster` has pixels, and as many as its size says. `path` is the file that it is written to.
template <typename T>
Result<void> check_raster(const Raster<T>& raster, const std::filesystem::path& path) {
  const auto [width, height] = raster.size;
  if (width > 0 && height > 0 && std::ssize(raster.pixels) == std::int64_t{width} * height) return {};
  return fail(ErrorCode::invalid_argument, "{}: a picture of {}x{} cannot be written from {} pixels", path.string(),
              width, height, raster.pixels.size());
}

template <typename T>
Bytes row_of(const Raster<T>& raster, int y) {
  return {reinterpret_cast<const std::uint8_t*>(&raster.at(0, y)), raster.size.width * sizeof(T)};
}

}  // namespace cairn
