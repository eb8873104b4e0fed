#pragma once

#include <random>

#include "cairn/lod.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

inline constexpr std::array kLodRules{LodRule::silhouette, LodRule::majority};

/// The model as a world with all its tiers.
WorldState laddered(const VoxelModel& model, LodRule rule = LodRule::silhouette);

/// A cell from (0, 0, 0) to `size - 1` on each axis.
Vec3i random_cell(std::mt19937& random, int size);

/// Blocks, dust and wandering lines of every kind of voxel, within 70 of the origin. It has four materials.
VoxelModel random_clutter(std::mt19937& random);

/// One of the kinds of voxel in `random_clutter`, or air.
Voxel random_clutter_voxel(std::mt19937& random);

VoxelModel shifted(const VoxelModel& model, Vec3i offset);

}  // namespace cairn
