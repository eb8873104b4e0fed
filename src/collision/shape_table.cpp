#include "collision/shape_table.hpp"

#include <utility>

#include "world/terrain_water.hpp"

namespace cairn::collision {

ShapeTable::ShapeTable(const CollisionRules& rules, std::shared_ptr<const MaterialList> materials) : rules_(&rules) {
  set_materials(std::move(materials));
}

void ShapeTable::set_materials(std::shared_ptr<const MaterialList> materials) {
  if (materials_ != nullptr && !materials->starts_with(*materials_)) {
    shapes_.clear();
    overhang_ = {};
    is_terrain_ = false;
  }
  materials_ = std::move(materials);
  for (std::size_t id = shapes_.size(); id < materials_->size(); ++id) {
    if (!(*materials_)[id].block.empty()) overhang_ = kBlockOverhang;
    is_terrain_ = is_terrain_ || is_terrain_water((*materials_)[id]);
  }
  shapes_.resize(materials_->size());
}

const VoxelShape& ShapeTable::plain(Solidity solidity) const {
  if (solidity == Solidity::solid) return cube_;
  return solidity == Solidity::fluid ? fluid_ : nothing_;
}

const VoxelShape& ShapeTable::of_translucent(Voxel voxel) const {
  const bool is_water = is_terrain_ && voxel.opacity(*materials_) == kTerrainWaterOpacity;
  return plain(rules_->translucent.value_or(is_water ? Solidity::fluid : Solidity::solid));
}

VoxelShape ShapeTable::default_shape(const Material& material) const {
  if (!material.block.empty()) {
    if (Result<BlockState> state = BlockState::parse(material.block)) return block_collision(std::move(*state));
  }
  if (material.form == Form::slight) return nothing_;
  if (!(material.opacity > 0 && material.opacity < 1)) return cube_;
  return plain(rules_->translucent.value_or(is_terrain_water(material) ? Solidity::fluid : Solidity::solid));
}

const VoxelShape& ShapeTable::resolve(std::uint32_t id) {
  const Material& material = (*materials_)[id];
  VoxelShape shape = default_shape(material);
  if (const auto chosen = rules_->of_material ? rules_->of_material(material) : std::nullopt) {
    const bool is_already = *chosen == Solidity::solid ? !shape.boxes.empty() : shape.is_fluid();
    if (*chosen == Solidity::passable || !is_already) shape = plain(*chosen);
  }
  shapes_[id] = std::make_unique<VoxelShape>(std::move(shape));
  return *shapes_[id];
}

}  // namespace cairn::collision
