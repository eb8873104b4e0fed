#pragma once

#include "cairn/lod.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The scalar reference for the next tier, which follows docs/lod.md one cell at a time. Colours are averaged in
/// floating point, so each channel may differ from the kernel's by one.
VoxelModel reference_collapse(const VoxelModel& below, LodRule rule);

}  // namespace cairn
