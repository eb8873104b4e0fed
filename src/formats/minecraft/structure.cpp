// The game's own structure files: a palette, and a list of blocks in any order.

#include "formats/minecraft/listed_cells.hpp"
#include "formats/minecraft/schematic_reader.hpp"
#include "world/cells.hpp"

namespace cairn::minecraft {
namespace {

struct StructureBlock {
  Vec3i cell{};
  std::size_t place = 0;
  const Nbt* entity = nullptr;
};

Result<std::vector<StructureBlock>> structure_blocks(const Nbt& list, const NamedPalette& palette,
                                                     ResourceBudget& budget) {
  std::vector<StructureBlock> blocks;
  for (const Nbt& block : list) {
    const auto position = vector_of(block["pos"]);
    const std::int64_t place = block["state"].integer().value_or(-1);
    if (!position) return fail(ErrorCode::damaged, "a block of the structure has no position");
    if (place < 0 || std::cmp_greater_equal(place, palette.size())) return outside_palette();
    if (palette[place].voxel().is_air()) continue;
    CAIRN_TRY(budget.hold(palette.is_legacy() ? 4 : 2, sizeof(StructureBlock)));
    blocks.push_back({*position, static_cast<std::size_t>(place), &block["nbt"]});
  }
  return blocks;
}

/// Before 1.13 a structure file has each block as the world stored it, without the state that its neighbours add.
Result<void> set_legacy_blocks(std::span<const StructureBlock> blocks, NamedPalette& palette, SchematicReader& reader) {
  std::unordered_map<Vec3i, LegacyBlock, CellHash> by_cell;
  for (const StructureBlock& block : blocks) by_cell[block.cell] = palette.block(block.place);
  for (const StructureBlock& block : blocks) {
    const LegacyNeighbors neighbors = [&](Vec3i step) {
      const auto found = by_cell.find(block.cell + step);
      return found != by_cell.end() ? found->second : 0;
    };
    CAIRN_ASSIGN(PaletteEntry* const entry, palette.in_context(block.place, neighbors, *block.entity));
    CAIRN_TRY(reader.blocks.set(block.cell, entry->voxel()));
  }
  return {};
}

/// Placing a structure clears the cells that it lists as air, and leaves alone those that it does not list.
Result<void> keep_listed_cells(const Nbt& list, SchematicReader& reader) {
  const Box& extent = reader.source.extent;
  if (extent.empty() || static_cast<double>(std::ranges::distance(list)) >= volume_of(extent.max + 1)) return {};
  ListedCells listed;
  for (const Nbt& block : list) CAIRN_TRY(listed.add(vector_of(block["pos"]).value_or(Vec3i(0)), reader.budget));
  reader.listed_cells = listed.leaves();
  return {};
}

}  // namespace

Result<void> read_structure(const Nbt& root, SchematicReader& reader) {
  reader.source.extent = Box{Vec3i(0), vector_of(root["size"]).value_or(Vec3i(0)) - 1};
  reader.metadata.add_entities(root["entities"]);
  const Nbt& choices = root["palettes"];
  const bool has_choices = choices.begin() != choices.end();
  for (const Nbt& choice : choices) {
    if (choice.raw() != (*choices.begin()).raw()) reader.metadata.count("other_palettes");
  }
  const Nbt& list = root["blocks"];
  if (list.begin() == list.end()) return {};
  CAIRN_ASSIGN(NamedPalette palette, NamedPalette::of(has_choices ? *choices.begin() : root["palette"], reader));
  CAIRN_ASSIGN(const std::vector<StructureBlock> blocks, structure_blocks(list, palette, reader.budget));
  CAIRN_TRY(keep_listed_cells(list, reader));
  for (const StructureBlock& block : blocks) reader.metadata.add_block_entity(*block.entity, Vec3l(block.cell));
  if (palette.is_legacy()) return set_legacy_blocks(blocks, palette, reader);
  for (const StructureBlock& block : blocks) CAIRN_TRY(reader.blocks.set(block.cell, palette[block.place].voxel()));
  return {};
}

}  // namespace cairn::minecraft
