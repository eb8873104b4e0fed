#pragma once

#include "world/biome_column.hpp"
#include "world/entities.hpp"
#include "world/metadata.hpp"

namespace cairn {

/// Gathers block entities, entities and biomes that come in any order into leaves. It is for one thread.
class MetadataBuilder {
 public:
  void add(BlockEntity entity) { block_entities_[chunk_of(entity.cell)].push_back(std::move(entity)); }

  /// Returns false, and adds nothing, if the position is not within 32-bit coordinates.
  bool add(Entity entity);

  /// The column that holds `cell`.
  BiomeColumn& biomes_at(Vec3i cell) { return biomes_[BiomeColumn::place_of(cell)]; }

  /// Encodes all the leaves, and leaves the builder empty.
  Result<MetadataLeaves> finish();

 private:
  std::map<Vec3i, std::vector<BlockEntity>, CellOrder> block_entities_;
  std::map<Vec3i, std::vector<Entity>, CellOrder> entities_;
  std::map<Vec3i, BiomeColumn, CellOrder> biomes_;
};

}  // namespace cairn
