#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>
#include <string>

#include "cairn/image.hpp"

namespace cairn {

/// How a surface's alpha is used.
enum class Coverage : std::uint8_t {
  opaque,
  cutout,       ///< It is alpha-tested: alpha below a half is a hole.
  translucent,  ///< It is blended with what lies behind.
};

/// A repeating texture with its mipmaps. (0, 0) is its top left corner, and (1, 1) its bottom right.
struct Texture {
  Texture(std::string label, Image image);

  std::string name;           ///< As in "minecraft:block/stone". It may come from a user's file.
  std::vector<Image> levels;  ///< The mip chain down to 1x1, box-filtered in linear light and weighted by alpha.
  Coverage coverage = Coverage::opaque;

  const Image& image() const { return levels.front(); }
  Pixel mean() const { return levels.back().pixels.front(); }

  /// Returns the nearest texel of the first mip level whose texels are wider than half of `footprint`, which is a
  /// fraction of the texture's width.
  Pixel sample(glm::vec2 at, float footprint = 0) const {
    const float texels = footprint * static_cast<float>(image().size.width);
    const Image& level = levels[texels < 2 ? 0 : std::min<std::size_t>(std::ilogb(texels), levels.size() - 1)];
    const auto texel = [](float share, int size) {
      return std::clamp(static_cast<int>((share - std::floor(share)) * static_cast<float>(size)), 0, size - 1);
    };
    return level.at(texel(at.x, level.size.width), texel(at.y, level.size.height));
  }
};

}  // namespace cairn
