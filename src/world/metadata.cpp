#include "world/metadata.hpp"

#include "base/error.hpp"
#include "world/biome_column.hpp"
#include "world/entities.hpp"

namespace cairn {

Result<std::uint64_t> remember_imported(WorldState& world, Metadata imported, const Index& before,
                                        std::span<const Vec3i> places) {
  std::uint64_t bytes = 0;
  if (!world.source.minecraft.is_save) return bytes;
  std::vector<PlacedChunk> first_edits;
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Slot known, world.tree(imported).slot(place));
    if (!known.is_air()) continue;
    CAIRN_ASSIGN(Chunk leaf, before.chunk(place));
    bytes += sizeof(Slot) + leaf.memory_bytes();
    first_edits.push_back({place, leaf.is_air() ? Chunk(kImportedEmpty) : std::move(leaf)});
  }
  CAIRN_TRY(import_metadata(world, {{imported, std::move(first_edits)}}));
  return bytes;
}

Result<void> edit_metadata(WorldState& world, MetadataLeaves leaves) {
  for (const auto& [tree, changes] : leaves) {
    std::vector<Vec3i> places;
    for (const PlacedChunk& change : changes) places.push_back(change.index);
    CAIRN_TRY(remember_imported(world, imported_tree(tree), world.tree(tree), places));
  }
  return import_metadata(world, std::move(leaves));
}

Result<void> import_metadata(WorldState& world, MetadataLeaves leaves) {
  for (auto& [tree, changes] : leaves) {
    if (changes.empty()) continue;
    CAIRN_ASSIGN(Index changed, world.tree(tree).with(std::move(changes)));
    world.set_tree(tree, std::move(changed));
  }
  return {};
}

Result<void> for_each_metadata_pair(const WorldState& before, const WorldState& after,
                                    const std::function<Result<void>(Metadata, const Index&, const Index&)>& visit) {
  for (const auto& [tree, index] : before.metadata) CAIRN_TRY(visit(tree, index, after.tree(tree)));
  for (const auto& [tree, index] : after.metadata) {
    if (!before.metadata.contains(tree)) CAIRN_TRY(visit(tree, before.tree(tree), index));
  }
  return {};
}

Result<void> check_leaf(const Index& tree, const Slot& slot, Vec3i place, std::optional<Metadata> kind) {
  CAIRN_ASSIGN(const Chunk leaf, tree.load(slot, place));
  if (leaf.is_uniform()) return {};
  const Metadata content = kind.value_or(Metadata::imported_blocks);
  if (leaf.payload().empty() != (content >= Metadata::imported_blocks))
    return tree.located({ErrorCode::damaged, "it is a record of the wrong kind"}, place, 0);
  const auto is = [&](Metadata own) { return content == own || content == imported_tree(own); };
  if (is(Metadata::block_entities)) CAIRN_TRY(block_entities_in(place, leaf));
  if (is(Metadata::entities)) CAIRN_TRY(entities_in(place, leaf));
  if (is(Metadata::biomes)) CAIRN_TRY(BiomeColumn::decode(leaf));
  return {};
}

Result<void> for_each_leaf(const Index& tree, const Box& region,
                           const std::function<Result<void>(Vec3i, const Chunk&)>& visit) {
  return tree.for_each_chunk(region, [&](Vec3i place, const Slot& slot) -> Result<void> {
    CAIRN_ASSIGN(const Chunk leaf, tree.load(slot, place));
    return visit(place, leaf);
  });
}

}  // namespace cairn
