#include "editor/desktop.hpp"
#include "editor/rig.hpp"
#include "windows/wine.hpp"

namespace cairn::editor {
namespace {

class EditorUnderWine : public UnderWine {
 protected:
  // Wine's desktop stays on the display where it started, and each test has a display of its own.
  EditorUnderWine() {
    shell("wineserver --kill; wineserver --wait");
    for (const char* name : {"Local/cairn", "Roaming/cairn", "Roaming/.minecraft"}) remove_all(app_data / name);
    must(save(meadow(), folder / "луг.vox"));
  }
  ~EditorUnderWine() override { shell("wineserver --kill; wineserver --wait"); }

  void start(const std::string& arguments, const std::string& variables = "") {
    desktop.start_command(variables + R"( exec wine "$CAIRN_WINDOWS/cairn-editor.exe" )" + arguments);
  }

  bool shows(const std::string& name) const {
    return eventually([&] { return desktop.title() == name + " - Cairn"; });
  }

  void give_path(const std::string& keys, const std::string& path) const {
    desktop.input(fmt::format("key {} key ctrl+a type '{}'", keys, path));
    desktop.input("key Return");
  }

  /// Returns the first .cairn file under a folder, or an empty path.
  static Path world_under(const Path& top) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top, missing)) {
      if (entry.path().extension() == ".cairn") return entry.path();
    }
    return {};
  }

  int removed_from_meadow(const Path& world) const {
    const Outcome outcome = run_cairn(folder, {"diff", "луг.vox", world, "--json"});
    return outcome.status > 1 ? 0 : nlohmann::json::parse(outcome.out)["removed"].get<int>();
  }

  const Path app_data = shell(R"(printf %s "$WINEPREFIX"/drive_c/users/*/AppData)").out;
  Desktop desktop{folder};
};

TEST_F(EditorUnderWine, AnEditSurvivesAKillInAppDataAndIsSavedUnderATypedPath) {
  start("луг.vox --backend cpu --size 800x500");
  ASSERT_TRUE(shows("луг.vox"));
  desktop.input("key r key bracketright mousemove 400 260 click 1");
  ASSERT_TRUE(eventually([&] { return removed_from_meadow(world_under(app_data / "Local/cairn")) > 50; }));
  const int removed = removed_from_meadow(world_under(app_data / "Local/cairn"));
  desktop.kill();

  start("");  // As by a double click.
  ASSERT_TRUE(eventually([&] {
    desktop.input("key Return");
    return desktop.title() == "луг.vox - Cairn";
  }));
  std::string typed = "Z:" + (folder / "mine.cairn").string();
  std::ranges::replace(typed, '/', '\\');
  give_path("ctrl+shift+s", '"' + typed + '"');
  ASSERT_TRUE(shows("mine.cairn"));
  desktop.input("key ctrl+q");
  EXPECT_EQ(desktop.finish(), std::pair(0, std::string()));
  EXPECT_EQ(removed_from_meadow(folder / "mine.cairn"), removed);
}

TEST_F(EditorUnderWine, ItStartsWithoutVulkanTakesADroppedFileAndListsTheGamesSaves) {
  const Path saves = app_data / "Roaming/.minecraft/saves";
  create_directories(saves);
  run_cairn(folder, {"convert", "луг.vox", saves / "Home", "--to", "save", "--json"}).json();
  must(save(meadow(), folder / "dropped.cairn"));
  start("луг.vox --size 800x500", "WINEDLLOVERRIDES=vulkan-1=d");
  ASSERT_TRUE(shows("луг.vox"));
  desktop.drop(folder / "dropped.cairn");
  ASSERT_TRUE(shows("dropped.cairn"));
  EXPECT_TRUE(eventually([&] {
    return desktop.shell(fmt::format("cat '{}'/Local/cairn/recent.json || true", app_data.string())).find("dropped") !=
           std::string::npos;
  }));

  desktop.input("key ctrl+o");
  ASSERT_TRUE(desktop.comes_to_rest());
  desktop.input("mousemove 237 70 click 1");  // "Minecraft saves"
  ASSERT_TRUE(desktop.comes_to_rest());
  desktop.input("key ctrl+a type Home");
  desktop.input("key Return");
  EXPECT_TRUE(shows("Home"));
}

TEST_F(EditorUnderWine, ItDrawsWithVulkanAndGrowsWithTheDisplaysScale) {
  const auto menu_height_at = [&](int dpi) {
    desktop.shell(fmt::format(
        R"(wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d {} /f && wineserver --wait)", dpi));
    start("луг.vox --backend gpu --size 1200x700");
    EXPECT_TRUE(shows("луг.vox") && desktop.comes_to_rest());
    const Image image = desktop.window();
    desktop.kill();
    EXPECT_TRUE(std::ranges::any_of(image.pixels,
                                    [](Pixel pixel) { return pixel.g > pixel.b + 30 && pixel.g > pixel.r + 20; }));
    int rows = 0;
    while (rows < image.size.height && image.at(1, rows).b < 100) ++rows;
    return rows;
  };
  const int doubled = menu_height_at(192);
  const int plain = menu_height_at(96);
  EXPECT_GT(plain, 10);
  EXPECT_NEAR(doubled, 2 * plain, 1);
}

TEST_F(EditorUnderWine, TheCommandRunsItAndPassesOnItsWordsAndItsStatus) {
  EXPECT_TRUE(windows({"view", "нет \"такого\".vox"}).refused("нет \"такого\".vox"));
}

}  // namespace
}  // namespace cairn::editor
