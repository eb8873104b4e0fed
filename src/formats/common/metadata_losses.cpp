#include "formats/common/metadata_losses.hpp"

#include <set>

#include "base/losses.hpp"
#include "world/biome_column.hpp"
#include "world/entities.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

Result<std::uint64_t> count_biomes(const Index& tree, const Box& region) {
  std::set<std::string> names;
  const Box sections = region.at_tier(BiomeSection::kShift);
  CAIRN_TRY(for_each_leaf(tree, biome_leaves_of(region), [&](Vec3i place, const Chunk& leaf) -> Result<void> {
    CAIRN_ASSIGN(const BiomeColumn column, BiomeColumn::decode(leaf));
    column.for_each_section(place, [&](Vec3i section, const BiomeSection& biomes) {
      if (!sections.contains(section)) return;
      std::uint16_t last = 0;
      const auto note = [&](std::uint16_t number) {
        if (std::exchange(last, number) != number) names.insert(column.name(number));
      };
      const Box cells{16 * section, 16 * section + 15};
      if (biomes.numbers.size() == 1 || region.contains(cells)) {
        std::ranges::for_each(biomes.numbers, note);
      } else {
        for_each_cell(cells.clipped(region), [&](Vec3i cell) { note(biomes.at(cell)); });
      }
    });
    return {};
  }));
  for (const char* usual : {"", "plains", "minecraft:plains"}) names.erase(usual);
  return names.size();
}

}  // namespace

Result<Losses> metadata_losses(const WorldState& world, const Box& region, HeldMetadata held) {
  Losses lost;
  if (!held.block_entities) {
    CAIRN_TRY(for_each_block_entity(world.tree(Metadata::block_entities), region, [&](const BlockEntity& each) {
      add_loss(lost, "block_entities", each.is_blank ? 0 : 1);
      return Result<void>();
    }));
  }
  if (!held.entities) {
    CAIRN_TRY(for_each_entity(world.tree(Metadata::entities), region, [&](const Entity& /*each*/) {
      add_loss(lost, "entities");
      return Result<void>();
    }));
  }
  if (!held.biomes) {
    CAIRN_ASSIGN(const std::uint64_t kinds, count_biomes(world.tree(Metadata::biomes), region));
    add_loss(lost, "biomes", kinds);
  }
  const MinecraftSource& source = world.source.minecraft;
  const auto says_something = [](std::optional<Vec3i> point) { return point.value_or(Vec3i(0)) != Vec3i(0); };
  if (!held.offset && (says_something(source.anchor) || says_something(source.copied_from))) add_loss(lost, "offset");
  return lost;
}

}  // namespace cairn
