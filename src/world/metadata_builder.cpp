#include "world/metadata_builder.hpp"

#include "base/error.hpp"

namespace cairn {

bool MetadataBuilder::add(Entity entity) {
  const std::optional<Vec3i> cell = entity.cell();
  if (cell) entities_[chunk_of(*cell)].push_back(std::move(entity));
  return cell.has_value();
}

Result<MetadataLeaves> MetadataBuilder::finish() {
  MetadataLeaves leaves;
  const auto keep = [&](Metadata tree, Vec3i place, Result<Chunk> made) -> Result<void> {
    CAIRN_ASSIGN(Chunk leaf, std::move(made));
    if (!leaf.is_air()) leaves[tree].push_back({place, std::move(leaf)});
    return {};
  };
  for (auto& [place, all] : std::exchange(block_entities_, {}))
    CAIRN_TRY(keep(Metadata::block_entities, place, block_entity_leaf(std::move(all))));
  for (const auto& [place, all] : std::exchange(entities_, {}))
    CAIRN_TRY(keep(Metadata::entities, place, entity_leaf(all)));
  for (const auto& [place, column] : std::exchange(biomes_, {}))
    CAIRN_TRY(keep(Metadata::biomes, place, column.encode()));
  return leaves;
}

}  // namespace cairn
