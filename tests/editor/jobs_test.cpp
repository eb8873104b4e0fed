// Three jobs that a newcomer does from start to end, in the real window.

#include <glm/geometric.hpp>

#include "common/values.hpp"
#include "editor/village.hpp"
#include "editor/window.hpp"
#include "support/images.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

/// Aims the mouse at points of the world, through the camera of a copied command.
class Hand {
 public:
  Hand(const Desktop& desktop, const std::string& command) : desktop_(desktop) {
    const auto after = [&](const std::string& flag) {
      const std::size_t start = command.find(flag) + flag.size();
      return command.substr(start, command.find(' ', start) - start);
    };
    const glm::ivec2 size = must(cli::size_value().parse(after("--size ")));
    view.size = {size.x, size.y};
    view.set({.eye = must(cli::point_value().parse(after("--eye="))),
              .target = must(cli::point_value().parse(after("--target="))),
              .fov_degrees = std::stod(after("--fov "))});
  }

  void click(Vec3d at) const { desktop_.input(move(at) + " click 1"); }
  void drag(Vec3d from, Vec3d to) const { desktop_.input(move(from) + " mousedown 1 " + move(to) + " mouseup 1"); }

  /// Drags a box from corner to corner, and then clicks at its height.
  void span(Vec3d from, Vec3d to, double height) const {
    drag(from, to);
    click(to + Vec3d(0, height, 0));
  }

  Navigator view;

 private:
  std::string move(Vec3d to) const {
    const glm::ivec2 pixel = view.to_pixels(view.in_view(to));
    return fmt::format("mousemove {} {}", pixel.x, pixel.y);
  }

  const Desktop& desktop_;
};

void type_and_enter(const Desktop& desktop, const std::string& keys, const std::string& text) {
  desktop.input(fmt::format("key {} type '{}'", keys, text));
  desktop.input("key Return");
}

Snapshot once_written(const Path& path) {
  EXPECT_TRUE(eventually([&] { return exists(path); })) << path;
  return must(open(path)).snapshot();
}

TEST_F(EditorWindow, ALampWithAGlowingBulbIsModelledAndExportedTwice) {
  must(save(Snapshot(), folder / "other.cairn"));
  start("other.cairn", "--backend cpu --size 1000x640");
  desktop.input("key alt+n");
  ASSERT_TRUE(shows("Model.cairn"));
  const Hand first(desktop, copied_command());
  desktop.input("mousemove 700 200 keydown alt mousedown 1 mousemove 690 215 mouseup 1 keyup alt");
  const Hand hand(desktop, copied_command());
  EXPECT_GT(hand.view.eye().y, first.view.eye().y + 1);

  desktop.input("key Escape alt+x alt+z 7");
  hand.span({0.5, 0, 0.5}, {2.5, 0, 2.5}, 1);
  desktop.input("key 8");
  hand.span({0.5, 1, 0.5}, {0.5, 1, 0.5}, 10);
  desktop.input("key 3 F6 mousemove 262 327 click 1 key F6");  // The palette's Glow.
  hand.span({0.5, 11, 0.5}, {1.5, 11, 1.5}, 3);
  desktop.input("key h");
  hand.drag({0.5, 14, 0.5}, {0.5, 16, 0.5});
  desktop.input("key g 4");
  hand.click({0.5, 16, 0.5});

  type_and_enter(desktop, "ctrl+e", "lamp.vox");
  const Snapshot lamp = once_written(folder / "lamp.vox");
  const Box bounds = bounds_of(lamp);
  ASSERT_EQ(size_of(bounds), Vec3d(6, 16, 6));
  EXPECT_EQ(must(lamp.statistics()).voxels, 36 + 40 + 80);
  const auto material = [&](Vec3i cell) { return *must(lamp.view().material(bounds.min + cell)); };
  EXPECT_EQ(material({1, 14, 1}).emission, 8);
  EXPECT_EQ(material({1, 15, 1}).color, (Color{0x5d, 0xa5, 0x46}));
  EXPECT_EQ(material({2, 5, 2}).emission, 0);

  type_and_enter(desktop, "ctrl+e", "lamp.glb");
  ASSERT_TRUE(eventually([&] { return exists(folder / "lamp.glb"); })) << testing::PrintToString(folder.names());
  EXPECT_THAT(folder.read("lamp.glb"), HasSubstr("emissive"));
}

TEST_F(EditorWindow, AHutIsBuiltInASaveWalkedIntoAndExportedAsACopy) {
  write_village(folder);
  start("home", "--backend cpu --size 1000x700 --no-game-jar");
  EXPECT_EQ(Hand(desktop, copied_command()).view.eye(), Vec3d(8.5, 5.62, 2.5));
  type_and_enter(desktop, "ctrl+g", "20 18");
  desktop.input("key F7 mousemove 500 350 click --repeat 3 --delay 1 4");
  const Hand hand(desktop, copied_command());

  // The camera looks south, at the wall at Z 16.
  desktop.input("key Escape 3 n");
  hand.span({18.5, 4, 16.5}, {22.5, 4, 20.5}, 3);
  desktop.input("key r");
  hand.span({19.5, 7, 17.5}, {21.5, 7, 19.5}, -3);
  desktop.input("key z");
  hand.click({20.5, 5.5, 16});
  hand.click({20.5, 4.5, 16});
  type_and_enter(desktop, "i", "oak door");
  hand.click({20.5, 4, 16.4});
  type_and_enter(desktop, "i", "oak stairs");
  hand.drag({18.5, 7, 16.5}, {22.5, 7, 16.5});
  type_and_enter(desktop, "i", "oak fence");
  desktop.input("keydown shift");
  hand.drag({15.5, 4, 12.5}, {19.5, 4, 12.5});
  desktop.input("keyup shift");

  desktop.input("key Tab keydown w");
  EXPECT_TRUE(eventually([&] {
    return glm::distance(Hand(desktop, copied_command()).view.eye(), Vec3d(20.5, 5.62, 19.7)) < 0.1;
  })) << copied_command();
  desktop.input("keyup w key Tab ctrl+e Return");

  ASSERT_TRUE(eventually([&] { return exists(folder / "home edited/level.dat"); }));
  const Snapshot copy = once_written(folder / "home edited");
  EXPECT_EQ(block_at(copy, {18, 6, 20}), "oak_planks");
  EXPECT_EQ(block_at(copy, {20, 4, 18}), "air");
  EXPECT_THAT(block_at(copy, {20, 4, 16}), HasSubstr("oak_door[facing=south,half=lower"));
  EXPECT_THAT(block_at(copy, {20, 5, 16}), HasSubstr("oak_door[facing=south,half=upper"));
  EXPECT_THAT(block_at(copy, {21, 7, 16}), HasSubstr("oak_stairs[facing=south,half=bottom,shape=straight"));
  EXPECT_EQ(block_at(copy, {16, 4, 12}), "oak_fence[east=true,north=false,south=false,waterlogged=false,west=true]");
  EXPECT_THAT(block_at(copy, {19, 4, 12}), HasSubstr("east=false"));
  EXPECT_EQ(between("home", "home edited"), (Difference{.added = 48 + 5 + 3, .changed = 2}));
}

TEST_P(EditorBackend, AVillageIsFoundAndItsPictureAtNightIsThatOfTheViewAndOfTheCommand) {
  write_village(folder);
  start("home", "--size 400x360 --scale 0.5 --no-game-jar --backend " + GetParam());
  type_and_enter(desktop, "ctrl+f", "village");
  ASSERT_TRUE(eventually([&] { return Hand(desktop, copied_command()).view.eye().x > 50; }));
  desktop.input("key F8 mousemove 132 68 click 1 key F5 mousemove 54 220 click 1 key F8");  // Night, and 4 samples.
  const std::string command = copied_command();
  ASSERT_THAT(command, HasSubstr("--samples 4 --shading path --time 22:00"));
  type_and_enter(desktop, "ctrl+r", "night");
  ASSERT_TRUE(eventually([&] { return exists(folder / "night.png"); }));
  desktop.shell(command + " --backend cpu");
  const Image night = decode_png(folder.read("night.png"));
  EXPECT_TRUE(night == decode_png(folder.read("view.png")));
  EXPECT_LT(night.at(200, 5).g, 60);
  EXPECT_GT(std::ranges::count_if(night.pixels, [](Pixel pixel) { return pixel.r > 100 && pixel.r > pixel.b; }), 40)
      << "the torches light the ground";
  EXPECT_TRUE(shows_image(night));
  desktop.input("key ctrl+q");
  EXPECT_EQ(desktop.finish(), std::pair(0, std::string()));
}

}  // namespace
}  // namespace cairn::editor
