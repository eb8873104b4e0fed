// Tests how the tools place blocks. tests/edit has the rules themselves.

#include <thread>

#include "cairn/blocks.hpp"
#include "editor/rig.hpp"
#include "editor/village.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

class EditorBuilding : public Rig {
 protected:
  EditorBuilding() {
    write_village(folder);
    open_input(folder / "home");
    look({10, 20, 26}, {10, 4, 12});
  }

  void hold(const std::string& block) { editor().choose_block(must(block_material(block))); }
  std::string at(Vec3i cell) { return block_at(world(), cell); }
};

TEST_F(EditorBuilding, ADraggedFenceReplacesTuftsJoinsRoundACornerAndPartsWhenCut) {
  hold("oak_fence");
  drag({{5.5, 4, 12.5}, {13.5, 4, 12.5}, {15.5, 4, 16.5}});
  EXPECT_THAT(at({8, 4, 12}), HasSubstr("oak_fence[east=true,north=false,south=false"));
  EXPECT_EQ(at({8, 5, 12}), "air");
  EXPECT_THAT(at({15, 4, 16}), HasSubstr("north=true"));
  type("R");
  click({9.5, 5, 12.5});
  EXPECT_THAT(at({8, 4, 12}), HasSubstr("east=false"));
  type("Ctrl+Z Ctrl+Z");
  EXPECT_EQ(at({8, 4, 12}), "short_grass");
}

TEST_F(EditorBuilding, ADoorIsWholeWithAnyBrushAndItsGhostShowsIt) {
  editor().brush.size = 9;
  type("N");
  hold("oak_door");
  hover({10.5, 4, 15.5});
  EXPECT_THAT(block_at(editor().viewport.ghost(), {10, 5, 15}), HasSubstr("facing=north,half=upper"));
  const Snapshot before = world();
  drag({{10.5, 4, 15.5}, {14.5, 4, 15.5}});
  EXPECT_EQ(must(diff(before, world())), Difference{.added = 2});
}

TEST_F(EditorBuilding, AMirrorTurnsStairsAndAPickedBlockFollowsTheViewUnlessThatIsSwitchedOff) {
  editor().session.symmetry = {{false, false, true}, {0, 0, 16}};
  hold("oak_stairs");
  click({10.5, 4, 18.5});
  EXPECT_THAT(at({10, 4, 18}), HasSubstr("facing=north"));
  EXPECT_THAT(at({10, 4, 13}), HasSubstr("facing=south"));
  editor().session.symmetry = {};
  for (const bool follows_game : {true, false}) {
    editor().brush.follows_game = follows_game;
    editor().controls.set_modifiers({.alt = true});
    click({10.5, 5, 13.8});
    editor().controls.set_modifiers({});
    click({6.5, 4, 16.5});
    EXPECT_THAT(at({6, 4, 16}), HasSubstr(follows_game ? "facing=north" : "facing=south"));
    type("Ctrl+Z");
  }
}

TEST_F(EditorBuilding, APatternIsReplacedOnlyInTheSelectionAndAMistakeIsExplained) {
  hold("oak_stairs");
  look({26, 20, 16}, {10, 4, 16});
  drag({{10.5, 4, 14.5}, {10.5, 4, 18.5}});
  const auto replace = [&](const std::string& from, const std::string& to) {
    editor().change([=, ink = editor().ink()](Workbench& bench) {
      bench.select(Box{{0, 0, 0}, {20, 9, 16}});
      bench.replace(from, to, ink);
    });
    settle();
  };
  hold("brick_stairs");
  replace("*_Stairs ", "");
  EXPECT_THAT(at({10, 4, 16}), HasSubstr("brick_stairs[facing=west"));
  EXPECT_THAT(at({10, 4, 17}), HasSubstr("oak_stairs"));
  replace("short grass", "air");
  EXPECT_THAT(notices(), HasSubstr("Voxels changed: 11"));
  replace("oak_stiars", "stone");
  EXPECT_THAT(notices(), HasSubstr("oak_stairs"));
  EXPECT_EQ(editor().status().failure, "");
}

TEST_F(EditorBuilding, AnIconHasThePacksTexture) {
  for (const char* kind : {"blockstates", "models/block", "textures/block"})
    create_directories(folder / "pack/assets/minecraft" / kind);
  folder.write("pack/assets/minecraft/blockstates/stone.json", R"({"variants": {"": {"model": "block/stone"}}})");
  folder.write("pack/assets/minecraft/models/block/stone.json",
               R"({"elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#top"}}}],
                   "textures": {"top": "block/stone"}})");
  must(write_png({{2, 2}, {{255, 0, 0}, {0, 0, 255}, {255, 0, 0}, {0, 0, 255}}},
                 folder / "pack/assets/minecraft/textures/block/stone.png"));
  const BlockModels models = must(BlockModels::open(std::array{folder / "pack"}));
  const auto icon = [&] { return editor().icons.of(must(block_material("stone")), 32, models); };
  for (icon(); editor().icons.busy(); settle()) std::this_thread::yield();
  ASSERT_NE(icon(), nullptr);
  EXPECT_GT(std::ranges::count_if(icon()->pixels, [](Pixel pixel) { return pixel.r > 150 && pixel.b < 60; }), 40);
  EXPECT_GT(std::ranges::count_if(icon()->pixels, [](Pixel pixel) { return pixel.b > 150 && pixel.r < 60; }), 40);
  EXPECT_EQ(icon()->at(0, 0).a, 0);
}

}  // namespace
}  // namespace cairn::editor
