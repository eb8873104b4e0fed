#include "voxelize/texture_filter.hpp"

#include <glm/common.hpp>

#include "base/srgb.hpp"
#include "voxelize/facet.hpp"

namespace cairn::voxelizer {
namespace {

using Wrap = TriangleMesh::Wrap;

int wrapped(int texel, int size, Wrap wrap) {
  if (texel >= 0 && texel < size) return texel;
  if (wrap == Wrap::clamp) return std::clamp(texel, 0, size - 1);
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  const int within = (texel % period + period) % period;
  return within < size ? within : period - 1 - within;
}

}  // namespace

TextureFilter::TextureFilter(const Texture& texture, glm::dvec2 footprint, std::array<Wrap, 2> wrap) : wrap_(wrap) {
  // Pick the finest mip level at which the box is under two texels on one axis, and within `kWidestBox` on both.
  for (const Image& level : texture.levels) {
    level_ = &level;
    width_ = footprint * glm::dvec2(level.size.width, level.size.height);
    if (std::min(width_.x, width_.y) < 1.999 && std::max(width_.x, width_.y) <= kWidestBox) break;
  }
  width_ = glm::clamp(width_, 1e-3, double{kWidestBox});
}

TextureFilter::Taps TextureFilter::taps(double center, int axis) const {
  const int size = axis == 0 ? level_->size.width : level_->size.height;
  const double period = wrap_[axis] == Wrap::mirror ? 2 : 1;
  const double near =
      wrap_[axis] == Wrap::clamp ? std::clamp(center, -4.0, 5.0) : center - period * std::floor(center / period);
  const double low = near * size - width_[axis] / 2;
  const double high = low + width_[axis];
  Taps found;
  for (int texel = floor_to_int(low); texel < high && found.count <= kWidestBox; ++texel, ++found.count) {
    found.texels[found.count] = wrapped(texel, size, wrap_[axis]);
    found.weights[found.count] = static_cast<float>(std::min(texel + 1.0, high) - std::max<double>(texel, low));
  }
  return found;
}

glm::vec4 TextureFilter::at(glm::dvec2 center) const {
  const Taps across = taps(center.x, 0);
  const Taps down = taps(center.y, 1);
  glm::vec4 sum(0);
  float area = 0;
  for (int j = 0; j < down.count; ++j) {
    for (int i = 0; i < across.count; ++i) {
      const Pixel texel = level_->at(across.texels[i], down.texels[j]);
      const float weight = across.weights[i] * down.weights[j];
      area += weight;
      sum += weight * static_cast<float>(texel.a) * glm::vec4(linear_color({texel.r, texel.g, texel.b}), 1);
    }
  }
  return sum.a > 0 ? glm::vec4(glm::vec3(sum) / sum.a, sum.a / (255 * area)) : glm::vec4(0);
}

}  // namespace cairn::voxelizer
