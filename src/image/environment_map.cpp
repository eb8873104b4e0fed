#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/image_decoder.hpp"
#include "base/srgb.hpp"
#include "cairn/image_files.hpp"
#include "image/decoders.hpp"

namespace cairn {
namespace {

Result<Raster<Radiance>> decode_srgb_map(Bytes file, std::int64_t max_pixels) {
  ResourceBudget budget;
  CAIRN_ASSIGN(const Image image, decode_image(file, max_pixels, budget));
  Raster<Radiance> map{image.size, std::vector<Radiance>(image.pixels.size())};
  std::ranges::transform(image.pixels, map.pixels.begin(), [](Pixel pixel) {
    return Radiance{to_linear(pixel.r), to_linear(pixel.g), to_linear(pixel.b)};
  });
  return map;
}

Result<Raster<Radiance>> decode_any_map(Bytes file, std::int64_t max_pixels) {
  const std::string_view text = as_text(file);
  if (text.starts_with("\x76\x2f\x31\x01")) return decode_exr(file, max_pixels);
  if (text.starts_with("PF") || text.starts_with("Pf")) return decode_pfm(file, max_pixels);
  if (text.starts_with("#?")) return decode_hdr(file, max_pixels);
  if (text.starts_with("\x89PNG") || text.starts_with("\xff\xd8")) return decode_srgb_map(file, max_pixels);
  return fail(ErrorCode::unsupported, "an environment map must be an HDR, EXR, PFM, PNG or JPEG file");
}

/// An infinite value is usually a sun that overflowed a half float, so it stays as bright as the brightest.
void make_finite(Raster<Radiance>& map) {
  constexpr float kMost = 1e12f;  // Sums and squares of texels must not overflow.
  float brightest = 1;
  for (const Radiance& texel : map.pixels) {
    for (const float value : {texel.r, texel.g, texel.b}) {
      if (std::isfinite(value)) brightest = std::clamp(value, brightest, kMost);
    }
  }
  const auto fixed = [&](float value) { return value > 0 ? std::min(value, brightest) : 0.0f; };
  for (Radiance& texel : map.pixels) texel = {fixed(texel.r), fixed(texel.g), fixed(texel.b)};
}

}  // namespace

Result<void> check_map_size(std::int64_t width, std::int64_t height, std::int64_t max_pixels) {
  if (width <= 0 || height <= 0) return fail(ErrorCode::damaged, "the picture has no pixels");
  if (std::max(width, height) <= kMaxImageSide && width * height <= max_pixels) return {};
  return fail(ErrorCode::too_large, "a picture of {}x{} passes the limit of {} pixels a side and {} in all", width,
              height, kMaxImageSide, max_pixels);
}

Result<Raster<Radiance>> decode_environment_map(Bytes file, std::int64_t max_pixels) {
  CAIRN_ASSIGN(Raster<Radiance> map, decode_any_map(file, max_pixels));
  make_finite(map);
  return map;
}

Result<Raster<Radiance>> read_environment_map(const std::filesystem::path& path) {
  constexpr std::uint64_t kMostBytes = std::uint64_t{3} << 30;
  CAIRN_ASSIGN(const Buffer file, read_file(path, kMostBytes));
  auto map = decode_environment_map(file, kMaxEnvironmentPixels);
  if (!map) return fail(map.error().code, "{}: {}", path.string(), map.error().message);
  return map;
}

}  // namespace cairn
