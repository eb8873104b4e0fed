// Tests the path-traced view, and that pictures equal those of the copied command.

#include <thread>

#include "editor/rig.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace cairn::editor {
namespace {

class EditorLight : public Rig {
 protected:
  EditorLight() {
    World lamp;
    must(lamp.apply(Add{Box{{0, 0, 0}, {7, 1, 7}}, kRock}));
    must(lamp.apply(Add{Box{{3, 2, 3}, {4, 5, 4}}, Material{.color = {255, 200, 100}, .emission = 4}}));
    open("lamp.vox", lamp.snapshot());
    editor().viewport.navigator.size = {48, 32};
    look({11.23456, 9.87654, 14.1}, {0, 2, 0});
    editor().viewport.lighting.samples = 8;
  }

  /// Runs the command that a key copies, with another output.
  void run_copied(const char* key, const std::string& output) {
    type(key);
    std::string line = clipboard.substr(clipboard.find("render"));
    const std::size_t name = line.find("-o ") + 3;
    line.replace(name, line.find(' ', name) - name, output);
    const Outcome outcome = run_line(folder, line + " --backend cpu");
    EXPECT_EQ(outcome.status, 0) << clipboard << outcome.err;
  }

  /// Does the window's work until the path tracer has no more, and returns its images.
  std::vector<Image> traced_images() {
    Viewport& viewport = editor().viewport;
    std::vector<Image> images;
    do {
      must(viewport.draw(0, [&](const Scene& /*scene*/, const RenderOptions& options, Frame& /*frame*/) {
        EXPECT_EQ(options.shading, Shading::lit);
        return Result<void>();
      }));
      wait(1);
      if (auto image = viewport.refiner.take()) images.push_back(must(std::move(*image)));
      std::this_thread::yield();
    } while (viewport.refiner.is_tracing());
    return images;
  }
};

TEST_F(EditorLight, TheViewIsRefinedToTheCommandsPictureAndStartsAgainAfterAnEdit) {
  type("F5");
  const std::vector<Image> images = traced_images();
  ASSERT_EQ(images.size(), 4);
  EXPECT_EQ(images.front().size, (Size{12, 8}));
  run_copied("P", "view.png");
  EXPECT_TRUE(images.back() == decode_png(folder.read("view.png")));

  hover({0, 2, 0});
  EXPECT_TRUE(traced_images().empty());
  EXPECT_EQ(editor().viewport.due(), kNever);
  click({0, 2, 0});
  run_copied("P", "view.png");
  EXPECT_TRUE(traced_images().back() == decode_png(folder.read("view.png")));
}

TEST_F(EditorLight, InputIsTakenWhileALongPictureIsTracedAndThatThenStops) {
  Viewport& viewport = editor().viewport;
  viewport.refiner.start(viewport.scene(), {.size = {64, 64}, .shading = Shading::path, .samples = kMaxPathSamples}, 0);
  while (viewport.refiner.samples() < 16) wait(0.01);
  const Snapshot before = world();
  click({0, 2, 0});
  EXPECT_NE(must(diff(before, world())), Difference{});
  EXPECT_TRUE(viewport.refiner.is_tracing());
  EXPECT_TRUE(traced_images().empty());
}

TEST_F(EditorLight, EachChoiceOfThePanelGivesTheSameFileAsTheCommand) {
  must(write_png({{2, 1}, {{255, 0, 0}, {0, 0, 255}}}, folder / "sky.png"));
  Lighting& lighting = editor().viewport.lighting;
  const std::vector<std::function<void()>> changes{[&] { lighting.minute = 21 * 60 + 35; },
                                                   [&] { type("F5"); },
                                                   [&] { lighting.minute.reset(); },
                                                   [&] { lighting.exposure = -1.3; },
                                                   [&] { lighting.sky = Lighting::SkyChoice::even; },
                                                   [&] { type("Alt+Comma"); },
                                                   [&] { lighting.ground = false; },
                                                   [&] { lighting.aperture = 1.5; },
                                                   [&] { type("Shift+F"); },
                                                   [&] { editor().session.picture_size = {20, 30}; },
                                                   [&] {
                                                     editor().files.ask_for_sky();
                                                     choose(folder / "sky.png");
                                                   },
                                                   [&] { type("Alt+7"); }};
  std::string last;
  for (std::size_t step = 0; step < changes.size(); ++step) {
    changes[step]();
    type("Ctrl+R");
    choose(folder / std::to_string(step));
    run_copied("P", "command.png");
    const std::string own = folder.read(fmt::format("{}.png", step));
    EXPECT_TRUE(own == folder.read("command.png")) << clipboard;
    EXPECT_TRUE(std::exchange(last, own) != own) << clipboard;
  }
}

TEST_F(EditorLight, ATurntableIsWrittenAsFramesOrAsAVideoAndAsksBeforeItReplacesAny) {
  editor().session.turntable_frames = 3;
  type("F5 Ctrl+Shift+R");
  choose(folder / "turn.png");
  run_copied("Shift+P", "command.png");
  for (const char* number : {"_0000.png", "_0001.png", "_0002.png"})
    EXPECT_TRUE(folder.read(std::string("turn") + number) == folder.read(std::string("command") + number)) << number;
  EXPECT_NE(folder.read("turn_0000.png"), folder.read("turn_0001.png"));
  type("Ctrl+Shift+R");
  choose(folder / "turn.gif");
  EXPECT_TRUE(folder.read("turn.gif").starts_with("GIF")) << notices();

  type("Ctrl+R");
  choose(folder / "still.mp4");
  EXPECT_THAT(notices(), testing::HasSubstr("must end in .png"));
  remove(folder / "turn_0000.png");
  type("Ctrl+Shift+R");
  choose(folder / "turn.png");
  EXPECT_THAT(editor().files.question.value_or(Question{}).text, testing::HasSubstr("turn_0001.png"));
}

TEST_F(EditorLight, ATurntableThatIsTooLargeForAGifIsRefused) {
  editor().session.picture_size = Size{3840, 2160};
  editor().session.turntable_frames = 130;
  type("Ctrl+Shift+R");
  choose(folder / "turn.gif");
  EXPECT_THAT(notices(), testing::HasSubstr("1,073,741,824 pixels in all"));
  EXPECT_FALSE(exists(folder / "turn.gif"));
}

}  // namespace
}  // namespace cairn::editor
