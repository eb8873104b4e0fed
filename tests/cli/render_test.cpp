#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "formats/files.hpp"
#include "support/corpus.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::string>;

constexpr Pixel kRed{255, 0, 0};
constexpr Pixel kGreen{0, 255, 0};
constexpr Pixel kBlue{0, 0, 255};
constexpr Pixel kWhite{255, 255, 255};
constexpr Pixel kBlack{0, 0, 0};

std::string array_file(int side, const std::function<std::optional<Pixel>(Vec3i)>& color_at) {
  std::string data;
  for (int cell = 0; cell < side * side * side; ++cell) {
    data += raw(color_at({cell / side / side, cell / side % side, cell % side}).value_or(Pixel{0, 0, 0, 0}));
  }
  return npy_file(npy_dict(fmt::format("{0}, {0}, {0}, 4", side)), data);
}

/// A white corner at the origin, with a red arm along X, a green one along Y and a blue one along Z, 8 long each.
std::optional<Pixel> three_arms(Vec3i cell) {
  const int arms = (cell.x >= 2 ? 1 : 0) + (cell.y >= 2 ? 2 : 0) + (cell.z >= 2 ? 4 : 0);
  return std::array<std::optional<Pixel>, 8>{kWhite, kRed, kGreen, {}, kBlue}[arms];
}

class RenderProgram : public testing::Test {
 protected:
  RenderProgram() {
    folder.write("arms.npy", array_file(8, three_arms));
    for (const auto& [name, color] : {std::pair("red", kRed), {"green", kGreen}, {"blue", kBlue}}) {
      folder.write(std::string(name) + ".npy", array_file(8, [&](Vec3i) { return color; }));
    }
  }

  /// Draws flat colours on black, to out.png unless the arguments name another file.
  Outcome flat(const std::string& input, const Words& more) const {
    Words words{"render", input, "--json", "--shading", "flat", "--background", "000000"};
    if (std::ranges::count(more, "-o") == 0) words.insert(words.end(), {"-o", "out.png"});
    if (std::ranges::count(more, "--size") == 0) words.insert(words.end(), {"--size", "64x64"});
    words.insert(words.end(), more.begin(), more.end());
    return run_cairn(folder, words);
  }

  Image read_image(const std::string& name = "out.png") const { return decode_png(folder.read(name)); }

  void write_group(const std::string& thresholds) const {
    folder.write(
        "scene.json",
        R"({"objects": [{"name": "oak", "position": [-4, -4, -4], "lod": {"levels": ["red.npy", "green.npy", "blue.npy"], "thresholds": )" +
            thresholds + "}}]}");
  }

  TempDir folder;  // NOLINT(readability-identifier-naming): the tests derive from this class.
};

TEST_F(RenderProgram, DebugViewsShowNormalsFacesChunksAndCost) {
  folder.write("block.npy", array_file(64, [](Vec3i) { return kWhite; }));
  // From above, four pixels to a voxel, with a margin of eight voxels.
  const auto shown = [&](const std::string& view) {
    const Words above{"--size",  "320x320",        "--eye", "32,99,32", "--target",
                      "32,0,32", "--ortho-height", "80",    "--debug",  view};
    EXPECT_EQ(flat("block.npy", above).status, 0);
    return decode_png(folder.read("out.png"));
  };
  EXPECT_EQ(shown("normals").at(100, 100), (Pixel{128, 255, 128}));
  const Image faces = shown("uv");
  EXPECT_EQ(faces.at(100, 100), (Pixel{65, 65, 40}));
  EXPECT_EQ(faces.at(103, 100), (Pixel{215, 65, 240}));
  const Image chunks = shown("chunks");
  for (int x = 0; x < 64; ++x) EXPECT_EQ(chunks.at(34 + 4 * x, 100) != kWhite, x % 32 == 0 || x % 32 == 31) << x;
  const Image cost = shown("cost");
  EXPECT_GT(cost.at(100, 100).g, cost.at(4, 4).g);
}

TEST_F(RenderProgram, NamedViewsShowAnAsymmetricModelTheRightWayRound) {
  const auto corners = [&](const std::string& view) {
    flat("arms.npy", {"--view", view}).json();
    const Image image = read_image();
    return std::array{image.at(8, 8), image.at(55, 8), image.at(8, 55), image.at(55, 55)};
  };
  EXPECT_THAT(corners("front"), ElementsAre(kGreen, kBlack, kBlue, kRed));
  EXPECT_THAT(corners("top"), ElementsAre(kGreen, kRed, kBlue, kBlack));
  EXPECT_THAT(corners("side"), ElementsAre(kBlack, kGreen, kBlue, kRed));
}

TEST_F(RenderProgram, DepthIsAlongTheViewAxisAndNeedsNoImage) {
  const Outcome run = run_cairn(folder, {"render", "arms.npy", "--depth", "out.pfm", "--size", "40x40", "--eye",
                                         "4,4,20", "--target", "4,4,0", "--fov", "30", "--frames", "3", "--json"});
  EXPECT_EQ(run.json()["backend"], "cpu");
  EXPECT_GT(run.json()["median_ms"], 0);
  const DepthImage depth = decode_pfm(folder.read("out.pfm"));
  EXPECT_FLOAT_EQ(depth.at(32, 32), 18);
  EXPECT_FLOAT_EQ(depth.at(7, 6), 18);
  EXPECT_FLOAT_EQ(depth.at(2, 37), 12);
  EXPECT_EQ(depth.at(32, 6), INFINITY);
  EXPECT_EQ(run.json()["pixels_by_tier"][0], std::ssize(depth.pixels) - std::ranges::count(depth.pixels, INFINITY));
}

TEST_F(RenderProgram, ARegionLeavesTheRestOutAndThePrintedCameraGivesTheImageAgain) {
  const auto camera = flat("arms.npy", {"--region", "2,0,0,9,9,9"}).json();
  const Image framed = read_image();
  EXPECT_GT(std::ranges::count(framed.pixels, kRed), 500);
  EXPECT_EQ(std::ranges::count(framed.pixels, kRed) + std::ranges::count(framed.pixels, kBlack), 64 * 64);

  const auto point = [&](const char* name) {
    return fmt::format("{}", fmt::join(camera[name].get<std::vector<double>>(), ","));
  };
  flat("arms.npy", {"--region", "2,0,0,9,9,9", "--eye", point("eye"), "--target", point("target"), "--fov", "36"})
      .json();
  EXPECT_TRUE(read_image() == framed);
}

TEST_F(RenderProgram, CoarseTiersAreWhatIsDrawnFromFarAway) {
  folder.write("stripes.npy", array_file(64, [](Vec3i cell) { return cell.x % 2 == 0 ? kWhite : kBlack; }));
  const auto far_view = [&](Words more) {
    more.insert(more.end(), {"--eye", "32,32,300", "--target", "32,32,0"});
    return flat("stripes.npy", more).json()["pixels_by_tier"];
  };
  EXPECT_EQ(far_view({})[0], 0);
  EXPECT_NEAR(read_image().at(32, 32).r, 188, 1);
  EXPECT_GT(far_view({"--lod-pixels", "0"})[0], 100);
  EXPECT_THAT(read_image().at(32, 32), testing::AnyOf(kWhite, kBlack));
  EXPECT_GT(far_view({"--tier", "3", "--lod-rule", "majority", "--show-tiers"})[3], 100);
  EXPECT_GT(read_image().at(32, 32).r, read_image().at(32, 32).g + 50);
}

TEST_F(RenderProgram, NearMiddleAndFarShowDifferentLevelsOfAGroup) {
  write_group("[0.3, 0.1]");
  for (const auto& [distance, level] : {std::pair("20", 0), {"70", 1}, {"200", 2}}) {
    const auto report = flat("scene.json", {"--eye", std::string("0,0,") + distance, "--target", "0,0,0"}).json();
    EXPECT_EQ(read_image().at(32, 32), (std::array{kRed, kGreen, kBlue}[level]));
    EXPECT_EQ(report["groups"].at(0)["level"], level);
    EXPECT_EQ(report["assigned_levels"], 3);
    EXPECT_EQ(report["malformed_groups"], 0);
  }
  EXPECT_TRUE(flat("scene.json", {"--eye", "0,0,50", "--target", "99,0,50"}).json()["groups"].at(0)["level"].is_null());
}

TEST_F(RenderProgram, ARefusedGroupDrawsItsFinestLevelWithAWarningThatNamesIt) {
  write_group("[0.1, 0.3]");
  const Outcome run = flat("scene.json", {"--eye", "0,0,200", "--target", "0,0,0"});
  EXPECT_EQ(read_image().at(32, 32), kRed);
  EXPECT_EQ(run.json()["malformed_groups"], 1);
  EXPECT_EQ(run.json()["groups"].size(), 0);
  EXPECT_THAT(run.err, testing::HasSubstr("LOD group oak"));
}

TEST_F(RenderProgram, APathWritesNumberedFramesThroughWhichLevelsHoldAndFade) {
  write_group("[0.3, 0.1]");
  // The size reaches 0.3 at a distance of 40.
  folder.write("path.txt",
               "\xEF\xBB\xBF# eye, target\r\n0,0,39 0,0,0\r\n\r\n0, 0, 42   0, 0, 0\r\n0 0 50 0 0 0 60\r\n0,0,50 0,0,0 "
               "# The end");
  const auto report = flat("scene.json", {"--path", "path.txt", "-o", "f%03d.png", "--fade", "1", "--fps", "2"}).json();
  ASSERT_EQ(report["frames"].size(), 4);
  const auto greens = [&](const char* name) {
    const Image image = read_image(name);
    int count = 0;
    for (int i = 0; i < 16; ++i) count += image.at(30 + i % 4, 30 + i / 4) == kGreen ? 1 : 0;
    return count;
  };
  EXPECT_THAT((std::array{greens("f000.png"), greens("f001.png"), greens("f002.png"), greens("f003.png")}),
              ElementsAre(0, 0, 8, 16));

  const auto smooth = flat("scene.json", {"--path", "path.txt", "--steps", "2"}).json()["frames"];
  ASSERT_EQ(smooth.size(), 7);
  EXPECT_EQ(smooth[2]["eye"][2], 42);
  EXPECT_NEAR(smooth[3]["eye"][2].get<double>(), 46, 1);
}

TEST_F(RenderProgram, APathMayComeFromASpreadsheet) {
  for (const char* text : {"eye_x,y0,z0,x1,y1,z1\n,,,,,\n\"0\",\"1.5\",\"9\",\"0\",\"0\",\"0\",\n", "0;1,5;9;0;0;0\n",
                           "0\t1.5\t9\t0\t0\t0"}) {
    folder.write("path.csv", text);
    EXPECT_EQ(flat("arms.npy", {"--path", "path.csv"}).json()["eye"], nlohmann::json({0, 1.5, 9})) << text;
  }
  folder.write("path.csv", "#N/A,1,9,0,0,0\n0,1,9,0,0,0\n");
  EXPECT_TRUE(flat("arms.npy", {"--path", "path.csv"}).refused("line 1: '#N/A' is not a number"));
}

TEST_F(RenderProgram, ShardsOfASequenceWriteItsFramesWithTheLevelsThatItHolds) {
  write_group("[0.3, 0.1]");
  // The level of the first frame holds for far longer than a shard's whole frames of lead-in, and then fades.
  std::string path = "0,0,39 0,0,0\n";
  for (int frame = 1; frame < 24; ++frame) path += frame < 17 ? "0,0,42 0,0,0\n" : "0,0,50 0,0,0\n";
  folder.write("path.txt", path);
  const auto draw = [&](const char* name, const char* shard) {
    return flat("scene.json", {"--path", "path.txt", "--fade", "1", "--fps", "4", "-o", name, "--shard", shard}).json();
  };
  draw("whole#.png", "0/1");
  EXPECT_EQ(draw("part#.png", "2/4")["frames"].size(), 6);
  EXPECT_FALSE(std::filesystem::exists(folder / "part11.png") || std::filesystem::exists(folder / "part18.png"));
  for (const char* shard : {"0/4", "1/4", "3/4"}) draw("part#.png", shard);
  for (int frame = 0; frame < 24; ++frame) {
    EXPECT_TRUE(read_image(fmt::format("part{}.png", frame)) == read_image(fmt::format("whole{}.png", frame))) << frame;
  }
  EXPECT_EQ(draw("none#.png", "0/25")["frames"].size(), 0);
  EXPECT_TRUE(flat("scene.json", {"--shard", "0/2"}).refused("needs --orbit or --path"));
}

TEST_F(RenderProgram, AnOrbitGoesOnceRoundAndKeepsEverythingInEachFrame) {
  const auto frames =
      flat("arms.npy", {"--orbit", "4", "--eye", "4,4,30", "--target", "4,4,4", "-o", "new/turn_##.png"})
          .json()["frames"];
  EXPECT_NEAR(frames.at(1)["eye"][0].get<double>(), 30, 1e-9);
  EXPECT_FALSE(read_image("new/turn_00.png") == read_image("new/turn_03.png"));

  flat("arms.npy", {"--orbit", "8"}).json();
  for (int frame = 0; frame < 8; ++frame) {
    const Image image = read_image(fmt::format("out_{:04}.png", frame));
    EXPECT_LT(std::ranges::count(image.pixels, kBlack), 64 * 64 - 300);
    for (int i = 0; i < 64; ++i) {
      EXPECT_THAT((std::array{image.at(i, 0), image.at(i, 63), image.at(0, i), image.at(63, i)}),
                  testing::Each(kBlack));
    }
  }
}

TEST_F(RenderProgram, ASceneReadsTheSameAsPeopleSaveItAndIsAnInputToEveryCommand) {
  std::filesystem::create_directories(folder / "my scènes/parts");
  std::filesystem::copy(folder / "blue.npy", folder / "my scènes/parts/blue.npy");
  const std::string clean =
      R"({"world": "../arms.npy", "objects": [{"model": "parts/blue.npy", "position": [9, 0, 0], "scale": 0.5}]})";
  folder.write("my scènes/clean.json", clean);
  flat("my scènes/clean.json", {}).json();
  const Image expected = read_image();
  const std::string typed =
      "\xEF\xBB\xBF\r\n// A note\r\n{\r\n  \"world\": \"..\\\\arms.npy\", \"comment\": 1,\r\n  \"objects\": "
      "[{\"model\": \"./parts/blue.npy\", \"position\": [9.0, 0, 0], \"rotation\": null, \"scale\": 5e-1}]}\r\n";
  for (const std::string& text : {gzipped(clean), typed}) {
    folder.write("my scènes/SAVED.JSON", text);
    flat("my scènes/SAVED.JSON", {}).json();
    EXPECT_TRUE(read_image() == expected);
  }
  EXPECT_EQ(run_cairn(folder, {"info", "my scènes/clean.json", "--json"}).json()["objects"], 1);
  EXPECT_EQ(run_cairn(folder, {"convert", "my scènes/clean.json", "all.npy", "--json"}).json()["lost"]["objects"], 1);
}

TEST_F(RenderProgram, ARegionDropsObjectsOutsideItAndPathsFollowALinkedFolder) {
  std::filesystem::create_directories(folder / "deep");
  folder.write("deep/two.json",
               R"({"objects": [{"model": "../red.npy"}, {"model": "../blue.npy", "position": [20, 0, 0]}]})");
  std::filesystem::create_directories(folder / "elsewhere");
  std::filesystem::create_directory_symlink(folder / "deep", folder / "elsewhere/link");
  flat("elsewhere/link/two.json", {"--region", "0,0,0,19,9,9", "--eye", "14,4,60", "--target", "14,4,0"}).json();
  EXPECT_GT(std::ranges::count(read_image().pixels, kRed), 0);
  EXPECT_EQ(std::ranges::count(read_image().pixels, kBlue), 0);
  EXPECT_THAT(run_cairn(folder, {"get", "deep/two.json", "--at", "1,1,1"}).err, testing::HasSubstr("not its objects"));
}

TEST_F(RenderProgram, ADamagedChunkIsReportedWithItsPositionAndNoImageIsWritten) {
  std::mt19937 random(1);
  folder.write("noise.npy", array_file(32, [&](Vec3i) { return Pixel{static_cast<std::uint8_t>(random()), 0, 0}; }));
  run_cairn(folder, {"convert", "noise.npy", "noise.cairn", "--json"}).json();
  const std::string whole = folder.read("noise.cairn");
  int reported = 0;
  for (std::size_t offset = 3000; offset < whole.size(); offset += 8192) {
    folder.write("hurt.cairn", patched(whole, offset, "damage"));
    const Outcome run = flat("hurt.cairn", {"--tier", "0", "-o", "hurt.png"});
    EXPECT_THAT(run.status, testing::AnyOf(0, 2)) << run.err;
    EXPECT_EQ(std::filesystem::remove(folder / "hurt.png"), run.status == 0);
    if (run.refused("0,0,0,31,31,31 in tier 0")) ++reported;
  }
  EXPECT_GT(reported, 0);
}

TEST_F(RenderProgram, AMalformedSceneGetsAnErrorThatNamesTheField) {
  const std::map<std::string, std::string> cases{
      {R"("objects": [], "objects": [])", "objects: the field is given twice"},
      {R"("objects": 3)", "objects: expected a list"},
      {R"("objects": [{"model": "red.npy"}, 7])", "objects[1]: expected an object"},
      {R"("objects": [{"model": "red.npy", "postion": [0, 0, 0]}])", "objects[0].postion: there is no such field"},
      {R"("objects": [{"model": "red.npy", "position": [1, 2]}])", "objects[0].position: expected three numbers"},
      {R"("objects": [{"model": "red.npy", "rotation": [1, "2", 3]}])", "objects[0].rotation[1]: expected a number"},
      {R"("objects": [{"model": "red.npy", "scale": -1}])", "objects[0].scale must be"},
      {R"("objects": [{"position": [0, 0, 0]}])", "objects[0]: expected either a model or a lod"},
      {R"("objects": [{"model": "gone.vox"}])", "objects[0].model: gone.vox"},
      {R"("objects": [{"lod": {"levels": []}}])", "objects[0].lod.levels: expected a list of one or more"},
      {R"("objects": [{"lod": {"levels": ["red.npy", "blue.npy"]}}])", "objects[0].lod.thresholds: 2 levels need 1"},
      {R"("world": "scene.json")", "world: scene.json: this is a scene"},
      {"\n\"world\": \"red.npy\",\n", "line 3"},
      {"\"world\": " + repeated("[", 100'000) + repeated("]", 100'000), "world: expected text"},
  };
  for (const auto& [members, message] : cases) {
    folder.write("scene.json", "{" + members + "}");
    EXPECT_TRUE(flat("scene.json", {}).refused(message)) << members.substr(0, 80);
  }
}

TEST_F(RenderProgram, OptionsThatMakeNoImageAreRefusedAndNothingIsWritten) {
  folder.write("path.txt", "0,0,9 0,0,0\n0,0,9 0,zero,0\n");
  folder.write("gap.txt", ",60,10 6,0,6 45");
  const auto before = folder.names();
  const std::map<Words, std::string> cases{
      {{"-o", "out.tif"}, "ends in .png"},
      {{"-o", "nowhere/out.png"}, "nowhere/out.png"},
      {{"--depth", "nowhere/out.pfm"}, "nowhere/out.pfm"},
      {{"--eye", "1,1,1", "--target", "1,1,1"}, "one point"},
      {{"--fov", "180"}, "field of view"},
      {{"--size", "60000x60000"}, "past the limit"},
      {{"--tier", "30"}, "no tier 30"},
      {{"--view", "stored"}, "stores no camera"},
      {{"--gpu-memory", "5K"}, "the least is 1M"},
      {{"--path", "gap.txt"}, "gap.txt: line 1: a number is missing"},
      {{"--path", "path.txt"}, "path.txt: line 2: 'zero' is not a number"},
  };
  for (const auto& [words, message] : cases) EXPECT_TRUE(flat("arms.npy", words).refused(message)) << words[0];
  EXPECT_TRUE(run_cairn(folder, {"render", "arms.npy"}).refused("nothing to write"));
  EXPECT_EQ(folder.names(), before);
}

TEST_F(RenderProgram, ARealMapIsTheSameLitImageAtAnyThreadCountAndVoxlapKeepsItsCamera) {
  CAIRN_NEED_CORPUS();
  for (const std::string threads : {"1", "3"}) {
    const auto report = run_cairn(folder, {"render", corpus_file("aos-vxl/harbor2.vxl"), "-o", threads + ".png",
                                           "--size", "640x360", "--samples", "2", "--threads", threads, "--json"})
                            .json();
    EXPECT_THAT(report["device"].get<std::string>(), testing::StartsWith(threads + " thread"));
  }
  EXPECT_EQ(folder.read("1.png"), folder.read("3.png"));
  const auto stored = flat(corpus_file("voxlap-vxl/untitled.vxl.gz"), {"--view", "stored"}).json();
  EXPECT_NEAR(stored["eye"][1].get<double>(), 256 - 108.707, 0.001);
}

}  // namespace
}  // namespace cairn
