#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "scene/lod_selector.hpp"
#include "view/view_tree.hpp"

namespace cairn {

inline constexpr float kNormalScale = 127;

/// Packs a unit vector into three signed bytes, with x lowest.
inline std::uint32_t pack_normal(glm::vec3 normal) {
  std::uint32_t packed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto byte = static_cast<int>(normal[axis] * kNormalScale + std::copysign(0.5f, normal[axis]));
    packed |= static_cast<std::uint32_t>(byte & 0xFF) << (8 * axis);
  }
  return packed;
}

/// An instance of a voxel tree in a frame: the world, or one object.
struct Space {
  /// Returns the packed normal of each `Face`, for a tree whose axes in frame space are the unit columns of `axes`.
  static std::array<std::uint32_t, 6> normals_for(const glm::mat3& axes) {
    return {pack_normal(-axes[0]), pack_normal(axes[0]),  pack_normal(-axes[1]),
            pack_normal(axes[1]),  pack_normal(-axes[2]), pack_normal(axes[2])};
  }

  /// Transforms a normal from the tree's space to frame space, and packs it.
  std::uint32_t packed_normal(glm::vec3 own) const { return pack_normal(glm::normalize(own * to_tree)); }

  ViewTree* tree = nullptr;

  /// A point p of frame space is `to_tree * p + offset` in the tree's. Rays keep their parameter.
  glm::mat3 to_tree{1};
  glm::vec3 offset{};

  std::array<std::uint32_t, 6> normals{};

  /// This has a bit for each ray of a packet that sees the instance. Some are clear during a dithered LOD fade.
  DitherMask rays = kEveryPixel;
};

}  // namespace cairn
