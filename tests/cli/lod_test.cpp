#include <gmock/gmock.h>

#include "cairn/io.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

using nlohmann::json;

/// Writes mast.npy: 32 x 32 columns of grass over dirt, 16 deep, and a red mast at (13, 21) up to y = 63.
class MastFile : public testing::Test {
 protected:
  MastFile() {
    VoxelModel model;
    model.fill({{0, 0, 0}, {31, 14, 31}}, Voxel::colored({110, 70, 40}));
    model.fill({{0, 15, 0}, {31, 15, 31}}, Voxel::colored({60, 160, 50}));
    model.fill({{13, 16, 21}, {13, 63, 21}}, Voxel::colored({255, 0, 0}));
    must(save(model.snapshot(), folder / "mast.npy"));
  }

  json answer(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return run_cairn(folder, arguments).json();
  }

  TempDir folder;
};

TEST_F(MastFile, InfoDescribesEachTierUnderEachRule) {
  for (int tier = 1; tier <= 3; ++tier) {
    const int side = 32 >> tier;
    const int ground = side * side * (16 >> tier);
    const json kept = answer({"info", "mast.npy", "--tier", std::to_string(tier)});
    EXPECT_EQ(kept["tiers"], 4);
    EXPECT_EQ(kept["max"], json({side - 1, 63 >> tier, side - 1}));
    EXPECT_EQ(kept["voxels"], ground + (48 >> tier));
    EXPECT_EQ(kept["exposed_faces"], 4 * side * side + 4 * (48 >> tier));
    EXPECT_EQ(answer({"info", "mast.npy", "--tier", std::to_string(tier), "--lod-rule", "silhouette"}), kept);

    const json erased = answer({"info", "mast.npy", "--tier", std::to_string(tier), "--lod-rule", "majority"});
    EXPECT_EQ(erased["max"], json({side - 1, 15 >> tier, side - 1}));
    EXPECT_EQ(erased["voxels"], ground);
  }
}

TEST_F(MastFile, GetReadsCellsOfTheChosenTier) {
  const json cells = answer({"get", "mast.npy", "--tier", "3", "--at", "1,7,2", "--at", "2,1,1", "--at", "2,2,1"});
  EXPECT_EQ(cells["voxels"][0]["color"], json({255, 0, 0}));
  EXPECT_EQ(cells["voxels"][1]["color"], json({60, 160, 50}));
  EXPECT_EQ(cells["voxels"][2]["solid"], false);
  const json erased = answer({"get", "mast.npy", "--tier", "3", "--at", "1,7,2", "--lod-rule=Majority"});
  EXPECT_EQ(erased["voxels"][0]["solid"], false);
}

TEST_F(MastFile, ARegionIsInFullDetailVoxelsAndCropsAfterTheTiersAreMade) {
  // Alone, this one voxel of the mast would be a speck, and vanish.
  const json cell = answer({"info", "mast.npy", "--tier", "2", "--region", "13,41,21,13,41,21"});
  EXPECT_EQ(cell["voxels"], 1);
  EXPECT_EQ(cell["min"], json({3, 10, 5}));
}

TEST_F(MastFile, ConvertWritesTheChosenTierOfARegion) {
  answer({"convert", "mast.npy", "kept.npy", "--tier", "2", "--region", "8,12,16,23,63,23"});
  EXPECT_THAT(folder.read("kept.npy"), testing::HasSubstr("(4, 13, 2, 4)"));
  EXPECT_EQ(answer({"info", "kept.npy"})["voxels"], 4 * 2 + 12);
  const json cells = answer({"get", "kept.npy", "--at", "1,12,1", "--at", "3,0,0"});
  EXPECT_EQ(cells["voxels"][0]["color"], json({255, 0, 0}));
  EXPECT_EQ(cells["voxels"][1]["color"], json({60, 160, 50}));

  answer({"convert", "mast.npy", "erased.npy", "--tier", "1", "--lod-rule", "majority"});
  EXPECT_THAT(folder.read("erased.npy"), testing::HasSubstr("(16, 8, 16, 4)"));
  EXPECT_EQ(answer({"info", "erased.npy"})["voxels"], 16 * 8 * 16);
}

TEST_F(MastFile, AnUnknownRuleOrATierPastTheTopIsRefused) {
  EXPECT_TRUE(run_cairn(folder, {"info", "mast.npy", "--lod-rule", "any"}).refused("one of silhouette, majority"));
  EXPECT_TRUE(run_cairn(folder, {"convert", "mast.npy", "out.npy", "--tier", "4"})
                  .refused("mast.npy: there is no tier 4; this world's coarsest is tier 3"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("mast.npy"));
}

}  // namespace
}  // namespace cairn
