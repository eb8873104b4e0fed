#pragma once

#include "editor/desktop.hpp"
#include "editor/rig.hpp"
#include "support/program.hpp"

namespace cairn::editor {

/// The real program in a real window, with real input.
class EditorWindow : public testing::Test {
 protected:
  void start(const std::string& name, const std::string& options = "--backend cpu --size 1200x700") {
    desktop.start(fmt::format("'{}' {}", name, options));
    ASSERT_TRUE(shows(name));
  }

  bool shows(const std::string& name) const {
    return eventually([&] { return desktop.title() == name + " - Cairn"; });
  }

  /// What `cairn diff` finds.
  Difference between(const std::string& before, const std::string& after) const {
    const Outcome outcome = run_cairn(folder, {"diff", before, after, "--json"});
    if (outcome.status > 1) return {};
    const auto json = nlohmann::json::parse(outcome.out);
    return {json["added"], json["removed"], json["changed"]};
  }

  /// Types a path into the dialog that the keys open.
  void give_path(const std::string& keys, const std::string& path) const {
    desktop.input(fmt::format("key {} key ctrl+a type '{}'", keys, path));
    desktop.input("key Return");
  }

  std::string copied_command() const {
    desktop.shell("printf none | xclip -selection clipboard >/dev/null 2>&1");
    std::string command;
    EXPECT_TRUE(eventually([&] {
      desktop.input("key p");
      command = desktop.shell("xclip -selection clipboard -out || true");
      return command.starts_with("cairn render");
    }));
    return command;
  }

  /// Runs a whole session of edits, with the camera where it starts.
  void dig_paint_undo_redo_and_crash(const std::string& name);

  TempDir folder;
  Desktop desktop{folder};
};

class EditorBackend : public EditorWindow, public testing::WithParamInterface<std::string> {
 protected:
  /// Whether the window, between the menu and the bar, eventually shows this image.
  bool shows_image(const Image& wanted) const {
    return eventually([&] {
      desktop.input("key Escape mousemove 1270 790");
      const Image shown = desktop.window();
      if (shown.size != wanted.size) return false;
      int differing = 0;
      for (int y = 20; y < shown.size.height - 100; ++y) {
        for (int x = 0; x < shown.size.width; ++x)
          differing += std::abs(shown.at(x, y).g - wanted.at(x, y).g) > 2 ? 1 : 0;
      }
      return differing < shown.size.width * shown.size.height / 500;
    });
  }
};

}  // namespace cairn::editor
