// What the last release stored still opens whole. The files in release/ must never be changed. That release's editor
// made lamp.cairn from lamp.vox: it added a voxel, removed one, painted one, and undid the last. The JSON files are as
// it writes them, with some values changed.

#include <nlohmann/json.hpp>

#include "editor/rig.hpp"

namespace cairn::editor {
namespace {

using EditorRelease = Rig;

std::string frozen_file(const std::string& name) { return file_contents(Path(CAIRN_SOURCE_DIR) / "tests" / name); }

TEST_F(EditorRelease, ItsSettingsKeepEveryKeyEvenThoseThatNewActionsWouldTake) {
  const std::string text = frozen_file("editor/release/editor.json");
  must(write_text(folder / "config/editor.json", text));
  restart();
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(editor().settings.scale, 1.5);
  const nlohmann::json then = nlohmann::json::parse(text)["keys"];
  const nlohmann::json now = nlohmann::json::parse(editor().settings.text())["keys"];
  for (const auto& [id, keys] : then.items()) EXPECT_EQ(now[id], keys) << id;
  type("N");
  EXPECT_EQ(editor().brush.tool, Tool::add);
  EXPECT_EQ(editor().brush.shape, BrushShape::sphere);
}

TEST_F(EditorRelease, ItsRecoveryWorldIsOfferedWithItsHistoryCamerasAndSlots) {
  EXPECT_EQ(editor().setup.folders.of_input("/models/lamp.vox").filename(), "lamp-3e43cb83");
  must(write_text(folder / "lamp.vox", frozen_file("editor/release/lamp.vox")));
  const Path original = canonical(folder / "lamp.vox");
  const Path kept = editor().setup.folders.of_input(original);
  must(write_text(kept / "desk.json", frozen_file("editor/release/desk.json")));
  must(write_text(kept / "lamp.cairn", frozen_file("editor/release/lamp.cairn")));
  must(write_text(folder / "data/recent.json", nlohmann::json{original.string()}.dump(2)));
  const auto offer_after = [&](std::chrono::hours age) {
    last_write_time(original, last_write_time(kept / "lamp.cairn") - age);
    restart();
    editor().files.start({});
    settle();
    return editor().files.question.value_or(Question{}).title;
  };
  EXPECT_THAT(offer_after(std::chrono::hours(-1)), testing::HasSubstr("has changed"));
  EXPECT_EQ(offer_after(std::chrono::hours(1)), "Go on with your edits?");
  editor().files.answer(0);
  settle();
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(eye(), Vec3d(10, 80, 90));
  EXPECT_EQ(editor().session.saved.at(0).name, "Gate");
  EXPECT_EQ(ink_text(editor().session.slots[0]), "#010203");
  EXPECT_EQ(ink_text(editor().session.slots[1]), "minecraft:oak_slab[type=top,waterlogged=false]");
  const auto edits = [&] { return must(diff(must(cairn::open(original)).snapshot(), editor().status().world)); };
  EXPECT_EQ(edits(), (Difference{.added = 1, .removed = 1}));
  type("Ctrl+Y");
  EXPECT_EQ(edits(), (Difference{.added = 1, .removed = 1, .changed = 1}));
  type("Ctrl+Z Ctrl+Z Ctrl+Z");
  EXPECT_EQ(edits(), Difference{});
}

}  // namespace
}  // namespace cairn::editor
