#include "formats/minecraft/save_writer/world_edits.hpp"

#include "base/error.hpp"
#include "blocks/entity_data.hpp"
#include "formats/minecraft/metadata_reader.hpp"
#include "lod/difference.hpp"
#include "world/column_reader.hpp"
#include "world/metadata.hpp"

namespace cairn::minecraft {

namespace {

/// Two voxels of one state may differ in their tint.
bool is_same_block(Voxel a, Voxel b, std::span<const Material> materials) {
  if (a == b || !a.is_material() || !b.is_material()) return a == b;
  const std::string& state = materials[a.material_id()].block;
  return !state.empty() && state == materials[b.material_id()].block;
}

/// Adds a section that starts at the height `floor` to `changes`. `number_of` gives 0 for a cell that is the same.
void add_biome_changes(const BiomeSection& before, const BiomeSection& now, std::int64_t floor,
                       const std::function<std::uint16_t(std::uint16_t, std::uint16_t)>& number_of,
                       std::map<int, BiomeSection>& changes) {
  std::optional<std::pair<std::uint16_t, std::uint16_t>> last;
  std::uint16_t changed_to = 0;
  for (int y = 0; y < 16; ++y) {
    const std::int64_t height = floor + y;
    BiomeSection* target = nullptr;
    for (int i = 0; i < 256; ++i) {
      const std::pair pair(before.at({i, y, i >> 4}), now.at({i, y, i >> 4}));
      if (std::exchange(last, pair) != pair) changed_to = number_of(pair.first, pair.second);
      if (changed_to == 0) continue;
      if (target == nullptr) (target = &changes[static_cast<int>(height >> 4)])->numbers.resize(4096);
      target->numbers[(height & 15) << 8 | i] = changed_to;
    }
  }
}

}  // namespace

const Index& WorldEdits::marks(const Index& current, Metadata imported) const {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): `current` is always one of the world's own trees.
  return baseline_ == Baseline::import ? world_->tree(imported) : current;
}

Result<Chunk> WorldEdits::baseline_leaf(const Index& current, Metadata imported, Vec3i place) const {
  if (baseline_ != Baseline::import) return Chunk();
  CAIRN_ASSIGN(Chunk kept, world_->tree(imported).chunk(place));
  return kept.is_air() ? current.chunk(place) : as_imported(std::move(kept));
}

Result<WorldEdits> WorldEdits::of(const WorldState& world, Baseline baseline, Vec3i offset) {
  WorldEdits edits(world, baseline, offset);
  const auto note = [&](Vec3i place, const Slot& /*slot*/) -> Result<void> {
    const Vec3i first = 2 * Vec3i(place.x, 0, place.z) + Vec3i(offset.x >> 4, 0, offset.z >> 4);
    for_each_cell({first, first + Vec3i(1, 0, 1)}, [&](Vec3i chunk) { edits.chunks_[chunk >> 5].insert(chunk); });
    return {};
  };
  CAIRN_TRY(edits.marks(world.tiers[0], Metadata::imported_blocks).for_each_chunk(Box::everywhere(), note));
  for (const Metadata kind : {Metadata::block_entities, Metadata::entities, Metadata::biomes}) {
    if (kind == Metadata::biomes && baseline == Baseline::other_save) continue;
    CAIRN_TRY(edits.marks(world.tree(kind), imported_tree(kind)).for_each_chunk(Box::everywhere(), note));
  }
  return edits;
}

Result<void> WorldEdits::add_blocks(Vec3i place, const Box& columns, ChunkEdits& edits) const {
  const Index& voxels = world_->tiers[0];
  CAIRN_ASSIGN(const Chunk current, voxels.chunk(place));
  CAIRN_ASSIGN(const Chunk imported, baseline_leaf(voxels, Metadata::imported_blocks, place));
  const auto add = [&](Vec3i cell, Voxel now, bool changes_block) {
    edits.sections[(cell.y + offset_.y) >> 4].push_back({cell + offset_, imported.at(cell), now, changes_block});
  };

  std::vector<Vec3i> uncolored;
  for (int number = 0; number < kChildren; ++number) {
    const Vec3i corner = chunk_box(place).min + child_position(number) * kBrickSize;
    if (!columns.contains(corner)) continue;
    const Brick before = imported.brick(number);
    const Brick after = current.brick(number);
    differing_cells(before, after).for_each([&](int cell) {
      const Voxel now = after.at(cell);
      if (now.is_uncolored()) {
        uncolored.push_back(corner + cell_position(cell));
      } else if (!is_same_block(before.at(cell), now, world_->materials())) {
        add(corner + cell_position(cell), now, true);
      }
    });
  }
  ColumnReader reader(voxels);
  for (const Vec3i cell : uncolored) {
    CAIRN_ASSIGN(const Voxel shown, reader.surface(cell));
    add(cell, shown, true);
  }

  const Index& data = world_->tree(Metadata::block_entities);
  const auto decode = [&](const Chunk& leaf) { return block_entities_in(place, leaf); };
  CAIRN_ASSIGN(auto old_data, baseline_leaf(data, Metadata::imported_block_entities, place).and_then(decode));
  CAIRN_ASSIGN(auto new_data, data.chunk(place).and_then(decode));
  std::set<Vec3i, CellOrder> changed;
  for (const auto* list : {&old_data, &new_data}) {
    for (const BlockEntity& each : *list) {
      if (columns.contains(each.cell) && !current.at(each.cell).is_air() &&
          is_same_block(imported.at(each.cell), current.at(each.cell), world_->materials()) &&
          !same_data(block_entity_at(old_data, each.cell), block_entity_at(new_data, each.cell))) {
        changed.insert(each.cell);
      }
    }
  }
  for (const Vec3i cell : changed) add(cell, current.at(cell), false);
  for (const auto& [from, to] :
       {std::pair(&old_data, &edits.imported_data), std::pair(&new_data, &edits.current_data)}) {
    for (BlockEntity& each : *from) {
      if (!columns.contains(each.cell)) continue;
      each.cell += offset_;
      to->push_back(std::move(each));
    }
  }
  return {};
}

Result<void> WorldEdits::add_entities(Vec3i place, const Box& columns, ChunkEdits& edits) const {
  const Index& tree = world_->tree(Metadata::entities);
  const auto decode = [&](const Chunk& leaf) { return entities_in(place, leaf); };
  CAIRN_ASSIGN(const auto imported, baseline_leaf(tree, Metadata::imported_entities, place).and_then(decode));
  CAIRN_ASSIGN(auto current, tree.chunk(place).and_then(decode));
  const auto key = [](const Entity& each) { return std::tuple(each.position.x, each.position.y, each.position.z); };
  const auto is_here = [&](const Entity& each) { return columns.contains(each.cell().value_or(columns.min)); };
  std::multimap<std::tuple<double, double, double>, const Entity*> gone;
  for (const Entity& each : imported) {
    if (is_here(each)) gone.emplace(key(each), &each);
  }
  for (Entity& each : current) {
    if (!is_here(each)) continue;
    const auto [first, last] = gone.equal_range(key(each));
    if (const auto same = std::find_if(first, last, [&](const auto& old) { return *old.second == each; });
        same != last) {
      gone.erase(same);
      continue;
    }
    if (baseline_ == Baseline::other_save) CAIRN_TRY(turn_copied_entity(each, {}));
    each.position += Vec3d(offset_);
    edits.added_entities.push_back(std::move(each));
  }
  for (const auto& [position, each] : gone) edits.removed_entities.push_back(*each);
  return {};
}

Result<void> WorldEdits::add_biomes(const Box& columns, ChunkEdits& edits) const {
  const Index& tree = world_->tree(Metadata::biomes);
  const Vec3i place = BiomeColumn::place_of(columns.min);
  CAIRN_ASSIGN(const Slot mark, marks(tree, Metadata::imported_biomes).slot(place));
  if (mark.is_air() || baseline_ == Baseline::other_save) return {};
  CAIRN_ASSIGN(const BiomeColumn current, tree.chunk(place).and_then(BiomeColumn::decode));
  CAIRN_ASSIGN(const BiomeColumn imported,
               baseline_leaf(tree, Metadata::imported_biomes, place).and_then(BiomeColumn::decode));

  std::map<int, BiomeSection> changes;
  current.for_each_section(place, [&](Vec3i section, const BiomeSection& now) {
    if (!columns.contains(16 * section)) return;
    const auto number_of = [&](std::uint16_t old, std::uint16_t own) -> std::uint16_t {
      const std::string& name = current.name(own);
      return name != imported.name(old) ? edits.biomes.number(name) : 0;
    };
    add_biome_changes(imported.section(section), now, std::int64_t{16} * section.y + offset_.y, number_of, changes);
  });
  edits.has_biomes = !changes.empty();
  for (auto& [y, section] : changes) edits.biomes.set_section({edits.place.x, y, edits.place.y}, std::move(section));
  return {};
}

Result<ChunkEdits> WorldEdits::of_chunk(ChunkPos place) const {
  ChunkEdits edits{.place = place};
  const Box columns = blocks_of(place - ChunkPos(offset_.x >> 4, offset_.z >> 4));
  // The bounds of an imported leaf need not touch the cells that were edited, so this asks for all 32 x 32 columns.
  Box stack = chunk_box(chunk_of(columns.min));
  stack.max.y = columns.max.y;
  const auto marked = [&](const Index& current, Metadata imported) {
    return marks(current, imported).chunks_in(stack);
  };

  CAIRN_ASSIGN(const auto with_blocks, marked(world_->tiers[0], Metadata::imported_blocks));
  CAIRN_ASSIGN(const auto with_data, marked(world_->tree(Metadata::block_entities), Metadata::imported_block_entities));
  std::set<Vec3i, CellOrder> places(with_blocks.begin(), with_blocks.end());
  places.insert(with_data.begin(), with_data.end());
  for (const Vec3i each : places) CAIRN_TRY(add_blocks(each, columns, edits));
  std::ranges::sort(edits.imported_data, CellOrder{}, &BlockEntity::cell);
  std::ranges::sort(edits.current_data, CellOrder{}, &BlockEntity::cell);

  CAIRN_ASSIGN(const auto with_entities, marked(world_->tree(Metadata::entities), Metadata::imported_entities));
  for (const Vec3i each : with_entities) CAIRN_TRY(add_entities(each, columns, edits));
  CAIRN_TRY(add_biomes(columns, edits));
  return edits;
}

}  // namespace cairn::minecraft
