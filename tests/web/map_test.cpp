#include "site/textures.hpp"
#include "web/published_site.hpp"

namespace cairn {
namespace {

TEST_F(Publish, TakesOnlyTheTexturesOfTheBlocksThatItShows) {
  for (const std::string block : {"grass_block", "diamond_ore", "sponge"}) {
    const std::string assets = "pack/assets/minecraft/";
    made::write_within(folder, fmt::format("{}blockstates/{}.json", assets, block),
                       fmt::format(R"({{"variants": {{"": {{"model": "block/{}"}}}}}})", block));
    made::write_within(
        folder, fmt::format("{}models/block/{}.json", assets, block),
        fmt::format(
            R"({{"textures": {{"all": "block/{}", "particle": "block/sponge"}}, "elements": [{{"from": [0, 0, 0], "to": [16, 16, 16],
                           "faces": {{"up": {{"texture": "#all"}}}}}}]}})",
            block));
    std::filesystem::create_directories(folder / assets / "textures/block");
    const Image image{.size = {2, 1}, .pixels = {{200, 30, 30, 255}, {30, 30, 200, 255}}};
    must(write_png(image, folder / fmt::format("{}textures/block/{}.png", assets, block)));
  }
  MadeLand(1, 1).put({{4, 4, 4}, {5, 5, 5}}, "diamond_ore").write(folder, "save/region");
  EXPECT_THAT(cairn({"save", "site", "--pack", "pack"}).err,
              testing::HasSubstr("the packs lack files for minecraft:stone"));

  const std::string name = manifest_of("site")["versions"][0]["textures"];
  const auto content =
      must(packs_of("site")->content(published::PackName::of_path(name).value_or(published::PackName{})));
  ASSERT_EQ(content.records.size(), 1);
  const std::string files(as_text(content.records[0]));
  EXPECT_THAT(files, testing::HasSubstr("textures/block/grass_block.png"));
  EXPECT_THAT(files, testing::Not(testing::AnyOf(testing::HasSubstr("diamond"), testing::HasSubstr("sponge.png"))));

  RenderOptions options{.size = {64, 48}, .camera = Camera{.eye = {8, 46, 9}, .target = {8, 40, 8}}};
  const Image plain = must(render(world_in("site"), options));
  options.blocks = must(published::open_textures(content));
  const Image textured = must(render(world_in("site"), options));
  options.blocks = must(BlockModels::open(std::array{folder / "pack"}));
  EXPECT_TRUE(textured == must(render(world_in("site"), options)));
  EXPECT_FALSE(textured == plain);
}

TEST_F(Publish, ReadsMarkersFromJsonAndFromSpreadsheets) {
  const auto expected = nlohmann::json::parse(R"([
      {"name": "<b>Café, \"old\"", "position": [1, 2.5, -3], "dimension": "", "color": "#ff8000", "description": "Two\nlines"},
      {"name": "7", "position": [90, 0, 0], "dimension": ""}])");
  folder.write(
      "a.json",
      R"([{"name": "<b>Café, \"old\"", "position": [1, 2.5, -3], "color": "#FF8000", "description": "Two\nlines"},
                             {"name": 7, "x": 90, "y": 0, "z": 0}, {"name": "Hub", "position": [0, 0, 0], "dimension": "nether"}])");
  folder.write("a.csv",
               "\xEF\xBB\xBFName;X;Y;Z;Color;Description\r\n\"<b>Café, "
               "\"\"old\"\"\";1;2.5;-3;ff8000;\"Two\r\nlines\"\r\n7;90;0;0;;\r\n;;;;;\r\n");
  folder.write("b.csv",
               "sep=;\nOur places;;\nname;x;y;z;colour;description;owner\n"
               "\"<b>Café, \"\"old\"\"\";1;2,5;-3;ff8000;\"Two\nlines\";Someone\n7;90;0;0\n");
  EXPECT_THAT(cairn({"w.cairn", "site", "--markers=b.csv"}).err, testing::HasSubstr("b.csv: \"owner\" is left out"));
  for (const char* file : {"a.json", "a.csv", "b.csv"}) {
    published("w.cairn", "site", {"--markers", file});
    EXPECT_EQ(manifest_of("site")["markers"], expected) << file;
  }
  EXPECT_THAT(cairn({"w.cairn", "part", "--markers=a.json", "--region=0,0,-9,9,9,9"}).err,
              testing::ContainsRegex("2 of the 3 markers are left out.*the first is '7'"));
  EXPECT_EQ(manifest_of("part")["markers"].size(), 1);

  const auto refuses = [&](const char* content, const char* words) {
    folder.write("bad", content);
    return cairn({"w.cairn", "never", "--markers=bad"}).refused(words);
  };
  EXPECT_TRUE(refuses("name,x,y,z\nHome,1,2\n", "bad: line 2: the marker needs a position"));
  EXPECT_TRUE(refuses("name,x,y,z,world\nHub,1,2,3,Nether\n", "line 2: \"world\" holds a dimension"));
  EXPECT_TRUE(refuses("Home,1,2,3\n", "must name the columns"));
  EXPECT_TRUE(refuses("name;x;y;z\nHome;1,250;2;3\n", "not \"1,250,2,3\""));
  EXPECT_TRUE(refuses("name,x,y,z,description\nHome,1,2,3,Mine, all mine\n", "line 2: it has more cells"));
  EXPECT_TRUE(refuses("[\n\n{", "line 3"));
}

TEST_F(Publish, RefusesWhatIsPastItsLimits) {
  std::string markers = "name,x,y,z\n";
  for (std::size_t i = 0; i <= kMaxMarkers; ++i) markers += "a,0,0,0\n";
  folder.write("many.csv", markers);
  EXPECT_TRUE(cairn({"w.cairn", "never", "--markers=many.csv"}).refused("100000 markers"));

  MadeLand(1, 1).write(folder, "save/region");
  World tall(must(open(folder / "save")).snapshot());
  must(tall.apply(Add{Box{{0, 40'000, 0}, {0, 40'000, 0}}, must(block_material("stone"))}));
  must(save(tall.snapshot(), folder / "tall.cairn"));
  EXPECT_TRUE(cairn({"tall.cairn", "never"}).refused("over 32,768 blocks high"));
}

TEST_F(Publish, KeepsAScenesObjectsAndLights) {
  const Snapshot model = must(must(open(path)).snapshot().cropped({{0, -8, 0}, {9, 50, 9}}));
  must(save(model, folder / "model.cairn"));
  const Snapshot stored = must(open(folder / "model.cairn")).snapshot();
  Scene scene(must(open(path)).snapshot());
  must(scene.add_object(stored, {.position = {0, 60, 0}, .rotation = {10, 20, 30}, .scale = 0.5}, "Kite"));
  const ObjectId group = must(scene.add_group({0.1}, {.position = {40, 60, 0}}));
  must(scene.add_level(group, stored));
  must(scene.add_level(group, stored, {.scale = 2}));
  must(scene.set_lights({{.position = {20, 70, 10}, .intensity = 400}}));
  EXPECT_TRUE(must(publish(scene, folder / "site", {.viewer = viewer, .strict = true})).lost.empty());
  EXPECT_EQ(scene_in("site").objects()[0].name, "Kite");
  EXPECT_TRUE(must(render(scene_in("site"), {.size = {96, 64}})) == must(render(scene, {.size = {96, 64}})));
}

}  // namespace
}  // namespace cairn
