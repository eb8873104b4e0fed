#pragma once

#include <map>
#include <unordered_map>

#include "blocks/near_block.hpp"
#include "world/cell_reader.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Reads a world's cells as block states, under the changes that are planned for it. A voxel that is no block counts as
/// stone. A cell that cannot be read counts as air, and `status` then fails.
class BlockReader {
 public:
  /// Neighbours are looked at up to two steps away, so blocks beyond this are left alone.
  static constexpr Box kReach{Box::everywhere().min + 4, Box::everywhere().max - 4};

  /// `world` must outlive the reader.
  explicit BlockReader(const WorldState& world) : materials_(world.materials()), cells_(world.tiers[0], 2) {}

  const NearBlock& of(Voxel voxel) {
    if (!voxel.is_material()) return voxel.is_air() ? air_ : stone_;
    const auto known = by_id_.find(voxel.material_id());
    if (known != by_id_.end()) return known->second;
    const BlockState state = BlockState::parse(materials_[voxel.material_id()].block).value_or(stone_.state);
    return by_id_.emplace(voxel.material_id(), state).first->second;
  }

  const NearBlock& at(Vec3i cell) {
    const auto found = planned_.find(cell);
    return found != planned_.end() ? *found->second : of(voxel_at(cell));
  }

  BlocksAround around(Vec3i cell) {
    return [this, cell](Vec3i step) -> const NearBlock& { return at(cell + step); };
  }

  /// Returns the material for a new state of the block that the world has at `cell`.
  Material restated(Vec3i cell, const BlockState& state) {
    const Voxel voxel = voxel_at(cell);
    const Color tint = voxel.is_material() ? materials_[voxel.material_id()].tint : Material{}.tint;
    return substitute_material(state, of(voxel).state, tint);
  }

  void plan(Vec3i cell, const BlockState& state) {
    planned_[cell] = &by_text_.try_emplace(state.text(), state).first->second;
  }

  const std::map<Vec3i, const NearBlock*, CellOrder>& planned() const { return planned_; }
  const Result<void>& status() const { return status_; }

 private:
  Voxel voxel_at(Vec3i cell) {
    const Result<Voxel> voxel = cells_.at(cell);
    if (!voxel) status_ = voxel.error();
    return voxel.value_or(Voxel{});
  }

  std::span<const Material> materials_;
  CellReader cells_;
  NearBlock air_{{"minecraft:air", {}}};
  NearBlock stone_{{"minecraft:stone", {}}};
  std::unordered_map<std::uint32_t, NearBlock> by_id_;
  std::unordered_map<std::string, NearBlock> by_text_;
  std::map<Vec3i, const NearBlock*, CellOrder> planned_;
  Result<void> status_;
};

}  // namespace cairn
