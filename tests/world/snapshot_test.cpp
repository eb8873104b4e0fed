#include <gtest/gtest.h>

#include <random>

#include "support/results.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

/// Uncoloured boxes with coloured lids and holes, across chunk borders on both sides of the origin.
VoxelModel lidded_boxes() {
  std::mt19937 random(4);
  const auto within = [&](int size) { return Vec3i{random() % size, random() % size, random() % size}; };
  VoxelModel model;
  model.fill(chunk_box({0, -1, 0}), Voxel::uncolored());
  for (std::uint8_t i = 0; i < 30; ++i) {
    const Vec3i low = within(60) - 40;
    const Vec3i high = low + within(20);
    model.fill({low, high}, i % 4 == 3 ? Voxel{} : Voxel::uncolored());
    model.fill({{low.x, high.y, low.z}, high}, Voxel::colored({i, 0, 0}));
  }
  return model;
}

int faces_against_air(const VoxelModel& model, Vec3i cell) {
  int faces = 0;
  for (int face = 0; face < 6; ++face) faces += model.at(cell + normal(static_cast<Face>(face))).is_air() ? 1 : 0;
  return faces;
}

/// What `cell` must hold in `kept`, which is a part of `whole`.
Voxel with_derived_color(const VoxelModel& kept, const VoxelModel& whole, Vec3i cell) {
  const Voxel own = kept.at(cell);
  if (!own.is_uncolored() || faces_against_air(kept, cell) == 0) return own;
  while (!whole.at(cell + Vec3i(0, 1, 0)).is_air()) ++cell.y;
  const std::optional<Color> top = whole.at(cell).color({});
  return top ? Voxel::derived(*top) : own;
}

void expect_part_of(const Snapshot& snapshot, const VoxelModel& kept, const VoxelModel& whole) {
  VoxelModel expected;
  for (const auto& [cell, voxel] : kept.voxels) expected.set(cell, with_derived_color(kept, whole, cell));
  EXPECT_TRUE(expected.voxels != kept.voxels);
  EXPECT_TRUE(VoxelModel::of(Internals::state(snapshot)).voxels == expected.voxels);
}

TEST(Snapshot, StatisticsEqualAPlainCount) {
  const VoxelModel model = lidded_boxes();
  std::uint64_t faces = 0;
  for (const auto& [cell, voxel] : model.voxels) faces += faces_against_air(model, cell);
  const Statistics statistics = must(model.snapshot().statistics());
  EXPECT_EQ(statistics.voxels, model.voxels.size());
  EXPECT_EQ(statistics.exposed_faces, faces);
}

TEST(Snapshot, StatisticsCountFacesBetweenUniformChunks) {
  const Chunk block(Voxel::uncolored());
  const Index pair = must(Index{}.with({{{-1, 0, 0}, block}, {{0, 0, 0}, block}}));
  EXPECT_EQ(must(Internals::snapshot({.tiers = {pair}}).statistics()).exposed_faces, 10 * 32 * 32);
}

TEST(Snapshot, ExactlyTheUncoloredVoxelsThatShowHoldTheColorOfTheirRunsTop) {
  const VoxelModel model = lidded_boxes();
  expect_part_of(model.snapshot(), model, model);
}

TEST(Snapshot, GroundUnderGlassShowsAndSoHasAColor) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {2, 5, 2}}, Voxel::uncolored());
  model.set({1, 5, 1}, Voxel::colored({9, 8, 7}));
  model.set({0, 2, 1}, Voxel::colored({1, 1, 1}, 100));
  const VoxelModel built = VoxelModel::of(model.state());
  EXPECT_EQ(built.at({1, 2, 1}), Voxel::derived({9, 8, 7}));
  EXPECT_EQ(built.at({1, 3, 1}), Voxel::uncolored());
}

TEST(Snapshot, ACropKeepsItsPlaceAndShowsTheOldColorsOnItsCutFaces) {
  const VoxelModel model = lidded_boxes();
  const Snapshot whole = model.snapshot();
  for (const Box& region : {Box{{-20, -25, -33}, {10, 3, 12}}, Box{{-32, -32, -32}, {-1, -1, 31}}}) {
    VoxelModel kept = model;
    std::erase_if(kept.voxels, [&](const auto& entry) { return !region.contains(entry.first); });
    expect_part_of(must(whole.cropped(region)), kept, model);
  }
}

TEST(Snapshot, ACropSharesWholeChunksAndMayBeEmpty) {
  VoxelModel model;
  model.fill({{-40, 5, 5}, {70, 5, 5}}, Voxel::colored({1, 2, 3}));
  const Snapshot whole = model.snapshot();
  const Snapshot part = must(whole.cropped({{-3, 0, 0}, {40, 9, 9}}));
  const auto middle = [](const Snapshot& of) { return must(Internals::state(of).tiers[0].chunk({0, 0, 0})); };
  EXPECT_TRUE(middle(part).is_same(middle(whole)));
  EXPECT_EQ(must(must(whole.cropped({})).statistics()).voxels, 0);
  EXPECT_EQ(must(must(whole.cropped({{0, 6, 0}, {9, 9, 9}})).statistics()).voxels, 0);
}

}  // namespace
}  // namespace cairn
