#pragma once

#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// Brings up to date the tree that rays descend to a cut's leaves, and returns the place of its root.
///
/// A node is an entry for each of 4x4x4 children, by `child_number`, and so spans two levels of places. An entry is an
/// empty box around the child, a node, a chunk, or rock. Bit 29 marks a leaf of twice the size, which fills eight.
Result<std::uint32_t> update_ray_tree(ResidentCut& cut, Heap& heap);

}  // namespace cairn::gpu
