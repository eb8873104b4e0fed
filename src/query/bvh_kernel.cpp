// Traverses an `InstanceBvh`, by a slab test of one ray against all of a node's children at once. Rays take turns, a
// node each, and no branch depends on a test, so their work overlaps. Highway compiles it for each target and picks one
// at run time.

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>

#include "query/instance_bvh.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "query/bvh_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Cursor = BvhTraversal::Cursor;
using BoxFloats = hn::CappedTag<float, InstanceBvh::kWidth>;

/// How many rays take turns. Their stacks stay in the first-level cache.
constexpr std::size_t kGroupRays = 64;

/// The slab test for the children from `first` on. Returns those that the ray enters, and sets where it does.
HWY_INLINE hn::Mask<BoxFloats> children_entered(const InstanceBvh::Node& node, std::size_t first, const Cursor& ray,
                                                hn::Vec<BoxFloats>& enters) {
  constexpr BoxFloats kBoxes;
  enters = hn::Zero(kBoxes);
  auto leaves = hn::Set(kBoxes, ray.reach);
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t backward = std::size_t{3} * (std::bit_cast<std::uint32_t>(ray.inverse[axis]) >> 31);
    const auto near = hn::Load(kBoxes, &node.planes[axis + backward][first]);
    const auto far = hn::Load(kBoxes, &node.planes[axis + 3 - backward][first]);
    const auto inverse = hn::Set(kBoxes, ray.inverse[axis]);
    enters = hn::Max(enters, (near - hn::Set(kBoxes, ray.near_origin[axis])) * inverse);
    leaves = hn::Min(leaves, (far - hn::Set(kBoxes, ray.far_origin[axis])) * inverse);
  }
  return enters <= leaves;
}

#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE

using BoxInts = hn::RebindToSigned<BoxFloats>;

alignas(32) constexpr std::array<std::int32_t, InstanceBvh::kWidth> kLaneNumbers{0, 1, 2, 3, 4, 5, 6, 7};

/// One stage of a sorting network. Each lane meets the one whose key is in `met`, and that of the two whose number has
/// `bit` clear takes the greater key.
HWY_INLINE hn::Vec<BoxInts> exchange_keys(hn::Vec<BoxInts> keys, hn::Vec<BoxInts> met, int bit) {
  constexpr BoxInts kKeys;
  const auto is_upper = hn::TestBit(hn::Load(kKeys, kLaneNumbers.data()), hn::Set(kKeys, bit));
  return hn::IfThenElse(is_upper, hn::Min(keys, met), hn::Max(keys, met));
}

/// A bitonic sort, from the greatest key.
HWY_INLINE hn::Vec<BoxInts> sorted_keys(hn::Vec<BoxInts> keys) {
  keys = exchange_keys(keys, hn::Shuffle2301(keys), 1);
  keys = exchange_keys(keys, hn::Shuffle0123(keys), 2);
  keys = exchange_keys(keys, hn::Shuffle2301(keys), 1);
  keys = exchange_keys(keys, hn::Reverse(BoxInts(), keys), 4);
  keys = exchange_keys(keys, hn::Shuffle1032(keys), 2);
  return exchange_keys(keys, hn::Shuffle2301(keys), 1);
}

/// Replaces the node on top of each ray's stack with the children that the ray enters, the nearest on top. A child's
/// key is the bits of its distance over its number. Three short loops overlap better than a long one.
HWY_INLINE void open_nodes(const InstanceBvh::Node* nodes, Cursor* cursors, std::span<const std::uint32_t> rays,
                           std::uint32_t* children, float* distances) {
  constexpr BoxFloats kBoxes;
  constexpr BoxInts kKeys;
  constexpr hn::RebindToUnsigned<BoxFloats> kNumbers;
  const auto distance_bits = hn::Set(kKeys, 0x7FFFFFF8);
  alignas(32) std::array<std::array<std::int32_t, InstanceBvh::kWidth>, kGroupRays> keys;
  std::array<std::uint32_t, kGroupRays> places;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    Cursor& ray = cursors[rays[i]];
    places[i] = ray.top;
    hn::Vec<BoxFloats> enters;
    const auto entered = children_entered(nodes[children[ray.top]], 0, ray, enters);
    const auto own = (hn::BitCast(kKeys, enters) & distance_bits) | hn::Load(kKeys, kLaneNumbers.data());
    ray.top += static_cast<std::uint32_t>(hn::CountTrue(kBoxes, entered)) - 1;
    hn::Store(hn::IfThenElse(hn::RebindMask(kKeys, entered), own, hn::Set(kKeys, -1)), kKeys, keys[i].data());
  }
  for (auto& own : std::span(keys).first(rays.size())) {
    hn::Store(sorted_keys(hn::Load(kKeys, own.data())), kKeys, own.data());
  }
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto sorted = hn::Load(kKeys, keys[i].data());
    const auto numbers = hn::LoadU(kNumbers, nodes[children[places[i]]].children.data());
    const auto order = hn::IndicesFromVec(kNumbers, sorted & hn::Set(kKeys, 7));
    hn::StoreU(hn::TableLookupLanes(numbers, order), kNumbers, &children[places[i]]);
    hn::StoreU(hn::BitCast(kBoxes, sorted & distance_bits), kBoxes, &distances[places[i]]);
  }
}

#else

/// Writes the children that the ray enters, from the farthest, by an insertion sort. Returns how many.
HWY_INLINE std::uint32_t push_children(const InstanceBvh::Node& node, const Cursor& ray, std::uint32_t* children,
                                       float* distances) {
  constexpr BoxFloats kBoxes;
  std::array<float, InstanceBvh::kWidth> found{};
  for (std::size_t first = 0; first < InstanceBvh::kWidth; first += hn::Lanes(kBoxes)) {
    hn::Vec<BoxFloats> enters;
    const auto entered = children_entered(node, first, ray, enters);
    hn::StoreU(hn::IfThenElse(entered, enters, hn::Set(kBoxes, -1)), kBoxes, &found[first]);
  }
  std::uint32_t count = 0;
  for (std::size_t child = 0; child < InstanceBvh::kWidth; ++child) {
    if (found[child] < 0) continue;
    std::uint32_t place = count++;
    for (; place > 0 && distances[place - 1] < found[child]; --place) {
      distances[place] = distances[place - 1];
      children[place] = children[place - 1];
    }
    distances[place] = found[child];
    children[place] = node.children[child];
  }
  return count;
}

/// The same as above, for vectors that are narrower than a node.
HWY_INLINE void open_nodes(const InstanceBvh::Node* nodes, Cursor* cursors, std::span<const std::uint32_t> rays,
                           std::uint32_t* children, float* distances) {
  for (const std::uint32_t number : rays) {
    Cursor& ray = cursors[number];
    ray.top += push_children(nodes[children[ray.top]], ray, &children[ray.top], &distances[ray.top]) - 1;
  }
}

#endif

/// Drops the pending children that lie beyond a new limit.
HWY_INLINE void shorten(Cursor& ray, double limit, std::uint32_t* children, float* distances) {
  const auto reach = static_cast<float>(std::min(limit, 1e30));
  if (reach == ray.reach) return;
  std::uint32_t kept = ray.bottom + 1;
  for (std::uint32_t place = kept, top = ray.top; place <= top; ++place) {
    const float distance = distances[place];
    children[kept] = children[place];
    distances[kept] = distance;
    kept += distance <= reach ? 1 : 0;
  }
  ray.reach = reach;
  ray.top = kept - 1;
}

}  // namespace

/// `visits` needs room for one more than there are rays. Returns how many it fills.
std::size_t next_boxes(const InstanceBvh& bvh, BvhTraversal& traversal, std::span<const std::uint32_t> rays,
                       std::span<const double> limits, BoxVisit* visits) {
  const InstanceBvh::Node* const nodes = bvh.nodes.data();
  Cursor* const cursors = traversal.cursors.data();
  std::uint32_t* const children = traversal.children.data();
  float* const distances = traversal.distances.data();
  std::array<std::uint32_t, kGroupRays> at_nodes{};
  std::size_t descending = 0;
  std::size_t found = 0;

  // Sorts a ray by what is on top of its stack: a node, a box or nothing.
  const auto sort_ray = [&](std::uint32_t ray, std::uint32_t top) HWY_ATTR {
    const std::uint32_t next = children[top];
    // A comparison here would be compiled as a branch.
    const std::uint32_t is_node = ~next >> 31;
    const std::uint32_t is_box = (next & (next + 1)) >> 31;
    at_nodes[descending] = ray;
    descending += is_node;
    const InstanceBvh::Node& node = nodes[std::size_t{next} * is_node];
    for (int plane = 0; plane < 6; plane += 2) hwy::Prefetch(node.planes[plane].data());
    hwy::Prefetch(node.children.data());
    visits[found] = {ray, next - InstanceBvh::kLeaf};
    found += is_box;
    cursors[ray].top = top - is_box;
  };
  // Each pass starts new rays in the places of those that have ended.
  for (std::size_t started = 0; started < rays.size() || descending != 0;) {
    for (; descending < kGroupRays && started < rays.size(); ++started) {
      const std::uint32_t ray = rays[started];
      shorten(cursors[ray], limits[ray], children, distances);
      sort_ray(ray, cursors[ray].top);
    }
    const std::size_t count = descending;
    open_nodes(nodes, cursors, std::span(at_nodes).first(count), children, distances);
    descending = 0;
    for (std::size_t i = 0; i < count; ++i) sort_ray(at_nodes[i], cursors[at_nodes[i]].top);
  }
  return found;
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(next_boxes);

void find_next_boxes(const InstanceBvh& bvh, BvhTraversal& traversal, std::span<const std::uint32_t> rays,
                     std::span<const double> limits, std::vector<BoxVisit>& visits) {
  visits.resize(rays.size() + 1);
  visits.resize(HWY_DYNAMIC_DISPATCH(next_boxes)(bvh, traversal, rays, limits, visits.data()));
}

}  // namespace cairn
#endif
