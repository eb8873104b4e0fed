#pragma once

#include "cairn/lod.hpp"
#include "support/voxel_model.hpp"
#include "world/looks.hpp"

namespace cairn {

/// A tier's voxels, and each channel of its looks.
struct TierModel {
  static TierModel of(const WorldState& state, int tier);

  VoxelModel cells;
  std::array<VoxelModel, Looks::kChannels> looks{};

  friend bool operator==(const TierModel& a, const TierModel& b) {
    return a.cells.voxels == b.cells.voxels &&
           std::ranges::equal(a.looks, b.looks, {}, &VoxelModel::voxels, &VoxelModel::voxels);
  }
};

/// The scalar reference for the next tier, which follows docs/lod.md one cell at a time. Colours are averaged in
/// floating point, so each channel may differ from the kernel's by one. Every face that sees a colour has it, however
/// like its cell's that is.
TierModel reference_collapse(const TierModel& below, LodRule rule);

}  // namespace cairn
