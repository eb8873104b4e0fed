#include "query/instance_bvh.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <numeric>

#include "view/longest_axis.hpp"

namespace cairn {
namespace {

class BvhBuilder {
 public:
  BvhBuilder(std::span<const Extent> boxes, InstanceBvh& bvh) : boxes_(boxes), bvh_(bvh) {}

  Extent extent_of(std::span<const std::uint32_t> members) const {
    Extent all = boxes_[members.front()];
    for (const std::uint32_t member : members) all = all.joined(boxes_[member]);
    return all;
  }

  std::uint32_t add_node(std::span<std::uint32_t> members, std::size_t depth) {
    bvh_.stack_size = std::max(bvh_.stack_size, 1 + depth * (InstanceBvh::kWidth - 1));
    // All children but one are full trees, which keeps the nodes full.
    std::size_t each = 1;
    while (each * InstanceBvh::kWidth < members.size()) each *= InstanceBvh::kWidth;
    std::vector<std::span<std::uint32_t>> parts;
    split(members, each, parts);

    const auto number = static_cast<std::uint32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    InstanceBvh::Node node{};
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis].fill(std::numeric_limits<float>::infinity());
      node.planes[axis + 3].fill(-std::numeric_limits<float>::infinity());
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Extent extent = extent_of(parts[i]);
      for (int axis = 0; axis < 3; ++axis) {
        node.planes[axis][i] = static_cast<float>(extent.low[axis] - bvh_.anchor[axis]);
        node.planes[axis + 3][i] = static_cast<float>(extent.high[axis] - bvh_.anchor[axis]);
      }
      node.children[i] = parts[i].size() == 1 ? InstanceBvh::kLeaf | parts[i].front() : add_node(parts[i], depth + 1);
    }
    bvh_.nodes[number] = node;
    return number;
  }

 private:
  /// Halves `members` across the longest side of their centres, until each part has at most `each`.
  void split(std::span<std::uint32_t> members, std::size_t each, std::vector<std::span<std::uint32_t>>& parts) const {
    if (members.size() <= each) {
      parts.push_back(members);
      return;
    }
    Vec3d low = boxes_[members.front()].centre();
    Vec3d high = low;
    for (const std::uint32_t member : members) {
      low = glm::min(low, boxes_[member].centre());
      high = glm::max(high, boxes_[member].centre());
    }
    const int axis = longest_axis(high - low);
    const std::size_t half = (members.size() + each - 1) / each / 2 * each;
    std::ranges::nth_element(members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::uint32_t member) { return std::pair(boxes_[member].centre()[axis], member); });
    split(members.first(half), each, parts);
    split(members.subspan(half), each, parts);
  }

  std::span<const Extent> boxes_;
  InstanceBvh& bvh_;
};

}  // namespace

InstanceBvh InstanceBvh::over(std::span<const Extent> boxes) {
  InstanceBvh bvh;
  if (boxes.empty()) return bvh;
  std::vector<std::uint32_t> members(boxes.size());
  std::iota(members.begin(), members.end(), 0u);
  BvhBuilder builder(boxes, bvh);
  const Extent all = builder.extent_of(members);
  bvh.anchor = all.centre();
  const Vec3d half = all.high - bvh.anchor;
  bvh.radius = std::max({half.x, half.y, half.z});
  builder.add_node(members, 1);
  return bvh;
}

void BvhTraversal::start(const InstanceBvh& bvh, std::span<const Ray> rays) {
  // A push writes a whole node's worth, however few of its children count.
  const std::size_t stride = 1 + bvh.stack_size + InstanceBvh::kWidth;
  cursors.resize(rays.size());
  children.resize(std::max(children.size(), rays.size() * stride));
  distances.resize(children.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    Cursor& cursor = cursors[i];
    const Vec3d origin = rays[i].origin - bvh.anchor;
    const double error =
        0x1p-20 * (std::max({std::abs(origin.x), std::abs(origin.y), std::abs(origin.z)}) + bvh.radius);
    for (int axis = 0; axis < 3; ++axis) {
      const double ahead = std::copysign(error, rays[i].direction[axis]);
      cursor.near_origin[axis] = static_cast<float>(origin[axis] + ahead);
      cursor.far_origin[axis] = static_cast<float>(origin[axis] - ahead);
      const auto along = static_cast<float>(rays[i].direction[axis]);
      cursor.inverse[axis] = std::copysign(1 / std::max(std::abs(along), 0x1p-60f), along);
    }
    cursor.reach = std::numeric_limits<float>::infinity();
    cursor.bottom = static_cast<std::uint32_t>(i * stride);
    cursor.top = cursor.bottom + 1;
    children[cursor.bottom] = kDone;
    children[cursor.top] = 0;
    distances[cursor.top] = 0;
  }
}

}  // namespace cairn
