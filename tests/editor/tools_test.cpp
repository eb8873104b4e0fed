#include <glm/geometric.hpp>
#include "cairn/blocks.hpp"
#include "cairn/endless.hpp"
#include "cairn/terrain.hpp"
#include "editor/rig.hpp"

namespace cairn::editor {
namespace {

using EditorTools = Rig;

TEST(EditorAim, InAnEndlessWorldThePointerFindsTheGroundAndGivesUpOnTheHorizon) {
  const Snapshot world = must(endless_world(std::make_shared<Terrain>(Terrain::endless(1))));
  const Vec3d eye(0.5, 760, 0.5);
  EXPECT_TRUE(must(target_of(world, {.ray = {eye, {0, -1, 0}}})).value_or(Target{.solid = false}).solid);
  EXPECT_FALSE(must(target_of(world, {.ray = {eye, {1, 0, 0}}})));
  EXPECT_FALSE(must(target_of(world, {.ray = {eye, glm::normalize(Vec3d(1, -0.03, 0))}})));
}

TEST_F(EditorTools, TheGhostOfEachToolAndShapeIsExactlyWhatAClickChanges) {
  open("meadow.cairn");
  look({10, 60, 110}, {40, 15, 60});
  for (const char* tool : {"T", "R", "G"}) {
    for (const char* shape : {"Z", "X", "C", "V", "B", "H"}) {
      SCOPED_TRACE(fmt::format("{} {}", tool, shape));
      type(fmt::format("{} {}", tool, shape));
      hover({33.5, 12.5, 60});
      const Snapshot ghost = editor().viewport.ghost();
      const Snapshot before = world();
      click({33.5, 12.5, 60});
      const Difference made = must(diff(before, world()));
      ASSERT_GT(made.added + made.removed + made.changed, 100);
      ASSERT_EQ(must(ghost.statistics()).voxels, made.added + made.removed + made.changed);
      // With the ghost stamped over both, nothing else differs.
      const Edit cover = Stamp{ghost, bounds_of(ghost).min};
      std::array<World, 2> both{World(before), World(world())};
      for (World& each : both) must(each.apply(cover));
      EXPECT_EQ(must(diff(both[0].snapshot(), both[1].snapshot())), Difference{});
      type("Ctrl+Z");
    }
  }
}

TEST_F(EditorTools, TheBracketsSetHowManyVoxelsAcrossTheBrushIs) {
  open("meadow.cairn");
  type("T [ [ [ [ [ [ [ [ [ [ [");
  for (const int size : {1, 2, 3, 4, 5, 7}) {
    ASSERT_EQ(editor().brush.size, size);
    for (const char* shape : {"Z", "X", "C"}) {
      type(shape);
      hover({15.5, 10, 80.5});
      const Box ghost = bounds_of(editor().viewport.ghost());
      EXPECT_EQ(ghost.max.x - ghost.min.x + 1, size) << shape;
    }
    type("]");
  }
}

TEST_F(EditorTools, ADragIsUnbrokenNeverClimbsAndIsOneStepThatIsSavedAtOnce) {
  const Path file = open("meadow.cairn");
  for (const char* shape : {"Z", "X", "C"}) {
    SCOPED_TRACE(shape);
    type(fmt::format("T {}", shape));
    editor().brush.size = 3;
    drag({{5.5, 10, 80.5}, {90.5, 10, 80.5}, {5.5, 10, 80.5}, {90.5, 10, 80.5}, {40.5, 10, 80.5}});
    const int top = editor().brush.shape == BrushShape::cylinder ? 12 : 11;
    for (int x = 5; x <= 90; ++x) {
      ASSERT_TRUE(solid({x, top, 80})) << x;
      ASSERT_FALSE(solid({x, top + 1, 80})) << x;
    }
    EXPECT_EQ(must(diff(must(cairn::open(file)).snapshot(), world())), Difference{});
    type("Ctrl+Z");
    EXPECT_EQ(must(diff(meadow(), world())), Difference{});
  }
}

TEST_F(EditorTools, AStrokeThatGoesOverAnEdgeLeavesNoBridgeInTheAir) {
  open("meadow.cairn");
  look({48, 90, 130}, {48, 40, 30});
  type("T");
  editor().brush.size = 3;
  drag({{48.5, 40, 30.5}, {48.5, 46, 5}});
  EXPECT_TRUE(solid({48, 40, 21}));
  const Snapshot behind = must(world().cropped({{0, 13, -200}, {95, 100, 16}}));
  EXPECT_EQ(must(behind.statistics()).voxels, 0);
}

TEST_F(EditorTools, ALineGoesStraightFromThePressToTheReleaseAndEscapeGivesUpAnyDrag) {
  open("meadow.cairn");
  type("T V");
  editor().brush.size = 1;
  drag({{5.5, 10, 70.5}, {20, 10, 94}, {25.5, 10, 70.5}});
  EXPECT_EQ(must(diff(meadow(), world())), Difference{.added = 21});

  type("Ctrl+Z Z");
  editor().controls.press(Button::left);
  hover({10.5, 10, 70.5});
  ASSERT_GT(must(diff(meadow(), world())).added, 0);
  type("Escape");
  editor().controls.release(Button::left);
  settle();
  EXPECT_EQ(must(diff(meadow(), world())), Difference{});
}

TEST_F(EditorTools, HoldingTheButtonDigsRightThroughAMountainAsOneStep) {
  open("meadow.cairn");
  look({48.5, 25.5, 120}, {48.5, 25.5, 0});
  hover({48.5, 25.5, 60});
  editor().controls.press(Button::left);
  wait(0.2);
  EXPECT_TRUE(solid({48, 25, 50}));
  for (int tick = 0; tick < 20; ++tick) wait(0.11);
  editor().controls.release(Button::left);
  settle();
  for (int z = 20; z < 60; ++z) ASSERT_FALSE(solid({48, 25, z})) << z;
  EXPECT_TRUE(solid({48, 39, 40}));
  type("Ctrl+Z");
  EXPECT_EQ(must(diff(meadow(), world())), Difference{});
}

TEST_F(EditorTools, AnEditLandsOnTheVeryVoxelFromFarAwayAndFarFromTheOrigin) {
  constexpr Vec3i kFar{1 << 30, -(1 << 29), -(1 << 30)};
  World moved;
  must(moved.apply(Stamp{meadow(), kFar}));
  open("far.cairn", moved.snapshot());
  look(Vec3d(kFar) + Vec3d(0, 90'000, 60'000), Vec3d(kFar));
  editor().brush.size = 1;
  click(Vec3d(kFar) + Vec3d(12.5, 10, 77.5));
  EXPECT_FALSE(solid(kFar + Vec3i(12, 9, 77)));
  EXPECT_EQ(must(diff(moved.snapshot(), world())), Difference{.removed = 1});
}

TEST_F(EditorTools, AltClickPicksAColourOrABlockIntoTheSlotAndChangesNothing) {
  World start(meadow());
  const Material bricks = must(block_material("bricks"));
  must(start.apply(Paint{Box{{0, 0, 0}, {9, 9, 9}}, bricks}));
  open("meadow.cairn", start.snapshot());
  editor().controls.set_modifiers({.alt = true});
  click({48, 40, 40});
  EXPECT_EQ(editor().session.slots[0], Ink(kRock));
  type("4");
  editor().controls.set_modifiers({.alt = true});
  click({5, 10, 5});
  EXPECT_EQ(editor().session.slots[3], Ink(bricks));
  EXPECT_EQ(must(diff(start.snapshot(), world())), Difference{});
}

TEST_F(EditorTools, ASliceStartsAtThePointerAndToolsReachWhatItShows) {
  open("meadow.cairn");
  hover({10.5, 10, 80.5});
  type("L Shift+. . . ,");
  EXPECT_EQ(editor().viewport.slice, 18);
  editor().brush.size = 1;
  click({50.5, 19, 40.5});
  EXPECT_FALSE(solid({50, 18, 40}));
  EXPECT_EQ(must(diff(meadow(), world())), Difference{.removed = 1});
}

TEST_F(EditorTools, AnEmptyWorldHasAFloorToBuildOn) {
  editor().files.create({.kind = NewWorld::Kind::empty, .path = folder / "new" / "blank"});
  settle();
  ASSERT_EQ(editor().status().input.filename(), "blank.cairn") << notices();
  type("T X");
  editor().brush.size = 1;
  click({3.5, 0, -4.5});
  EXPECT_EQ(bounds_of(world()), (Box{{3, 0, -5}, {3, 0, -5}}));
}

/// An L with one red end, on the grass: three voxels along X and one more along Z.
class EditorSelection : public Rig {
 protected:
  static constexpr Color kRed{200, 0, 0};
  static constexpr Box kAround{{9, 10, 70}, {13, 11, 72}};

  EditorSelection() {
    must(start.apply(Add{Box{{10, 10, 70}, {12, 10, 70}}, kRock}));
    must(start.apply(Add{Box{{10, 10, 71}, {10, 10, 71}}, kRed}));
    open("meadow.cairn", start.snapshot());
    type("M");
    editor().run([](Workbench& bench) { bench.select(kAround); });
    settle();
  }

  bool is_red(Vec3i cell) { return must(editor().status().world.view().stored_color(cell)) == kRed; }

  World start{meadow()};
};

TEST_F(EditorSelection, ADragSpansTwoVoxelsAndShiftExtendsIt) {
  drag({{20.5, 10, 90.5}, {40.5, 40, 50.5}});
  EXPECT_EQ(editor().status().selection, (Box{{20, 9, 50}, {40, 39, 90}}));
  editor().controls.set_modifiers({.shift = true});
  click({80.5, 10, 70.5});
  EXPECT_EQ(editor().status().selection, (Box{{20, 9, 50}, {80, 39, 90}}));
  type("Escape");
  EXPECT_EQ(editor().status().selection, std::nullopt);
}

TEST_F(EditorSelection, KeysAndDragsMoveItWithItsVoxelsInOneStepEach) {
  type("Right Shift+PageUp Up");
  EXPECT_TRUE(is_red({11, 18, 70}));
  EXPECT_EQ(must(diff(start.snapshot(), world())), (Difference{.added = 4, .removed = 4}));
  drag({{11.5, 19, 70.5}, {15.5, 19, 80.5}});
  EXPECT_TRUE(is_red({15, 18, 80}));
  EXPECT_EQ(editor().status().selection, (Box{{14, 18, 79}, {18, 19, 81}}));
  type("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
  EXPECT_EQ(must(diff(start.snapshot(), world())), Difference{});
}

TEST_F(EditorSelection, ItTurnsAboutItsMiddleAndFourTurnsChangeNothing) {
  type("Y");
  EXPECT_EQ(editor().status().selection, (Box{{10, 10, 69}, {12, 11, 73}}));
  EXPECT_TRUE(is_red({11, 10, 72}));
  EXPECT_TRUE(solid({10, 10, 70}));
  type("Y Y Y");
  EXPECT_EQ(editor().status().selection, kAround);
  EXPECT_EQ(must(diff(start.snapshot(), world())), Difference{});
}

TEST_F(EditorSelection, ACutIsPastedTurnedWhereThePointerIsEvenInAnotherWorld) {
  type("Ctrl+X");
  EXPECT_EQ(must(diff(meadow(), world())), Difference{});
  open("other.cairn");
  type("Ctrl+V Y");
  hover({80.5, 10, 80.5});
  EXPECT_EQ(bounds_of(editor().viewport.ghost()), (Box{{80, 10, 79}, {81, 10, 81}}));
  click({80.5, 10, 80.5});
  EXPECT_TRUE(is_red({81, 10, 81}));
  EXPECT_EQ(must(diff(meadow(), world())), Difference{.added = 4});
  EXPECT_FALSE(editor().status().floating);
}

TEST_F(EditorSelection, ItIsExportedFilledAndDeleted) {
  type("Ctrl+Shift+E");
  choose(folder / "part.vox");
  EXPECT_EQ(must(must(cairn::open(folder / "part.vox")).snapshot().statistics()).voxels, 4);
  type("U");
  EXPECT_EQ(must(diff(meadow(), world())), Difference{.added = 30});
  type("Delete");
  EXPECT_EQ(must(diff(meadow(), world())), Difference{});
}

TEST_F(EditorSelection, OneThatIsTooLargeIsRefusedWithoutAnAlarm) {
  editor().run([](Workbench& bench) { bench.select(Box::everywhere()); });
  type("Left Y Delete Ctrl+C");
  EXPECT_THAT(notices(), testing::HasSubstr("4096"));
  EXPECT_EQ(editor().status().failure, "");
  EXPECT_EQ(must(diff(start.snapshot(), world())), Difference{});
}

}  // namespace
}  // namespace cairn::editor
