// Traverses an `InstanceBvh` with one ray, by a slab test of all of a node's children at once. Highway compiles it for
// each target and picks one at run time.

#include <algorithm>
#include <array>

#include "query/instance_bvh.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/bvh_kernel.cpp"
#include <hwy/foreach_target.h>

#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

using ChildDistances = std::array<float, InstanceBvh::kWidth>;

/// Returns a bit for each child that the ray enters within `limit`, and sets the distances at which it does.
HWY_INLINE std::uint64_t children_entered(const InstanceBvh::Node& node, const BvhCursor& ray, float limit,
                                          ChildDistances& distances) {
  constexpr hn::CappedTag<float, InstanceBvh::kWidth> kBoxes;
  std::uint64_t entered = 0;
  for (std::size_t first = 0; first < InstanceBvh::kWidth; first += hn::MaxLanes(kBoxes)) {
    auto enters = hn::Zero(kBoxes);
    auto leaves = hn::Set(kBoxes, limit);
    for (int axis = 0; axis < 3; ++axis) {
      const int backward = ray.inverse[axis] < 0 ? 3 : 0;
      const auto near = hn::Load(kBoxes, &node.planes[axis + backward][first]);
      const auto far = hn::Load(kBoxes, &node.planes[axis + 3 - backward][first]);
      const auto inverse = hn::Set(kBoxes, ray.inverse[axis]);
      enters = hn::Max(enters, (near - hn::Set(kBoxes, ray.near_origin[axis])) * inverse);
      leaves = hn::Min(leaves, (far - hn::Set(kBoxes, ray.far_origin[axis])) * inverse);
    }
    hn::StoreU(enters, kBoxes, &distances[first]);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(kBoxes, enters <= leaves, bits.data());
    entered |= std::uint64_t{bits[0]} << first;
  }
  return entered;
}

}  // namespace

std::uint32_t next_box(const InstanceBvh& bvh, BvhCursor& cursor, double limit) {
  const auto reach = static_cast<float>(std::min(limit, 1e30));
  BvhCursor::Pending* const stack = cursor.stack;
  std::uint32_t count = cursor.pending;
  while (count != 0) {
    const BvhCursor::Pending next = stack[--count];
    if (next.distance > reach) continue;
    if (next.child >= InstanceBvh::kLeaf) {
      cursor.pending = count;
      return next.child - InstanceBvh::kLeaf;
    }
    const InstanceBvh::Node& node = bvh.nodes[next.child];
    ChildDistances distances;
    const std::uint32_t first = count;
    for (const int child : SetBits(children_entered(node, cursor, reach, distances))) {
      // An insertion sort leaves the nearest child on top.
      std::uint32_t place = count++;
      for (; place > first && stack[place - 1].distance < distances[child]; --place) stack[place] = stack[place - 1];
      stack[place] = {distances[child], node.children[child]};
    }
  }
  cursor.pending = 0;
  return BvhCursor::kDone;
}

NextBox next_box_of_target() { return next_box; }

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(next_box_of_target);

NextBox next_box_kernel() { return HWY_DYNAMIC_DISPATCH(next_box_of_target)(); }

}  // namespace cairn
#endif
