#pragma once

#include <array>
#include <span>
#include <vector>

#include "cairn/pick.hpp"
#include "lod/cut.hpp"

namespace cairn {

/// An 8-wide bounding volume hierarchy (BVH) over boxes, built by median splits. Its floats are relative to `anchor`.
struct InstanceBvh {
  static constexpr int kWidth = 8;
  static constexpr std::uint32_t kLeaf = 1u << 31;

  struct Node {
    /// The children's low x, y and z, and then their high ones. A child that is missing has an inverted box.
    alignas(32) std::array<std::array<float, kWidth>, 6> planes;
    std::array<std::uint32_t, kWidth> children;  ///< The number of a node, or `kLeaf` plus the number of a box.
  };

  static InstanceBvh over(std::span<const Extent> boxes);

  std::vector<Node> nodes;  ///< The root is first. There are none if there are no boxes.
  Vec3d anchor{};
  double radius = 0;           ///< No coordinate of a box is farther from the anchor.
  std::size_t stack_size = 1;  ///< The most children that one ray can have pending.
};

/// One ray's traversal of a BVH, which can be resumed. It may report a box that the ray just misses, but skips none.
struct BvhCursor {
  struct Pending {
    float distance;
    std::uint32_t child;
  };
  static constexpr std::uint32_t kDone = ~0u;

  /// The ray's direction must be of length one, and `room` must hold `bvh.stack_size` elements.
  BvhCursor(const InstanceBvh& bvh, const Ray& ray, Pending* room);

  // The origin, moved by the rounding error so that near planes seem nearer and far ones farther.
  glm::vec3 near_origin{};
  glm::vec3 far_origin{};
  glm::vec3 inverse{};
  std::uint32_t pending = 0;
  Pending* stack;
};

/// Moves on to the next box that the ray enters within `limit`, roughly from front to back. Returns its number, or
/// `BvhCursor::kDone`.
using NextBox = std::uint32_t (*)(const InstanceBvh& bvh, BvhCursor& cursor, double limit);

/// That function, for this machine's vectors.
NextBox next_box_kernel();

}  // namespace cairn
