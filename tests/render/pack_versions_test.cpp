// Tests jars of other versions, overlays and colour maps.

#include <gmock/gmock.h>

#include "minecraft/made_saves.hpp"
#include "render/test_pack.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

/// A pack with a cube of each of these colours, as a model and a texture of that name.
TestPack pack_of_cubes() {
  TestPack pack;
  for (const auto& [name, color] : {std::pair("red", kR), {"green", kG}, {"blue", kB}}) {
    pack.texture(name, {{1, 1}, {color}});
    pack.model(name, fmt::format(R"({{"parent": "block/cube", "textures": {{"all": "block/{}"}}}})", name));
  }
  return pack;
}

/// Draws the file "input" in `folder` with the packs there, and returns the middle pixel.
Pixel drawn_through(const TempDir& folder, const std::string& packs, const std::string& view = "top") {
  const Outcome run = run_line(
      folder,
      fmt::format("render input -o a.png --size 1x1 --view {} --ortho-height 0.5 --shading flat {}", view, packs));
  EXPECT_EQ(run.err, "");
  const Pixel pixel = decode_png(folder.read("a.png")).pixels.at(0);
  std::filesystem::remove(folder / "a.png");
  return pixel;
}

void write_one_block(const TempDir& folder, const std::string& state) {
  folder.write("input", made::nbt_file(made::sponge_row({state}, {{"DataVersion", made::integer(5023)}})));
}

TEST(PackVersions, AnEarlierJarDrawsBlocksUnderTheNamesAndPropertiesOfItsTime) {
  TestPack jar = pack_of_cubes();
  for (const char* name : {"chain", "grass", "grass_path", "sign", "stone_slab"}) jar.block(name, "green");
  jar.states("cauldron", R"({"variants": {"level=0": {"model": "block/red"}, "level=2": {"model": "block/blue"}}})");
  jar.states("cobblestone_wall", R"({"multipart": [{"when": {"east": "true"}, "apply": {"model": "block/green"}},
                                                   {"when": {"east": false}, "apply": {"model": "block/red"}}]})");
  const TempDir folder;
  jar.zipped(folder, "jar");
  for (const auto& [state, color] : {std::pair("iron_chain", kG),
                                     {"short_grass", kG},
                                     {"dirt_path", kG},
                                     {"oak_sign", kG},
                                     {"smooth_stone_slab", kG},
                                     {"cauldron", kR},
                                     {"water_cauldron[level=2]", kB},
                                     {"cobblestone_wall[east=low]", kG},
                                     {"cobblestone_wall[east=tall]", kG},
                                     {"cobblestone_wall", kR}}) {
    write_one_block(folder, state);
    EXPECT_EQ(drawn_through(folder, "--pack jar"), color) << state;
  }

  write_one_block(folder, "tuff");
  jar.files["pack.mcmeta"] = R"({"pack": {"pack_format": 15}})";
  jar.zipped(folder, "pack");
  EXPECT_THAT(run_line(folder, "render input -o a.png --size 1x1 --pack jar").err,
              testing::HasSubstr("a later version of the game"));
  EXPECT_THAT(run_line(folder, "render input -o b.png --size 1x1 --pack pack").err,
              testing::HasSubstr("needs the client jar"));
}

TEST(PackVersions, OverlaysForTheJarsFormatLieOverThePackAndOthersAreIgnored) {
  TestPack jar = pack_of_cubes();
  jar.block("stone", "red");
  const auto texture = [&](const std::string& name) {
    return jar.files["assets/minecraft/textures/block/" + name + ".png"];
  };
  const std::string stone = "assets/minecraft/textures/block/red.png";
  const TempDir folder;
  write_one_block(folder, "stone");
  folder.write("pack", zip_of({{"Pack/pack.mcmeta",
                                "{\"pack\": {\"description\": \"\xA7"
                                R"(6Gold", "pack_format": 18, "supported_formats": [18, 64]},
                                   "overlays": {"entries": [{"directory": "b", "formats": {"min_inclusive": 19, "max_inclusive": 64}},
                                                            {"directory": "a", "formats": 34},
                                                            {"directory": "a", "min_format": [69, 1], "max_format": 70}]}})"},
                               {"Pack/" + stone, texture("blue")},
                               {"Pack/b/" + stone, texture("green")},
                               {"Pack/a/" + stone, texture("white")},
                               {"Pack/unlisted/assets/minecraft/blockstates/stone.json", "{"}}));
  const auto with_version = [&](const std::string& version) {
    if (!version.empty()) jar.files["version.json"] = R"({"pack_version": )" + version + "}";
    jar.zipped(folder, "jar");
    return drawn_through(folder, "--pack jar --pack pack");
  };
  EXPECT_EQ(with_version(""), kG);
  EXPECT_EQ(with_version("6"), kB);
  EXPECT_EQ(with_version(R"({"resource": 22, "data": 34})"), kG);
  EXPECT_EQ(with_version(R"({"resource": 34, "data": 48})"), kW);
  EXPECT_EQ(with_version(R"({"resource_major": 69, "resource_minor": 0})"), kB);
  EXPECT_EQ(with_version(R"({"resource_major": 70, "resource_minor": 3})"), kW);

  jar.files["pack.mcmeta"] = R"({"pack": {"pack_format": 18}, "overlays": {"entries": [{"formats": 3}]}})";
  EXPECT_THAT(error_of(BlockModels::open(std::vector{jar.zipped(folder, "bad")})),
              testing::HasSubstr("bad: pack.mcmeta: its overlays cannot be read"));
}

TEST(PackVersions, OnlyAFaceWithNoTextureIsLeftOut) {
  TestPack jar = pack_of_cubes();
  jar.element(
      R"("from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#0"}, "south": {"texture": "#missing"}})",
      "green");
  const TempDir folder;
  jar.zipped(folder, "jar");
  write_one_block(folder, "stone");
  EXPECT_EQ(drawn_through(folder, "--pack jar"), kG);
  EXPECT_EQ(drawn_through(folder, "--pack jar --background 0000ff", "front"), kB);
}

TEST(PackVersions, GrassAndLeavesTakeTheirClimatesPixelOfTheColourMaps) {
  using namespace made;
  TestPack jar;
  jar.element(R"("from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#0", "tintindex": 0}})", "white");
  for (const auto& [name, blue] : {std::pair("grass", 0), {"foliage", 200}}) {
    Image map{{256, 256}, {}};
    for (int i = 0; i < 256 * 256; ++i) {
      map.pixels.push_back(
          {static_cast<std::uint8_t>(i % 256), static_cast<std::uint8_t>(i / 256), static_cast<std::uint8_t>(blue)});
    }
    jar.texture(name, map);
    jar.files[fmt::format("assets/minecraft/textures/colormap/{}.png", name)] =
        jar.files[fmt::format("assets/minecraft/textures/block/{}.png", name)];
  }
  for (const char* block : {"grass_block", "oak_leaves", "birch_leaves"}) jar.block(block, "one");
  const TempDir folder;
  jar.zipped(folder, "jar");
  write_within(folder, "input/datapacks/a/data/a/worldgen/biome/mild.json", R"({"temperature": 0.6, "downfall": 0.2})");
  write_within(folder, "input/datapacks/a/data/a/worldgen/biome/own.json", R"({"effects": {"grass_color": 10502336}})");
  const auto drawn = [&](const std::string& block, const std::string& biome) {
    const Tag section = compound({{"Y", byte(0)},
                                  {"block_states", compound({{"palette", list({text(block)})}})},
                                  {"biomes", compound({{"palette", list({text(biome)})}})}});
    write_within(folder, "input/region/r.0.0.mca",
                 region({{0, record({{"xPos", integer(0)}, {"zPos", integer(0)}, {"sections", list({section})}})}}));
    return drawn_through(folder, "--pack jar --region 0,15,0,0,15,0");
  };
  // The column is 255 (1 - temperature), and the row 255 (1 - temperature * downfall), both rounded down.
  EXPECT_EQ(drawn("grass_block", "plains"), (Pixel{50, 173, 0}));
  EXPECT_EQ(drawn("oak_leaves", "jungle"), (Pixel{12, 36, 200}));
  EXPECT_EQ(drawn("grass_block", "dark_forest"), (Pixel{(76 + 0x28) / 2, (112 + 0x34) / 2, 0x0A / 2}));
  EXPECT_EQ(drawn("grass_block", "a:mild"), (Pixel{101, 224, 0}));
  EXPECT_EQ(drawn("grass_block", "a:own"), (Pixel{160, 64, 192}));
  EXPECT_EQ(drawn("grass_block", "badlands"), (Pixel{0x90, 0x81, 0x4D}));
  EXPECT_EQ(drawn("birch_leaves", "plains"), (Pixel{0x80, 0xA7, 0x55}));
}

}  // namespace
}  // namespace cairn
