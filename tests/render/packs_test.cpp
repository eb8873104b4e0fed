#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "blocks/material_table.hpp"
#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "render/reference_caster.hpp"
#include "render/test_pack.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Blocks in a row that goes away from +Z.
Snapshot blocks_in_a_row(std::initializer_list<const char*> states) {
  VoxelModel model;
  int z = 0;
  for (const char* state : states) model.set({0, 0, z--}, model.add(must(block_material(state))));
  return model.snapshot();
}

/// Draws the cell at the origin from outside, as 2x2 pixels.
std::vector<Pixel> seen(const Snapshot& world, const BlockModels& models, Face side = Face::positive_z) {
  const Vec3d centre(0.5);
  RenderOptions options = flat_options({.eye = centre + 9.0 * Vec3d(normal(side)),
                                        .target = centre,
                                        .projection = Projection::orthographic,
                                        .height = 1},
                                       {2, 2});
  options.blocks = models;
  return draw_frame(world, options).image.pixels;
}

std::vector<Pixel> seen(const TestPack& pack, Face side = Face::positive_z, const char* state = "stone") {
  return seen(blocks_in_a_row({state}), pack.opened(), side);
}

std::string pack_error(const TestPack& pack) { return error_of(pack.opened().missing_for(blocks_in_a_row({"stone"}))); }

TEST(Packs, EverySideOfACubeShowsItsTextureUprightAndUnmirrored) {
  TestPack pack;
  pack.block("stone", "quarters");
  for_each_simd_target([&] {
    for (const Face side : {Face::negative_x, Face::positive_x, Face::positive_y, Face::negative_z, Face::positive_z}) {
      EXPECT_THAT(seen(pack, side), ElementsAre(kR, kG, kB, kW)) << static_cast<int>(side);
    }
  });
  // The camera has north at the top, and the texture south.
  EXPECT_THAT(seen(pack, Face::negative_y), ElementsAre(kW, kB, kG, kR));
}

TEST(Packs, BlockstateTurnsCarryTexturesUnlessTheyAreLocked) {
  TestPack pack;
  pack.block("stone", "quarters", R"("y": 90)");
  EXPECT_THAT(seen(pack, Face::positive_y), ElementsAre(kB, kR, kW, kG));
  pack.block("stone", "quarters", R"("x": 90)");
  EXPECT_THAT(seen(pack, Face::positive_x), ElementsAre(kB, kR, kW, kG));
  pack.block("stone", "quarters", R"("z": 90)");
  EXPECT_THAT(seen(pack, Face::positive_z), ElementsAre(kB, kR, kW, kG));
  pack.block("stone", "quarters", R"("x": 90, "y": 270, "uvlock": true)");
  for (const Face side : {Face::positive_x, Face::positive_y, Face::negative_z}) {
    EXPECT_THAT(seen(pack, side), ElementsAre(kR, kG, kB, kW));
  }
}

TEST(Packs, FacesTakeTheirUvRotationAndMirroringAndAreOneSided) {
  TestPack pack;
  const auto south = [&](const std::string& face) {
    pack.element(fmt::format(R"("from": [0, 0, 8], "to": [16, 16, 8], "faces": {{"south": {{{}}}}})", face));
    return seen(pack);
  };
  EXPECT_THAT(south(R"("texture": "#0", "rotation": 90)"), ElementsAre(kB, kR, kW, kG));
  EXPECT_THAT(south(R"("texture": "0", "uv": [16, 0, 0, 8])"), ElementsAre(kG, kR, kG, kR));
  EXPECT_THAT(seen(pack, Face::negative_z), testing::Each(kMagenta));
  pack.element(R"("from": [8, 0, 0], "to": [16, 8, 16], "faces": {"south": {"texture": "#0"}})");
  EXPECT_THAT(seen(pack), ElementsAre(kMagenta, kMagenta, kMagenta, kW));
}

TEST(Packs, ElementsTurnRightHandedAndCullfacesTurnWithTheBlockstateAlone) {
  TestPack pack;
  pack.element(R"("from": [0, 0, 8], "to": [16, 16, 8], "faces": {"south": {"texture": "#0", "cullface": "north"}},
                  "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true})",
               "quarters", R"("y": 90)");
  const auto render_materials = must(MaterialTable::make(blocks_in_a_row({"stone"}).materials(), pack.opened()));
  const ModelQuad& quad = render_materials->of(0).variants.at(0).quads()[0];
  // The element's top left goes to (0, 1, 1), and the blockstate takes that to (0, 1, 0).
  EXPECT_EQ(quad.corners[0], glm::vec3(0, 1, 0));
  EXPECT_EQ(quad.corners[2], glm::vec3(1, 0, 1));
  EXPECT_EQ(quad.cull, Face::positive_x);
  EXPECT_THAT(seen(pack), ElementsAre(kR, kG, kB, kW));
}

TEST(Packs, VariantsAndMultipartCasesGoByTheState) {
  TestPack pack;
  pack.model("white", R"({"parent": "minecraft:block/cube", "textures": {"all": {"sprite": "block/white"}}})");
  pack.states("oak_log",
              R"({"variants": {"axis=x": {"model": "block/white"}, "axis=y": {"model": "block/quarters"}}})");
  EXPECT_THAT(seen(pack, Face::positive_z, "oak_log[axis=x]"), testing::Each(kW));
  EXPECT_THAT(seen(pack, Face::positive_z, "oak_log"), ElementsAre(kR, kG, kB, kW));
  EXPECT_THAT(must(pack.opened().missing_for(blocks_in_a_row({"oak_log[axis=z]", "dirt", "oak_log"}))),
              ElementsAre("minecraft:dirt", "minecraft:oak_log"));

  pack.model("corner", R"({"textures": {"0": "block/white"}, "elements": [
      {"from": [0, 8, 8], "to": [8, 16, 8], "faces": {"south": {"texture": "#0"}}}]})");
  pack.states("cobblestone_wall", R"({"multipart": [
      {"apply": {"model": "block/corner"}},
      {"when": {"north": "low|tall", "up": true}, "apply": {"model": "block/corner", "z": 90}},
      {"when": {"OR": [{"east": "!none"}, {"AND": [{"west": "low"}, {"south": "low"}]}]},
       "apply": [{"model": "block/corner", "z": 180}]}]})");
  const auto wall = [&](const char* state) { return seen(pack, Face::positive_z, state); };
  EXPECT_THAT(wall("cobblestone_wall[west=low]"), ElementsAre(kW, kMagenta, kMagenta, kMagenta));
  EXPECT_THAT(wall("cobblestone_wall[north=tall,east=low]"), ElementsAre(kW, kW, kMagenta, kW));
  EXPECT_THAT(wall("cobblestone_wall[north=low,up=false,west=low,south=low]"), ElementsAre(kW, kMagenta, kMagenta, kW));
}

TEST(Packs, WeightedVariantsAreSpreadOverTheCells) {
  TestPack pack;
  pack.texture("red", {{1, 1}, {kR}});
  for (const std::string color : {"red", "white"}) {
    pack.model(color, R"({"parent": "block/cube", "textures": {"all": "block/)" + color + "\"}}");
  }
  pack.states("stone", R"({"variants": {"": [{"model": "block/red", "weight": 3}, {"model": "block/white"}]}})");
  VoxelModel model;
  model.fill({{-20, 0, -20}, {19, 0, 19}}, model.add(must(block_material("stone"))));
  RenderOptions options = flat_options(
      {.eye = {0, 9, 0}, .target = {0, 0, 0}, .projection = Projection::orthographic, .height = 40}, {40, 40});
  options.blocks = pack.opened();
  const Image image = draw_frame(model.snapshot(), options).image;
  EXPECT_NEAR(static_cast<double>(std::ranges::count(image.pixels, kR)), 1200, 80);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(image.pixels, kW)), 400, 80);
}

TEST(Packs, AChangeOfPacksAfterAPartialFrameReshapesTheBlocks) {
  TestPack pack;
  pack.block("oak_fence", "quarters");
  const Snapshot world = blocks_in_a_row({"oak_fence"});
  RenderOptions options = flat_options({.eye = {2, 2, 3}, .target = {0.5, 0.5, 0.5}}, {32, 32});
  Renderer renderer;
  Frame frame;
  must(renderer.draw(world, options, frame));
  const std::vector<float> as_post = frame.depth.pixels;
  options.area = Area{0, 0, 32, 24};
  must(renderer.draw(world, options, frame));
  options.area.reset();
  options.blocks = pack.opened();
  must(renderer.draw(world, options, frame));
  EXPECT_NE(frame.depth.pixels, as_post);
  EXPECT_EQ(differing_pixels(frame, draw_frame(world, options)), 0);
}

TEST(Packs, TintsOverlaysHolesAndAnimationsShowAsInTheGame) {
  TestPack pack;
  pack.texture("fringe", {{2, 4}, {kW, kHole, kHole, kHole, kB, kB, kB, kB}});
  pack.files["assets/minecraft/textures/block/fringe.png.mcmeta"] = R"({"animation": {}})";
  nlohmann::json grass = nlohmann::json::parse(pack.files["assets/minecraft/models/block/cube.json"]);
  grass["textures"] = {{"all", "block/quarters"}, {"over", "block/fringe"}};
  grass["elements"].push_back(nlohmann::json::parse(
      R"({"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"south": {"texture": "#over", "tintindex": 0}}})"));
  pack.model("grass", grass.dump());
  pack.block("grass_block", "grass");
  EXPECT_THAT(seen(pack, Face::positive_z, "grass_block"), ElementsAre(Pixel{0x91, 0xBD, 0x59}, kG, kB, kW));

  pack.model("leaves", R"({"parent": "block/cube", "textures": {"all": "block/fringe"}})");
  pack.block("oak_leaves", "leaves");
  pack.block("glass", "leaves");
  pack.block("stone", "quarters");
  for_each_simd_target([&] {
    for (const char* holed : {"oak_leaves", "glass"}) {
      EXPECT_THAT(seen(blocks_in_a_row({holed, "stone"}), pack.opened()), ElementsAre(kW, kG, kB, kW));
    }
  });
}

TEST(Packs, APackCanAddToTheBarsTag) {
  TestPack pack;
  const Snapshot world = blocks_in_a_row({"glass_pane[north=true]", "iron_bars[south=true]"});
  const auto shows = [&] {
    const auto voxel = [&](std::uint32_t id) { return Voxel::of_material(id, world.materials()[id]); };
    return must(MaterialTable::make(world.materials(), pack.opened()))->shows(voxel(0), voxel(1), Face::negative_z);
  };
  EXPECT_TRUE(shows());
  pack.files["data/minecraft/tags/block/bars.json"] = R"({"values": ["#mine:more", "#minecraft:bars"]})";
  pack.files["data/mine/tags/block/more.json"] = R"({"values": [{"id": "glass_pane", "required": false}]})";
  EXPECT_FALSE(shows());
}

TEST(Packs, CyclesBombsAndDamageAreErrorsThatNameTheFile) {
  TestPack pack;
  pack.block("stone", "a");
  pack.model("a", R"({"parent": "block/b"})");
  pack.model("b", R"({"parent": "minecraft:block/a"})");
  EXPECT_THAT(pack_error(pack),
              HasSubstr("pack.zip: assets/minecraft/models/block/a.json: the model is among its own parents"));
  pack.model("b", R"({"parent": "block/cube", "textures": {"all": "#x", "x": "#all"}})");
  EXPECT_THAT(pack_error(pack), HasSubstr("refers to itself"));
  pack.model("b", R"({"elements": [{"from": "here", "to": [1, 1, 1], "faces": {"up": {}}}]})");
  EXPECT_THAT(pack_error(pack), HasSubstr("b.json: it is not a block model"));
  pack.model("b", "{");
  EXPECT_THAT(pack_error(pack), HasSubstr("b.json: it is not JSON"));
  pack.model("b", std::string(5 << 20, ' '));
  EXPECT_THAT(pack_error(pack), HasSubstr("b.json: it unpacks to 5242880 bytes, past the limit"));

  std::string nested;
  for (int depth = 0; depth < 5000; ++depth) nested += R"({"OR": [)";
  for (int depth = 0; depth < 5000; ++depth) nested += "]}";
  pack.states("stone", R"({"multipart": [{"when": )" + nested + "}]}");
  EXPECT_THAT(pack_error(pack), HasSubstr("conditions nest past the limit"));

  pack.block("stone", "quarters");
  pack.files["assets/minecraft/textures/block/quarters.png"].replace(16, 8, std::string("\0\0\x30\0\0\0\x30\0", 8));
  EXPECT_THAT(pack_error(pack), HasSubstr("quarters.png: a picture of 12288x12288 passes the limit"));
}

TEST(Packs, TheProgramStacksAJarAZippedFolderAndAFolderAndWarnsOfWhatTheyLack) {
  const TempDir folder;
  must(save(blocks_in_a_row({"stone", "dirt"}), folder / "w.cairn"));
  TestPack jar;
  jar.states("stone", "\xEF\xBB\xBF{\r\n// By hand.\r\n\"variants\": {\"\": {\"model\": \"block/quarters\"}}}\r\n");
  jar.zipped(folder, "client.jar");
  TestPack blue;
  blue.texture("quarters", {{1, 1}, {kB}});
  blue.zipped(folder, "Blue é.ZIP", "Blue é/");
  create_directories(folder / "green/assets/minecraft/textures/block");
  must(write_png({{1, 1}, {kG}}, folder / "green/assets/minecraft/textures/block/Quarters.PNG"));

  const auto draw = [&](std::initializer_list<const char*> packs) {
    std::vector<std::string> arguments{"render",           "w.cairn",       "-o", "a.png", "--size=2x2", "--view=front",
                                       "--ortho-height=1", "--shading=flat"};
    for (const char* pack : packs) arguments.insert(arguments.end(), {"--pack", pack});
    return run_cairn(folder, arguments);
  };
  const auto drawn = [&](std::initializer_list<const char*> packs) {
    EXPECT_THAT(draw(packs).err, HasSubstr("the packs lack files for minecraft:dirt,"));
    return decode_png(folder.read("a.png")).pixels;
  };
  EXPECT_THAT(drawn({"client.jar"}), ElementsAre(kR, kG, kB, kW));
  EXPECT_THAT(drawn({"client.jar", "green", "Blue é.ZIP"}), testing::Each(kB));
  EXPECT_THAT(drawn({"client.jar", "Blue é.ZIP", "green"}), testing::Each(kG));
  EXPECT_TRUE(draw({"w.cairn"}).refused("w.cairn: it is neither a folder nor a zip"));
  EXPECT_TRUE(draw({"green/assets/minecraft"}).refused("there is no assets folder in it"));
}

TEST(Slice, TheProgramShowsWhatIsUnderARoof) {
  VoxelModel model;
  model.set({0, -40, 0}, Voxel::colored({0, 0, 255}));
  model.set({0, -39, 0}, Voxel::colored({255, 0, 0}));
  const TempDir folder;
  must(save(model.snapshot(), folder / "w.cairn"));
  run_cairn(folder, {"render", "w.cairn", "-o", "a.png", "--size=1x1", "--view=top", "--shading=flat", "--slice", "-40",
                     "--json"})
      .json();
  EXPECT_THAT(decode_png(folder.read("a.png")).pixels, ElementsAre(kB));
}

}  // namespace
}  // namespace cairn
