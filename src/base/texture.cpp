#include "base/texture.hpp"

#include <glm/vec4.hpp>

#include "base/srgb.hpp"

namespace cairn {
namespace {

/// Makes the next mip level with a box filter. The last texel takes in an odd row or column, so none is dropped.
Image halved(const Image& larger) {
  Image half{.size = {std::max(larger.size.width / 2, 1), std::max(larger.size.height / 2, 1)}};
  half.pixels.reserve(static_cast<std::size_t>(half.size.width) * half.size.height);
  const auto end_of = [](int at, int size, int larger_size) { return at + 1 == size ? larger_size : 2 * at + 2; };
  for (int y = 0; y < half.size.height; ++y) {
    for (int x = 0; x < half.size.width; ++x) {
      glm::vec4 sum(0);
      float count = 0;
      for (int v = 2 * y; v < end_of(y, half.size.height, larger.size.height); ++v) {
        for (int u = 2 * x; u < end_of(x, half.size.width, larger.size.width); ++u, ++count) {
          const Pixel texel = larger.at(u, v);
          // Transparent texels get a tiny weight, so that a fully transparent image keeps its colour.
          const float weight = static_cast<float>(texel.a) + 0x1p-10f;
          sum += weight * glm::vec4(linear_color({texel.r, texel.g, texel.b}), 1);
        }
      }
      half.pixels.push_back({to_srgb(sum.r / sum.a), to_srgb(sum.g / sum.a), to_srgb(sum.b / sum.a),
                             static_cast<std::uint8_t>(std::lround(sum.a / count))});
    }
  }
  return half;
}

}  // namespace

Texture::Texture(std::string label, Image image) : name(std::move(label)) {
  // Painting programs leave texels that are nearly clear or nearly solid at the rim of a cutout.
  constexpr int kStray = 24;
  const auto partial = std::ranges::count_if(image.pixels, [](Pixel p) { return p.a > kStray && p.a < 255 - kStray; });
  if (8 * partial > std::ranges::count_if(image.pixels, [](Pixel p) { return p.a > kStray; })) {
    coverage = Coverage::translucent;
  } else if (std::ranges::any_of(image.pixels, [](Pixel p) { return p.a < 128; })) {
    coverage = Coverage::cutout;
  }
  levels.push_back(std::move(image));
  while (levels.back().pixels.size() > 1) levels.push_back(halved(levels.back()));
}

}  // namespace cairn
