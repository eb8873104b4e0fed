#include <gtest/gtest.h>

#include <glm/common.hpp>

#include "lod/worlds.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Voxel kSteel = Voxel::colored({120, 120, 130});

/// A line whose voxels touch by edges and corners, or if `stepped`, by faces.
void draw_line(VoxelModel& model, Vec3i from, Vec3i to, bool stepped) {
  const Vec3i lengths = glm::abs(to - from);
  const int steps = std::max({lengths.x, lengths.y, lengths.z});
  Vec3i cell = from;
  for (int step = 0; step <= steps; ++step) {
    const Vec3i next = from + Vec3i(glm::round(Vec3d(to - from) * (static_cast<double>(step) / steps)));
    for (int axis = 0; axis < 3 && stepped; ++axis) {
      cell[axis] = next[axis];
      model.set(cell, kSteel);
    }
    model.set(next, kSteel);
  }
}

/// Whether all cells are connected, by faces alone or by edges and corners too.
bool is_one_piece(VoxelModel model, bool by_faces) {
  std::vector<Vec3i> open{model.voxels.begin()->first};
  while (!open.empty()) {
    const Vec3i cell = open.back();
    open.pop_back();
    for_each_cell({cell - 1, cell + 1}, [&](Vec3i next) {
      const Vec3i step = glm::abs(next - cell);
      if ((!by_faces || step.x + step.y + step.z <= 1) && model.voxels.erase(next) != 0) open.push_back(next);
    });
  }
  return model.voxels.empty();
}

void expect_tip_stays_attached(const VoxelModel& model, Vec3i tip, bool by_faces) {
  const WorldState state = laddered(model);
  for (int tier = 1; tier <= 3; ++tier) {
    const VoxelModel coarse = VoxelModel::of(state, tier);
    ASSERT_FALSE(coarse.at(tip >> tier).is_air()) << "tier " << tier << ", tip " << tip;
    ASSERT_TRUE(is_one_piece(coarse, by_faces)) << "tier " << tier << ", tip " << tip;
  }
}

/// A block that reaches 8 voxels each way from `center`.
VoxelModel block_around(Vec3i center) {
  VoxelModel model;
  model.fill({center - 8, center + 8}, Voxel::uncolored());
  return model;
}

TEST(Silhouette, PoleOneVoxelWideSurvivesThreeTiersOnAnyAlignment) {
  for (int face = 0; face < 6; ++face) {
    const Vec3i direction = normal(static_cast<Face>(face));
    for (int along = 0; along < 16; ++along) {
      const Vec3i center =
          Vec3i(along / 2 * 3, along * 5, along / 4) % 8 * (1 - glm::abs(direction)) + along * direction;
      VoxelModel model = block_around(center);
      draw_line(model, center, center + 32 * direction, false);
      expect_tip_stays_attached(model, center + 32 * direction, true);
    }
  }
}

TEST(Silhouette, DiagonalPolesInAnyDirectionSurviveThreeTiersAndStayAttached) {
  std::mt19937 random(9);
  for (int round = 0; round < 300; ++round) {
    const Vec3i center = random_cell(random, 64) - 32;
    Vec3i reach = round % 3 == 0 ? 32 * (random_cell(random, 3) - 1) : random_cell(random, 65) - 32;
    reach[static_cast<int>(random() % 3)] = random() % 2 == 0 ? 32 : -32;
    VoxelModel model = block_around(center);
    draw_line(model, center, center + reach, round % 2 == 0);
    expect_tip_stays_attached(model, center + reach, false);
  }
}

TEST(Silhouette, ACableBetweenTwoTowersNeverBreaks) {
  std::mt19937 random(10);
  for (int round = 0; round < 60; ++round) {
    const Vec3i from = random_cell(random, 64) - 32;
    const Vec3i to = from + Vec3i(190, 0, 0) + (random_cell(random, 301) - 150);
    const Vec3i sag = (from + to) / 2 - Vec3i(0, 30, 0);
    VoxelModel model = block_around(from);
    model.voxels.merge(block_around(to).voxels);
    draw_line(model, from, sag, round % 2 == 0);
    draw_line(model, sag, to, round % 2 == 0);
    const WorldState state = laddered(model);
    for (int tier = 1; tier <= 3; ++tier) {
      ASSERT_TRUE(is_one_piece(VoxelModel::of(state, tier), false)) << from << " to " << to << ", tier " << tier;
    }
  }
}

TEST(Silhouette, APoleStaysOneCellWideWhereMajorityErasesIt) {
  VoxelModel model;
  draw_line(model, {7, 0, -1}, {7, 63, -1}, false);
  const WorldState state = laddered(model);
  for (int tier = 1; tier <= 3; ++tier) EXPECT_EQ(state.tiers[tier].voxel_count(), 64 >> tier);
  EXPECT_EQ(laddered(model, LodRule::majority).tiers[1].voxel_count(), 0);
}

TEST(Silhouette, LoneSpecksAndCrumbsOnTheGroundVanish) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {15, 7, 15}}, kSteel);
  model.set({5, 8, 5}, kSteel);
  for_each_cell({{0, 0, 0}, {1, 1, 1}}, [&](Vec3i side) { model.set(side * 9 + 31, kSteel); });
  EXPECT_EQ(laddered(model).tiers[1].voxel_count(), 8 * 4 * 8);
}

TEST(Silhouette, TwoSpecksHalfOfSpaceApartLeaveEveryTierEmpty) {
  VoxelModel model;
  model.set(Vec3i(-(1 << 30)), kSteel);
  model.set(Vec3i(1 << 30), kSteel);
  const WorldState state = laddered(model);
  ASSERT_EQ(state.tiers.size(), 28);
  for (int tier = 1; tier < 28; ++tier) EXPECT_EQ(state.tiers[tier].voxel_count(), 0);
}

TEST(Silhouette, TheWayUnderAThinBridgeStaysOpenWhileTheGapExceedsTwoCells) {
  for (int tier = 1; tier <= 3; ++tier) {
    for (int ground = 7; ground < 15; ++ground) {
      const int deck = ground + (2 << tier) + 2;
      VoxelModel model;
      model.fill({{0, 0, 0}, {63, ground, 15}}, kSteel);
      model.fill({{0, 0, 0}, {7, deck, 15}}, kSteel);
      model.fill({{56, 0, 0}, {63, deck, 15}}, kSteel);
      draw_line(model, {0, deck, 9}, {63, deck, 9}, false);
      const VoxelModel coarse = VoxelModel::of(laddered(model), tier);
      const Vec3i middle = Vec3i(32, deck, 9) >> tier;
      EXPECT_FALSE(coarse.at(middle).is_air());
      for (int z = 0; z < 16; ++z) EXPECT_TRUE(coarse.at({middle.x, middle.y - 1, z}).is_air());
    }
  }
}

}  // namespace
}  // namespace cairn
