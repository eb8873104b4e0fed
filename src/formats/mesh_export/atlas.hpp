#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <unordered_map>

#include "cairn/grid_view.hpp"
#include "cairn/image.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// Packs the colours of quads into one texture atlas, a texel to a face, by shelf packing. Positions are in texels,
/// from the top left.
class Atlas {
 public:
  /// The positions of a quad's corners, in the order of `Quad::corner`.
  using Corners = std::array<glm::vec2, 4>;

  /// The most room that a quad can take.
  static std::size_t texels_for(int width, int height) {
    return width * height == 1 ? 1 : static_cast<std::size_t>(width + 2) * (height + 2);
  }

  /// `texels` is the expected total, from which it picks a width that makes the atlas about square.
  explicit Atlas(std::size_t texels);

  /// Adds a quad of one colour. All corners are at the centre of a texel that such quads share.
  Corners add(Color color);

  /// Adds rows of `width` colours. They get a border that repeats their edge, so that neighbours do not bleed in.
  Corners add(std::span<const Color> colors, int width);

  /// Returns the image. Its sides are powers of two, so that texture coordinates are exact. It has no pixels if nothing
  /// was added.
  Image finish() &&;

 private:
  glm::ivec2 allocate(int width, int height);
  void set(glm::ivec2 place, Color color);

  Image image_;
  std::array<std::optional<glm::ivec2>, kChunkSize + 3> shelves_;  // For each height, where the next such piece goes.
  std::unordered_map<std::uint32_t, glm::vec2> plain_;
};

}  // namespace cairn
