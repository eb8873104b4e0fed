#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "scene/lod_selector.hpp"
#include "view/view_tree.hpp"

namespace cairn {

inline constexpr float kNormalScale = 127;

/// A unit vector as three signed bytes, x lowest.
inline std::uint32_t pack_normal(glm::vec3 normal) {
  std::uint32_t packed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto byte = static_cast<int>(normal[axis] * kNormalScale + std::copysign(0.5f, normal[axis]));
    packed |= static_cast<std::uint32_t>(byte & 0xFF) << (8 * axis);
  }
  return packed;
}

/// A tree of voxels, placed in a frame: the world, or one object.
struct Space {
  /// The packed normal of each `Face`, for a tree whose axes in frame space are the unit columns of `axes`.
  static std::array<std::uint32_t, 6> normals_for(const glm::mat3& axes) {
    return {pack_normal(-axes[0]), pack_normal(axes[0]),  pack_normal(-axes[1]),
            pack_normal(axes[1]),  pack_normal(-axes[2]), pack_normal(axes[2])};
  }

  /// The packed normal, in frame space, of a surface that has this one in the tree's.
  std::uint32_t packed_normal(glm::vec3 own) const { return pack_normal(glm::normalize(own * to_tree)); }

  ViewTree* tree = nullptr;

  /// A point p of frame space is `to_tree * p + offset` in the tree's. Rays keep their parameter.
  glm::mat3 to_tree{1};
  glm::vec3 offset{};

  std::array<std::uint32_t, 6> normals{};

  /// The rays of each packet that see it, a bit each: not all, while it fades in or out.
  DitherMask rays = kEveryPixel;
};

}  // namespace cairn
