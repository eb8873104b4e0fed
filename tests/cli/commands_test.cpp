#include <gmock/gmock.h>

#include "formats/files.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

/// Returns a .vox file with glass of index 1 at Cairn's (-3, 0, 5), and a glowing voxel of index 2 at (-2, 1, 5).
std::string two_voxels() {
  return vox_file(vox_model({2, 1, 2}, {{{0, 0, 0}, 1}, {{1, 0, 1}, 2}}) + vox_transform(0, 1, {{{"_t", "-2 -6 1"}}}) +
                  vox_shape(1, 0) + vox_chunk("MATL", raw(1) + vox_dict({{"_type", "_glass"}, {"_trans", "0.5"}})) +
                  vox_chunk("MATL", raw(2) + vox_dict({{"_type", "_emit"}, {"_emit", "1"}})));
}

class Commands : public testing::Test {
 protected:
  Commands() { dir.write("a.vox", two_voxels()); }

  TempDir dir;
};

TEST_F(Commands, InfoDescribesAWorldARegionAndNothing) {
  EXPECT_THAT(run_cairn(dir, {"info", "a.vox"}).out, testing::HasSubstr("2 x 2 x 1, from -3,0,5 to -2,1,5\n"));
  const auto part = run_cairn(dir, {"info", "a.vox", "--region", "-2,9,9,9,-9,0", "--json"}).json();
  EXPECT_EQ(part["min"], nlohmann::json({-2, 1, 5}));
  EXPECT_EQ(part["exposed_faces"], 6);
  EXPECT_EQ(part["blocks"], nlohmann::json::object());
  EXPECT_EQ(run_cairn(dir, {"info", "a.vox", "--region=9,9,9,9,9,9", "--json"}).json().at("max"), nullptr);
  EXPECT_TRUE(run_cairn(dir, {"info", "a.vox", "--tier=99"}).refused("a.vox: there is no tier 99"));
}

TEST_F(Commands, ARegionThatMissesTheWorldIsWarnedOf) {
  EXPECT_THAT(run_cairn(dir, {"render", "a.vox", "-o", "a.png", "--size=8x8", "--region=9,9,9,20,20,20"}).err,
              testing::HasSubstr("a.vox: there are no voxels within --region"));
  EXPECT_EQ(run_cairn(dir, {"convert", "a.vox", "b.vox", "--region=-3,0,5,-3,0,5"}).err, "");
}

TEST_F(Commands, GetSaysWhereTheGroundIsUnderAir) {
  EXPECT_EQ(run_cairn(dir, {"get", "a.vox", "--at=-2,90,5", "--at=-2,0,5"}).out,
            "-2,90,5: air, above solid at y = 1\n-2,0,5: air\n");
}

TEST_F(Commands, GetTakesPositionsAsPeopleTypeThem) {
  const auto glass = nlohmann::json::parse(
      R"({"solid": true, "color": [255, 255, 255], "block": null, "data": null, "palette_index": 1,
          "material": {"opacity": 0.5, "emission": 0, "roughness": 1, "metalness": 0, "ior": 1.5, "absorption": 0,
                       "scattering": 0, "anisotropy": 0}})");
  const auto air = nlohmann::json::parse(R"({"solid": false, "color": null, "block": null, "data": null})");
  const auto got = run_cairn(
      dir, {"get", "--at", "-3,0,5", "a.vox", "--at=-3,0,5", "--at", "-3, 0, +5", "--at", "-2147483648,0,0", "--json"});
  EXPECT_EQ(got.json()["voxels"], nlohmann::json({glass, glass, glass, air}));
}

TEST_F(Commands, JsonSurvivesANameThatIsNotUtf8) {
  dir.write("caf\xe9 \"1\".VOX", two_voxels());
  EXPECT_EQ(run_cairn(dir, {"info", "caf\xe9 \"1\".VOX", "--json"}).json()["file"], "caf\uFFFD \"1\".VOX");
}

TEST_F(Commands, ConvertCountsWhatAnArrayCannotHold) {
  EXPECT_EQ(run_cairn(dir, {"convert", "a.vox", "a.npy", "--json"}).json()["lost"],
            nlohmann::json({{"emission", 1}, {"palette_indices", 2}, {"position", 1}}));
  EXPECT_EQ(dir.read("a.npy").substr(128), octets({255, 255, 255, 128, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 204, 255}));
}

TEST_F(Commands, ConvertReplacesAFileOnlyWithForceAndKeepsALinkToIt) {
  std::filesystem::create_symlink(dir.write("old", "old"), dir / "a.npy");
  EXPECT_TRUE(run_cairn(dir, {"convert", "a.vox", "a.npy"}).refused("a.npy: the file already exists; use --force"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "unread.vox", "a.npy"}).refused("a.npy: the file already exists"));
  EXPECT_EQ(dir.read("old"), "old");
  EXPECT_EQ(run_cairn(dir, {"convert", "a.vox", "a.npy", "--force"}).status, 0);
  EXPECT_EQ(dir.read("old").size(), 144);
}

TEST_F(Commands, AConvertThatFailsOrIsKilledLeavesNothingBehind) {
  dir.write("old.npy", "old");
  EXPECT_TRUE(run_cairn(dir, {"convert", "unread.vox", "a.txt"}).refused("a.txt: the extension chooses the format"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "a.vox", "no/a.npy"}).refused("no/a.npy: cannot write it"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "a.vox", "a.npy", "--region=0,0,0,2000,2000,2000"}).refused("--region"));
  EXPECT_NE(run_cairn(dir, {"convert", "a.vox", "old.npy", "--force", "--region=0,0,0,20,20,20"}, {.file_bytes = 1000})
                .status,
            0);
  EXPECT_THAT(dir.names(), testing::ElementsAre("a.vox", "old.npy"));
  EXPECT_EQ(dir.read("old.npy"), "old");
}

TEST_F(Commands, RunningOutOfMemoryIsAnErrorThatNamesTheFile) {
  std::filesystem::resize_file(dir / "a.vox", 200 << 20);
  EXPECT_TRUE(run_cairn(dir, {"info", "a.vox", "--threads=1"}, {.memory_bytes = 64 << 20})
                  .refused("a.vox: there is not enough memory"));
}

}  // namespace
}  // namespace cairn
