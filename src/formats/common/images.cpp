#include "formats/common/images.hpp"

#include <spng.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "base/file.hpp"
#include "cairn/image.hpp"
#include "cairn/material.hpp"
#include "formats/common/check_raster.hpp"

namespace cairn {

Result<Buffer> encode_png(const Image& image, PngEffort effort) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  if (encoder == nullptr) throw std::bad_alloc();

  const bool opaque = std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel.a == 255; });
  spng_ihdr header{
      .width = static_cast<std::uint32_t>(image.size.width),
      .height = static_cast<std::uint32_t>(image.size.height),
      .bit_depth = 8,
      .color_type = static_cast<std::uint8_t>(opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA)};
  spng_set_ihdr(encoder.get(), &header);
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // The library's defaults take many times as long as drawing the image, to make it a little smaller.
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_LEVEL, effort == PngEffort::quick ? 2 : 5);
  spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);

  int status =
      spng_encode_image(encoder.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
  std::vector<Color> colors(image.size.width);
  for (int y = 0; y < image.size.height && status == 0; ++y) {
    const Pixel* row = &image.at(0, y);
    std::transform(row, row + image.size.width, colors.begin(), [](Pixel p) { return Color{p.r, p.g, p.b}; });
    status = opaque ? spng_encode_row(encoder.get(), colors.data(), colors.size() * sizeof(Color))
                    : spng_encode_row(encoder.get(), row, row_of(image, y).size());
  }
  std::size_t size = 0;
  const std::unique_ptr<void, decltype(&std::free)> png(
      status == SPNG_EOI ? spng_get_png_buffer(encoder.get(), &size, &status) : nullptr, std::free);
  if (png == nullptr) return fail(ErrorCode::io, "cannot encode a PNG: {}", spng_strerror(status));
  const auto* first = static_cast<const std::uint8_t*>(png.get());
  return Buffer(first, first + size);
}

Result<void> write_png(const Image& image, const std::filesystem::path& path) {
  CAIRN_TRY(check_raster(image, path));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  const Result<Buffer> png = encode_png(image, PngEffort::quick);
  if (!png) return fail(png.error().code, "{}: {}", path.string(), png.error().message);
  CAIRN_TRY(file.write(*png));
  return file.commit();
}

}  // namespace cairn
