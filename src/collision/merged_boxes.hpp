#pragma once

#include "collision/voxel_search.hpp"

namespace cairn::collision {

/// Implements `Collider::merged_boxes`. It fails if the boxes need more than a quarter of `memory_cap`.
Result<std::vector<Aabb>> merged_boxes(const Body& body, const Box& region, std::uint64_t memory_cap);

}  // namespace cairn::collision
