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
    alignas(64) std::array<std::array<float, kWidth>, 6> planes;
    std::array<std::uint32_t, kWidth> children;  ///< The number of a node, or `kLeaf` plus the number of a box.
  };

  static InstanceBvh over(std::span<const Extent> boxes);

  std::vector<Node> nodes;  ///< The root is first. There are none if there are no boxes.
  Vec3d anchor{};
  double radius = 0;           ///< No coordinate of a box is farther from the anchor.
  std::size_t stack_size = 1;  ///< The most children that one ray can have pending.
};

/// The traversals of a BVH by many rays, which can be resumed. One may report a box that its ray just misses, but skips
/// none.
struct BvhTraversal {
  /// At the bottom of each stack.
  static constexpr std::uint32_t kDone = ~0u;

  struct Cursor {
    // The origin, moved by the rounding error so that near planes seem nearer and far ones farther.
    glm::vec3 near_origin{};
    glm::vec3 far_origin{};
    glm::vec3 inverse{};
    float reach = 0;           ///< No child on its stack is farther.
    std::uint32_t bottom = 0;  ///< The places of its stack's ends.
    std::uint32_t top = 0;
  };

  /// The rays' directions must be of length one, and the BVH must not be empty.
  void start(const InstanceBvh& bvh, std::span<const Ray> rays);

  std::vector<Cursor> cursors;
  // The stacks of all rays: the children that are pending, and the distances at which the rays enter them.
  std::vector<std::uint32_t> children;
  std::vector<float> distances;
};

struct BoxVisit {
  std::uint32_t ray = 0;
  std::uint32_t box = 0;
};

/// Moves each of `rays` on to the next box that it enters within its limit, roughly from front to back. `visits`
/// becomes those that found one, in no set order. `limits` is by the number of the ray, and none may grow between
/// calls.
void find_next_boxes(const InstanceBvh& bvh, BvhTraversal& traversal, std::span<const std::uint32_t> rays,
                     std::span<const double> limits, std::vector<BoxVisit>& visits);

}  // namespace cairn
