#pragma once

// Walks two versions of a tier together, at a cost that is proportional to their difference.

#include <functional>

#include "world/index.hpp"

namespace cairn {

/// Whether two slots certainly hold the same voxels, without loading either. `one_source` means that both indices have
/// the same source, so that equal keys mean equal content.
bool is_same(const Slot& a, const Slot& b, bool one_source);

/// Whether both trees' sources serve generated keys, with the same voxels.
bool have_one_generator(const Index& a, const Index& b);

/// Returns the same voxels under a root whose children are of `level`, which must not be below the current level.
Index raised(const Index& index, int level);

/// Returns the cells that are occupied in either root. Both roots must have the same level.
std::vector<Vec3i> top_cells(const Index& a, const Index& b);

/// Returns true to descend into the cell's children. That is ignored at level 0, and when both slots are uniform.
using DifferenceVisitor = std::function<Result<bool>(Vec3i cell, int level, const Slot& before, const Slot& after)>;

/// Calls `visit` for each cell of the tree, parents first, whose slots are not `is_same`. It refuses to descend into
/// what a generator makes, unless both trees have that generator.
Result<void> for_each_difference(const Index& before, const Index& after, const DifferenceVisitor& visit);

/// Returns the index of each chunk whose slots are not `is_same`. Their voxels may still be equal.
Result<std::vector<Vec3i>> changed_chunks(const Index& before, const Index& after);

}  // namespace cairn
