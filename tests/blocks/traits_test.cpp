#include <fmt/format.h>
#include <gmock/gmock.h>

#include "blocks/block_colors.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_table.hpp"
#include "cairn/blocks.hpp"
#include "formats/minecraft/legacy.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string modern(std::string_view text, int data_version = kUnknownDataVersion) {
  BlockState state = must(BlockState::parse(text));
  modernize(state, data_version);
  return state.text();
}

TEST(Blocks, OldStatesGetTodaysNamesAndDefaults) {
  EXPECT_EQ(modern("grass"), "minecraft:short_grass");
  EXPECT_EQ(modern("cauldron[level=0]"), "minecraft:cauldron");
  EXPECT_EQ(modern("cauldron[level=2]"), "minecraft:water_cauldron[level=2]");
  EXPECT_EQ(modern("stone_slab[type=top]", 1631), "minecraft:smooth_stone_slab[type=top,waterlogged=false]");
  EXPECT_EQ(modern("stone_slab[type=top]", 1976), "minecraft:stone_slab[type=top,waterlogged=false]");
  EXPECT_EQ(modern("cobblestone_wall[east=true,west=false]"),
            "minecraft:cobblestone_wall[east=low,north=none,south=none,up=true,waterlogged=false,west=none]");
  EXPECT_EQ(modern("elm_slab"), "minecraft:elm_slab[type=bottom,waterlogged=false]");
  EXPECT_EQ(modern("stone[odd=1]"), "minecraft:stone[odd=1]");
  EXPECT_EQ(modern("mod:grass[b=2,a=1]"), "mod:grass[a=1,b=2]");
}

TEST(Blocks, MaterialsHaveTheFormOfTheirBlocks) {
  const auto material = [](std::string_view state) { return must(block_material(state)); };
  EXPECT_EQ(material("oak_slab[type=double]").form, Form::cube);
  EXPECT_EQ(material("oak_slab").form, Form::shaped);
  EXPECT_EQ(material("oak_leaves").form, Form::shaped);
  EXPECT_EQ(material("poppy").form, Form::slight);
  EXPECT_EQ(material("kelp").form, Form::shaped);
  EXPECT_EQ(material("barrier").opacity, 0);
  EXPECT_LT(material("water").opacity, 1);
  EXPECT_GT(material("furnace[lit=true]").emission, 0);
  EXPECT_EQ(material("furnace").emission, 0);
  EXPECT_EQ(material("mod:lime_wool_panel").color, material("lime_wool").color);
}

TEST(Blocks, EveryBlockOfTheGameHasItsDefaultsAndAColourNearItsTexture) {
  CAIRN_NEED_CORPUS();
  const BlockTable table = must(BlockTable::read(shared_file("blocks/blocks-26.3.json")));
  const auto colors = nlohmann::json::parse(file_contents(shared_file("blocks/block-colors.json")))["colors"];
  std::vector<std::string> other_defaults;
  std::vector<std::string> far_cubes;
  for (const TableBlock& block : table.blocks) {
    const BlockState state = table.state_of(block.default_state);
    const Material material = must(block_material(block.name));
    if (material.block != state.text()) other_defaults.push_back(block.name);
    if (material.form != Form::cube || material.opacity < 1 || !colors.contains(block.name)) continue;
    const Color mine = traits_of(state).color;
    const Color real =
        hex_color(static_cast<std::uint32_t>(std::stoi(colors[block.name].get<std::string>(), nullptr, 16)));
    if (std::max({std::abs(mine.r - real.r), std::abs(mine.g - real.g), std::abs(mine.b - real.b)}) > 32) {
      far_cubes.push_back(
          fmt::format("{} {} {}", block.name, testing::PrintToString(mine), testing::PrintToString(real)));
    }
  }
  EXPECT_THAT(other_defaults, testing::IsEmpty());
  EXPECT_LE(far_cubes.size(), 45) << fmt::format("{}", fmt::join(far_cubes, "\n"));
}

TEST(Blocks, NumericIdsNameTheBlocksOfAnotherTable) {
  CAIRN_NEED_CORPUS();
  const auto listed = nlohmann::json::parse(file_contents(shared_file("blocks/legacy-ids.json")))["states"];
  for (const auto& [key, text] : listed.items()) {
    const int id = std::stoi(key);
    const int data = std::stoi(key.substr(key.find(':') + 1));
    const BlockState mine = minecraft::state_of(16 * id + data);
    const BlockState theirs = must(BlockState::parse(text.get<std::string>()));
    if (id == 175 && data >= 8) continue;  // An upper half that is alone could be any plant.
    EXPECT_EQ(mine.name, theirs.name) << key;
    for (const char* property : {"facing", "half", "axis", "type", "open", "level"}) {
      EXPECT_EQ(mine.get(property), theirs.get(property)) << key;
    }
  }
}

}  // namespace
}  // namespace cairn
