#pragma once

#include "base/texture.hpp"
#include "cairn/voxelize.hpp"

namespace cairn::voxelizer {

/// The mean of a texture over boxes of one size. The texture must outlive it.
class TextureFilter {
 public:
  /// `footprint` is the box's width and height, as shares of the picture's.
  TextureFilter(const Texture& texture, glm::dvec2 footprint, std::array<TriangleMesh::Wrap, 2> wrap = {});

  /// Linear red, green and blue, in which each texel counts by its alpha; and alpha.
  glm::vec4 at(glm::dvec2 center) const;

 private:
  static constexpr int kWidestBox = 4;

  /// The texels along one axis that the box overlaps.
  struct Taps {
    int count = 0;
    std::array<int, kWidestBox + 1> texels;
    std::array<float, kWidestBox + 1> weights;
  };

  Taps taps(double center, int axis) const;

  const Image* level_ = nullptr;
  glm::dvec2 width_{};  // In texels of that level.
  std::array<TriangleMesh::Wrap, 2> wrap_;
};

}  // namespace cairn::voxelizer
