#pragma once

#include <map>
#include <vector>

#include "world/world_state.hpp"

namespace cairn {

/// A simple map of voxels, to build worlds from and to check them against.
struct VoxelModel {
  std::map<Vec3i, Voxel, CellOrder> voxels;  ///< It holds no air.
  std::vector<Material> materials;

  Voxel at(Vec3i cell) const;
  void set(Vec3i cell, Voxel voxel);
  void fill(const Box& box, Voxel voxel);

  /// Adds a material, and returns a voxel of it.
  Voxel add(const Material& material);

  /// Returns a world that has only full detail.
  WorldState state() const;
  Snapshot snapshot() const { return Internals::snapshot(state()); }

  /// Copies all the voxels of a tier.
  static VoxelModel of(const WorldState& state, int tier = 0);
};

}  // namespace cairn
