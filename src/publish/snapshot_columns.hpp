#pragma once

#include "publish/block_column.hpp"
#include "world/world_state.hpp"

namespace cairn::published {

/// The columns of a Minecraft world that has been opened whole.
class SnapshotColumns final : public ColumnSource {
 public:
  /// It has only the columns that touch `region`.
  static Result<std::unique_ptr<SnapshotColumns>> of(WorldState world, const Box& region);

  std::vector<Vec3i> places() const;

  bool has(Vec3i place) const override { return layers_.contains(place); }
  Result<std::unique_ptr<BlockColumn>> read(Vec3i place) override;
  Result<MaterialNames::Table> materials() override { return world_.material_table; }
  Material material(std::uint32_t id) const override { return world_.materials()[id]; }
  Voxel filler() const override { return filler_; }
  const std::string& dimension() const override { return world_.source.minecraft.dimension; }

 private:
  WorldState world_;
  Voxel filler_;
  std::map<Vec3i, Box, CellOrder> layers_;  // The places of each column's chunks.
};

}  // namespace cairn::published
