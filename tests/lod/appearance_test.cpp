#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "lod/family.hpp"
#include "lod/worlds.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Color kGrass{60, 160, 50};
constexpr Color kDirt{110, 70, 40};
constexpr Box kOneParent{{0, 0, 0}, {1, 1, 1}};

Voxel first_parent(const VoxelModel& model) { return VoxelModel::of(laddered(model), 1).at({0, 0, 0}); }

/// The cells of a column of a tier, from its top down.
std::vector<Voxel> column_from_top(const VoxelModel& tier, int x, int z) {
  std::vector<Voxel> column;
  for (int y = 64; y >= 0; --y) {
    if (const Voxel voxel = tier.at({x, y, z}); !voxel.is_air()) column.push_back(voxel);
  }
  return column;
}

TEST(Appearance, GrassOverDirtStaysGreenFromAboveInEachTier) {
  VoxelModel model;
  const std::array<Voxel, 2> materials{model.add({.color = kDirt}), model.add({.color = kGrass})};
  for (const auto [dirt, grass] : {materials, std::array{Voxel::colored(kDirt), Voxel::colored(kGrass)}}) {
    for_each_cell({{0, 0, 0}, {47, 0, 47}}, [&, dirt = dirt, grass = grass](Vec3i foot) {
      const int height = 16 + static_cast<int>(std::lround(4 * std::sin(foot.x / 5.0) + 3 * std::cos(foot.z / 4.0)));
      model.fill({foot, {foot.x, height, foot.z}}, dirt);
      model.set({foot.x, height, foot.z}, grass);
    });
    for (const LodRule rule : kLodRules) {
      const WorldState state = laddered(model, rule);
      for (int tier = 1; tier <= 3; ++tier) {
        const VoxelModel coarse = VoxelModel::of(state, tier);
        // The rim shows the dirt of the world's sides too.
        for_each_cell({{1, 0, 1}, {(48 >> tier) - 2, 0, (48 >> tier) - 2}}, [&, grass = grass](Vec3i foot) {
          EXPECT_EQ(column_from_top(coarse, foot.x, foot.z).at(0), grass) << "tier " << tier << " at " << foot;
        });
      }
    }
  }
}

TEST(Appearance, BlackAndWhiteAverageInLinearLight) {
  VoxelModel model;
  model.fill(kOneParent, Voxel::colored({0, 0, 0}));
  model.fill({{0, 0, 0}, {0, 1, 1}}, Voxel::colored({255, 255, 255}));
  EXPECT_EQ(first_parent(model), Voxel::colored({188, 188, 188}));
}

TEST(Appearance, AColorAloneKeepsEveryOneOfItsValues) {
  VoxelModel model;
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<std::uint8_t>(value);
    model.fill(moved(kOneParent, {2 * value, 0, 0}), Voxel::colored({byte, byte, byte}));
  }
  const VoxelModel coarse = VoxelModel::of(laddered(model), 1);
  for (int value = 0; value < 256; ++value) EXPECT_EQ(coarse.at({value, 0, 0}), model.at({2 * value, 0, 0}));
}

TEST(Appearance, OpacityIsCarried) {
  VoxelModel model;
  model.fill(kOneParent, Voxel::colored(kGrass, 100));
  model.fill({{0, 0, 0}, {0, 1, 1}}, Voxel::colored(kGrass, 200));
  EXPECT_EQ(first_parent(model), Voxel::colored(kGrass, 150));
}

TEST(Appearance, TheCommonestMaterialWinsAndATieIgnoresIds) {
  for (const int upper : {0, 1}) {
    VoxelModel model;
    const std::array kinds{model.add({.color = kGrass}), model.add({.color = kDirt})};
    model.fill(kOneParent, kinds[1 - upper]);
    model.fill({{0, 1, 0}, {1, 1, 1}}, kinds[upper]);
    EXPECT_EQ(first_parent(model), kinds[upper]);
    model.set({1, 1, 1}, kinds[1 - upper]);
    EXPECT_EQ(first_parent(model), kinds[1 - upper]);
  }
}

TEST(Appearance, AWorldOfBarriersIsEmptyInEveryCoarserTier) {
  VoxelModel model;
  model.fill({{-3, 0, 0}, {33, 31, 31}}, model.add({.opacity = 0}));
  const WorldState state = laddered(model);
  for (int tier = 1; tier < std::ssize(state.tiers); ++tier) EXPECT_EQ(state.tiers[tier].voxel_count(), 0);
}

TEST(Appearance, ShallowWaterStaysWaterOverItsOwnBedAtEveryHeight) {
  const Voxel water = Voxel::colored({0, 60, 200}, 120);
  const Voxel sand = Voxel::colored({220, 200, 140});
  for (int bed = 16; bed < 24; ++bed) {
    VoxelModel model;
    model.fill({{0, 0, 0}, {23, bed, 23}}, Voxel::colored(kDirt));
    model.fill({{0, bed, 0}, {23, bed, 23}}, sand);
    model.fill({{0, bed + 1, 0}, {23, bed + 1, 23}}, water);
    const WorldState state = laddered(model);
    for (int tier = 1; tier <= 3; ++tier) {
      const std::vector<Voxel> column = column_from_top(VoxelModel::of(state, tier), 12 >> tier, 12 >> tier);
      EXPECT_THAT(std::span(column).first(2), testing::ElementsAre(water, sand)) << bed << ", tier " << tier;
    }
  }
}

TEST(Appearance, NoCoarseCellThatCanBeSeenLacksAColorWhenEveryVoxelHasOne) {
  std::mt19937 random(11);
  int buried = 0;
  for (int round = 0; round < 10; ++round) {
    VoxelModel model = random_clutter(random);
    for (auto& [cell, voxel] : model.voxels) voxel = voxel.is_uncolored() ? Voxel::colored(kDirt) : voxel;
    const WorldState state = laddered(model, kLodRules[round % 2]);
    for (int tier = 1; tier <= 3; ++tier) {
      const VoxelModel coarse = VoxelModel::of(state, tier);
      for (const auto& [cell, voxel] : coarse.voxels) {
        for (int face = 0; face < 6 && voxel.is_uncolored(); ++face, ++buried) {
          ASSERT_TRUE(opaque_from_afar(coarse.at(cell + normal(static_cast<Face>(face))))) << cell;
        }
      }
    }
  }
  EXPECT_GT(buried, 0);
}

TEST(Appearance, CliffsKeepTheirColorAndBuriedCellsHaveNone) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {23, 62, 23}}, Voxel::uncolored());
  model.fill({{0, 63, 0}, {23, 63, 23}}, Voxel::colored(kGrass));
  const VoxelModel coarse = VoxelModel::of(laddered(model), 3);
  EXPECT_EQ(coarse.at({1, 7, 1}), Voxel::colored(kGrass));
  EXPECT_EQ(coarse.at({0, 2, 1}), Voxel::derived(kGrass));
  EXPECT_EQ(coarse.at({1, 2, 1}), Voxel::uncolored());
}

}  // namespace
}  // namespace cairn
