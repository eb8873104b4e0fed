#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "cairn/result.hpp"

namespace cairn {

/// The size of an image, in pixels.
struct Size {
  int width = 0;
  int height = 0;

  friend constexpr bool operator==(Size, Size) = default;
};

/// A rectangle of pixels. It includes `left` and `top`, and excludes `right` and `bottom`.
struct Area {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  friend constexpr bool operator==(Area, Area) = default;
};

inline constexpr int kMaxImageSide = 65536;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 28;

/// An sRGB colour and its opacity.
struct Pixel {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  friend constexpr bool operator==(Pixel, Pixel) = default;
};

/// Linear light with sRGB's primaries. It has no upper limit.
struct Radiance {
  float r = 0;
  float g = 0;
  float b = 0;

  friend constexpr bool operator==(Radiance, Radiance) = default;
};

/// A 2D array in row-major order, starting at the top left.
template <typename T>
struct Raster {
  Size size{};
  std::vector<T> pixels{};

  const T& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * size.width + x]; }

  friend bool operator==(const Raster&, const Raster&) = default;
};

using Image = Raster<Pixel>;

/// Distances along the view axis to the first visible voxel: 0 from inside one, and infinity for a miss.
using DepthImage = Raster<float>;

/// Both functions atomically replace any file at `path`.
Result<void> write_png(const Image& image, const std::filesystem::path& path);
Result<void> write_pfm(const DepthImage& depth, const std::filesystem::path& path);

}  // namespace cairn
