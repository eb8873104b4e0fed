// Tests the placing and the joining of Minecraft blocks.

#include "cairn/building.hpp"

#include <gmock/gmock.h>

#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "support/corpus.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

class Building : public testing::Test {
 protected:
  static constexpr Vec3d kNorth{0, -0.3, -1};
  static constexpr Vec3d kEast{1, -0.3, 0};

  Building() { must(world.apply(Add{Box{{-9, -1, -9}, {9, -1, 9}}, must(block_material("stone"))})); }

  /// Applies edits and their updates, and returns whether there were any.
  bool build(const std::vector<Edit>& edits) {
    const Snapshot before = world.snapshot();
    must(world.apply(edits));
    must(world.apply(must(block_updates(before, world.snapshot()))));
    return !edits.empty();
  }

  void set(Vec3i cell, const std::string& state) { build({Add{Box{cell, cell}, must(block_material(state))}}); }

  /// `spot` is the click within the clicked cell, and is moved onto the face.
  bool click(const std::string& state, Vec3i cell, Face face, Vec3d view = kNorth, Vec3d spot = Vec3d(0.4)) {
    spot[static_cast<int>(face) / 2] = static_cast<int>(face) % 2;
    return build(
        must(place_block(world.snapshot(), must(block_material(state)), {cell, face, Vec3d(cell) + spot, view})));
  }

  bool stand(const std::string& state, Vec3i cell, Vec3d view = kNorth) {
    return click(state, cell - Vec3i(0, 1, 0), Face::positive_y, view);
  }

  std::string at(Vec3i cell) const {
    const Snapshot snapshot = world.snapshot();
    const Material* material = must(snapshot.view().material(cell));
    return material != nullptr ? material->block.substr(10) : "air";
  }

  World world;
};

TEST_F(Building, BlocksAreTurnedByTheFaceAndTheView) {
  struct Case {
    const char* held;
    Face face;
    double height;
    const char* placed;
  };
  constexpr Face kSide = Face::negative_x;
  constexpr Face kTop = Face::positive_y;
  constexpr Face kUnder = Face::negative_y;
  for (const auto& [held, face, height, placed] : std::initializer_list<Case>{
           {"oak_log", kSide, 0.2, "axis=x"},
           {"oak_log", kTop, 1, "axis=y"},
           {"oak_stairs", kTop, 1, "facing=east,half=bottom"},
           {"oak_stairs", kSide, 0.8, "facing=east,half=top"},
           {"oak_stairs[facing=south]", kUnder, 0, "facing=south,half=top"},
           {"oak_slab", kSide, 0.2, "type=bottom"},
           {"oak_slab", kUnder, 0, "type=top"},
           {"oak_slab[type=top]", kTop, 1, "type=top"},
           {"oak_trapdoor", kSide, 0.8, "facing=west,half=top"},
           {"furnace", kTop, 1, "facing=west"},
           {"piston", kTop, 1, "facing=west"},
           {"observer", kTop, 1, "facing=east"},
           {"anvil", kTop, 1, "facing=south"},
           {"hopper", kSide, 0.5, "facing=east"},
           {"hopper", kUnder, 0, "facing=down"},
           {"end_rod", kUnder, 0, "facing=down"},
           {"torch", kSide, 0.5, "wall_torch[facing=west]"},
           {"redstone_torch[lit=false]", kSide, 0.5, "redstone_wall_torch[facing=west,lit=false]"},
           {"oak_sign", kSide, 0.5, "oak_wall_sign[facing=west"},
           {"oak_sign", kTop, 1, "rotation=4,"},
           {"zombie_head", kTop, 1, "rotation=12"},
           {"ladder", kSide, 0.5, "facing=west"},
           {"lever", kUnder, 0, "face=ceiling,facing=east"},
           {"stone_button", kSide, 0.5, "face=wall,facing=west"},
           {"lantern", kUnder, 0, "hanging=true"},
           {"vine", kSide, 0.5, "east=true"},
           {"rail", kTop, 1, "shape=east_west"},
           {"oak_leaves", kTop, 1, "persistent=true"},
           {"tube_coral", kTop, 1, "waterlogged=false"}}) {
    constexpr Vec3i kHeld{0, 5, 0};
    build({Remove{Box{kHeld - 1, kHeld + 1}}});
    set(kHeld, "stone");
    click(held, kHeld, face, kEast, {0.5, height, 0.5});
    EXPECT_THAT(at(kHeld + normal(face)), HasSubstr(placed)) << held;
  }
}

TEST_F(Building, EveryBlockIsPlacedInAStateThatTheGameHas) {
  const Snapshot ground = world.snapshot();
  int turn = 0;
  for (const std::string& name : block_names()) {
    const Material held = must(block_material(name));
    const BlockClick click{{0, 4, 0}, static_cast<Face>(++turn % 6), {0.5, 4.7, 0.5}, kEast};
    for (const Edit& edit : must(place_block(ground, held, click))) {
      const Material placed = std::get<Material>(std::get<Add>(edit).ink);
      ASSERT_EQ(must(block_material(placed.block)).block, placed.block);
      if (name.find("wall_") != std::string::npos) continue;
      ASSERT_EQ(block_as_held(placed).block, held.block);
    }
  }
}

TEST_F(Building, DoorsAndBedsComeAndGoWholeAndNeedRoom) {
  stand("oak_door", {0, 0, 0});
  stand("oak_door", {1, 0, 0});
  EXPECT_THAT(at({0, 1, 0}), HasSubstr("facing=north,half=upper,hinge=left"));
  EXPECT_THAT(at({1, 0, 0}), HasSubstr("facing=north,half=lower,hinge=right"));
  stand("red_bed", {3, 0, 3}, kEast);
  EXPECT_EQ(at({4, 0, 3}), "red_bed[facing=east,occupied=false,part=head]");
  EXPECT_FALSE(stand("red_bed", {2, 0, 3}, kEast));

  set({0, 1, 0}, "air");
  set({3, 0, 3}, "dirt");
  EXPECT_EQ(at({0, 0, 0}), "air");
  EXPECT_EQ(at({4, 0, 3}), "air");
  EXPECT_THAT(at({1, 1, 0}), HasSubstr("oak_door"));
}

TEST_F(Building, TuftsAndWaterGiveWayAndSlabsStack) {
  set({0, 0, 0}, "short_grass");
  click("torch", {0, 0, 0}, Face::positive_x);
  EXPECT_EQ(at({0, 0, 0}), "torch");
  stand("tall_grass", {2, 0, 0});
  stand("bricks", {2, 0, 0});
  EXPECT_EQ(at({2, 0, 0}), "bricks");
  EXPECT_EQ(at({2, 1, 0}), "air");
  set({4, 0, 0}, "poppy");
  EXPECT_FALSE(stand("bricks", {4, 0, 0}));

  set({6, 0, 0}, "water");
  stand("oak_slab", {6, 0, 0});
  EXPECT_EQ(at({6, 0, 0}), "oak_slab[type=bottom,waterlogged=true]");
  click("oak_slab", {6, 0, 0}, Face::positive_y);
  EXPECT_EQ(at({6, 0, 0}), "oak_slab[type=double,waterlogged=false]");
}

TEST_F(Building, FencesPanesWallsStairsAndChestsJoinAndPart) {
  build({Add{Box{{-2, 0, 0}, {1, 0, 0}}, must(block_material("oak_fence"))}});
  set({2, 0, 0}, "stone");
  set({0, 0, 1}, "nether_brick_fence");
  set({0, 0, -1}, "pumpkin");
  EXPECT_EQ(at({0, 0, 0}), "oak_fence[east=true,north=false,south=false,waterlogged=false,west=true]");
  EXPECT_THAT(at({1, 0, 0}), HasSubstr("east=true"));
  set({-1, 0, 0}, "air");
  EXPECT_THAT(at({0, 0, 0}), HasSubstr("west=false"));

  build({Add{Box{{-1, 0, 4}, {1, 1, 4}}, must(block_material("brick_wall"))}});
  EXPECT_EQ(at({0, 0, 4}), "brick_wall[east=tall,north=none,south=none,up=false,waterlogged=false,west=tall]");
  stand("torch", {0, 2, 4});
  EXPECT_THAT(at({0, 1, 4}), HasSubstr("east=low,north=none,south=none,up=true"));
  EXPECT_THAT(at({0, 0, 4}), HasSubstr("up=true"));
  stand("glass_pane", {2, 0, 4});
  EXPECT_THAT(at({2, 0, 4}), HasSubstr("west=true"));

  stand("oak_stairs", {5, 0, 5});
  stand("oak_stairs", {5, 0, 4}, kEast);
  EXPECT_THAT(at({5, 0, 5}), HasSubstr("outer_right"));

  stand("chest", {5, 0, -5});
  stand("chest", {6, 0, -5});
  EXPECT_THAT(at({5, 0, -5}), HasSubstr("facing=south,type=right"));
  EXPECT_THAT(at({6, 0, -5}), HasSubstr("facing=south,type=left"));
  set({5, 0, -5}, "air");
  EXPECT_THAT(at({6, 0, -5}), HasSubstr("type=single"));
}

TEST(BuildingAsInTheGame, TheJoinsOfARealSaveAreFoundAgain) {
  CAIRN_NEED_CORPUS();
  const Box village{{120, -64, 200}, {260, -40, 330}};
  const Snapshot save =
      must(must(open(shared_file("corpus/saves/JAVA_1_19_4.zip"), {.minecraft = {.regions = {village}}}))
               .snapshot()
               .cropped(village));
  World parted(save);
  std::uint64_t joins = 0;
  for (const auto& [from, to] : {std::pair("oak_fence", "oak_fence[north=false,east=false,south=false,west=false]"),
                                 {"glass_pane", "glass_pane[north=false,east=false,south=false,west=false]"},
                                 {"cobblestone_wall", "cobblestone_wall[north=none,east=none,south=none,west=none]"},
                                 {"oak_stairs", "oak_stairs[shape=straight]"}}) {
    joins += must(parted.apply(ReplaceBlocks{from, to, Box{village.min + 2, village.max - 2}}));
  }
  EXPECT_GT(joins, 100);
  must(parted.apply(must(block_updates(save, parted.snapshot()))));
  const Snapshot again = parted.snapshot();
  must(save.view().for_each_solid(village, [&](Vec3i cell, Substance value) {
    if (value == must(again.view().at(cell))) return;
    EXPECT_EQ(must(again.view().material(cell))->block, must(save.view().material(cell))->block) << cell;
  }));
}

}  // namespace
}  // namespace cairn
