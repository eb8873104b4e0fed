#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>

namespace cairn {

/// Axes are right-handed with Y up. Voxel (x, y, z) fills the unit cube from (x, y, z) to (x + 1, y + 1, z + 1).
using Vec3i = glm::ivec3;
using Vec3d = glm::dvec3;

/// The cells from `min` to `max`, both included. The default box is empty.
struct Box {
  Vec3i min{std::numeric_limits<int>::max()};
  Vec3i max{std::numeric_limits<int>::min()};

  /// The box with these opposite corners, in any order.
  static GLM_CONSTEXPR Box between(Vec3i a, Vec3i b) { return Box{a, a}.joined({b, b}); }
  static GLM_CONSTEXPR Box everywhere() { return {Box{}.max, Box{}.min}; }

  GLM_CONSTEXPR bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
  GLM_CONSTEXPR bool contains(Vec3i cell) const { return !clipped({cell, cell}).empty(); }
  GLM_CONSTEXPR bool contains(const Box& other) const {
    return other.empty() || (contains(other.min) && contains(other.max));
  }

  /// The smallest box that holds both.
  GLM_CONSTEXPR Box joined(const Box& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {lowest(min, other.min), highest(max, other.max)};
  }

  /// The cells that are in both.
  GLM_CONSTEXPR Box clipped(const Box& other) const {
    const Box both{highest(min, other.min), lowest(max, other.max)};
    return both.empty() ? Box{} : both;
  }

  /// The cells of `tier` that hold any of these full-detail voxels.
  GLM_CONSTEXPR Box at_tier(int tier) const { return empty() ? Box{} : Box{min >> tier, max >> tier}; }

  friend GLM_CONSTEXPR bool operator==(const Box&, const Box&) = default;

 private:
  static GLM_CONSTEXPR Vec3i lowest(Vec3i a, Vec3i b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  static GLM_CONSTEXPR Vec3i highest(Vec3i a, Vec3i b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
};

/// A side of a voxel, named for the direction of its normal.
enum class Face : std::uint8_t { negative_x, positive_x, negative_y, positive_y, negative_z, positive_z };

constexpr Face opposite_of(Face face) { return static_cast<Face>(static_cast<int>(face) ^ 1); }

/// The step from a voxel to its neighbour across `face`.
inline GLM_CONSTEXPR Vec3i normal(Face face) {
  const int axis = static_cast<int>(face) / 2;
  const int sign = static_cast<int>(face) % 2 * 2 - 1;
  return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

}  // namespace cairn
