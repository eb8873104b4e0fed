#include <gmock/gmock.h>

#include <glm/common.hpp>
#include <numeric>

#include "base/srgb.hpp"
#include "lod/ladder.hpp"
#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "view/ray_generator.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace {

constexpr Voxel kSea = Voxel::colored({60, 120, 190});

/// Ground of `height(x, z)` voxels, from 0 to `length` in x and -64 to 63 in z, with all its tiers.
template <typename Height>
Snapshot strip_of_land(int length, const Height& height, Voxel voxel = kSea) {
  ChunkCollector collector;
  for_each_cell({{0, 0, -2}, {length / kChunkSize - 1, 3, 1}}, [&](Vec3i index) {
    ChunkMask solid;
    for_each_cell({{0, 0, 0}, {31, 0, 31}}, [&](Vec3i column) {
      const Vec3i cell = index * kChunkSize + column;
      const int above = std::min(height(cell.x, cell.z) - cell.y, kChunkSize);
      if (above > 0) solid.words[column_number(column.x, column.z)] = bit_range(0, above - 1);
    });
    collector.draft(index).fill(solid, voxel);
  });
  return Internals::snapshot(must(build_ladder(must(build_world(collector.finish())), LodRule::silhouette)));
}

int tiers_shown(const Frame& frame) {
  return static_cast<int>(frame.pixels_by_tier.size() - std::ranges::count(frame.pixels_by_tier, 0));
}

TEST(Tiers, OneTierEverywhereIsThePlainImageOfThatTier) {
  std::mt19937 random(1);
  const WorldState state = laddered(random_obstacles(random), LodRule::majority);
  for (const int tier : {1, 2, 3}) {
    const double size = 1 << tier;
    const Vec3d eye(72.5, 40.25, 88.75);
    Frame expected =
        ReferenceCaster(VoxelModel::of(state, tier)).draw(flat_options({.eye = eye / size, .target = {0, 0, 0}}));
    RenderOptions options = flat_options({.eye = eye, .target = {0, 0, 0}});
    options.tier = tier;
    const Frame drawn = draw_frame(Internals::snapshot(state), options);
    for (float& depth : expected.depth.pixels) depth *= static_cast<float>(size);
    EXPECT_EQ(differing_pixels(drawn, expected, 1), 0) << tier;
    EXPECT_GT(drawn.pixels_by_tier.at(tier), 100);
    EXPECT_EQ(tiers_shown(drawn), 1);
  }
}

TEST(Tiers, LoweredCellsAreDrawnAsTheBoxesThatTheyStandFor) {
  const Snapshot world = strip_of_land(64, [](int x, int z) {
    return 14 + static_cast<int>(9 * std::sin(x * 0.07) * std::cos(z * 0.05)) + (x / 24 == 1 && z > 0 ? 13 : 0);
  });
  for (const int tier : {1, 2, 3}) {
    const TierModel coarse = TierModel::of(Internals::state(world), tier);
    ASSERT_FALSE(coarse.looks[Looks::kDrop].voxels.empty());
    VoxelModel boxes;
    for (const auto& [cell, voxel] : coarse.cells.voxels) {
      const int drop = (Looks::drop_in(coarse.looks[Looks::kDrop].at(cell)) << tier) / Looks::kDropSteps;
      boxes.fill({cell << tier, ((cell + 1) << tier) - Vec3i(1, 1 + drop, 1)}, voxel);
    }
    RenderOptions options = flat_options({.eye = {82.5, 50.25, 88.75}, .target = {30, 10, 0}});
    const Frame expected = ReferenceCaster(boxes).draw(options);
    options.tier = tier;
    const Frame drawn = draw_frame(world, options);
    int apart = 0;
    for (std::size_t i = 0; i < drawn.depth.pixels.size(); ++i)
      apart += std::abs(drawn.depth.pixels[i] - expected.depth.pixels[i]) > 0.01f ? 1 : 0;
    EXPECT_GT(drawn.pixels_by_tier.at(tier), 500);
    EXPECT_LE(apart, 2) << tier;
  }
}

TEST(Tiers, EachPixelShowsTheCoarsestTierWhoseCellsStayUnderTheLimit) {
  const Snapshot world = strip_of_land(4096, [](int, int) { return 16; });
  RenderOptions options = flat_options({.eye = {0, 60, 0}, .target = {400, 16, 0}, .fov_degrees = 20}, {40, 400});
  options.tier.reset();
  options.lod_pixels = 4;
  options.debug = DebugView::tiers;
  const Frame frame = draw_frame(world, options);
  EXPECT_GE(tiers_shown(frame), 4);

  // Up the middle of the image, each change of tint is the next tier.
  const Viewpoint viewpoint = viewpoint_of(options.camera.value_or(Camera{}), options.size);
  int tier = 0;
  for (int y = 398; frame.image.at(20, y) != kMagenta; --y) {
    if (frame.image.at(20, y) != frame.image.at(20, y + 1)) ++tier;
    const double cell = 1 << tier;
    const double depth = frame.depth.at(20, y);
    EXPECT_TRUE(tier == 0 || cell / viewpoint.pixel_size(depth) <= 4) << y;
    // The next tier's chunk, whose nearest corner decides, would have been too near.
    EXPECT_GT(2 * cell / viewpoint.pixel_size(std::max(depth - 2 * cell * 40, 1.0)), 4) << y;
  }
}

TEST(Tiers, HillsAndTallCliffsShowNoBackgroundThroughTheGround) {
  const Snapshot world = strip_of_land(1024, [](int x, int z) {
    return 20 + static_cast<int>(15 * std::sin(x * 0.11) * std::cos(z * 0.17)) + ((x + z / 3) % 97 < 30 ? 85 : 0);
  });
  for (int view = 0; view < 12; ++view) {
    RenderOptions options =
        flat_options({.eye = {-40 + 7 * view, 330, 0}, .target = {380, 0, 0}, .fov_degrees = 40}, {24, 200});
    options.tier.reset();
    options.lod_pixels = 1.5 + view * 0.5;
    const Frame frame = draw_frame(world, options);
    EXPECT_EQ(std::ranges::count(frame.image.pixels, kMagenta), 0) << view;
    EXPECT_GE(tiers_shown(frame), view % 4 == 0 ? 2 : 1);
  }
}

TEST(Tiers, FlatWaterAtFourHeightsShowsNoLineWhereTiersMeet) {
  for (const int height : {9, 10, 11, 12}) {
    const Snapshot world = strip_of_land(
        2048, [&](int, int) { return height; }, Voxel::colored({60, 120, 190}, height % 2 == 0 ? 255 : 200));
    for (const Vec3d sun : {Vec3d(1, 0.3, 0.2), Vec3d(-1, 1, 0)}) {
      const Camera camera{.eye = {0, 150, 0}, .target = {420, 10, 0}, .fov_degrees = 28};
      const Frame frame = draw_frame(
          world, {.size = {16, 600}, .camera = camera, .background = Color{}, .sun = sun, .haze = 0, .lod_pixels = 6});
      EXPECT_GE(tiers_shown(frame), 3);
      EXPECT_THAT(frame.image.pixels, testing::Each(frame.image.at(8, 599))) << height;
    }
  }
}

TEST(Tiers, ACameraThatHoversAtABorderDoesNotFlicker) {
  const Snapshot world = strip_of_land(1024, [](int x, int z) { return 20 + (x * 7 + z * 3) % 5; });
  const auto options_at = [](double x) {
    return RenderOptions{.size = {32, 120},
                         .camera = Camera{.eye = {x, 90, 0}, .target = {x + 200, 20, 0}},
                         .lod_pixels = 1,
                         .debug = DebugView::tiers};
  };
  const auto coarse_pixels = [](const Frame& frame) { return static_cast<int>(frame.pixels_by_tier.at(1)); };
  // Finds a step of the camera, of a quarter of a voxel, that moves a whole chunk to another tier.
  double border = 0;
  const auto fresh = [&](double x) { return coarse_pixels(draw_frame(world, options_at(x))); };
  while (std::abs(fresh(border + 0.25) - fresh(border)) < 40) {
    border += 0.25;
    ASSERT_LT(border, 100);
  }

  Renderer renderer;
  Frame frame;
  must(renderer.draw(world, options_at(border + 0.25), frame));
  const int settled = coarse_pixels(frame);
  for (const double step : {0.0, 0.25, 0.0, 0.25}) {
    must(renderer.draw(world, options_at(border + step), frame));
    EXPECT_NEAR(coarse_pixels(frame), settled, 25);
  }
}

TEST(Tiers, FarPolesCoverAboutAsManyPixelsAsInASupersampledImage) {
  VoxelModel model;
  for (int pole = 0; pole < 30; ++pole)
    model.fill({{pole * 17, 0, pole % 7}, {pole * 17, 99, pole % 7}}, Voxel::colored({255, 255, 255}));
  const Snapshot world = Internals::snapshot(laddered(model));
  RenderOptions options{.size = {256, 128},
                        .camera = Camera{.eye = {250, 50, 300}, .target = {250, 50, 0}},
                        .shading = Shading::flat,
                        .background = Color{}};
  const auto coverage = [&] {
    const Image image = must(render(world, options));
    return std::accumulate(image.pixels.begin(), image.pixels.end(), 0.0f,
                           [](float sum, Pixel p) { return sum + to_linear(p.r); });
  };
  const float coarse = coverage();
  EXPECT_EQ(draw_frame(world, options).pixels_by_tier.at(0), 0);
  options.tier = 0;
  options.samples = 64;
  EXPECT_NEAR(coarse / coverage(), 1, 0.3);
}

TEST(Tiers, ARayPassesUnderAThinBridgeWhileTheGapExceedsTwoCells) {
  VoxelModel model;
  model.fill({{0, -8, 0}, {63, 0, 15}}, kSea);
  model.fill({{0, 19, 4}, {63, 19, 6}}, kSea);
  const Snapshot world = Internals::snapshot(laddered(model));
  for (const int tier : {0, 1, 2, 3}) {
    EXPECT_FALSE(must(pick(world, {{30, 12, 50}, {0, 0, -1}}, {.tier = tier}))) << tier;
    EXPECT_TRUE(must(pick(world, {{30, 19.5, 50}, {0, 0, -1}}, {.tier = tier}))) << tier;
  }
}

TEST(Tiers, AWorldOfBarriersIsDrawnEmptyAtEveryTier) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {20, 20, 20}}, model.add({.opacity = 0}));
  const Snapshot world = Internals::snapshot(laddered(model));
  for (int tier = 0; tier < world.view().tier_count(); ++tier) {
    RenderOptions options = flat_options({.eye = {10, 10, 15}, .target = {10, 10, 0}});
    options.tier = tier;
    EXPECT_THAT(draw_frame(world, options).image.pixels, testing::Each(kMagenta));
  }
}

}  // namespace
}  // namespace cairn
