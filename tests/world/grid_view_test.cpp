#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>
#include <random>

#include "support/allocations.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Color kGreen{10, 200, 30};
constexpr Color kBlack{0, 0, 0};

std::vector<Run> runs_of(GridView view, int x, int z) {
  std::vector<Run> runs;
  must(view.for_each_run(x, z, [&](Run run) { runs.push_back(run); }));
  return runs;
}

constexpr Run run_between(int top, int bottom) { return {.top = top, .bottom = bottom}; }

TEST(GridView, AnEmptyWorldIsAirWithEmptyBounds) {
  const Snapshot snapshot;
  const GridView view = snapshot.view();
  EXPECT_TRUE(must(view.bounds()).empty());
  EXPECT_FALSE(must(view.chunk({0, 0, 0})));
  EXPECT_FALSE(must(view.solid({0, 0, 0})));
  EXPECT_TRUE(runs_of(view, 0, 0).empty());
  EXPECT_FALSE(must(view.run_top({0, 0, 0})));
  EXPECT_FALSE(must(view.surface_color({0, 0, 0})));
}

/// A tower of two runs, whose foot is at the parameter.
class GridViewAnywhere : public testing::TestWithParam<Vec3i> {};

TEST_P(GridViewAnywhere, GivesTheSameAnswers) {
  const Vec3i foot = GetParam();
  const auto up = [&](int y) { return foot + Vec3i(0, y, 0); };
  VoxelModel model;
  model.fill({up(0), up(9)}, Voxel::uncolored());
  model.fill({up(12), up(19)}, Voxel::uncolored());
  model.set(up(20), Voxel::colored(kGreen));
  model.set(up(15), Voxel::colored(kBlack));
  const Snapshot snapshot = model.snapshot();
  const GridView view = snapshot.view();

  EXPECT_EQ(must(view.bounds()), (Box{up(0), up(20)}));
  EXPECT_THAT(runs_of(view, foot.x, foot.z),
              ElementsAre(run_between(foot.y + 20, foot.y + 12), run_between(foot.y + 9, foot.y)));
  EXPECT_TRUE(runs_of(view, foot.x ^ 1, foot.z).empty());
  EXPECT_EQ(must(view.run_top(up(12))), foot.y + 20);
  EXPECT_EQ(must(view.run_top(up(11))), std::nullopt);
  EXPECT_EQ(must(view.run_at_or_below(up(11))), run_between(foot.y + 9, foot.y));

  EXPECT_EQ(must(view.stored_color(up(20))), kGreen);
  EXPECT_EQ(must(view.stored_color(up(15))), kBlack);
  EXPECT_EQ(must(view.surface_color(up(15))), kBlack);
  EXPECT_EQ(must(view.stored_color(up(12))), std::nullopt);
  EXPECT_EQ(must(view.surface_color(up(12))), kGreen);

  EXPECT_TRUE(must(view.solid(up(5))));
  EXPECT_EQ(must(view.surface_color(up(5))), std::nullopt);
  EXPECT_EQ(must(view.surface_color(up(10))), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(Places, GridViewAnywhere,
                         testing::Values(Vec3i(1, 2, 3), Vec3i(31, 18, 32), Vec3i(-1, -14, -33), Vec3i(-500, -999, 77),
                                         Vec3i(INT_MIN), Vec3i(INT_MAX, INT_MAX - 20, INT_MAX)),
                         [](const auto& place) { return std::to_string(place.index); });

TEST(GridView, ColorRunsDownACliffManyChunksTall) {
  VoxelModel model;
  model.fill({{0, -200, 0}, {2, 299, 2}}, Voxel::uncolored());
  model.fill({{0, 300, 0}, {2, 300, 2}}, Voxel::colored(kGreen));
  const Snapshot snapshot = model.snapshot();
  for (const Vec3i cell : {Vec3i(0, -200, 0), Vec3i(1, -100, 1), Vec3i(2, 31, 1)}) {
    EXPECT_EQ(must(snapshot.view().stored_color(cell)), std::nullopt);
    EXPECT_EQ(must(snapshot.view().surface_color(cell)), kGreen);
    EXPECT_EQ(must(snapshot.view().run_top(cell)), 300);
  }
}

TEST(GridView, AChunkIsFoundByItsIndexOrIsNone) {
  VoxelModel model;
  model.fill({{-2, 30, 5}, {1, 33, 5}}, Voxel::uncolored());
  const Snapshot snapshot = model.snapshot();
  const ChunkInfo info = must(snapshot.view().chunk({-1, 1, 0})).value_or(ChunkInfo{});
  EXPECT_EQ(info.bounds, (Box{{-2, 32, 5}, {-1, 33, 5}}));
  EXPECT_EQ(info.voxels, 4);
  for (const Vec3i index : {Vec3i(0, 2, 0), Vec3i(0, 0, -1), Vec3i(INT_MAX), Vec3i(INT_MIN)}) {
    EXPECT_FALSE(must(snapshot.view().chunk(index))) << index;
  }
}

TEST(GridView, AllEightCornersOfSpaceHoldVoxelsAtOnce) {
  VoxelModel model;
  for_each_cell({{0, 0, 0}, {1, 1, 1}}, [&](Vec3i side) {
    model.set(Vec3i(INT_MIN) ^ -side, Voxel::colored({static_cast<std::uint8_t>(child_number(side)), 0, 0}));
  });
  const Snapshot snapshot = model.snapshot();
  const GridView view = snapshot.view();
  EXPECT_EQ(must(view.bounds()), Box::everywhere());
  for (const auto& [cell, voxel] : model.voxels) EXPECT_EQ(must(view.stored_color(cell)), voxel.color({}));
  EXPECT_THAT(runs_of(view, INT_MAX, INT_MIN),
              ElementsAre(run_between(INT_MAX, INT_MAX), run_between(INT_MIN, INT_MIN)));
  EXPECT_EQ(must(snapshot.statistics()).exposed_faces, 48);
}

TEST(GridView, TwoSpecksHalfOfSpaceApartCostAlmostNothing) {
  constexpr int kFar = 1 << 30;
  VoxelModel model;
  model.set({7, -kFar, 7}, Voxel::uncolored());
  model.set({7, kFar, 7}, Voxel::uncolored());
  const Snapshot snapshot = model.snapshot();
  EXPECT_THAT(runs_of(snapshot.view(), 7, 7), ElementsAre(run_between(kFar, kFar), run_between(-kFar, -kFar)));
  EXPECT_LT(snapshot.memory_bytes(), 8192);
}

TEST(GridView, RunsOfRandomColumnsEqualAPlainScan) {
  std::mt19937 random(2);
  VoxelModel model;
  std::array<std::vector<cairn::Run>, 40> expected;
  for (int x = 0; x < std::ssize(expected); ++x) {
    for (int top = 300 - x; top > -300;) {
      const int bottom = top - static_cast<int>(random() % 70);
      model.fill({{x - 20, bottom, -1}, {x - 20, top, -1}}, Voxel::uncolored());
      expected[x].push_back(run_between(top, bottom));
      top = bottom - 2 - static_cast<int>(random() % 70);
    }
  }
  const Snapshot snapshot = model.snapshot();
  for (int x = 0; x < std::ssize(expected); ++x) EXPECT_EQ(runs_of(snapshot.view(), x - 20, -1), expected[x]);
}

TEST(GridView, AMaterialGivesItsColorAndItself) {
  VoxelModel model;
  const Material glass{.color = kGreen, .opacity = 0.5, .palette_index = 9};
  model.set({0, 0, 0}, model.add(glass));
  model.set({1, 0, 0}, Voxel::colored(kGreen));
  const Snapshot snapshot = model.snapshot();
  EXPECT_EQ(must(snapshot.view().stored_color({0, 0, 0})), kGreen);
  EXPECT_THAT(must(snapshot.view().material({0, 0, 0})), testing::Pointee(glass));
  EXPECT_EQ(must(snapshot.view().material({1, 0, 0})), nullptr);
}

TEST(GridView, EveryQueryOfAMissingTierIsAnError) {
  const Snapshot snapshot;
  const GridView view = snapshot.view();
  const Vec3i cell(0);
  for (const int tier : {-1, view.tier_count()}) {
    const std::array errors{error_of(view.bounds(tier)),
                            error_of(view.chunk(cell, tier)),
                            error_of(view.solid(cell, tier)),
                            error_of(view.run_at_or_below(cell, tier)),
                            error_of(view.for_each_run(
                                0, 0, [](cairn::Run) {}, tier)),
                            error_of(view.run_top(cell, tier)),
                            error_of(view.stored_color(cell, tier)),
                            error_of(view.surface_color(cell, tier)),
                            error_of(view.material(cell, tier)),
                            error_of(snapshot.statistics(tier))};
    EXPECT_THAT(errors, testing::Each(HasSubstr(fmt::format("there is no tier {}", tier))));
  }
}

TEST(GridView, QueriesAllocateNothing) {
  static_assert(std::is_trivially_copyable_v<GridView>);
  VoxelModel model;
  model.fill({{-3, -70, -3}, {3, 70, 3}}, Voxel::uncolored());
  model.set({0, 71, 0}, Voxel::colored(kGreen));
  model.set({5000, 0, 0}, model.add({}));
  const std::size_t before_building = allocation_count();
  const Snapshot snapshot = model.snapshot();
  const std::size_t before = allocation_count();
  ASSERT_GT(before, before_building);

  const GridView view = snapshot.view();
  bool answered = view.bounds().has_value();
  for (const Vec3i cell : {Vec3i(0, -60, 0), Vec3i(5000, 0, 0), Vec3i(900, 9, 9), Vec3i(INT_MIN)}) {
    answered = answered && view.chunk(chunk_of(cell)) && view.solid(cell) && view.run_top(cell) &&
               view.for_each_run(cell.x, cell.z, [](cairn::Run) {}) && view.stored_color(cell) &&
               view.surface_color(cell) && view.material(cell);
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_TRUE(answered);
}

}  // namespace
}  // namespace cairn
