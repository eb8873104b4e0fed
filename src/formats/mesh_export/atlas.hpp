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

/// Packs the colours of quads into one picture, a texel to a face. Positions are in texels, from the top left.
class Atlas {
 public:
  /// Where a quad's corners are, in the order of `Quad::corner`.
  using Corners = std::array<glm::vec2, 4>;

  /// The most room that a quad can take.
  static std::size_t texels_for(int width, int height) {
    return width * height == 1 ? 1 : static_cast<std::size_t>(width + 2) * (height + 2);
  }

  /// It comes out about square if it is given `texels` in all.
  explicit Atlas(std::size_t texels);

  /// One colour. All corners are at the middle of a texel that every such quad shares.
  Corners add(Color color);

  /// Rows of `width` colours. They get a border that repeats their edge, so that a sample just outside is still right.
  Corners add(std::span<const Color> colors, int width);

  /// Its sides are powers of two, so that texture coordinates are exact. It has no pixels if nothing was added.
  Image finish() &&;

 private:
  glm::ivec2 allocate(int width, int height);
  void set(glm::ivec2 place, Color color);

  Image image_;
  std::array<std::optional<glm::ivec2>, kChunkSize + 3> shelves_;  // For each height, where the next such piece goes.
  std::unordered_map<std::uint32_t, glm::vec2> plain_;
};

}  // namespace cairn
