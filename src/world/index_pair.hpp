#pragma once

// Walking two versions of a tier side by side, at a cost that follows where they differ.

#include <functional>

#include "world/index.hpp"

namespace cairn {

/// Whether two slots are sure to hold the same voxels, without loading either. `one_source` says that equal keys in
/// the two name the same thing.
bool is_same(const Slot& a, const Slot& b, bool one_source);

/// The same voxels under a root whose children are of `level`, which must not be below the present one.
Index raised(const Index& index, int level);

/// The cells that either root fills. The two must be of one level.
std::vector<Vec3i> top_cells(const Index& a, const Index& b);

/// Return true to go on into the cell's children. That is ignored at level 0, and when both slots are air or uniform.
using DifferenceVisitor = std::function<Result<bool>(Vec3i cell, int level, const Slot& before, const Slot& after)>;

/// Calls `visit` for each cell of the tree, parents first, whose slots are not `is_same`.
Result<void> for_each_difference(const Index& before, const Index& after, const DifferenceVisitor& visit);

}  // namespace cairn
