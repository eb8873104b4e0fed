#include "editor/rig.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

class EditorSettings : public Rig {
 protected:
  void settings_are(const std::string& text) {
    must(write_text(folder / "config/editor.json", text));
    restart();
  }
};

TEST_F(EditorSettings, KeysAreReboundAsPeopleTypeThemAndLeaveTheirOldActions) {
  settings_are(
      "\xEF\xBB\xBF{\r\n\r\n // Mine\r\n \"keys\": {\"Add\": [\"r\", \"control + page up\"], \"paint\": \"\", "
      "\"fly_ahead\": \"z\"}\r\n}");
  EXPECT_EQ(notices(), "");
  type("M T G");
  EXPECT_EQ(editor().brush.tool, Tool::select);
  for (const char* key : {"R", "Ctrl+PageUp"}) {
    type(fmt::format("M {}", key));
    EXPECT_EQ(editor().brush.tool, Tool::add);
  }
  EXPECT_EQ(editor().settings.key_of("remove"), "");
  EXPECT_EQ(editor().settings.key_of("sphere"), "Z");
  EXPECT_EQ(editor().settings.key_of("fly_ahead"), "Z");
}

TEST_F(EditorSettings, AFilePastTheLimitIsRefused) {
  settings_are("{}");
  resize_file(folder / "config/editor.json", (64 << 20) + 1);
  restart();
  EXPECT_THAT(notices(), HasSubstr("limit of 64 MiB"));
}

TEST_F(EditorSettings, EachMistakeIsNamedAndTheRestStillCounts) {
  settings_are(R"({"keys": {"add": "Hyper+T", "dig": "D", "box": "N", "line": "n"}, "scale": 9})");
  EXPECT_THAT(notices(),
              testing::AllOf(HasSubstr("keys.add: 'Hyper+T' is no key"), HasSubstr("keys.dig: there is no such"),
                             HasSubstr("keys.line: N is also given to box"), HasSubstr("scale: expected")));
  EXPECT_EQ(editor().settings.key_of("add"), "T");
  EXPECT_EQ(editor().settings.key_of("box"), "N");
  settings_are("{\n  keys\n}");
  EXPECT_THAT(notices(), HasSubstr("line 2"));
}

TEST_F(EditorSettings, MouseButtonsAreReboundAndEachMistakeIsNamed) {
  settings_are(
      R"({"mouse": {"Orbit": "right", "fly": ["ctrl + Right", "Back"], "tool": "Wheel", "zoom": "Right", "spin": ""}})");
  EXPECT_THAT(notices(), testing::AllOf(HasSubstr("mouse.tool: the wheel"), HasSubstr("mouse.zoom: Right is also"),
                                        HasSubstr("mouse.spin: there is no such")));
  open("meadow.cairn");
  const Vec3d before = eye();
  hover({48, 40, 40});
  editor().controls.press(Button::right);
  editor().controls.point(Point(10, 10), {40, 0});
  EXPECT_NE(eye(), before);
  editor().controls.release(Button::right);
  editor().controls.press(Button::middle);
  EXPECT_FALSE(editor().controls.dragging());
  editor().controls.press(Button::back);
  EXPECT_TRUE(editor().controls.flying());
}

TEST_F(EditorSettings, TheChoiceOfATrackpadIsWrittenAmongTheUsersOwnLines) {
  settings_are("{\n  // Mine\n  \"scale\": 2\n}\n");
  type("Ctrl+Shift+T");
  EXPECT_EQ(folder.read("config/editor.json"), "{\n  // Mine\n  \"scale\": 2,\n  \"trackpad\": true\n}\n");
  restart();
  EXPECT_TRUE(editor().settings.mouse.is_trackpad);
}

TEST_F(EditorSettings, NoTwoActionsStartWithTheSameKey) {
  const Settings settings;
  for (const Action& each : actions()) {
    for (const Chord& chord : settings.keys_of(each)) EXPECT_EQ(settings.action_of(chord, !each.run), &each) << each.id;
  }
}

TEST_F(EditorSettings, TheWrittenFileGivesEveryActionAKeyOfItsOwnAndIsReadWhileTheEditorRuns) {
  std::string text = Settings().text();
  text.replace(text.find(R"("add": "T")"), 10, R"("add": "F9")");
  must(write_text(folder / "config/editor.json", text));
  wait(1);
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(editor().settings.text(), text);
  for (const Action& each : actions()) EXPECT_NE(editor().settings.key_of(each.id), "") << each.id;
}

}  // namespace
}  // namespace cairn::editor
