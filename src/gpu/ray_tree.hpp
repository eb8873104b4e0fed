#pragma once

#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// Updates the 64-ary tree that rays descend to a cut's leaves, and returns the address of its root.
///
/// A node has an entry for each of 4x4x4 children, indexed by `child_number`, and so spans two levels of the octree. An
/// entry is an empty box around the child, a node, a chunk, or rock. Bit 29 marks a leaf of twice the size, which fills
/// eight entries.
Result<std::uint32_t> update_ray_tree(ResidentCut& cut, Heap& heap);

}  // namespace cairn::gpu
