#pragma once

#include <memory>
#include <vector>

#include "collision/block_collision.hpp"
#include "world/material_list.hpp"
#include "world/voxel.hpp"

namespace cairn::collision {

/// The shapes of one world's voxels. A material's shape is worked out when it is first asked for.
class ShapeTable {
 public:
  /// `rules` must outlive the table.
  ShapeTable(const CollisionRules& rules, std::shared_ptr<const MaterialList> materials);

  /// Changes to another list, and keeps the shapes if it starts with the present one.
  void set_materials(std::shared_ptr<const MaterialList> materials);

  /// `voxel` must not be air.
  const VoxelShape& of(Voxel voxel) {
    if (!voxel.is_material()) return voxel.in(Layer::opaque) ? cube_ : of_translucent(voxel);
    const std::unique_ptr<VoxelShape>& known = shapes_[voxel.material_id()];
    return known ? *known : resolve(voxel.material_id());
  }

  const Material* material(Voxel voxel) const {
    return voxel.is_material() ? &(*materials_)[voxel.material_id()] : nullptr;
  }

  /// How far any shape may reach out of its cell.
  const Aabb& overhang() const { return overhang_; }

 private:
  const VoxelShape& of_translucent(Voxel voxel) const;
  const VoxelShape& resolve(std::uint32_t id);
  const VoxelShape& plain(Solidity solidity) const;
  VoxelShape default_shape(const Material& material) const;

  const CollisionRules* rules_;
  std::shared_ptr<const MaterialList> materials_;
  std::vector<std::unique_ptr<VoxelShape>> shapes_;
  Aabb overhang_;
  bool is_terrain_ = false;
  VoxelShape cube_{.boxes = {{{0, 0, 0}, {1, 1, 1}}}};
  VoxelShape fluid_{.fluid = 1};
  VoxelShape nothing_;
};

}  // namespace cairn::collision
