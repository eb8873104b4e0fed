#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <span>
#include <vector>

#include "view/longest_axis.hpp"

namespace cairn {

/// Appends a BVH over `leaves` in depth-first order, with a skip link in each node's `end`. It splits at the median of
/// the longest axis, by `key(leaf, parent, axis)`. A `Node` starts with the fields `low`, `end` and `high`, and its
/// others are zero in an interior node.
template <typename Node, typename Key>
void add_threaded_bvh(std::span<Node> leaves, std::vector<Node>& nodes, const Key& key) {
  const std::size_t own = nodes.size();
  Node all = leaves.front();
  for (const Node& leaf : leaves.subspan(1)) all = {glm::min(all.low, leaf.low), 0, glm::max(all.high, leaf.high), 0};
  nodes.push_back(all);
  if (leaves.size() > 1) {
    const int axis = longest_axis(all.high - all.low);
    const std::size_t half = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Node& leaf) { return key(leaf, all, axis); });
    add_threaded_bvh(leaves.first(half), nodes, key);
    add_threaded_bvh(leaves.subspan(half), nodes, key);
  }
  nodes[own].end = static_cast<std::uint32_t>(nodes.size());
}

}  // namespace cairn
