#pragma once

#include <map>
#include <vector>

#include "world/world_state.hpp"

namespace cairn {

/// Voxels kept the plain way, to build worlds from and to check them against.
struct VoxelModel {
  std::map<Vec3i, Voxel, CellOrder> voxels;  ///< No air.
  std::vector<Material> materials;

  Voxel at(Vec3i cell) const;
  void set(Vec3i cell, Voxel voxel);
  void fill(const Box& box, Voxel voxel);

  /// Adds a material, and returns a voxel of it.
  Voxel add(const Material& material);

  /// A world of full detail alone.
  WorldState state() const;
  Snapshot snapshot() const { return Internals::snapshot(state()); }

  /// All that a tier holds.
  static VoxelModel of(const WorldState& state, int tier = 0);
};

}  // namespace cairn
