#include "web/published_site.hpp"

namespace cairn {
namespace {

using testing::UnorderedElementsAre;

/// A room under a hatch of `lid` in the grass, with `treasure` on its floor.
void add_cellar(MadeLand& land, int x, const std::string& lid, const std::string& treasure) {
  land.put({{x, 36, 4}, {x + 2, 39, 6}}, "air")
      .put({{x + 1, 40, 5}, {x + 1, 40, 5}}, lid)
      .put({{x + 1, 35, 5}, {x + 1, 35, 5}}, treasure);
}

TEST_F(Publish, SavesThatDifferOnlyInWhatIsHiddenGiveTheSameBytes) {
  MadeLand land(5, 3);
  const auto lids = std::to_array<std::string>(
      {"oak_slab[type=bottom]", "oak_slab[type=top]", "iron_trapdoor[half=top,open=false]", "dirt_path", "lava"});
  for (std::size_t i = 0; i < lids.size(); ++i) land.put(Box::between({6 + 5 * i, 40, 5}, {6 + 5 * i, 40, 5}), lids[i]);
  land.put({{40, 41, 20}, {48, 45, 28}}, "bricks")
      .put({{44, 41, 20}, {44, 42, 20}}, "iron_door[facing=south,open=false]");
  land.write(folder, "plain/region");

  for (std::size_t i = 0; i < lids.size(); ++i) add_cellar(land, static_cast<int>(5 + 5 * i), lids[i], "gold_block");
  land.put({{41, 41, 21}, {47, 44, 27}}, "air").put({{44, 41, 24}, {44, 41, 24}}, "beacon");
  land.put({{20, 10, 10}, {70, 33, 40}}, "air").put({{30, 10, 30}, {34, 10, 34}}, "lava");
  land.put({{0, 0, 0}, {3, 39, 47}}, "diamond_ore").put({{60, 39, 2}, {70, 39, 9}}, "mod:secret");
  land.write(folder, "rich/region");

  ASSERT_EQ(run_line(folder, "convert plain plain.cairn").status, 0);
  ASSERT_EQ(run_line(folder, "convert rich rich.cairn").status, 0);
  for (const char* option : {"--threads=1", "--tier=1", "--region=2,0,2,60,38,45"}) {
    published("plain", "a", {option, "--grace=0"});
    for (const char* input : {"rich", "rich.cairn"}) {
      published(input, "b", {option, "--grace=0"});
      EXPECT_TRUE(files_in("a") == files_in("b")) << input << ' ' << option;
    }
  }
  published("rich", "b", {"--keep-hidden"});
  EXPECT_EQ(world_hash(world_in("b")), world_hash(must(open(folder / "rich")).snapshot()));
}

TEST_F(Publish, WhatCanBeSeenThroughOpeningsAndGlassStays) {
  MadeLand land(10, 2);
  add_cellar(land, 4, "glass", "gold_block");
  add_cellar(land, 10, "water", "lapis_block");
  add_cellar(land, 16, "oak_trapdoor[open=true]", "iron_block");
  // From a pit, a tunnel runs straight for 140 blocks, and then turns a corner.
  land.put({{2, 30, 18}, {6, 40, 22}}, "air")
      .put({{7, 31, 20}, {147, 32, 20}}, "air")
      .put({{148, 31, 20}, {148, 31, 20}}, "emerald_block");
  land.put({{147, 31, 8}, {147, 32, 19}}, "air").put({{147, 31, 7}, {147, 31, 7}}, "diamond_block");
  land.write(folder, "save/region");
  published("save", "site");
  EXPECT_THAT(blocks_in("site"), UnorderedElementsAre("dirt", "grass_block", "stone", "glass", "water", "oak_trapdoor",
                                                      "gold_block", "lapis_block", "iron_block", "emerald_block"));
  const Snapshot whole = must(open(folder / "save")).snapshot();
  for (const Camera& camera : {Camera{.eye = {4.3, 32.1, 20.4}, .target = {100, 32, 20.5}, .fov_degrees = 10},
                               Camera{.eye = {11.3, 52, 9.2}, .target = {11, 38, 7}}}) {
    const RenderOptions options{.size = {96, 64}, .camera = camera, .shading = Shading::flat, .tier = 0};
    EXPECT_TRUE(must(render(world_in("site"), options)) == must(render(whole, options)));
  }
}

TEST_F(Publish, EveryDimensionIsPublishedAndOneWithARoofKeepsItsOpenSpaces) {
  MadeLand(1, 1).write(folder, "save/region");
  MadeLand caverns(3, 2);
  caverns.put({{0, 40, 0}, {47, 40, 31}}, "bedrock")
      .put({{2, 26, 2}, {29, 35, 29}}, "air")
      .put({{9, 25, 9}, {9, 25, 9}}, "glowstone");
  caverns.put({{36, 10, 4}, {43, 15, 11}}, "air").put({{38, 9, 6}, {38, 9, 6}}, "ancient_debris");
  caverns.write(folder, "save/DIM-1/region");
  caverns.write(folder, "save/dimensions/mod/mines/region");
  made::write_within(folder, "save/DIM1/region/r.0.0.mca", "");
  EXPECT_EQ(published("save", "site")["dimensions"], nlohmann::json({"overworld", "nether", "mod:mines"}));
  EXPECT_THAT(blocks_in("site", 1), UnorderedElementsAre("bedrock", "dirt", "glowstone", "netherrack"));
  EXPECT_THAT(blocks_in("site", 2), UnorderedElementsAre("bedrock", "dirt", "glowstone", "stone"));

  EXPECT_EQ(published("save", "site", {"--dimension=nether"})["dimensions"], nlohmann::json({"nether"}));
  EXPECT_EQ(manifest_of("site")["versions"].size(), 1);
}

TEST_F(Publish, AnIslandKeepsItsUnderside) {
  MadeLand land(3, 3);
  land.put({{0, 0, 0}, {47, 47, 47}}, "air").put({{16, 32, 16}, {31, 36, 31}}, "obsidian");
  land.put({{24, 32, 24}, {24, 32, 24}}, "gold_block").put({{24, 34, 24}, {24, 34, 24}}, "diamond_block");
  land.write(folder, "save/DIM1/region");
  published("save", "site");
  EXPECT_THAT(blocks_in("site"), UnorderedElementsAre("obsidian", "gold_block", "end_stone"));
  EXPECT_EQ(must(world_in("site").statistics()).voxels, 16 * 16 * 5);
}

TEST_F(Publish, ASaveThatIsAnObjectHidesItsOresToo) {
  MadeLand(1, 1).put({{4, 4, 4}, {5, 5, 5}}, "diamond_ore").write(folder, "save/region");
  folder.write("scene.json", R"({"objects": [{"model": "save"}]})");
  published("scene.json", "site");
  const Scene scene = scene_in("site");
  const auto hit = must(pick(scene, {{4.5, 4.5, 4.5}, {0, 1, 0}}));
  ASSERT_TRUE(hit && hit->material != nullptr);
  EXPECT_EQ(hit.value_or(SurfaceHit{}).material->block, "minecraft:stone");
}

TEST_F(Publish, TheCacheMayNotLieInTheSite) {
  MadeLand(1, 1).write(folder, "save/region");
  EXPECT_TRUE(run_program(prefix / "bin/cairn", folder, {"publish", "save", "site", "--cache=site/cache"})
                  .refused("--cache must lie outside"));
}

}  // namespace
}  // namespace cairn
