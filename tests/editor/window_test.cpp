// Tests the real program in a real window, with real input.

#include "editor/window.hpp"

#include "support/corpus.hpp"
#include "support/images.hpp"

namespace cairn::editor {

void EditorWindow::dig_paint_undo_redo_and_crash(const std::string& name) {
  const std::string original = folder.read(name);
  start(name);
  const std::string kept = Folders{.data = folder / ".local/share/cairn"}.of_input(canonical(folder / name)) /
                           Path(name).replace_extension(".cairn");
  const auto becomes = [&](const auto& holds) { return eventually([&] { return holds(between(name, kept)); }); };

  desktop.input("key r key bracketright mousemove 600 380 click 1");
  ASSERT_TRUE(becomes([](Difference found) { return found.removed > 50; }));
  const Difference dug = between(name, kept);
  desktop.input("key g key 5 mousemove 520 400 mousedown 1 mousemove 600 420 mousemove 680 400 mouseup 1");
  ASSERT_TRUE(becomes([&](Difference found) { return found.changed > dug.changed + 50; }));
  const Difference painted = between(name, kept);
  EXPECT_EQ(painted.removed, dug.removed);
  desktop.input("key ctrl+z");
  ASSERT_TRUE(becomes([&](Difference found) { return found == dug; }));
  desktop.input("key ctrl+y");
  ASSERT_TRUE(becomes([&](Difference found) { return found == painted; }));

  desktop.kill();
  desktop.start("--backend cpu");
  ASSERT_TRUE(eventually([&] {
    desktop.input("key Return");
    return desktop.title() == name + " - Cairn";
  }));
  give_path("ctrl+shift+s", "mine.cairn");
  ASSERT_TRUE(shows("mine.cairn"));
  desktop.input("key ctrl+q");
  EXPECT_EQ(desktop.finish(), std::pair(0, std::string()));
  EXPECT_EQ(between(name, "mine.cairn"), painted);
  EXPECT_EQ(run_cairn(folder, {"diff", kept, "mine.cairn"}).status, 0);
  EXPECT_EQ(folder.read(name), original);
}

namespace {

TEST_F(EditorWindow, ACorpusMapIsDugPaintedUndoneRedoneAndFoundAgainAfterAKill) {
  CAIRN_NEED_CORPUS();
  copy(corpus_file("aos-vxl/mesa.vxl"), folder / "mesa.vxl");
  dig_paint_undo_redo_and_crash("mesa.vxl");
}

TEST_F(EditorWindow, AModelIsDugPaintedUndoneRedoneAndFoundAgainAfterAKill) {
  must(save(meadow(), folder / "a meadow.vox"));
  dig_paint_undo_redo_and_crash("a meadow.vox");
}

TEST_F(EditorWindow, TheBarAndTheBlockListTakeClicksAndTypingWithoutTouchingTheWorld) {
  must(save(meadow(), folder / "before.cairn"));
  must(save(meadow(), folder / "meadow.cairn"));
  start("meadow.cairn");
  ASSERT_TRUE(desktop.comes_to_rest());
  desktop.input("mousemove 92 660 click 1 mousemove 1105 660 click 1");
  ASSERT_TRUE(desktop.comes_to_rest());
  desktop.input("mousemove 1060 340 click 1 sleep 0.3 type 'Gold block'");
  desktop.input("key Return");
  ASSERT_TRUE(desktop.comes_to_rest());
  EXPECT_EQ(between("before.cairn", "meadow.cairn"), Difference{});
  desktop.input("mousemove 560 380 click 1");
  ASSERT_TRUE(eventually([&] { return between("before.cairn", "meadow.cairn").added > 0; }));
  EXPECT_TRUE(run_cairn(folder, {"info", "meadow.cairn", "--json"}).json()["blocks"].contains("minecraft:gold_block"));
}

TEST_F(EditorWindow, AReplacementIsTypedWithTabBetweenItsFields) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {3, 0, 3}}, Color{0x33, 0x66, 0x99}}));
  must(save(world.snapshot(), folder / "tile.cairn"));
  start("tile.cairn", "--backend cpu --size 480x320 --scale 0.5");
  desktop.input("key ctrl+a");
  ASSERT_TRUE(desktop.comes_to_rest());
  desktop.input("key ctrl+h type '#336699'");
  desktop.input("key Tab type 'stone'");
  desktop.input("key Return");
  EXPECT_TRUE(eventually(
      [&] { return run_cairn(folder, {"info", "tile.cairn", "--json"}).json()["blocks"]["minecraft:stone"] == 16; }));
}

TEST_F(EditorWindow, AFailedSaveTurnsTheWindowRedAndSaysSoInItsTitle) {
  must(save(meadow(), folder / "meadow.vox"));
  folder.write(".local", "in the way");
  start("meadow.vox");
  desktop.input("mousemove 600 380 click 1");
  EXPECT_TRUE(shows("NOT SAVED: meadow.vox"));
  EXPECT_TRUE(eventually([&] { return desktop.window().at(1, 400) == Pixel{186, 32, 37}; }));
}

TEST_F(EditorWindow, AFileThatIsDroppedOnTheWindowOpens) {
  must(save(meadow(), folder / "first.cairn"));
  must(save(meadow(), folder / "second.vox"));
  start("first.cairn", "--backend cpu --size 480x320");
  desktop.drop(folder / "second.vox");
  EXPECT_TRUE(shows("second.vox"));
}

TEST_F(EditorWindow, TheInterfaceGrowsWithTheDisplaysScale) {
  must(save(meadow(), folder / "meadow.cairn"));
  const auto menu_height = [&] {
    start("meadow.cairn");
    EXPECT_TRUE(desktop.comes_to_rest());
    const Image image = desktop.window();
    desktop.kill();
    int rows = 0;
    while (image.at(1, rows).b < 100) ++rows;
    return rows;
  };
  const int plain = menu_height();
  desktop.shell("xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'");
  EXPECT_NEAR(menu_height(), 2 * plain, 1);
}

TEST_P(EditorBackend, ItFliesIsResizedAndMinimisedShowsTheTrueImageAndThenIdles) {
  must(save(meadow(), folder / "the meadow.cairn"));
  const auto shows_what_its_command_draws = [&] {
    desktop.shell(copied_command() + " --backend " + GetParam());
    return shows_image(decode_png(folder.read("view.png")));
  };
  start("the meadow.cairn", "--size 480x320 --scale 0.5 --backend " + GetParam());
  const std::string first = copied_command();
  desktop.input("mousemove 240 150 mousedown 3 keydown s");
  ASSERT_TRUE(eventually([&] { return copied_command() != first; }));
  desktop.input(
      "keyup s mousemove_relative 10 5 mouseup 3 mousemove 240 150 mousedown 2 mousemove 280 160 mouseup 2 click 4");
  ASSERT_TRUE(desktop.comes_to_rest());
  EXPECT_TRUE(shows_what_its_command_draws());

  desktop.input("windowminimize --sync $W");
  EXPECT_TRUE(desktop.comes_to_rest());
  desktop.input("windowactivate --sync $W windowsize --sync $W 402 350 key F4 key F4 key F4");
  ASSERT_TRUE(eventually([&] { return copied_command().find("402x350") != std::string::npos; }));
  EXPECT_THAT(copied_command(), testing::EndsWith("--debug normals"));
  EXPECT_TRUE(shows_what_its_command_draws());
  EXPECT_TRUE(desktop.comes_to_rest());
  desktop.input("key ctrl+o key ctrl+q");  // From within a dialog.
  EXPECT_EQ(desktop.finish(), std::pair(0, std::string()));
}

INSTANTIATE_TEST_SUITE_P(, EditorBackend, testing::Values("cpu", "gpu"), [](const auto& each) { return each.param; });

TEST_F(EditorWindow, WithNoDisplayOrNoSuchFileItSaysSoAndCairnItselfNeedsNoWindowLibrary) {
  EXPECT_TRUE(run_cairn(folder, {"view", "missing.vox"}).refused("missing.vox"));
  EXPECT_THAT(desktop.shell("env -u DISPLAY cairn view; echo $?"),
              testing::AllOf(testing::HasSubstr("no display"), testing::EndsWith("2")));
  EXPECT_THAT(desktop.shell("ldd \"$(command -v cairn)\""), testing::Not(testing::ContainsRegex("SDL|X11|vulkan")));
}

}  // namespace
}  // namespace cairn::editor
