// Carries a model's block entities, entities and biomes along with its stamp.

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "blocks/entity_data.hpp"
#include "edit/edit_metadata.hpp"
#include "world/biome_column.hpp"

namespace cairn {
namespace {

template <typename Item>
using ByChunk = std::map<Vec3i, std::vector<Item>, CellOrder>;

Result<void> stamp_block_entities(const WorldState& model, const StampPlacement& placement, WorldState& world) {
  ByChunk<BlockEntity> arriving;
  const auto gather = [&](BlockEntity each) -> Result<void> {
    CAIRN_ASSIGN(const Chunk blocks, model.tiers[0].chunk(chunk_of(each.cell)));
    if (blocks.at(each.cell).is_air()) return {};
    each.cell = placement.to_world(each.cell);
    arriving[chunk_of(each.cell)].push_back(std::move(each));
    return {};
  };
  CAIRN_TRY(
      for_each_block_entity(model.tree(Metadata::block_entities), placement.to_model(placement.bounds()), gather));
  std::vector<PlacedChunk> leaves;
  for (auto& [place, added] : arriving) {
    CAIRN_ASSIGN(Chunk leaf, world.tree(Metadata::block_entities).chunk(place));
    CAIRN_ASSIGN(std::vector<BlockEntity> all, block_entities_in(place, leaf));
    std::ranges::move(std::exchange(added, {}), std::back_inserter(all));
    CAIRN_ASSIGN(leaf, block_entity_leaf(std::move(all)));
    leaves.push_back({place, std::move(leaf)});
  }
  return edit_metadata(world, {{Metadata::block_entities, std::move(leaves)}});
}

/// An entity whose exact copy is already in its place is left out, so stamping twice changes nothing.
Result<std::uint64_t> stamp_entities(const WorldState& model, const StampPlacement& placement, WorldState& world) {
  ByChunk<Entity> arriving;
  CAIRN_TRY(for_each_entity(model.tree(Metadata::entities), Box::everywhere(), [&](Entity each) -> Result<void> {
    each.position = placement.point_to_world(each.position);
    CAIRN_TRY(turn_copied_entity(each, placement.symmetry(), placement.is_move()));
    if (const auto cell = each.cell()) arriving[chunk_of(*cell)].push_back(std::move(each));
    return {};
  }));
  std::uint64_t count = 0;
  std::vector<PlacedChunk> leaves;
  for (auto& [place, added] : arriving) {
    CAIRN_ASSIGN(Chunk leaf, world.tree(Metadata::entities).chunk(place));
    CAIRN_ASSIGN(std::vector<Entity> all, entities_in(place, leaf));
    std::multimap<std::tuple<double, double, double>, Entity> present;
    const auto key = [](const Entity& each) { return std::tuple(each.position.x, each.position.y, each.position.z); };
    for (const Entity& each : all) present.emplace(key(each), each);
    std::erase_if(added, [&](const Entity& each) {
      const auto [first, last] = present.equal_range(key(each));
      return std::any_of(first, last, [&](const auto& known) {
        Entity copy = known.second;
        return turn_copied_entity(copy, {}, placement.is_move()) && copy == each;
      });
    });
    if (added.empty()) continue;
    count += added.size();
    std::ranges::move(added, std::back_inserter(all));
    CAIRN_ASSIGN(leaf, entity_leaf(all));
    leaves.push_back({place, std::move(leaf)});
  }
  CAIRN_TRY(edit_metadata(world, {{Metadata::entities, std::move(leaves)}}));
  return count;
}

/// Writes a model's biomes into one column of the world: under its solid voxels, and wherever the world has none.
class BiomeStamper {
 public:
  BiomeStamper(const WorldState& model, const StampPlacement& placement, BiomeColumn& column)
      : voxels_(model.tiers[0]), biomes_(model.tree(Metadata::biomes)), placement_(placement), column_(column) {}

  /// Returns whether the section changed.
  Result<bool> stamp(Vec3i section) {
    const Vec3i corner = section * 16;
    const BiomeSection& before = column_.section(section);
    BiomeSection after{std::vector<std::uint16_t>(4096)};
    const Box bounds = placement_.bounds();
    bool changed = false;
    for (int i = 0; i < 4096; ++i) {
      const Vec3i cell = corner + Vec3i(i & 15, i >> 8, i >> 4 & 15);
      const std::uint16_t old = after.numbers[i] = before.at(cell);
      if (!bounds.contains(cell)) continue;
      const Vec3i source = placement_.to_model(cell);
      CAIRN_TRY(move_to(source));
      const std::uint16_t own = source_->biomes.at(source);
      if (own == 0 || (old != 0 && source_->voxels.at(source).is_air())) continue;
      after.numbers[i] = own;
      changed = changed || own != old;
    }
    if (changed) column_.set_section(section, std::move(after));
    return changed;
  }

 private:
  struct Source {
    BiomeSection biomes;  ///< With the numbers of the world's column.
    Chunk voxels;
  };

  Result<void> move_to(Vec3i source) {
    const Vec3i section = source >> BiomeSection::kShift;
    if (section == current_) return {};
    auto found = sources_.find(section);
    if (found == sources_.end()) {
      CAIRN_ASSIGN(const BiomeColumn* from, biomes_.column(source));
      Source read{from->section(section)};
      for (std::uint16_t& number : read.biomes.numbers) number = column_.number(from->name(number));
      CAIRN_ASSIGN(read.voxels, voxels_.chunk(chunk_of(source)));
      found = sources_.emplace(section, std::move(read)).first;
    }
    current_ = section;
    source_ = &found->second;
    return {};
  }

  const Index& voxels_;
  BiomeReader biomes_;
  const StampPlacement& placement_;
  BiomeColumn& column_;
  std::map<Vec3i, Source, CellOrder> sources_;
  std::optional<Vec3i> current_;
  const Source* source_ = nullptr;
};

Result<void> stamp_biomes(const WorldState& model, const StampPlacement& placement, WorldState& world) {
  if (!model.metadata.contains(Metadata::biomes)) return {};
  std::vector<PlacedChunk> leaves;
  for_each_cell(biome_leaves_of(placement.bounds()).at_tier(kChunkShift),
                [&](Vec3i place) { leaves.push_back({place}); });
  CAIRN_TRY(parallel_for(leaves.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(BiomeColumn column, world.tree(Metadata::biomes).chunk(leaves[i].index).and_then(BiomeColumn::decode));
    Box cells = chunk_box(leaves[i].index);
    cells.min.y = placement.bounds().min.y;
    cells.max.y = placement.bounds().max.y;
    std::vector<Vec3i> sections;
    for_each_cell(cells.clipped(placement.bounds()).at_tier(BiomeSection::kShift),
                  [&](Vec3i section) { sections.push_back(section); });
    BiomeStamper stamper(model, placement, column);
    bool changed = false;
    for (const Vec3i section : sections) {
      CAIRN_ASSIGN(const bool differs, stamper.stamp(section));
      changed = changed || differs;
    }
    if (!changed) return {};
    CAIRN_ASSIGN(leaves[i].chunk, column.encode());
    return {};
  }));
  std::erase_if(leaves, [](const PlacedChunk& leaf) { return leaf.chunk.is_air(); });
  return edit_metadata(world, {{Metadata::biomes, std::move(leaves)}});
}

}  // namespace

Result<std::uint64_t> stamp_metadata(const WorldState& model, const StampPlacement& placement, const WorldState& before,
                                     WorldState& after) {
  // A save is of the user's own game. Any other world needs a version that has all its blocks.
  MinecraftSource& source = after.source.minecraft;
  if (!source.is_save) source.data_version = std::max(source.data_version, model.source.minecraft.data_version);
  CAIRN_TRY(stamp_block_entities(model, placement, after));
  CAIRN_TRY(stamp_biomes(model, placement, after));
  CAIRN_ASSIGN(const std::uint64_t entities, stamp_entities(model, placement, after));
  CAIRN_ASSIGN(const std::uint64_t changed_data, count_changed_data(before, after));
  return entities + changed_data;
}

}  // namespace cairn
