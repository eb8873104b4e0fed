#pragma once

#include "cairn/edit.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// Applies `edit` a voxel at a time, and returns the cells that it changes, apart from the colours that it derives.
std::vector<Vec3i> plain_apply(VoxelModel& model, const Edit& edit);

/// Compares a voxel at a time.
Difference plain_diff(const VoxelModel& before, const VoxelModel& after);

}  // namespace cairn
