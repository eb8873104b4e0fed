// Tests the tools for a small model, on the grid of a new world.

#include "cairn/palette.hpp"
#include "core/palette.hpp"
#include "editor/rig.hpp"
#include "formats/files.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

class EditorModelling : public Rig {
 protected:
  EditorModelling() {
    start_model();
    look({18, 24, 34}, {0, 4, 0});
  }

  /// Drags a rectangle between two points of one face, and then clicks at that height above it.
  void span(Vec3d from, Vec3d to, double height) {
    type("N");
    drag({from, to});
    click(to + Vec3d(0, height, 0));
  }

  /// Makes a block of 4 by 3 by 4 in the first colour, with a strip of the second on top.
  void make_plinth() {
    span({0.5, 0, 0.5}, {3.5, 0, 3.5}, 3);
    type("2");
    span({0.5, 3, 0.5}, {3.5, 3, 0.5}, 1);
  }

  std::optional<Color> color_at(Vec3i cell) { return must(editor().status().world.view().stored_color(cell)); }
  Color slot_color(std::size_t slot) { return color_of(editor().session.slots.at(slot)); }
};

TEST_F(EditorModelling, TheGridStaysAndEveryShapeStandsOnIt) {
  editor().brush.size = 5;
  for (double x = -9.5; const char* shape : {"Z", "X", "C", "Z"}) {
    type(shape);
    click({x += 6, 0, 8.5});
    EXPECT_EQ(bounds_of(world()).min.y, 0) << shape;
    EXPECT_EQ(bounds_of(world()).max.y, 4) << shape;
    EXPECT_EQ(bounds_of(editor().viewport.grid()).max.y, -1);
  }
  EXPECT_GT(bounds_of(editor().viewport.grid()).max.x, bounds_of(world()).max.x);
}

TEST_F(EditorModelling, ZoomStopsAtTheFloorAndFBringsAnEmptyWorldBack) {
  for (int step = 0; step < 80; ++step) {
    editor().controls.point(Point(320, 220 + step % 2));
    editor().controls.wheel(1);
  }
  EXPECT_GT(eye().y, 0);
  EXPECT_LT(eye().y, 2);
  look({500, -40, 0}, {900, -90, 0});
  type("F");
  const Navigator& navigator = editor().viewport.navigator;
  EXPECT_GT(eye().y, 8);
  EXPECT_NEAR(navigator.to_pixels(navigator.in_view({0, 0, 0})).x, 320, 40);
}

TEST_F(EditorModelling, ACylinderStandsOnAnyFaceAndIsSunkIntoIt) {
  span({-3.5, 0, -3.5}, {4.5, 0, 4.5}, 9);
  const Snapshot cube = world();
  editor().brush.size = 4;
  type("C");
  click({0.5, 4.5, 5});
  EXPECT_EQ(bounds_of(world()).max.z, 8);
  EXPECT_EQ(must(diff(cube, world())), Difference{.added = 48});
  type("Ctrl+Z R");
  click({0.5, 9, 0.5});
  EXPECT_EQ(must(diff(cube, world())), Difference{.removed = 48});
}

TEST_F(EditorModelling, ALineOfSizeOneIsOneVoxelThickAndShiftHoldsItToAnAxis) {
  type("V");
  drag({{-5.5, 0, -3.5}, {6.5, 0, 4.5}});
  EXPECT_EQ(voxel_count(), 13);
  type("Ctrl+Z");
  editor().controls.set_modifiers({.shift = true});
  drag({{2.5, 0, 2.5}, {2.9, 7.2, 2.5}});
  EXPECT_EQ(bounds_of(world()), (Box{{2, 0, 2}, {2, 7, 2}}));
  type("Ctrl+Z X");
  editor().controls.set_modifiers({.shift = true});
  drag({{-4.5, 0, 2.5}, {-1.5, 0, 2.7}, {5.5, 0, 2.5}});
  EXPECT_EQ(bounds_of(world()), (Box{{-5, 0, 2}, {5, 0, 2}}));
  EXPECT_EQ(voxel_count(), 11);
}

TEST_F(EditorModelling, ABoxIsDraggedAndThenRaisedAsOneStepAndAnotherToolGivesItUp) {
  type("N");
  drag({{-2.5, 0, -1.5}, {3.5, 0, 2.5}});
  hover({3.5, 5, 2.5});
  EXPECT_EQ(editor().status().measure, "7 \u00d7 5 \u00d7 5");
  EXPECT_EQ(voxel_count(), 0);
  click({3.5, 5, 2.5});
  EXPECT_EQ(bounds_of(world()), (Box{{-3, 0, -2}, {3, 4, 2}}));
  type("R");
  span({-1.5, 5, -0.5}, {2.5, 5, 1.5}, -2);
  EXPECT_EQ(voxel_count(), 175 - 30);
  for (const char* keys : {"Escape", "Ctrl+Z", "Z N T"}) {
    drag({{-2.5, 5, -1.5}, {3.5, 5, 2.5}});
    type(keys);
    hover({0, 9, 0});
    EXPECT_FALSE(editor().status().dragging) << keys;
  }
  EXPECT_EQ(voxel_count(), 175 - 30);
  type("Ctrl+Z Ctrl+Z");
  EXPECT_EQ(voxel_count(), 0);
}

TEST_F(EditorModelling, AFaceIsPulledPushedAndPainted) {
  make_plinth();
  type("H 5");
  drag({{4, 1.5, 2.5}, {7, 1.5, 2.5}});
  EXPECT_EQ(voxel_count(), 52 + 3 * 12);
  EXPECT_EQ(color_at({6, 0, 0}), slot_color(0));
  type("G");
  click({5.5, 3, 2.5});
  EXPECT_EQ(color_at({0, 2, 3}), slot_color(4));
  EXPECT_EQ(color_at({0, 1, 3}), slot_color(0));
  EXPECT_EQ(color_at({0, 2, 0}), slot_color(0));
  type("R");
  editor().brush.crosses_colors = true;
  click({2.5, 0.5, 4});
  EXPECT_EQ(bounds_of(world()).max.z, 2);
}

TEST_F(EditorModelling, MirrorsRepeatEachToolAndPushAFaceAcrossThemOnce) {
  type("Alt+X Alt+Z");
  span({0.5, 0, 0.5}, {2.5, 0, 1.5}, 4);
  EXPECT_EQ(bounds_of(world()), (Box{{-3, 0, -2}, {2, 3, 1}}));
  type("R H");
  click({1.5, 4, 1.5});
  EXPECT_EQ(voxel_count(), 6 * 3 * 4);
  type("Z");
  click({2.5, 3, 1.5});
  EXPECT_FALSE(solid({-3, 2, -2}));
  EXPECT_EQ(voxel_count(), 6 * 3 * 4 - 4);
}

TEST_F(EditorModelling, VoxelsAreSelectedByColourOrConnectionAndOnlyTheyMoveOrAreExported) {
  make_plinth();
  span({-5.5, 0, 5.5}, {-5.5, 0, 5.5}, 1);
  type("Shift+M");
  click({2.5, 3, 2.5});
  EXPECT_EQ(editor().status().selection, (Box{{0, 0, 0}, {3, 3, 3}}));
  type("Escape Alt+M");
  click({2.5, 4, 0.5});
  EXPECT_EQ(editor().status().selection, (Box{{0, 3, 0}, {3, 3, 0}}));
  type("Escape Ctrl+M");
  click({2.5, 4, 0.5});
  EXPECT_EQ(editor().status().selection, (Box{{-6, 0, 0}, {3, 3, 5}}));

  const Snapshot before = world();
  type("Shift+PageUp Y Shift+Y Ctrl+Shift+E");
  choose(folder / "part.vox");
  EXPECT_EQ(must(must(cairn::open(folder / "part.vox")).snapshot().statistics()).voxels, 5);
  EXPECT_EQ(must(diff(before, world())), (Difference{.added = 5, .removed = 5}));
  type("Delete");
  EXPECT_EQ(voxel_count(), 48);
}

TEST_F(EditorModelling, AnEntryGetsAFinishAndOnRequestSoDoItsVoxelsAndThePaletteIsKept) {
  make_plinth();
  const Material plain = entry_of_ink(editor().ink());
  const Material glowing = with_finish(plain, Finish::glow);
  editor().ink() = with_finish(plain, Finish::metal);
  type("Z");
  click({-5.5, 0, 5.5});
  editor().ink() = plain.color;
  editor().change_ink(with_finish(plain, Finish::glass));
  editor().change_ink(glowing);
  EXPECT_TRUE(world().materials().size() == 1 && editor().palette()[13] == glowing);
  editor().update_former_ink();
  settle();
  EXPECT_THAT(notices(), HasSubstr("Voxels changed: 4"));

  editor().files.ask_to_save_palette();
  choose(folder / "mine");
  EXPECT_EQ(must(read_palette(folder / "mine.vox")).at(13).emission, glowing.emission);
  restart();
  editor().files.start({});
  settle();
  EXPECT_TRUE(editor().palette()[13] == glowing && editor().session.slots[1] == Ink(glowing));
  editor().files.ask_to_load_palette();
  choose(folder.write("two.hex", "010203\n040506\n"));
  EXPECT_EQ(editor().palette().size(), 2);
}

TEST_F(EditorModelling, SmoothingWearsDownASpike) {
  span({-8.5, 0, -8.5}, {8.5, 0, 8.5}, 4);
  const Snapshot flat = world();
  span({0.5, 4, 0.5}, {0.5, 4, 0.5}, 2);
  type("Shift+R");
  click({1.5, 4, 1.5});
  EXPECT_EQ(must(diff(flat, world())), Difference{});
}

TEST_F(EditorModelling, AnAnimatedModelPlaysAndAClickGoesBackToEditing) {
  const auto dot = [](int index) { return vox_model({1, 1, 1}, {{{0, 0, 0}, index}}); };
  open_input(folder.write("dots.vox", vox_file(vox_chunk("PACK", raw(3)) + dot(216) + dot(226) + dot(236))));
  const auto shown_index = [&] {
    const Snapshot shown = editor().viewport.shown_scene().world();
    return must(shown.view().material(bounds_of(shown).min))->palette_index;
  };
  type("Space");
  for (const int index : {226, 236, 216, 226}) {
    wait(0.101);
    EXPECT_EQ(shown_index(), index);
  }
  type("Space P");
  wait(1);
  EXPECT_EQ(shown_index(), 226);
  EXPECT_THAT(clipboard, HasSubstr("--start 0.15"));
  click(middle_of(bounds_of(world())));
  EXPECT_EQ(shown_index(), 216);
  EXPECT_EQ(voxel_count(), 1);
  type("Ctrl+E");
  choose(folder / "again.vox");
  EXPECT_EQ(must(open_animation(folder / "again.vox"))->frame_count(), 3);
}

}  // namespace
}  // namespace cairn::editor
