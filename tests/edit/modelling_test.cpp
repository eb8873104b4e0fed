// Tests faces, stencils, smoothing, mirrors and the preview of several edits.

#include <gmock/gmock.h>

#include <random>

#include "cairn/blocks.hpp"
#include "edit/reference_brushes.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Color kClay{190, 110, 70};
constexpr Color kMoss{70, 120, 50};

/// Overlapping boxes of colours and glass, around the corner that eight chunks share.
World rubble(std::mt19937& random) {
  const auto cell = [&] { return Vec3i(random() % 14, random() % 14, random() % 14) - 7; };
  const std::array<Ink, 3> inks{kClay, kMoss, Material{.color = kMoss, .opacity = 0.5f}};
  World world;
  for (std::size_t box = 0; box < 9; ++box) must(world.apply(Add{Box::between(cell(), cell()), inks[box % 3]}));
  return world;
}

Edit random_modelling_edit(std::mt19937& random, const VoxelModel& model) {
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const auto face = static_cast<Face>(below(6));
  Vec3i seed = std::next(model.voxels.begin(), below(model.voxels.size()))->first;
  while (!model.at(seed + normal(face)).is_air()) seed += normal(face);
  const FacePatch patch{seed, face, {seed - 9, seed + 9}, below(2) == 0};
  switch (below(5)) {
    case 0: return Paint{patch, Color{1, 2, 3}};
    case 1: return Extrude{patch, below(9) - 3};
    case 2: return Extrude{patch, below(40), kClay};
    case 3: return Add{must(stencil_of(must(thin_line(seed, -seed)))), kMoss};
    default: return Smooth{Sphere{seed, 3}, 1 + below(2)};
  }
}

TEST(Modelling, RandomEditsAcrossBordersEqualADenseModel) {
  std::mt19937 random(20);
  for (int round = 0; round < 5; ++round) {
    World world = rubble(random);
    VoxelModel model = VoxelModel::of(Internals::state(world.snapshot()));
    for (int step = 0; step < 12; ++step) {
      SCOPED_TRACE(fmt::format("round {}, step {}", round, step));
      const Edit edit = random_modelling_edit(random, model);
      const std::size_t changed = reference_apply(model, edit).size();
      ASSERT_EQ(must(must(preview(world.snapshot(), edit)).statistics()).voxels, changed);
      ASSERT_EQ(must(world.apply(edit)), changed);
      ASSERT_TRUE(VoxelModel::of(Internals::state(world.snapshot())).voxels == model.voxels);
    }
  }
}

TEST(Modelling, TheWidestSmoothingKeepsFlatGroundAndWearsAwayASpikeUnderWater) {
  const Material water{.color = {0, 0, 200}, .opacity = 0.5f};
  World world;
  must(world.apply(Add{Box{{-20, -20, -20}, {20, -1, 20}}, kClay}));
  must(world.apply(Add{Box{{-20, 0, -20}, {20, 9, 20}}, water}));
  const Snapshot flat = world.snapshot();
  const Smooth smooth{Sphere{{0, 0, 0}, 8}, kMaxSmoothRadius};
  EXPECT_EQ(must(world.apply(smooth)), 0);
  must(world.apply(Add{Box{{0, 0, 0}, {0, 5, 0}}, kClay}));
  EXPECT_EQ(must(world.apply(smooth)), 6);
  EXPECT_EQ(must(diff(flat, world.snapshot())), Difference{});
  EXPECT_FALSE(validate(Smooth{Box{}, kMaxSmoothRadius + 1}));
  EXPECT_FALSE(validate(Extrude{{.within = {{0, 0, 0}, {0, 0, 0}}}, INT_MIN}));
}

TEST(Modelling, AMirroredEditOnAMirroredWorldGivesTheMirroredResult) {
  std::mt19937 random(21);
  for (int round = 0; round < 18; ++round) {
    const MirrorPlane plane{round % 3, round - 9};
    const auto image_of = [&](const Snapshot& world) {
      World image;
      must(image.apply(must(mirrored(Stamp{world, must(world.view().bounds()).min}, plane))));
      return image.snapshot();
    };
    World world = rubble(random);
    World image(image_of(world.snapshot()));
    std::vector<Edit> edits{random_modelling_edit(random, VoxelModel::of(Internals::state(world.snapshot()))),
                            Remove{Cylinder{{1, 2, 3}, {-4, 0.5, 2}, 2}}, Add{Box{{1, 1, 1}, {9, 2, 3}}, kClay},
                            Stamp{world.snapshot(), {3, 4, 5}, {round, 1, 0}}};
    // A smoothed cell takes the colour of its first neighbour, which is not symmetric.
    if (std::holds_alternative<Smooth>(edits.front())) edits.erase(edits.begin());
    for (const Edit& edit : edits) EXPECT_EQ(must(image.apply(must(mirrored(edit, plane)))), must(world.apply(edit)));
    EXPECT_EQ(must(diff(image_of(world.snapshot()), image.snapshot())), Difference{}) << round;
  }
}

TEST(Modelling, AMirrorTurnsBlocksAndRefusesAnImageWithNoCoordinates) {
  const Edit stairs = Add{Box{{2, 0, 0}, {2, 0, 0}}, must(block_material("oak_stairs[facing=east]"))};
  const Add image = std::get<Add>(must(mirrored(stairs, {})));
  EXPECT_EQ(std::get<Box>(image.shape).min, Vec3i(-3, 0, 0));
  EXPECT_THAT(std::get<Material>(image.ink).block, testing::HasSubstr("facing=west"));
  EXPECT_FALSE(mirrored(stairs, {0, std::int64_t{1} << 40}));
}

TEST(Modelling, AThinLineHasOneVoxelInEachLayerOrSharesFaces) {
  const std::vector<Vec3i> thin = must(thin_line({0, 0, 0}, {-10, 4, 7}));
  ASSERT_EQ(thin.size(), 11);
  for (int step = 0; step <= 10; ++step) EXPECT_EQ(thin[step].x, -step);
  const std::vector<Vec3i> joined = must(thin_line({0, 0, 0}, {-10, 4, 7}, true));
  EXPECT_EQ(joined.size(), 22);
  EXPECT_EQ(joined.back(), Vec3i(-10, 4, 7));
  EXPECT_FALSE(thin_line({INT_MIN, 0, 0}, {INT_MAX, 0, 0}));
}

TEST(Modelling, ThePreviewOfSeveralEditsLeavesOutWhatALaterOneTakesBack) {
  const std::array<Edit, 2> edits{Add{Box{{0, 0, 0}, {39, 0, 0}}, kClay}, Remove{Box{{0, 0, 0}, {35, 0, 0}}}};
  const Snapshot shown = must(preview({}, edits));
  EXPECT_EQ(must(shown.view().bounds()), (Box{{36, 0, 0}, {39, 0, 0}}));
}

}  // namespace
}  // namespace cairn
