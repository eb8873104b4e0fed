#include "support/images.hpp"

#include <spng.h>

#include <cstring>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace cairn {

Image decode_png(const std::string& bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size());
  spng_ihdr header{};
  if (spng_get_ihdr(decoder.get(), &header) != 0) throw std::runtime_error("not a PNG");
  Image image{{static_cast<int>(header.width), static_cast<int>(header.height)},
              std::vector<Pixel>(std::size_t{header.width} * header.height)};
  if (spng_decode_image(decoder.get(), image.pixels.data(), image.pixels.size() * sizeof(Pixel), SPNG_FMT_RGBA8, 0) !=
      0) {
    throw std::runtime_error("a damaged PNG");
  }
  return image;
}

DepthImage decode_pfm(const std::string& bytes) {
  std::istringstream in(bytes);
  std::string kind;
  DepthImage depth;
  double scale = 0;
  in >> kind >> depth.size.width >> depth.size.height >> scale;
  in.get();
  const std::size_t width = depth.size.width;
  depth.pixels.resize(width * depth.size.height);
  for (int y = depth.size.height - 1; y >= 0; --y) {
    in.read(reinterpret_cast<char*>(&depth.pixels[y * width]), static_cast<std::streamsize>(width * sizeof(float)));
  }
  if (kind != "Pf" || scale >= 0 || !in || in.peek() != EOF) throw std::runtime_error("not a little-endian grey PFM");
  return depth;
}

}  // namespace cairn
