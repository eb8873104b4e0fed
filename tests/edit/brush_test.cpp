#include <gmock/gmock.h>

#include "cairn/threads.hpp"
#include "edit/reference_brushes.hpp"
#include "lod/ladder.hpp"
#include "lod/worlds.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

constexpr Color kRed{200, 30, 30};
constexpr Color kGreen{30, 160, 30};
constexpr Color kBlue{30, 30, 200};
Material blue_glass() { return {.color = kBlue, .opacity = 0.5f}; }
Material red_brick() { return {.color = kRed, .palette_index = 7}; }

VoxelModel voxels_of(const Snapshot& snapshot, int tier = 0) {
  return VoxelModel::of(Internals::state(snapshot), tier);
}

/// Uncoloured ground across the origin and two chunks deep, under stripes of colour.
VoxelModel striped_ground() {
  VoxelModel model;
  model.fill({{-10, -36, -9}, {9, 4, 10}}, Voxel::uncolored());
  for (int x = -10; x <= 9; ++x) model.fill({{x, 5, -9}, {x, 5, 10}}, Voxel::colored(x % 3 == 0 ? kBlue : kGreen));
  return model;
}

/// Returns a model that no rotation or mirror maps to itself.
Snapshot lopsided_model() {
  VoxelModel model;
  model.fill({{27, -9, 0}, {39, 0, 8}}, model.add(red_brick()));
  model.fill({{27, 1, 0}, {29, 4, 1}}, model.add(blue_glass()));
  model.set({40, -9, 3}, Voxel::colored(kGreen));
  model.set({30, -3, 8}, Voxel::colored(kBlue));
  return model.snapshot();
}

class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed) : random_(seed) {}

  Edit edit() {
    switch (below(8)) {
      case 0:
      case 1: return Add{shape(), ink()};
      case 2:
      case 3:
      case 4: return Remove{shape()};
      case 5: return Paint{shape(), ink()};
      case 6: return Replace{ink(), ink(), below(2) == 0 ? std::nullopt : std::optional(shape())};
      default: return Stamp{lopsided_model(), cell(), cell(), glm::bvec3(cell() & 1)};
    }
  }

  Shape shape() {
    const Vec3i first = cell();
    switch (below(5)) {
      case 0: return Sphere{point(), below(36) / 4.0};
      case 1: return Box::between(first, cell());
      case 2: return Cylinder{point(), point(), below(20) / 4.0};
      case 3: return Line{point(), point(), below(20) / 4.0};
      default: return Flood{first, {first - 7, first + 7}, below(2) == 0};
    }
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  Vec3i cell() { return {below(24) - 12, below(36) - 26, below(24) - 12}; }
  Vec3d point() { return Vec3d(cell()) + below(2) * 0.5; }
  Ink ink() { return std::array<Ink, 5>{kRed, kGreen, kBlue, blue_glass(), red_brick()}[below(5)]; }

  std::mt19937 random_;
};

void expect_tiers_as_if_rebuilt(const Snapshot& snapshot) {
  const WorldState rebuilt = must(build_ladder(Internals::state(snapshot), snapshot.lod_rule()));
  ASSERT_EQ(snapshot.view().tier_count(), rebuilt.tiers.size());
  for (int tier = 1; tier < std::ssize(rebuilt.tiers); ++tier) {
    ASSERT_TRUE(voxels_of(snapshot, tier).voxels == VoxelModel::of(rebuilt, tier).voxels) << "tier " << tier;
  }
}

TEST(Brushes, RandomEditsAcrossBordersEqualADenseModelAndAFullRebuild) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    RandomEdits random(seed);
    World world(Internals::snapshot(laddered(striped_ground(), kLodRules[seed % 2])));
    VoxelModel model = voxels_of(world.snapshot());
    for (int step = 0; step < 25; ++step) {
      SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
      const Edit edit = random.edit();
      const Snapshot shown = must(preview(world.snapshot(), edit));
      VoxelModel changed;
      for (const Vec3i cell : reference_apply(model, edit)) changed.set(cell, Voxel::colored({255, 255, 255}));
      ASSERT_EQ(must(world.apply(edit)), changed.voxels.size());
      ASSERT_TRUE(voxels_of(shown).voxels == changed.voxels);
      ASSERT_TRUE(voxels_of(world.snapshot()).voxels == model.voxels);
      expect_tiers_as_if_rebuilt(world.snapshot());
    }
  }
}

TEST(Brushes, LargeAndDegenerateShapesHoldExactlyTheirVoxels) {
  constexpr double kLast = std::numeric_limits<int>::max();
  const std::vector<Shape> shapes{Sphere{{15.5, 15.5, -16.5}, 28.3},      Sphere{{3, 4, 5}, 0},
                                  Sphere{{kLast, -kLast, kLast + 2}, 5},  Cylinder{{0, -3, 0}, {0, 35, 0}, 13},
                                  Cylinder{{-40, 1, 2}, {40, 1, 2}, 5},   Cylinder{{1, 2, 3}, {1, 2, 3}, 5},
                                  Cylinder{{0, 0, 0}, {30, 40, 0}, 5},    Line{{1, 2, 3}, {1, 2, 3}, 5},
                                  Line{{-40, -40, -40}, {40, 40, 40}, 0}, Line{{0, 0, 0}, {0.125, 70, 0}, 2}};
  for (const Shape& shape : shapes) {
    World world;
    VoxelModel model;
    EXPECT_EQ(must(world.apply(Add{shape, kRed})), reference_apply(model, Add{shape, kRed}).size());
    EXPECT_FALSE(model.voxels.empty());
    EXPECT_TRUE(voxels_of(world.snapshot()).voxels == model.voxels) << "shape " << &shape - shapes.data();
  }
  EXPECT_EQ(must(World().apply(Add{Sphere{{1e18, 0, 0}, 9}, kRed})), 0);
}

TEST(Brushes, SphereOfRadiusTenHoldsItsKnownNumberOfLatticePoints) {
  EXPECT_EQ(must(World().apply(Add{Sphere{.center = {256, 20, -256}, .radius = 10}, kRed})), 4169);
}

TEST(Brushes, AQuarterTurnAboutYTakesXToNegativeZ) {
  VoxelModel arrow;
  arrow.fill({{0, 0, 0}, {3, 0, 0}}, Voxel::colored(kGreen));
  arrow.set({4, 0, 0}, Voxel::colored(kRed));
  World world;
  must(world.apply(Stamp{.model = arrow.snapshot(), .at = {10, 10, 10}, .turns = {0, 1, 0}}));
  const Snapshot after = world.snapshot();
  EXPECT_EQ(must(after.view().bounds()), (Box{{10, 10, 10}, {10, 10, 14}}));
  EXPECT_EQ(must(after.view().surface_color({10, 10, 10})), kRed);
}

TEST(Brushes, AStampIsCutOffWhereCoordinatesEnd) {
  VoxelModel cube;
  cube.fill({{0, 0, 0}, {9, 9, 9}}, Voxel::colored(kGreen));
  EXPECT_EQ(must(World().apply(Stamp{cube.snapshot(), Box::everywhere().max - 2, {1, 2, 3}})), 27);
}

TEST(Brushes, GroundUnderANewHoleKeepsItsColour) {
  World world(Internals::snapshot(laddered(striped_ground())));
  const Snapshot before = world.snapshot();
  const std::uint64_t dug = must(world.apply(Remove{Box{{-4, -32, -4}, {4, 5, 4}}}));
  const Snapshot after = world.snapshot();
  EXPECT_EQ(must(after.view().surface_color({3, -33, 0})), kBlue);
  EXPECT_EQ(must(after.view().surface_color({2, -35, 0})), kGreen);
  EXPECT_EQ(must(after.view().stored_color({3, -33, 0})), std::nullopt);
  EXPECT_EQ(must(diff(before, after)), (Difference{.removed = dug}));
}

TEST(Brushes, CoveredChunksTakeNoMemoryAndLargeFloodsFollowWalls) {
  World world;
  EXPECT_EQ(must(world.apply(Add{Box{Vec3i(0), Vec3i(511)}, kRed})), 512 * 512 * 512);
  EXPECT_LT(world.snapshot().memory_bytes(), 64 << 10);
  // A wall with a gap at its far end: the flood must go there and come back.
  must(world.apply(Paint{Box{{100, 0, 0}, {100, 511, 510}}, kBlue}));
  EXPECT_EQ(must(world.apply(Remove{Flood{{0, 0, 0}, {{0, 0, 0}, {199, 63, 511}}}})), (200 * 512 - 511) * 64);
}

TEST(Brushes, TheResultIsTheSameAtAnyThreadCountAndMemoryCap) {
  const auto sculpt = [](int threads, std::uint64_t cap) {
    WorldState state = laddered(striped_ground());
    state.memory_cap = cap;
    World world(Internals::snapshot(state));
    with_threads(threads, [&] {
      must(world.apply(Add{Line{{-700, 0, 0}, {700, 3, 9}, 2}, blue_glass()}));
      must(world.apply(Remove{Line{{-700, 0, 0}, {700, -9, 0}, 3}}));
    });
    expect_tiers_as_if_rebuilt(world.snapshot());
    return voxels_of(world.snapshot()).voxels;
  };
  EXPECT_TRUE(sculpt(1, kDefaultMaxMemory) == sculpt(3, kLeastMaxMemory));
}

TEST(Steps, AnEditThatChangesNothingAddsNoHistory) {
  World world;
  must(world.apply(Add{Sphere{{0, 0, 0}, 3}, kRed}));
  EXPECT_EQ(must(world.apply(Add{Sphere{{0, 0, 0}, 2}, kRed})), 0);
  EXPECT_EQ(must(world.apply(Paint{Sphere{{50, 0, 0}, 2}, blue_glass()})), 0);
  EXPECT_TRUE(world.snapshot().materials().empty());
  EXPECT_TRUE(must(world.undo()));
  EXPECT_FALSE(must(world.undo()));
}

TEST(Steps, AStrokeShowsAtOnceAndIsOneStep) {
  World world;
  const auto voxels = [&] { return must(world.snapshot().statistics()).voxels; };
  for (int x = 0; x < 5; ++x) must(world.stroke(Add{Box{{x, 0, 0}, {x, 0, 0}}, kRed}));
  EXPECT_EQ(voxels(), 5);
  must(world.end_stroke());
  must(world.end_stroke());
  must(world.stroke(Remove{Sphere{{0, 0, 0}, 1}}));
  EXPECT_EQ(voxels(), 3);
  world.cancel_stroke();
  const std::array<Edit, 2> pair{Remove{Sphere{{0, 0, 0}, 0}}, Remove{Sphere{{4, 0, 0}, 0}}};
  EXPECT_EQ(must(world.apply(pair)), 2);
  EXPECT_TRUE(must(world.undo()));
  EXPECT_EQ(voxels(), 5);
  EXPECT_TRUE(must(world.undo()));
  EXPECT_EQ(voxels(), 0);
  EXPECT_FALSE(must(world.undo()));
}

TEST(Steps, ABadEditRefusesItsWholeStep) {
  World world;
  const auto refusal = [&](const Edit& bad) {
    return error_of(world.apply(std::array<Edit, 2>{Add{Sphere{{0, 0, 0}, 1}, kRed}, bad}));
  };
  EXPECT_THAT(refusal(Remove{Sphere{{0, 0, 0}, 2048}}), HasSubstr("limit for a brush is 4096"));
  EXPECT_THAT(refusal(Remove{Box::everywhere()}), HasSubstr("spans 4294967296 voxels"));
  EXPECT_THAT(refusal(Remove{Sphere{{0, 0, 0}, -1}}), HasSubstr("negative"));
  EXPECT_THAT(refusal(Remove{Line{{0, std::nan(""), 0}}}), HasSubstr("finite"));
  EXPECT_THAT(refusal(Remove{Flood{{9, 9, 9}, {{0, 0, 0}, {1, 1, 1}}}}), HasSubstr("outside its bound"));
  EXPECT_THAT(refusal(Add{Sphere{}, Material{.opacity = 2}}), HasSubstr("opacity"));
  EXPECT_FALSE(must(world.undo()));
}

TEST(Steps, AChunkThatCannotBeLoadedFailsTheEditAndIsNotTakenForAir) {
  const auto source = std::make_shared<FakeSource>();
  World world(Internals::snapshot(source->stored(laddered(striped_ground()))));
  source->fail_chunks = true;
  EXPECT_THAT(error_of(world.apply(Add{Sphere{{0, 0, 0}, 3}, kRed})), HasSubstr(FakeSource::kFailure));
  EXPECT_FALSE(must(world.undo()));
}

TEST(Steps, ASmallEditItsDiffAndItsUndoLoadAsLittleInAWideWorldAsInANarrowOne) {
  const auto loads = [](int chunks) {
    World flat;
    must(flat.apply(Add{Box{{0, 0, 0}, {32 * chunks - 1, 20, 32 * chunks - 1}}, kGreen}));
    const auto source = std::make_shared<FakeSource>();
    World world(Internals::snapshot(source->stored(Internals::state(flat.snapshot()))));
    const Snapshot before = world.snapshot();
    const std::uint64_t dug = must(world.apply(Remove{Sphere{{48, 20, 48}, 4}}));
    EXPECT_EQ(must(diff(before, world.snapshot())).removed, dug);
    EXPECT_TRUE(must(world.undo()));
    return source->chunk_loads.load();
  };
  EXPECT_LE(loads(64), loads(8) * 3 / 2);
}

TEST(Diff, EqualsAComparisonOfEveryVoxel) {
  for (unsigned seed = 10; seed < 14; ++seed) {
    RandomEdits random(seed);
    World world(Internals::snapshot(laddered(striped_ground())));
    for (int step = 0; step < 8; ++step) {
      const Snapshot before = world.snapshot();
      must(world.apply(step == 0 ? Edit(Paint{Sphere{{0, 6, 0}, 5}, kRed}) : random.edit()));
      const VoxelModel after = voxels_of(world.snapshot());
      const Difference expected = reference_diff(voxels_of(before), after);
      ASSERT_EQ(must(diff(before, world.snapshot())), expected) << seed << ", step " << step;
      ASSERT_EQ(must(diff(before, after.snapshot())), expected) << seed << ", step " << step << ", sharing nothing";
    }
  }
}

TEST(Diff, ComparesMaterialsByColourAndNeverById) {
  const auto block_of = [](Color color) {
    World world;
    must(world.apply(Add{Box{Vec3i(0), Vec3i(127)}, Material{.color = color}}));
    return world;
  };
  World plain;
  must(plain.apply(Add{Box{Vec3i(0), Vec3i(127)}, kRed}));
  EXPECT_EQ(must(diff(block_of(kRed).snapshot(), plain.snapshot())), Difference{});
  World taller = block_of(kBlue);
  must(taller.apply(Add{Box{{0, 200, 0}, {0, 202, 0}}, kRed}));
  EXPECT_EQ(must(diff(block_of(kRed).snapshot(), taller.snapshot())), (Difference{3, 0, 1 << 21}));
}

}  // namespace
}  // namespace cairn
