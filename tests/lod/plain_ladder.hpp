#pragma once

#include "cairn/lod.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The next tier, made one cell at a time from the words of docs/lod.md. Colours are averaged in floating point, so
/// each channel may differ from the kernel's by one.
VoxelModel plain_collapse(const VoxelModel& below, LodRule rule);

}  // namespace cairn
