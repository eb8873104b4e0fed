// The blocks that the game draws in code, and the installed game's jar.

#include <gmock/gmock.h>

#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "render/reference_caster.hpp"
#include "render/test_pack.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

/// Adds an entity's texture in which each texel's red and green are its coordinates.
void add_chart(TestPack& pack, const std::string& name, Size size = {64, 64}) {
  Image image{.size = size};
  for (int i = 0; i < size.width * size.height; ++i)
    image.pixels.push_back({static_cast<std::uint8_t>(i % size.width), static_cast<std::uint8_t>(i / size.width), 7});
  pack.texture("chart", image);
  pack.files[fmt::format("assets/minecraft/textures/entity/{}.png", name)] =
      pack.files["assets/minecraft/textures/block/chart.png"];
}

/// Returns the colour that a ray along `way` sees of a block. It passes through `point`, in sixteenths.
Pixel texel_seen(const TestPack& pack, const std::string& state, Vec3d point, Vec3d way) {
  VoxelModel model;
  model.set({0, 0, 0}, model.add(must(block_material(state))));
  RenderOptions options =
      flat_options({.eye = point / 16.0 - 2.0 * way, .target = point / 16.0, .fov_degrees = 0.1}, {1, 1});
  options.blocks = pack.opened();
  return draw_frame(model.snapshot(), options).image.pixels[0];
}

TEST(EntityModels, ShowTheTexelsThatTheGamePutsOnEachFace) {
  TestPack pack;
  for (const char* name : {"chest/normal", "chest/normal_left", "chest/copper_exposed", "bed/red", "shulker/shulker"})
    add_chart(pack, name);
  for (const char* name : {"signs/oak", "signs/hanging/oak", "creeper/creeper"}) add_chart(pack, name, {64, 32});
  const Vec3d north(0, 0, -1);
  const Vec3d down(0, -1, 0);
  EXPECT_EQ(texel_seen(pack, "chest[facing=south]", {1.5, 0.5, 8}, north), (Pixel{55, 33, 7}));
  EXPECT_EQ(texel_seen(pack, "chest[facing=east]", {8, 0.5, 14.5}, {-1, 0, 0}), (Pixel{55, 33, 7}));
  EXPECT_EQ(texel_seen(pack, "waxed_exposed_copper_chest[facing=south]", {1.5, 0.5, 8}, north), (Pixel{55, 33, 7}));
  EXPECT_EQ(texel_seen(pack, "chest[facing=south,type=left]", {0.5, 0.5, 8}, north), (Pixel{57, 33, 7}));
  EXPECT_EQ(texel_seen(pack, "red_bed[facing=north,part=head]", {0.5, 8, 0.5}, down), (Pixel{6, 6, 7}));
  EXPECT_EQ(texel_seen(pack, "shulker_box[facing=south]", {0.5, 15.5, 8}, north), (Pixel{16, 0, 7}));
  EXPECT_EQ(texel_seen(pack, "oak_wall_sign[facing=south]", {0.3, 12, 8}, north), (Pixel{2, 2, 7}));
  EXPECT_EQ(texel_seen(pack, "oak_hanging_sign[rotation=0]", {1.5, 9.5, 8}, north), (Pixel{2, 14, 7}));
  EXPECT_EQ(texel_seen(pack, "creeper_head[rotation=8]", {4.5, 7.5, 8}, north), (Pixel{8, 8, 7}));
  EXPECT_EQ(texel_seen(pack, "creeper_wall_head[facing=south]", {4.5, 11.5, 8}, north), (Pixel{8, 8, 7}));
}

TEST(EntityModels, OldChestsHaveTheirOwnLayoutAndAPacksModelOrMissingTextureWins) {
  TestPack pack;
  const Vec3d north(0, 0, -1);
  const Color plain = must(block_material("chest")).color;
  EXPECT_EQ(texel_seen(pack, "chest[facing=south]", {1.5, 0.5, 8}, north), (Pixel{plain.r, plain.g, plain.b}));
  add_chart(pack, "chest/normal");
  add_chart(pack, "chest/normal_double", {128, 64});
  EXPECT_EQ(texel_seen(pack, "chest[facing=south]", {1.5, 0.5, 8}, north), (Pixel{14, 42, 7}));
  EXPECT_EQ(texel_seen(pack, "chest[facing=south,type=left]", {0.5, 0.5, 8}, north), (Pixel{29, 42, 7}));
  pack.block("chest", "quarters");
  EXPECT_EQ(texel_seen(pack, "chest[facing=south]", {1.5, 0.5, 8}, north), kB);
}

class InstalledJar : public testing::Test {
 protected:
  InstalledJar() {
    VoxelModel model;
    model.set({0, 0, 0}, model.add(must(block_material("stone"))));
    must(save(model.snapshot(), home / "w.cairn"));
    run_line(home, "convert w.cairn w.schem --game-version 1.20.1 --json").json();
  }

  void install(const std::string& path, int data_version, const std::string& block = "stone") const {
    TestPack pack;
    pack.block(block, "quarters");
    pack.files["version.json"] =
        nlohmann::json{{"name", std::to_string(data_version)}, {"world_version", data_version}, {"pack_version", 9}}
            .dump();
    create_directories((home / path).parent_path());
    pack.zipped(home, path);
  }

  Outcome run(std::vector<std::string> words) const {
    words.insert(words.begin(),
                 {"-u", "CAIRN_MINECRAFT", "-u", "XDG_DATA_HOME", "HOME=" + home.path().string(), CAIRN_PROGRAM});
    return run_program("/usr/bin/env", home, words);
  }
  Outcome draw(std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"render", "w.schem", "-o", "a.png", "--size", "8x8", "--backend", "cpu", "--json"});
    return run(words);
  }
  nlohmann::json version(const std::vector<std::string>& words = {}) const {
    return draw(words).json()["game_jar"]["version"];
  }

  TempDir home;
};

TEST_F(InstalledJar, IsTheWorldsVersionOrTheClosestThatHasItsBlocks) {
  EXPECT_EQ(version(), nullptr);
  install(".minecraft/versions/far/far.jar", 4000);
  install(".minecraft/versions/near/near.jar", 3460, "dirt");
  create_directories(home / ".minecraft/versions/fabric");
  home.write(".minecraft/versions/fabric/fabric.jar", zip_of({{"META-INF/MANIFEST.MF", "stub"}}));
  EXPECT_EQ(version(), "4000");
  EXPECT_EQ(draw().err, "");
  install(".local/share/PrismLauncher/libraries/com/mojang/minecraft/1.20.1/minecraft-1.20.1-client.jar", 3465);
  EXPECT_EQ(version(), "3465");
  EXPECT_EQ(version({"--no-game-jar"}), nullptr);
  EXPECT_EQ(version({"--pack", ".minecraft/versions/far/far.jar"}), nullptr);

  TestPack resources;
  resources.files["pack.mcmeta"] = R"({"pack": {"pack_format": 9}})";
  EXPECT_EQ(version({"--pack", resources.zipped(home, "resources.zip").string()}), "3465");

  run({"convert", "w.schem", "with.glb", "--json"}).json();
  run_line(home, "convert w.schem without.glb --json").json();
  EXPECT_EQ(home.read("with.glb"), home.read("without.glb"));
}

TEST_F(InstalledJar, ADamagedOneGivesAWarningAndPlainColours) {
  draw().json();
  const std::string plain = home.read("a.png");
  install(".minecraft/versions/a/a.jar", 3465);
  draw().json();
  EXPECT_NE(home.read("a.png"), plain);
  home.write(".minecraft/versions/a/a.jar", home.read(".minecraft/versions/a/a.jar").substr(0, 300));
  EXPECT_THAT(draw().err, testing::HasSubstr("a.jar"));
  EXPECT_EQ(home.read("a.png"), plain);
}

}  // namespace
}  // namespace cairn
