// Tests walking, going to places, and dimensions.

#include <glm/geometric.hpp>

#include "cairn/blocks.hpp"
#include "core/views.hpp"
#include "editor/rig.hpp"
#include "editor/village.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

class EditorTravel : public Rig {
 protected:
  void open_village() {
    write_village(folder);
    open_input(folder / "home");
  }

  void press_for(const char* key, double seconds) {
    editor().controls.key(key, true);
    for (long tick = std::lround(seconds * 10); tick > 0; --tick) wait(0.1);
    editor().controls.key(key, false);
  }

  void come_to_rest() {
    for (int tick = 0; editor().controls.due() != kNever; ++tick) {
      ASSERT_LT(tick, 200);
      wait(0.1);
    }
  }
};

TEST_F(EditorTravel, AWalkerPassesADoorClimbsStairsAndALadderAndIsStoppedByAFence) {
  World course;
  const auto put = [&](const Box& box, const char* block) {
    must(course.apply(Add{box, must(block_material(block))}));
  };
  put({{0, -1, -30}, {0, -1, 9}}, "stone");
  put({{0, 0, 0}, {0, 1, 0}}, "oak_door");
  put({{0, 0, -3}, {0, 0, -3}}, "oak_stairs[facing=north]");
  put({{0, 0, -20}, {0, 0, -4}}, "stone");
  put({{0, 1, -7}, {0, 4, -7}}, "ladder[facing=south]");
  put({{0, 1, -20}, {0, 4, -8}}, "stone");
  put({{0, 5, -12}, {0, 5, -12}}, "oak_fence");
  open("course.cairn", course.snapshot());
  type("Shift+L");  // The grid would be a floor to fall on.
  look({0.5, 30, 30}, {0.5, 0, 4.5});
  type("Tab");
  come_to_rest();
  EXPECT_NEAR(eye().y, 1.62, 0.01);
  EXPECT_NEAR(eye().z, 5.5, 0.1);

  press_for("w", 7);
  come_to_rest();
  EXPECT_NEAR(eye().y, 6.62, 0.01);
  EXPECT_NEAR(eye().z, -11.075, 0.01);
  press_for("Space", 0.2);
  EXPECT_GT(eye().y, 7.4);
  press_for("a", 1);
  come_to_rest();
  EXPECT_NEAR(eye().y, 6.62, 0.01) << "one who falls off the world is put back";
  type("Escape");
  EXPECT_FALSE(editor().controls.walking());
}

TEST_F(EditorTravel, AWalkerBuildsAtTheCrosshairAndFallsIntoWhatItDigs) {
  open_village();
  type("Tab R");
  come_to_rest();
  editor().controls.point(std::nullopt, {0, 2000});
  settle();
  editor().controls.press(Button::left);
  editor().controls.release(Button::left);
  settle();
  come_to_rest();
  EXPECT_EQ(block_at(world(), {8, 3, 2}), "air");
  EXPECT_NEAR(eye().y, 4.62, 0.01);
  type("Ctrl+Z");
  come_to_rest();
  EXPECT_NEAR(eye().y, 5.62, 0.01);
}

TEST_F(EditorTravel, CoordinatesAreTakenAsPeopleTypeAndCopyThem) {
  const Snapshot ground = meadow();
  for (const char* text :
       {"12 40 -7", "12,40,-7", "(12.9, 40.0, -6.2)", "XYZ: 12.500 / 40.00000 / -6.300", "x=12 y=40 z=-7",
        "/execute in minecraft:overworld run tp @s 12.50 40.00 -6.30 -91.35 12.60"}) {
    EXPECT_EQ(must(parse_place(ground, text)), Vec3i(12, 40, -7)) << text;
  }
  EXPECT_EQ(must(parse_place(ground, "/tp 40 ~ 30")), Vec3i(40, 39, 30));
  for (const char* text : {"", "12", "1 2 3 4", "1 ~5 3", "1e30 0 0", "500 500"})
    EXPECT_FALSE(parse_place(ground, text)) << text;
}

TEST_F(EditorTravel, ASearchGoesToTheNearestPlaceAndOpensTheGroundOverABuriedOne) {
  open_village();
  const auto looks_at = [&](Vec3i cell) {
    const Navigator& navigator = editor().viewport.navigator;
    return glm::distance(navigator.to_pixels(navigator.in_view(Vec3d(cell) + 0.5)), navigator.middle()) < 0.01;
  };
  const auto search = [&](const char* text) {
    editor().finder.search(text);
    settle();
    return editor().finder.found().value_or(FoundPlaces{});
  };
  look({40, 9, 40}, {0, 0, 0});
  EXPECT_EQ(search("Village").count, 2);
  EXPECT_TRUE(looks_at({52, 4, 20}));
  EXPECT_EQ(editor().viewport.slice, std::nullopt);
  go_to(editor(), {60, 1, 4});
  EXPECT_TRUE(looks_at({60, 1, 4}));
  EXPECT_EQ(editor().viewport.slice, 1);

  const FoundPlaces tufts = search("short gra");
  ASSERT_EQ(tufts.count, 32);
  ASSERT_GE(tufts.places.size(), 2);
  type("Ctrl+Shift+F");
  EXPECT_TRUE(looks_at(tufts.places[1].cell));
  EXPECT_EQ(search("spawner").places.size(), 0);
  search("belll");
  EXPECT_THAT(editor().finder.problem(), HasSubstr("bell"));
}

TEST_F(EditorTravel, EachDimensionKeepsItsOwnEditsAndCameraAndTheLastIsOpenedAgain) {
  open_village();
  ASSERT_THAT(editor().dimensions, testing::ElementsAre("overworld", "nether"));
  const auto switch_to = [&](const char* dimension) {
    editor().files.switch_dimension(dimension);
    settle();
  };
  look({10, 20, 26}, {10, 4, 12});
  click({10.5, 4, 15.5});
  switch_to("nether");
  EXPECT_EQ(block_at(world(), {10, 4, 15}), "netherrack");
  EXPECT_NE(eye(), Vec3d(10, 20, 26));
  type("P");
  EXPECT_THAT(clipboard, HasSubstr("--dimension nether"));
  restart();
  editor().files.start({});
  settle();
  EXPECT_EQ(world().source().minecraft.dimension, "nether");
  switch_to("overworld");
  EXPECT_EQ(block_at(world(), {10, 4, 15}), "stone_bricks");
  EXPECT_EQ(eye(), Vec3d(10, 20, 26));

  // The game rewrites a region file, which leaves the time of the save's own folder as it was.
  switch_to("nether");
  const Path region = folder / "home/region/r.0.0.mca";
  last_write_time(region, last_write_time(region) + std::chrono::seconds(1));
  switch_to("overworld");
  EXPECT_THAT(editor().files.question.value_or(Question{}).text, HasSubstr("home has changed since"));
}

TEST_F(EditorTravel, OneKeyMakesAnEndlessWorld) {
  type("Ctrl+Shift+N");
  EXPECT_TRUE(world().is_endless()) << notices();
  EXPECT_EQ(editor().status().world_file, canonical(folder / "data/worlds/Endless.cairn"));
  type("Alt+1");
  EXPECT_FALSE(editor().viewport.navigator.is_parallel());
}

}  // namespace
}  // namespace cairn::editor
