#include "lod/ladder.hpp"

#include <gtest/gtest.h>

#include <climits>

#include "cairn/io.hpp"
#include "cairn/threads.hpp"
#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

bool equal_but_for_rounding(Voxel a, Voxel b, int steps = 1) {
  if (a.bits() >> 24 != b.bits() >> 24 || a.is_material()) return a == b;
  const Color first = a.color({}).value_or(Color{});
  const Color second = b.color({}).value_or(Color{});
  return std::max({std::abs(first.r - second.r), std::abs(first.g - second.g), std::abs(first.b - second.b)}) <= steps;
}

void expect_same_looks(const TierModel& fast, const TierModel& plain) {
  for (const int channel : {Looks::kDrop, Looks::kCoverage})
    EXPECT_TRUE(fast.looks[channel].voxels == plain.looks[channel].voxels) << "channel " << channel;
  for (int face = 0; face < 6; ++face) {
    for (const auto& entry : fast.looks[face].voxels) ASSERT_FALSE(plain.looks[face].at(entry.first).is_air());
    for (const auto& [cell, wanted] : plain.looks[face].voxels) {
      const Voxel own = fast.looks[face].at(cell);
      Voxel shown = own.is_air() ? fast.cells.at(cell) : own;
      if (shown.is_derived()) shown = Voxel::from_bits(shown.bits() | 0xFF000000);
      ASSERT_TRUE(equal_but_for_rounding(shown, wanted, own.is_air() ? 6 : 1)) << "face " << face << " of " << cell;
    }
  }
}

void expect_equals_reference(const WorldState& state) {
  for (int tier = 1; tier < std::ssize(state.tiers); ++tier) {
    SCOPED_TRACE(tier);
    const TierModel fast = TierModel::of(state, tier);
    const TierModel plain = reference_collapse(TierModel::of(state, tier - 1), state.lod_rule);
    ASSERT_EQ(fast.cells.voxels.size(), plain.cells.voxels.size());
    for (const auto& [cell, voxel] : plain.cells.voxels) {
      ASSERT_TRUE(equal_but_for_rounding(fast.cells.at(cell), voxel))
          << fmt::format("{:08x} for {:08x} at ", fast.cells.at(cell).bits(), voxel.bits()) << cell;
    }
    expect_same_looks(fast, plain);
  }
}

bool same_coarse_tiers(const WorldState& a, const WorldState& b) {
  bool same = a.tiers.size() == b.tiers.size();
  for (int tier = 1; same && tier < std::ssize(a.tiers); ++tier)
    same = TierModel::of(a, tier) == TierModel::of(b, tier);
  return same;
}

/// Fills `box` and updates the ladder.
Result<WorldState> with_box(const WorldState& state, const Box& box, Voxel voxel) {
  std::vector<Vec3i> places;
  for_each_cell(box.at_tier(kChunkShift), [&](Vec3i place) { places.push_back(place); });
  const Index filled = must(with_each(state.tiers[0], places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    const Box part = box.clipped(chunk_box(place));
    ChunkDraft draft(must(state.tiers[0].chunk(place)));
    draft.fill(box_mask({part.min & 31, part.max & 31}), voxel);
    return draft.finish();
  }));
  return update_ladder(state, filled, places);
}

/// Ground of 512 x 512 columns whose top is at y = 39.
WorldState flat_ground() { return must(with_box({}, {{0, 0, 0}, {511, 39, 511}}, Voxel::colored({0, 90, 0}))); }

/// How many chunks of a tier are no longer the same object.
int replaced_chunks(const WorldState& before, const WorldState& after, int tier) {
  int count = 0;
  for (const Vec3i place : must(after.tiers[tier].chunks_in())) {
    count += must(after.tiers[tier].chunk(place)).is_same(must(before.tiers[tier].chunk(place))) ? 0 : 1;
  }
  return count;
}

TEST(Ladder, BothRulesEqualTheirScalarReferences) {
  std::mt19937 random(5);
  for (int round = 0; round < 3; ++round) {
    const VoxelModel model = random_clutter(random);
    for (const LodRule rule : kLodRules) expect_equals_reference(laddered(model, rule));
  }
}

TEST(Ladder, UniformChunksBesideMixedOnesEqualTheScalarReference) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {31, 32, 31}}, Voxel::colored({90, 90, 90}));
  model.fill({{0, 32, 0}, {15, 32, 31}}, Voxel::colored({200, 190, 90}));
  model.fill({{0, 33, 0}, {31, 33, 31}}, Voxel::colored({0, 0, 200}, 99));
  model.fill(chunk_box({-1, 0, 0}), Voxel::colored({0, 0, 200}, 99));
  expect_equals_reference(laddered(model));
}

TEST(Ladder, DoesNotDependOnWhereChunkBordersFallOrOnTheEndsOfSpace) {
  std::mt19937 random(6);
  const VoxelModel model = random_clutter(random);
  const WorldState home = laddered(model);
  for (const Vec3i offset :
       {Vec3i(2, 30, -14), Vec3i(-12, 20, 36), Vec3i(8, -24, 40), Vec3i(INT_MIN + 72), Vec3i(INT_MAX - 71)}) {
    const WorldState away = laddered(shifted(model, offset));
    for (int tier = 1; tier <= 3 && offset % (1 << tier) == Vec3i(0); ++tier) {
      EXPECT_TRUE(VoxelModel::of(away, tier).voxels == shifted(VoxelModel::of(home, tier), offset >> tier).voxels)
          << offset << ", tier " << tier;
    }
  }
}

TEST(Ladder, IsTheSameAtAnyThreadCount) {
  std::mt19937 random(7);
  const VoxelModel model = random_clutter(random);
  std::array<WorldState, 2> states;
  with_threads(1, [&] { states[0] = laddered(model); });
  with_threads(4, [&] { states[1] = laddered(model); });
  EXPECT_TRUE(same_coarse_tiers(states[0], states[1]));
}

TEST(Ladder, ClimbsUntilTheWorldIsAChunkWideAndAtLeastToTierThree) {
  EXPECT_EQ(laddered({}).tiers.size(), 4);
  EXPECT_EQ(tier_count_for({{0, 0, 0}, {255, 0, 0}}), 4);
  EXPECT_EQ(tier_count_for({{0, 0, -1}, {0, 0, 255}}), 5);
  EXPECT_EQ(tier_count_for({{0, 0, 0}, {16383, 300, 16383}}), 10);
}

TEST(Ladder, BlocksInOppositeCornersOfSpaceKeepTheirPlaces) {
  WorldState state = must(with_box({}, {Vec3i(INT_MIN), Vec3i(INT_MIN + 7)}, Voxel::uncolored()));
  state = must(with_box(state, {Vec3i(INT_MAX - 7), Vec3i(INT_MAX)}, Voxel::uncolored()));
  ASSERT_EQ(state.tiers.size(), 28);
  EXPECT_EQ(state.tiers[3].bounds(), Box::everywhere().at_tier(3));
  EXPECT_EQ(state.tiers[3].voxel_count(), 2);
  EXPECT_EQ(state.tiers[4].voxel_count(), 0);
  EXPECT_TRUE(same_coarse_tiers(state, must(build_ladder(state, state.lod_rule))));
}

TEST(Ladder, AWorldMadeInMemoryHasTheRuleThatItsOptionsName) {
  const std::vector<std::uint8_t> pole(std::size_t{4} * 40, 255);
  for (const LodRule rule : kLodRules) {
    const Snapshot snapshot = must(from_rgba(pole, {1, 40, 1}, {0, 0, 0}, {.lod_rule = rule})).snapshot();
    EXPECT_EQ(snapshot.lod_rule(), rule);
    EXPECT_EQ(snapshot.view().tier_count(), 4);
    EXPECT_EQ(must(snapshot.view().run_top({0, 0, 0}, 3)),
              rule == LodRule::silhouette ? std::optional(4) : std::nullopt);
  }
}

TEST(Ladder, UniformSpaceStaysUniform) {
  const WorldState state = must(with_box({}, {Vec3i(-256), Vec3i(255)}, Voxel::colored({1, 2, 3})));
  EXPECT_EQ(must(state.tiers[3].chunk({-1, 0, -1})).uniform(), Voxel::colored({1, 2, 3}));
}

TEST(LadderUpdate, RandomEditsEqualAFullRebuild) {
  std::mt19937 random(8);
  for (const LodRule rule : kLodRules) {
    WorldState state = laddered(random_clutter(random), rule);
    for (int step = 0; step < 200; ++step) {
      const Vec3i low = random_cell(random, 50) - 25;
      const Box box{low, low + random_cell(random, step % 10 == 0 ? 30 : 1 + step % 4)};
      state = must(with_box(state, box, step % 3 == 0 ? Voxel{} : random_clutter_voxel(random)));
      if (step % 5 == 4) {
        ASSERT_TRUE(same_coarse_tiers(state, must(build_ladder(state, rule)))) << "step " << step;
      }
    }
  }
}

TEST(LadderUpdate, AVoxelThatMakesMassDropsAJointTwoParentsAwayInTheNextChunk) {
  // Parent 30 is one voxel short of a whole floor. Parent 31 is thin, and parent 32 joins it to a block.
  VoxelModel model;
  model.fill({{60, 0, 0}, {65, 0, 0}}, Voxel::uncolored());
  model.set({61, 0, 1}, Voxel::uncolored());
  model.fill({{66, 0, 0}, {67, 1, 1}}, Voxel::uncolored());
  const WorldState before = laddered(model);
  const WorldState after = must(with_box(before, {{60, 0, 1}, {60, 0, 1}}, Voxel::uncolored()));
  EXPECT_FALSE(VoxelModel::of(before, 1).at({32, 0, 0}).is_air());
  EXPECT_TRUE(VoxelModel::of(after, 1).at({32, 0, 0}).is_air());
}

TEST(LadderUpdate, TiersComeAndGoAsTheWorldGrowsAndShrinks) {
  const WorldState small = must(with_box({}, {{0, 0, 0}, {63, 63, 63}}, Voxel::uncolored()));
  const Box far{{5000, 0, 0}, {5040, 40, 40}};
  const WorldState large = must(with_box(small, far, Voxel::uncolored()));
  EXPECT_EQ(large.tiers.size(), 9);
  EXPECT_TRUE(same_coarse_tiers(large, must(build_ladder(large, large.lod_rule))));
  EXPECT_TRUE(same_coarse_tiers(must(with_box(large, far, {})), small));
}

TEST(LadderUpdate, OnlyChunksWhoseVoxelsChangeAreReplaced) {
  const WorldState before = flat_ground();
  // At the corner of four chunks of tiers 1 and 2. The pit is too small for tier 2.
  const WorldState after = must(with_box(before, {{128, 38, 128}, {129, 39, 129}}, {}));
  EXPECT_EQ(replaced_chunks(before, after, 1), 1);
  for (int tier = 2; tier < std::ssize(after.tiers); ++tier) {
    EXPECT_EQ(after.tiers[tier].root().node, before.tiers[tier].root().node);
  }
}

TEST(LadderUpdate, LoadsOnlyTheChunksAroundAChange) {
  const auto source = std::make_shared<FakeSource>();
  must(with_box(source->stored(flat_ground()), {{80, 39, 80}, {80, 39, 80}}, {}));
  EXPECT_LE(source->chunk_loads, 12);
}

TEST(LadderUpdate, AChunkThatCannotBeLoadedIsAnErrorAndNeverAir) {
  const auto source = std::make_shared<FakeSource>();
  const WorldState state = source->stored(flat_ground());
  source->fail_chunks = true;
  EXPECT_THAT(error_of(with_box(state, {{80, 64, 80}, {81, 65, 81}}, Voxel::uncolored())),
              testing::EndsWith(FakeSource::kFailure));
  EXPECT_THAT(error_of(build_ladder(state, LodRule::majority)), testing::EndsWith(FakeSource::kFailure));
}

}  // namespace
}  // namespace cairn
