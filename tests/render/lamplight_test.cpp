#include "light/lamplight.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "cairn/lamplight.hpp"
#include "cairn/threads.hpp"
#include "light/packed_radiance.hpp"
#include "lod/worlds.hpp"
#include "render/dark_scene.hpp"
#include "support/fake_source.hpp"

namespace cairn {
namespace {

Voxel add_block(VoxelModel& model, const std::string& state) { return model.add(must(block_material(state))); }

VoxelModel white_floor(int half_width = 40, Vec3i centre = {0, 0, 0}) {
  VoxelModel model;
  model.fill({centre + Vec3i(-half_width, -1, -half_width), centre + Vec3i(half_width - 1, -1, half_width - 1)},
             kWhiteVoxel);
  return model;
}

/// Returns the brightest light that four cameras see of the outside of what stands at the origin.
float brightest_outside(const VoxelModel& model) {
  const Snapshot world = model.snapshot();
  Renderer renderer;
  float most = 0;
  for (const Vec3d eye : {Vec3d(14, 12, 9), {-13, 3, 11}, {-9, 15, -12}, {12, 2, -14}}) {
    Frame frame;
    must(renderer.draw(world,
                       {.size = {120, 90},
                        .camera = Camera{.eye = eye, .target = {0, 2, 0}},
                        .tier = 0,
                        .radiance = true,
                        .sky = kBlackSky},
                       frame));
    most = std::max(most, brightest_in(frame));
  }
  return most;
}

TEST(Lamplight, PackedRadianceIsWithinOnePercentOfItsBrightestChannel) {
  for (int step = 0; step < 2000; ++step) {
    const glm::vec3 light = 1e-4f * std::pow(1.01f, static_cast<float>(step)) * glm::vec3(0.3f, 1, 0);
    ASSERT_LT(glm::distance(glsl::unpack_radiance(pack_radiance(light)), light), 0.012f * light.g) << light.g;
  }
  EXPECT_EQ(glsl::unpack_radiance(pack_radiance({1e30f, 0, 0})), glm::vec3(127 * 512, 0, 0));
  EXPECT_EQ(pack_radiance({0, 0, 0}), 0u);
}

TEST(Lamplight, APanelLightsTheFloorInItsColourAboutAsRadiometrySays) {
  for (const auto& [side, height] : {std::pair(1, 4), {3, 6}, {6, 10}}) {
    VoxelModel model = white_floor();
    model.fill({{0, height, 0}, {side - 1, height, side - 1}}, model.add({.color = {255, 0, 0}, .emission = 8}));
    const double area = side * side;
    const double expected = 8 * area / (area + std::numbers::pi * height * height);
    const Radiance light = radiance_below(Scene(model.snapshot()), {side / 2.0, 1, side / 2.0});
    EXPECT_NEAR(light.r, expected, 0.15 * expected) << side;
    EXPECT_EQ(light.g + light.b, 0);
  }
}

TEST(Lamplight, ATorchFadesSmoothlyAndEvenlyAndEndsWhereTheGameEndsIt) {
  VoxelModel model = white_floor();
  model.set({0, 0, 0}, add_block(model, "torch"));
  RenderOptions options = dark_plan({0.5, 9, 0.5}, 41);
  const Raster<Radiance> light = draw_frame(model.snapshot(), options).radiance;
  for (int x = 21; x < 34; ++x) {
    EXPECT_GT(light.at(x, 20).r, light.at(x + 1, 20).r) << x;
    EXPECT_NEAR(light.at(x, 20).r, light.at(20, 40 - x).r, 1e-4) << x;
  }
  EXPECT_GT(light.at(24, 20).r, 0.15);
  EXPECT_GT(light.at(24, 20).r, 2 * light.at(24, 20).b);
  EXPECT_NEAR(light.at(26, 28).r, light.at(30, 20).r, 0.001) << "the light must be round, and no diamond";
  EXPECT_EQ(light.at(36, 20).r, 0);

  options.size = {41 * 8, 41 * 8};
  const Raster<Radiance> fine = draw_frame(model.snapshot(), options).radiance;
  for (int x = 22 * 8; x < 32 * 8; ++x) EXPECT_NEAR(fine.at(x + 1, 170).r / fine.at(x, 170).r, 0.95, 0.05) << x;
}

TEST(Lamplight, NoneLeavesAClosedRoomButGlassLetsItOut) {
  VoxelModel model = white_floor(20);
  model.fill({{-3, 0, -3}, {3, 4, 3}}, kWhiteVoxel);
  model.fill({{-2, 0, -2}, {2, 3, 2}}, {});
  model.set({2, 0, 2}, add_block(model, "torch"));
  model.set({-2, 3, -2}, model.add({.color = {255, 255, 255}, .emission = 100}));
  EXPECT_EQ(brightest_outside(model), 0);

  // The walls and the roof now meet only along their edges.
  for_each_cell({{-3, 0, -3}, {3, 4, 3}}, [&](Vec3i cell) {
    if (std::abs(cell.x) / 3 + std::abs(cell.z) / 3 + cell.y / 4 > 1) model.set(cell, {});
  });
  EXPECT_EQ(brightest_outside(model), 0);

  model.set({3, 1, 0}, add_block(model, "glass"));
  EXPECT_GT(radiance_below(Scene(model.snapshot()), {6.5, 1, 0.5}).r, 0.02);
}

TEST(Lamplight, RoofsOfSlabsAndOfStairsAreTight) {
  VoxelModel room = white_floor(20);
  room.fill({{-3, 0, -3}, {3, 2, 2}}, kWhiteVoxel);
  room.fill({{-2, 0, -2}, {2, 2, 1}}, {});
  room.set({0, 2, 0}, add_block(room, "lantern"));
  ASSERT_GT(brightest_outside(room), 0.1);

  VoxelModel flat = room;
  flat.fill({{-3, 3, -3}, {3, 3, 2}}, add_block(flat, "oak_slab[type=bottom]"));
  EXPECT_EQ(brightest_outside(flat), 0);

  VoxelModel pitched = room;
  for (int step = 0; step < 3; ++step) {
    const int y = 3 + step;
    for (const int x : {-3, 3}) pitched.fill({{x, y, step - 3}, {x, y, 2 - step}}, kWhiteVoxel);
    pitched.fill({{-3, y, step - 3}, {3, y, step - 3}}, add_block(pitched, "oak_stairs[facing=south]"));
    pitched.fill({{-3, y, 2 - step}, {3, y, 2 - step}}, add_block(pitched, "oak_stairs[facing=north]"));
  }
  EXPECT_EQ(brightest_outside(pitched), 0);
}

TEST(Lamplight, ItBendsRoundACornerMoreDimly) {
  VoxelModel model = white_floor();
  model.set({0, 0, 0}, add_block(model, "torch"));
  model.fill({{2, 0, -1}, {2, 20, 1}}, kWhiteVoxel);
  const Scene scene(model.snapshot());
  const float behind = radiance_below(scene, {4.5, 1, 0.5}).r;
  EXPECT_GT(behind, 0.005);
  EXPECT_LT(behind, radiance_below(scene, {-3.5, 1, 0.5}).r / 3);
}

/// Scatters posts and lamps of three kinds, each within one brick wherever `offset`, a multiple of 8, puts them.
VoxelModel lamps_among_posts(Vec3i offset) {
  VoxelModel model = white_floor(32, offset);
  const std::array kinds{add_block(model, "torch"), add_block(model, "soul_lantern"),
                         model.add({.color = {40, 255, 90}, .emission = 6})};
  std::mt19937 random(3);
  for (int i = 0; i < 150; ++i) {
    const Vec3i foot = offset + Vec3i(glm::floor(random_point(random, 30) * Vec3d(1, 0, 1)));
    model.fill({foot, foot + Vec3i(0, i % 4, 0)}, kWhiteVoxel);
    if (i % 15 == 0) model.set(foot + Vec3i(0, i % 4 + 1, 0), kinds[i / 15 % 3]);
  }
  return model;
}

TEST(Lamplight, ItIsTheSameWhereverTheChunksBordersFall) {
  const Frame expected = draw_frame(lamps_among_posts({0, 0, 0}).snapshot(), dark_plan({0.3, 20, 0.2}, 64));
  ASSERT_GT(brightest_in(expected), 0.5);
  for (const Vec3i offset : {Vec3i(8, 16, 24), Vec3i((1 << 30) + 16, -(1 << 30) - 8, -8)}) {
    const Frame moved =
        draw_frame(lamps_among_posts(offset).snapshot(), dark_plan(Vec3d(offset) + Vec3d(0.3, 20, 0.2), 64));
    EXPECT_TRUE(std::ranges::equal(moved.image.pixels, expected.image.pixels,
                                   [](Pixel a, Pixel b) { return color_distance(a, b) <= 1; }));
  }
}

TEST(Lamplight, ItIsTheSameAtAnyCapAndThreadCountAndAFailedLoadFailsTheFrame) {
  const WorldState state = laddered(lamps_among_posts({0, 0, 0}));
  const RenderOptions options = dark_plan({0, 20, 0}, 64);
  const Frame expected = draw_frame(Internals::snapshot(state), options);
  const auto source = std::make_shared<FakeSource>();
  WorldState stored = source->stored(state);
  stored.memory_cap = 1 << 10;
  for (const int threads : {1, 3}) {
    with_threads(threads,
                 [&] { EXPECT_TRUE(draw_frame(Internals::snapshot(stored), options).image == expected.image); });
  }
  source->fail_chunks = true;
  Lamplight cache;
  must(cache.follow({Internals::snapshot(stored), must(MaterialTable::make(stored.materials(), {}))}, {}, 1 << 20));
  EXPECT_FALSE(cache.volume(*cache.world(), {0, {0, 0, 0}}, Loading::wait));
}

TEST(Lamplight, ARendererFollowsEditsAndTheirUndoing) {
  World world;
  must(world.write({{-40, -1, -40}, {39, -1, 39}}, std::vector(6400, Substance::colored({255, 255, 255}))));
  const RenderOptions options = dark_plan({0, 20, 0}, 80);
  Renderer renderer;
  Frame frame;
  const auto check = [&] {
    const Frame before = frame;
    must(renderer.draw(world.snapshot(), options, frame));
    EXPECT_TRUE(frame.image == draw_frame(world.snapshot(), options).image);
    EXPECT_FALSE(frame.image == before.image);
  };
  check();
  EXPECT_EQ(lamplight_reach(world.snapshot()), 0);
  must(world.set({-3, 0, -3}, must(world.add_material(must(block_material("torch"))))));
  check();
  EXPECT_GE(lamplight_reach(world.snapshot()), kLampReach);
  must(world.write({{1, 0, -6}, {1, 5, 3}}, std::vector(60, Substance::colored({0, 0, 0}))));
  check();
  must(world.undo());
  check();
}

TEST(Lamplight, AnEditFloodsAgainOnlyTheChunksAroundIt) {
  World world;
  const Substance torch = must(world.add_material(must(block_material("torch"))));
  for (int chunk = 0; chunk < 10; ++chunk) must(world.set({32 * chunk + 16, 16, 16}, torch));
  Lamplight cache;
  const auto floods_for_all = [&] {
    const std::uint64_t before = cache.flood_count();
    must(cache.follow({world.snapshot(), must(MaterialTable::make(world.snapshot().materials(), {}))}, {}, 64 << 20));
    for (int chunk = 0; chunk < 10; ++chunk) must(cache.volume(*cache.world(), {0, {chunk, 0, 0}}, Loading::wait));
    return cache.flood_count() - before;
  };
  EXPECT_EQ(floods_for_all(), 10u);
  EXPECT_EQ(floods_for_all(), 0u);
  must(world.set({32 * 4 + 3, 16, 16}, Substance::colored({9, 9, 9})));
  EXPECT_EQ(floods_for_all(), 3u);
}

TEST(Lamplight, ALavaSeaLightsItsRoofEvenlyAndNoiseMakesFewLamps) {
  VoxelModel model;
  model.fill({{-64, -4, -64}, {63, -1, 63}}, add_block(model, "lava"));
  model.fill({{-64, 5, -64}, {63, 5, 63}}, kWhiteVoxel);
  RenderOptions options = dark_plan({0, 2, 0}, 32);
  options.camera = Camera{.eye = {0, 2, 0}, .target = {0, 3, 0}, .projection = Projection::orthographic, .height = 32};
  const Frame roof = draw_frame(model.snapshot(), options);
  for (const Radiance& light : roof.radiance.pixels) ASSERT_GT(light.r, 0.7f * brightest_in(roof));
  EXPECT_GT(brightest_in(roof), 0.5);

  VoxelModel noise;
  const Voxel glowing = noise.add({.color = {255, 255, 255}, .emission = 50});
  for_each_cell(chunk_box({0, 0, 0}),
                [&](Vec3i cell) { noise.set(cell, (cell.x + cell.y + cell.z) % 2 == 0 ? glowing : Voxel{}); });
  const std::vector<Lamp> lamps = find_lamps(must(noise.state().tiers[0].chunk({0, 0, 0})), 0,
                                             LampTable(*must(MaterialTable::make(noise.materials, {}))));
  EXPECT_EQ(lamps.size(), 64u);
  EXPECT_EQ(lamps.back().reach, kMaxLightLevel + 1);
}

TEST(Lamplight, CoarserTiersKeepAboutAsMuchOfIt) {
  for (const auto& [block, coarsest] : {std::pair("torch", 1), {"glowstone", 2}}) {
    VoxelModel model = white_floor();
    model.fill({{0, 0, 0}, coarsest == 1 ? Vec3i(0) : Vec3i(3)}, add_block(model, block));
    const Snapshot world = Internals::snapshot(laddered(model));
    RenderOptions options = dark_plan({9.5, 20, 1.5}, 1);
    const float expected = draw_frame(world, options).radiance.at(0, 0).r;
    options.tier = coarsest;
    EXPECT_NEAR(draw_frame(world, options).radiance.at(0, 0).r / expected, 1.25, 0.75) << block;
  }
}

TEST(Lamplight, AnObjectIsLitByItsOwnLampsAndByTheWorlds) {
  VoxelModel model = white_floor(8);
  const Snapshot plain = model.snapshot();
  model.set({0, 3, 0}, model.add({.color = {0, 0, 255}, .emission = 10}));
  const float expected = radiance_below(Scene(model.snapshot()), {2.5, 1, 0.5}).b;
  Scene own;
  must(own.add_object(model.snapshot(), {.position = {100, 7, 0}, .rotation = {0, 90, 0}, .scale = 0.5}));
  EXPECT_NEAR(radiance_below(own, {100.25, 7.5, -1.25}).b, expected, 0.01f * expected);

  VoxelModel lamp;
  lamp.set({0, 3, 0}, lamp.add(model.materials[0]));
  Scene standing(lamp.snapshot());
  must(standing.add_object(plain));
  EXPECT_NEAR(radiance_below(standing, {2.5, 1, 0.5}).b, expected, 0.4f * expected);
}

TEST(Lamplight, ItLightsTheGroundAndDoesNotPassUnderAWallThatStandsOnIt) {
  VoxelModel model;
  model.fill({{-3, 0, -3}, {3, 4, 3}}, kWhiteVoxel);
  model.fill({{-2, 0, -2}, {2, 3, 2}}, {});
  model.set({0, 0, 0}, add_block(model, "glowstone"));
  RenderOptions outside = dark_plan({0, 9, 0}, 20);
  RenderOptions inside = dark_plan({1.5, 2, 1.5}, 1);
  outside.ground = inside.ground = Ground{};
  EXPECT_EQ(brightest_in(draw_frame(model.snapshot(), outside)), 0);
  EXPECT_GT(brightest_in(draw_frame(model.snapshot(), inside)), 0.1);
}

}  // namespace
}  // namespace cairn
