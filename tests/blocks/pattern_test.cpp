#include <gmock/gmock.h>

#include "blocks/block_pattern.hpp"
#include "blocks/block_traits.hpp"
#include "cairn/cairn.hpp"
#include "minecraft/made_saves.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

TEST(BlockPatterns, FitByNameWildcardsAndProperties) {
  const auto fits = [](std::string_view pattern, std::string_view state) {
    return must(BlockPattern::parse(pattern, {})).fits(must(BlockState::parse(must(block_material(state)).block)));
  };
  EXPECT_TRUE(fits("oak_stairs", "oak_stairs[facing=west]"));
  EXPECT_FALSE(fits("oak_stairs", "dark_oak_stairs"));
  EXPECT_TRUE(fits(" *_Stairs [half=top]", "mod:marble_stairs[half=top]"));
  EXPECT_FALSE(fits("*_stairs[half=top]", "oak_stairs"));
  EXPECT_TRUE(fits("*", "stone"));
  EXPECT_TRUE(fits("d*_*k*_planks", "dark_oak_planks"));
  EXPECT_FALSE(fits("stone*", "mod:stone_block"));
  EXPECT_FALSE(fits("mod:*", "stone"));
  EXPECT_TRUE(fits("grass", "short_grass"));
}

class ReplacingBlocks : public testing::Test {
 protected:
  /// Stores a row of blocks along X.
  void store(const std::vector<Material>& blocks) {
    World world;
    for (const Material& block : blocks) {
      cells.emplace_back(cells.size(), 0, 0);
      must(world.apply(Add{Box{cells.back(), cells.back()}, block}));
    }
    must(save(world.snapshot(), dir / "w.cairn"));
  }

  void store_states(const std::vector<std::string>& states) {
    std::vector<Material> blocks(states.size());
    std::ranges::transform(states, blocks.begin(),
                           [](const std::string& state) { return must(block_material(state)); });
    store(blocks);
  }

  int changed(const std::string& step) const { return run_line(dir, "edit w.cairn --json " + step).json()["changed"]; }
  std::vector<std::string> row() const { return made::blocks_at(dir, {"w.cairn"}, cells); }

  TempDir dir;
  std::vector<Vec3i> cells;
};

TEST_F(ReplacingBlocks, KeepsThePropertiesThatBothHave) {
  store_states({"oak_stairs[facing=west,half=top,shape=outer_left]", "oak_stairs[facing=south,waterlogged=true]",
                "oak_slab[type=top,waterlogged=true]", "stone"});
  EXPECT_EQ(changed("replace --from-block oak_stairs --block spruce_stairs"), 2);
  EXPECT_EQ(changed("replace --from-block *_stairs[half=bottom] --block mod:marble_stairs[waterlogged=false]"), 1);
  EXPECT_EQ(changed("replace --from-block oak_* --block chest --box 1,0,0,9,0,0"), 1);
  EXPECT_THAT(row(),
              testing::ElementsAre("spruce_stairs[facing=west,half=top,shape=outer_left,waterlogged=false]",
                                   "mod:marble_stairs[facing=south,half=bottom,shape=straight,waterlogged=false]",
                                   "chest[facing=north,type=single,waterlogged=true]", "stone"));
  EXPECT_EQ(changed("replace --from-block *_stairs --color ff0000"), 2);
  EXPECT_EQ(changed("replace --from-block stone --block air"), 1);
  EXPECT_EQ(changed("replace --from-block air --block water --box 0,0,0,4,0,0"), 2);
  EXPECT_TRUE(run_line(dir, "edit w.cairn replace --from-block air --block water").refused("needs a shape"));
}

TEST_F(ReplacingBlocks, WildcardsInTheNewNameChangeAWoodAndLeaveWhatHasNoCounterpart) {
  store_states({"oak_stairs[facing=west,half=top]", "stripped_oak_log[axis=x]", "dark_oak_planks", "mod:oak_table",
                "mod:oak_chair", "mod:birch_chair"});
  EXPECT_EQ(changed("replace --from-block *oak_* --block *birch_*"), 3);
  EXPECT_THAT(row(), testing::ElementsAre("birch_stairs[facing=west,half=top,shape=straight,waterlogged=false]",
                                          "stripped_birch_log[axis=x]", "dark_oak_planks", "mod:oak_table",
                                          "mod:birch_chair", "mod:birch_chair"));
  EXPECT_EQ(changed("replace --from-block *_stairs --block *_slab[type=double]"), 1);
  EXPECT_EQ(row().front(), "birch_slab[type=double,waterlogged=false]");
  const auto edit = [&](const std::string& step) { return run_line(dir, "edit w.cairn replace " + step); };
  EXPECT_TRUE(edit("--from-block oak_log --block spruce_*").refused("as many *"));
  EXPECT_TRUE(edit("--from-block oak_* --block spruse_*").refused("no block fits"));
}

TEST_F(ReplacingBlocks, AWordFindsItsLandmark) {
  store_states({"stone", "bell"});
  EXPECT_EQ(run_line(dir, "find w.cairn --block village").out, "1,0,0\nFound 1 block\n");
}

TEST_F(ReplacingBlocks, LeavesStayInTheirBiome) {
  const BlockState oak = must(BlockState::parse(must(block_material("oak_leaves")).block));
  store({material_of(oak, traits_of(oak), {.foliage = {200, 40, 40}})});
  EXPECT_EQ(changed("replace --from-block oak_leaves --block jungle_leaves"), 1);
  const auto color = run_line(dir, "get w.cairn --at 0,0,0 --json").json()["voxels"][0]["color"];
  EXPECT_GT(color[0], 2 * color[1].get<int>());
}

TEST_F(ReplacingBlocks, AMisspeltNameIsRefusedWithTheNearestOne) {
  store({{.block = "minecraft:elm_planks"}});
  const auto edit = [&](const std::string& step) { return run_line(dir, "edit w.cairn --box 0,0,0,1,0,0 " + step); };
  EXPECT_TRUE(edit("add --block spruce_plank").refused("did you mean spruce_planks?"));
  EXPECT_TRUE(edit("paint --block minecraft:red_wol").refused("did you mean red_wool?"));
  EXPECT_TRUE(edit("add --block marble_pillar_block").refused("needs its namespace"));
  EXPECT_TRUE(edit("replace --from-block oak_stair --block stone").refused("did you mean oak_stairs?"));
  EXPECT_TRUE(edit("replace --from-block *_stair --block stone").refused("no block fits"));
  EXPECT_TRUE(edit("replace --from-block *_stairs[halve=top] --block stone").refused("no block fits"));
  // The world's own blocks, those of the newest game, and other namespaces are all accepted.
  for (const char* name : {"elm_planks", "poplar_stairs", "mod:spruce_plank"})
    EXPECT_EQ(edit(std::string("add --block ") + name).status, 0) << name;
}

TEST_F(ReplacingBlocks, ABlockOfAModTakesThePropertiesThatTheWorldShowsItToHave) {
  store_states({"oak_log[axis=z]", "mod:shaft[axis=x]"});
  ASSERT_EQ(run_line(dir, "edit w.cairn replace --from-block oak_log --block mod:shaft").status, 0);
  EXPECT_EQ(run_line(dir, "get w.cairn --at 0,0,0 --json").json()["voxels"][0]["block"], "mod:shaft[axis=z]");
}

}  // namespace
}  // namespace cairn
