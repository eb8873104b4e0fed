#include "editor/rig.hpp"
#include "support/images.hpp"

namespace cairn::editor {
namespace {

using EditorFiles = Rig;
using testing::HasSubstr;

std::string title_of_question(Editor& editor) { return editor.files.question.value_or(Question{}).title; }

TEST_F(EditorFiles, TheFirstStartMakesTerrainAndTheNextComesBackToItAsItWasLeft) {
  editor().files.start({});
  settle();
  ASSERT_EQ(editor().status().input, canonical(folder / "data/worlds/Terrain.cairn"));
  look({500, 600, 500}, {510, 0, 480});
  const Snapshot before = world();
  click({510, 0, 480});
  editor().session.slots[2] = Color{1, 2, 3};
  type("K");
  look({1, 900, 2}, {3, 4, 5});
  const Snapshot dug = world();
  ASSERT_GT(must(diff(before, dug)).removed, 0);

  restart();
  editor().files.start({});
  settle();
  EXPECT_EQ(must(diff(dug, world())), Difference{});
  EXPECT_EQ(editor().session.slots[2], Ink(Color{1, 2, 3}));
  EXPECT_EQ(editor().viewport.navigator.camera().eye, Vec3d(1, 900, 2));
  type("Ctrl+1 Ctrl+Z");
  EXPECT_EQ(editor().viewport.navigator.camera().eye, Vec3d(500, 600, 500));
  EXPECT_EQ(must(diff(before, world())), Difference{});
}

TEST_F(EditorFiles, AnImportIsNeverWrittenAndItsEditsAreOfferedAgain) {
  const Path file = open("pré carré.vox");
  const std::string bytes = file_contents(file);
  const Snapshot imported = world();
  hover({0, 0, 0});
  type("F");
  click(Vec3d(bounds_of(imported).min + bounds_of(imported).max) / 2.0);
  const Snapshot dug = world();
  ASSERT_GT(must(diff(imported, dug)).removed, 0);
  type("Ctrl+E");
  choose(file);
  EXPECT_THAT(notices(), HasSubstr("never overwritten"));
  EXPECT_EQ(file_contents(file), bytes);

  const auto reopen = [&](std::size_t answer) {
    restart();
    editor().files.start({});
    settle();
    EXPECT_EQ(title_of_question(editor()), "Go on with your edits?");
    editor().files.answer(answer);
    settle();
  };
  reopen(2);
  EXPECT_EQ(must(diff(imported, world())), Difference{});
  reopen(0);
  EXPECT_EQ(must(diff(dug, world())), Difference{});
  type("Ctrl+Z");
  EXPECT_EQ(must(diff(imported, world())), Difference{});
  reopen(1);
  editor().files.open(file);
  settle();
  EXPECT_FALSE(editor().files.question);
}

TEST_F(EditorFiles, TheOfferSaysIfTheOriginalHasChangedEvenIfTheEditsAreNewer) {
  const Path file = open("meadow.vox");
  type("F");
  click(middle_of(bounds_of(world())));
  const auto offer = [&] {
    restart();
    open_input(file);
    return title_of_question(editor());
  };
  last_write_time(file, last_write_time(file) + std::chrono::hours(1));
  EXPECT_EQ(offer(), "Go on with your edits?");
  must(save(must(meadow().cropped({{0, 0, 0}, {50, 50, 50}})), file, {.overwrite = true}));
  last_write_time(file, last_write_time(file) - std::chrono::hours(1));
  EXPECT_THAT(offer(), HasSubstr("The original has changed"));
}

TEST_F(EditorFiles, AWorldIsOpenedAgainWithItsPackUntilThatIsRemovedOrGone) {
  const Path pack = folder / "pack";
  create_directories(pack / "assets/minecraft/blockstates");
  folder.write("pack/assets/minecraft/blockstates/stone.json", "{}");
  restart({.packs = {pack}, .models = must(BlockModels::open(std::array{pack}))});
  open("meadow.cairn");
  const auto has_pack_at_next_start = [&] {
    restart();
    editor().files.start({});
    settle();
    type("P");
    EXPECT_EQ(editor().viewport.blocks != BlockModels{}, clipboard.find("--pack") != std::string::npos);
    return editor().viewport.blocks != BlockModels{};
  };
  EXPECT_TRUE(has_pack_at_next_start());
  editor().files.use_packs({});
  settle();
  EXPECT_FALSE(has_pack_at_next_start());
  editor().files.ask_for_pack();
  choose(pack);
  EXPECT_TRUE(has_pack_at_next_start());
  remove_all(pack);
  EXPECT_FALSE(has_pack_at_next_start());
  EXPECT_THAT(notices(), HasSubstr("resource pack"));
}

TEST_F(EditorFiles, AFailedSaveKeepsTheEditsOnShowStopsAQuitAndCanBeTriedAgain) {
  folder.write("data", "a file, where the folder for recovery worlds should be");
  open("meadow.npy");
  click({15, 10, 80});
  click({80, 10, 80});
  const Snapshot dug = world();
  EXPECT_TRUE(editor().status().unsaved);
  EXPECT_THAT(editor().status().failure, HasSubstr("data"));
  EXPECT_FALSE(solid({15, 9, 80}) || solid({80, 9, 80}));

  type("Ctrl+Q");
  EXPECT_EQ(title_of_question(editor()), "Some edits are not saved");
  editor().files.answer(2);
  EXPECT_FALSE(editor().files.quitting);

  remove(folder / "data");
  type("Ctrl+S");
  EXPECT_EQ(editor().status().failure, "");
  EXPECT_EQ(must(diff(dug, must(cairn::open(editor().status().world_file)).snapshot())), Difference{});
  type("Ctrl+Q");
  EXPECT_TRUE(editor().files.quitting);
}

TEST_F(EditorFiles, AWorldWithAnotherWriterRaisesTheAlarmAndACopyTakesEdits) {
  const Path file = open("meadow.cairn");
  World other = must(cairn::open(file));
  must(other.apply(Remove{Sphere{{0, 0, 0}, 1}}));
  click({15, 10, 80});
  EXPECT_THAT(editor().status().failure, HasSubstr("meadow.cairn"));
  EXPECT_TRUE(solid({15, 9, 80}));

  type("Ctrl+Shift+S");
  choose(folder / "copy");
  click({15, 10, 80});
  EXPECT_EQ(editor().status().failure, "");
  EXPECT_GT(must(diff(meadow(), must(cairn::open(folder / "copy.cairn")).snapshot())).removed, 100);
}

TEST_F(EditorFiles, AnExportAsksBeforeItReplacesAFileAndSaysWhatWasLost) {
  open("meadow.cairn");
  const Path old = folder.write("old.glb", "mine");
  for (const std::size_t answer : {1, 0}) {
    EXPECT_EQ(file_contents(old), "mine");
    type("Ctrl+E");
    choose(old);
    EXPECT_EQ(title_of_question(editor()), "Replace the file?");
    editor().files.answer(answer);
    settle();
  }
  EXPECT_TRUE(file_contents(old).starts_with("glTF"));
  type("Ctrl+E");
  choose(folder / "meadow.txt");
  EXPECT_THAT(notices(), HasSubstr("meadow.txt"));
}

TEST_F(EditorFiles, AnExportKeepsAFileBesideTheNamedOne) {
  open("meadow.cairn");
  const Path old = folder.write("house.mtl", "mine");
  type("Ctrl+E");
  choose(folder / "house.obj");
  settle();
  EXPECT_EQ(file_contents(old), "mine");
  EXPECT_THAT(folder.read("house_2.mtl"), HasSubstr("newmtl"));
}

TEST_F(EditorFiles, EditsThatFailWhileAnotherWorldIsMadeAreAskedAboutOnce) {
  folder.write("data", "a file, where the folder for recovery worlds should be");
  const Path file = open("meadow.npy");
  hover({15, 10, 80});
  editor().files.create({.kind = NewWorld::Kind::empty, .path = folder / "new.cairn"});
  editor().update(0);
  ASSERT_TRUE(editor().files.meter.running);
  editor().controls.press(Button::left);
  editor().controls.release(Button::left);
  settle();
  EXPECT_EQ(title_of_question(editor()), "Some edits are not saved");
  editor().files.answer(2);

  editor().files.open(folder / "new.cairn");
  settle();
  EXPECT_EQ(editor().status().input, file);
  editor().files.answer(1);
  settle();
  EXPECT_EQ(editor().status().input, canonical(folder / "new.cairn"));
}

TEST_F(EditorFiles, EachSizeOfVoxelHasItsOwnRecoveryWorldsAndTheOthersAreNamed) {
  must(save(meadow(), folder / "meadow.glb"));
  const auto opened = [&](std::optional<int> resolution) {
    return must(Input::open(folder / "meadow.glb", {{.voxelize = {.resolution = resolution}}}, editor().setup.folders));
  };
  const Path coarse = opened(16).world_file;
  create_directories(coarse.parent_path());
  must(save(meadow(), coarse));
  EXPECT_EQ(opened(16).recoveries().newest, coarse);
  EXPECT_EQ(opened(1).recoveries().newest, std::nullopt);

  editor().files.open(folder / "meadow.glb");
  settle();
  EXPECT_FALSE(editor().files.question);
  EXPECT_THAT(notices(), HasSubstr("meadow (resolution 16).cairn"));
}

TEST_F(EditorFiles, ABadFileOrCancelledWorkLeavesTheOpenWorldAsItIs) {
  const Path file = open("meadow.cairn");
  editor().controls.drop(folder.write("notes.txt", "not a world"));
  settle();
  EXPECT_THAT(notices(), HasSubstr("notes.txt"));

  editor().files.create({.size = 16384, .path = folder / "vast.cairn"});
  editor().update(0);
  ASSERT_TRUE(editor().files.meter.running);
  editor().files.meter.cancelled = true;
  settle();
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains(HasSubstr("vast"))));
  EXPECT_EQ(editor().status().input, file);

  must(save(meadow(), folder / "dropped.vox"));
  editor().controls.drop(folder / "dropped.vox");
  settle();
  EXPECT_THAT(editor().recent, testing::ElementsAre(canonical(folder / "dropped.vox"), file));
}

TEST_F(EditorFiles, AScreenshotIsTheViewWithoutTheGhost) {
  open("meadow.cairn");
  hover({48, 40, 40});
  type("F12");
  const std::vector<std::string> names = folder.names();
  const auto name = std::ranges::find_if(names, [](const std::string& each) { return each.ends_with(".png"); });
  ASSERT_NE(name, names.end());
  EXPECT_TRUE(decode_png(folder.read(*name)) == must(render(world(), editor().viewport.options())));
}

}  // namespace
}  // namespace cairn::editor
