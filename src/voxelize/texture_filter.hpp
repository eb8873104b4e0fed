#pragma once

#include "base/texture.hpp"
#include "cairn/voxelize.hpp"

namespace cairn::voxelizer {

/// Samples a texture with a box filter of one size. The texture must outlive it.
class TextureFilter {
 public:
  /// `footprint` is the box's width and height, as fractions of the texture's.
  TextureFilter(const Texture& texture, glm::dvec2 footprint, std::array<TriangleMesh::Wrap, 2> wrap = {});

  /// Returns linear red, green and blue, weighted by each texel's alpha, and the mean alpha.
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
  glm::dvec2 width_{};  // The box's size in texels of that mip level.
  std::array<TriangleMesh::Wrap, 2> wrap_;
};

}  // namespace cairn::voxelizer
