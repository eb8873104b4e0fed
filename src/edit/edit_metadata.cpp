#include "edit/edit_metadata.hpp"

#include "base/error.hpp"
#include "blocks/entity_data.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

std::string_view state_at(const Chunk& chunk, Vec3i cell, const WorldState& world) {
  const Voxel voxel = chunk.at(cell);
  return voxel.is_material() ? world.materials()[voxel.material_id()].block : std::string_view();
}

Result<std::uint64_t> count_changed_data_in(Vec3i place, const WorldState& before, const WorldState& after) {
  const auto entities_of = [&](const WorldState& world) {
    return world.tree(Metadata::block_entities).chunk(place).and_then([&](const Chunk& leaf) {
      return block_entities_in(place, leaf);
    });
  };
  CAIRN_ASSIGN(const std::vector<BlockEntity> old_data, entities_of(before));
  CAIRN_ASSIGN(const std::vector<BlockEntity> new_data, entities_of(after));
  std::vector<Vec3i> cells;
  for (const BlockEntity& old : old_data) {
    if (!same_data(&old, block_entity_at(new_data, old.cell))) cells.push_back(old.cell);
  }
  for (const BlockEntity& now : new_data) {
    if (!now.is_blank && block_entity_at(old_data, now.cell) == nullptr) cells.push_back(now.cell);
  }
  if (cells.empty()) return 0;
  CAIRN_ASSIGN(const Chunk old_blocks, before.tiers[0].chunk(place));
  CAIRN_ASSIGN(const Chunk new_blocks, after.tiers[0].chunk(place));
  return std::ranges::count_if(cells, [&](Vec3i cell) {
    const std::string_view state = state_at(old_blocks, cell, before);
    return !state.empty() && state == state_at(new_blocks, cell, after);
  });
}

}  // namespace

Result<void> drop_replaced_block_entities(const Index& before, std::span<const Vec3i> places, WorldState& world) {
  if (!world.metadata.contains(Metadata::block_entities)) return {};
  std::vector<PlacedChunk> leaves;
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Chunk leaf, world.tree(Metadata::block_entities).chunk(place));
    if (leaf.is_air()) continue;
    CAIRN_ASSIGN(std::vector<BlockEntity> all, block_entities_in(place, leaf));
    CAIRN_ASSIGN(const Chunk old_blocks, before.chunk(place));
    CAIRN_ASSIGN(const Chunk new_blocks, world.tiers[0].chunk(place));
    const auto is_replaced = [&](const BlockEntity& each) {
      return !shares_block_entity(state_at(old_blocks, each.cell, world), state_at(new_blocks, each.cell, world));
    };
    if (std::erase_if(all, is_replaced) == 0) continue;
    CAIRN_ASSIGN(Chunk rest, block_entity_leaf(std::move(all)));
    leaves.push_back({place, std::move(rest)});
  }
  return edit_metadata(world, {{Metadata::block_entities, std::move(leaves)}});
}

Result<std::uint64_t> remove_entities(const Selection& selection, WorldState& world) {
  std::uint64_t count = 0;
  std::vector<PlacedChunk> leaves;
  const auto visit = [&](Vec3i place, const Chunk& leaf) -> Result<void> {
    CAIRN_ASSIGN(std::vector<Entity> all, entities_in(place, leaf));
    const ChunkMask cells = selection.mask_of(place);
    const std::size_t removed = std::erase_if(all, [&](const Entity& each) {
      const std::optional<Vec3i> cell = each.cell();
      return cell && (cells.words[column_number(cell->x, cell->z)] >> (cell->y & 31) & 1) != 0;
    });
    if (removed == 0) return {};
    count += removed;
    CAIRN_ASSIGN(Chunk rest, entity_leaf(all));
    leaves.push_back({place, std::move(rest)});
    return {};
  };
  CAIRN_TRY(for_each_leaf(world.tree(Metadata::entities), selection.bounds, visit));
  CAIRN_TRY(edit_metadata(world, {{Metadata::entities, std::move(leaves)}}));
  return count;
}

Result<std::uint64_t> count_changed_data(const WorldState& before, const WorldState& after) {
  std::uint64_t count = 0;
  const auto visit = [&](Vec3i cell, int level, const Slot& /*old*/, const Slot& /*now*/) -> Result<bool> {
    if (level > 0) return true;
    CAIRN_ASSIGN(const std::uint64_t in_chunk, count_changed_data_in(cell, before, after));
    count += in_chunk;
    return false;
  };
  CAIRN_TRY(for_each_difference(before.tree(Metadata::block_entities), after.tree(Metadata::block_entities), visit));
  return count;
}

}  // namespace cairn
