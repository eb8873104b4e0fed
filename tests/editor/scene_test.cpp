#include <nlohmann/json.hpp>
#include <random>

#include "editor/rig.hpp"
#include "kit/json_text.hpp"

namespace cairn::editor {
namespace {

class EditorScene : public Rig {
 protected:
  EditorScene() {
    World cube;
    must(cube.apply(Add{Box{{0, 0, 0}, {5, 5, 5}}, Color{200, 30, 30}}));
    must(save(cube.snapshot(), folder / "cube.cairn"));
    must(save(meadow(), folder / "meadow.cairn"));
  }

  void write_scene(const std::string& text) {
    const Path path = folder.write("scene.json", text);
    last_write_time(path, last_write_time(path) + std::chrono::seconds(++writes_));
    wait(1);
  }

  void open_scene_of(const std::string& text) {
    write_scene(text);
    editor().files.open(folder / "scene.json");
    settle();
    look_down();
  }

  LodReport groups_drawn() {
    Frame frame;
    editor().viewport.pacer.redraw(editor().viewport.navigator.size);
    must(editor().viewport.draw(0, [&](const Scene& scene, const RenderOptions& options, Frame& /*own*/) {
      return renderer_.draw(scene, options, frame);
    }));
    return frame.lod;
  }

 private:
  Renderer renderer_;
  int writes_ = 0;
};

TEST_F(EditorScene, AModelDroppedOnAWorldMakesASceneAndIsDraggedOverTheGround) {
  editor().files.open(folder / "meadow.cairn");
  settle();
  look_down();
  type("O");
  hover({15.5, 10, 80.5});
  editor().controls.drop(folder / "cube.cairn");
  settle();
  const auto stored = [&] { return must(open_scene(folder / "meadow scene.json")).objects(); };
  ASSERT_EQ(stored().size(), 1);
  EXPECT_EQ(stored()[0].low, Vec3d(13, 10, 78));

  drag({{16, 13, 81}, {46, 13, 41}});
  EXPECT_EQ(stored()[0].low, Vec3d(43, 40, 38));
  type("Y Y");
  EXPECT_EQ(stored()[0].transform.rotation.y, 90);
  EXPECT_NEAR(stored()[0].low.x, 43, 0.01);
  type("Delete");
  EXPECT_TRUE(stored().empty());
  type("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
  EXPECT_EQ(stored().at(0).low, Vec3d(13, 10, 78));
}

TEST_F(EditorScene, AClickThroughAHoleInAnObjectDoesNotChooseIt) {
  World ring;
  must(ring.apply(Add{Box{{0, 0, 0}, {19, 0, 19}}, Color{200, 30, 30}}));
  must(ring.apply(Remove{Box{{5, 0, 5}, {14, 0, 14}}}));
  must(save(ring.snapshot(), folder / "ring.cairn"));
  open_scene_of(R"({"world": "meadow.cairn", "objects": [{"model": "ring.cairn", "position": [10, 10, 70]}]})");
  type("O");
  click({20, 11, 80});
  EXPECT_FALSE(editor().status().object);
  click({12, 11, 72});
  EXPECT_TRUE(editor().status().object);
}

TEST_F(EditorScene, SavingItsImportedWorldKeepsTheObjectsAndNamesTheNewWorld) {
  must(save(meadow(), folder / "meadow.npy"));
  open_scene_of(R"({"world": "meadow.npy", "objects": [{"model": "cube.cairn", "position": [10, 10, 10]}]})");
  click({15, 10, 80});
  type("Ctrl+S");
  choose(folder / "dug.cairn");
  EXPECT_EQ(editor().status().world_file, canonical(folder / "dug.cairn"));
  EXPECT_EQ(editor().viewport.scene().object_count(), 1);
  EXPECT_FALSE(must(must(open_scene(folder / "scene.json")).world().view().solid({15, 9, 80})));

  type("O");
  click({13, 16, 13});
  ASSERT_TRUE(editor().status().object);
  type("Ctrl+X");
  EXPECT_EQ(editor().viewport.scene().object_count(), 1);
}

TEST_F(EditorScene, AWorldThatIsOpenedWithoutItsSceneSaysWhereThatIs) {
  folder.write("meadow scene.json", R"({"world": "meadow.cairn"})");
  editor().files.open(folder / "meadow.cairn");
  settle();
  EXPECT_THAT(notices(), testing::HasSubstr("meadow scene.json"));
}

TEST_F(EditorScene, MovesAndStrokesShareOneHistoryAndTheFileKeepsItsComments) {
  const auto text = [](const char* position) {
    return fmt::format(
        "\xEF\xBB\xBF// Mine\r\n{{\"world\": \"meadow.cairn\", \"objects\": [\r\n  {{\"model\": \"cube.cairn\", "
        "/* ] */ \"position\": {}}} // The well\r\n]}}\r\n",
        position);
  };
  open_scene_of(text("[10,10,80]"));
  type("O");
  click({13, 16, 83});
  type("Right R");
  click({80, 10, 80});
  EXPECT_EQ(folder.read("scene.json"), text("[11, 10, 80]"));
  type("Ctrl+Z");
  EXPECT_TRUE(solid({80, 9, 80}));
  type("Ctrl+Z");
  EXPECT_EQ(folder.read("scene.json"), text("[10,10,80]"));
  type("Ctrl+Y Ctrl+Y");
  EXPECT_EQ(folder.read("scene.json"), text("[11, 10, 80]"));
  EXPECT_GT(must(diff(meadow(), must(cairn::open(folder / "meadow.cairn")).snapshot())).removed, 0);
}

TEST_F(EditorScene, AChangedFileIsReloadedWithItsLodGroupsRightAndAMistakeInItLosesNothing) {
  const auto group = [](int x, double threshold) {
    return fmt::format(
        R"({{"position": [{}, 10, 80], "lod": {{"levels": ["cube.cairn", "cube.cairn"], "thresholds": [{}]}}}})", x,
        threshold);
  };
  const auto scene = [](const std::string& objects) {
    return R"({"world": "meadow.cairn", "objects": [)" + objects + "]}";
  };
  const auto levels = [&] {
    std::vector<std::optional<int>> found;
    for (const LodReport::Group& each : groups_drawn().groups) found.push_back(each.level);
    return found;
  };
  open_scene_of(scene(group(10, 0.001)));
  EXPECT_THAT(levels(), testing::ElementsAre(0));
  write_scene(scene(group(10, 0.9) + ", " + group(30, 0.001)));
  EXPECT_THAT(levels(), testing::ElementsAre(1, 0));
  EXPECT_EQ(groups_drawn().assigned_levels, 4);

  write_scene(scene(group(10, 0.9) + ", oops"));
  EXPECT_THAT(notices(), testing::HasSubstr("not valid JSON"));
  type("O");
  click({13, 16, 83});
  type("Left");
  EXPECT_THAT(editor().status().failure, testing::HasSubstr("another program"));
  EXPECT_THAT(folder.read("scene.json"), testing::HasSubstr("oops"));
  EXPECT_THAT(levels(), testing::ElementsAre(1, 0));

  write_scene(R"({"world": "cube.cairn"})");
  EXPECT_EQ(bounds_of(world()), (Box{{0, 0, 0}, {5, 5, 5}}));
}

TEST(JsonText, RandomChangesEqualThoseOfAParsedDocumentAndKeepEveryComment) {
  std::mt19937 random(9);
  constexpr std::array kBlanks{"", " ", "\n  ", "\r\n\t", "/* ], \" */", " // },\n"};
  const auto blank = [&] { return std::string(kBlanks.at(random() % kBlanks.size())); };
  const auto parse = [](const std::string& text) { return nlohmann::json::parse(text, nullptr, true, true); };
  for (int round = 0; round < 300; ++round) {
    std::string text = blank() + "[" + blank();
    for (std::size_t left = random() % 4; left > 0; --left) {
      text += R"({"a\"}": [1, {}], "\u0062": -2e3})" + blank() + (left > 1 ? "," + blank() : "");
    }
    JsonText json(text + "]" + blank());
    nlohmann::json expected = parse(json.text());
    const auto slashes = std::ranges::count(json.text(), '/');
    for (int change = 0; change < 6; ++change) {
      const std::size_t item = random() % (expected.size() + 1);
      if (item == expected.size()) {
        json.append(json.root(), "{}");
        expected.push_back(nlohmann::json::object());
      } else if (random() % 2 == 0) {
        json.erase(json.root(), item);
        expected.erase(item);
      } else {
        json.set(json.items(json.root())[item], "b", "[7]");
        expected[item]["b"] = {7};
      }
      ASSERT_EQ(parse(json.text()), expected) << text;
      ASSERT_EQ(std::ranges::count(json.text(), '/'), slashes) << text;
    }
  }
}

}  // namespace
}  // namespace cairn::editor
