#pragma once

#include "cairn/edit.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The brushes' scalar reference. It applies `edit` a voxel at a time, and returns the cells that it changes, apart
/// from the colours that it derives.
std::vector<Vec3i> reference_apply(VoxelModel& model, const Edit& edit);

/// The scalar reference for `diff`, which compares a voxel at a time.
Difference reference_diff(const VoxelModel& before, const VoxelModel& after);

}  // namespace cairn
