#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "render/dark_scene.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "view/daylight.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

VoxelModel white_pillar() {
  VoxelModel model;
  model.fill({{0, 0, 0}, {3, 7, 3}}, kWhiteVoxel);
  return model;
}

/// Looks down on x and z from -32 to 32, with a pixel for each voxel.
RenderOptions plan_under(const Sky& sky) {
  RenderOptions options = dark_plan({0, 20, 0}, 64);
  options.sky = sky;
  options.ground = Ground{.color = {255, 255, 255}};
  return options;
}

Radiance sky_toward(Vec3d direction, const Sky& sky, const Snapshot& world = {}) {
  const Camera camera{.eye = {0, 99, 0}, .target = Vec3d(0, 99, 0) + direction};
  return draw_frame(world, {.size = {1, 1}, .camera = camera, .radiance = true, .sky = sky}).radiance.at(0, 0);
}

TEST(Surroundings, TheSunRisesInXPassesOverZAndLeavesTheNightToTheMoon) {
  const auto at = [](double hour) { return daylight_of({.sky = {.hour = hour}}, {}); };
  EXPECT_LT(glm::distance(at(6).sun, Vec3d(1, 0, 0)), 1e-9);
  EXPECT_LT(glm::distance(at(12).sun, Vec3d(0, std::sqrt(0.75), 0.5)), 1e-9);
  EXPECT_LT(glm::distance(at(18).sun, Vec3d(-1, 0, 0)), 1e-9);
  EXPECT_GT(at(0).moon.y, 0.8);

  const Snapshot pillar = white_pillar().snapshot();
  const Raster<Radiance> morning = draw_frame(pillar, plan_under({.hour = 6.5})).radiance;
  EXPECT_LT(morning.at(10, 32).r, 0.8f * morning.at(55, 32).r);
  const Raster<Radiance> night = draw_frame(pillar, plan_under({.hour = 23})).radiance;
  EXPECT_LT(night.at(2, 2).r, 0.15);
  EXPECT_GT(night.at(2, 2).b, 1.5f * night.at(2, 2).r);
  EXPECT_LT(night.at(34, 29).g, 0.4f * night.at(34, 38).g);
  EXPECT_GT(sky_toward({-1, 0.02, 0.2}, {.hour = 18}).r, 3 * sky_toward({-1, 0.02, 0.2}, {.hour = 18}).b);
}

TEST(Surroundings, TheLightChangesGraduallyAllDay) {
  RenderOptions options = plan_under({});
  options.size = {1, 1};
  float last = 0;
  for (int minute = 0; minute <= 24 * 60; minute += 4) {
    options.sky.hour = minute / 60.0;
    const float light = draw_frame({}, options).radiance.at(0, 0).g;
    ASSERT_TRUE(minute == 0 || std::abs(light / last - 1) < 0.25f) << minute;
    last = light;
  }
}

TEST(Surroundings, AnEvenSkyHasNoSunUnlessItIsGivenOne) {
  Sky sky{.kind = SkyKind::even, .color = {255, 0, 255}, .strength = 0.5};
  const Radiance open = draw_frame({}, plan_under(sky)).radiance.at(2, 2);
  EXPECT_NEAR(open.r, 0.5, 0.002);
  EXPECT_EQ(open.g, 0);
  EXPECT_EQ(sky_toward({1, 2, 3}, sky).b, 0.5f);
  sky.sun_strength = 2;
  sky.sun_color = {0, 255, 0};
  const Radiance sunlit = draw_frame({}, plan_under(sky)).radiance.at(2, 2);
  EXPECT_EQ(sunlit.r, open.r);
  EXPECT_NEAR(sunlit.g, 2 * 0.97 * 0.7, 0.02);
}

TEST(Surroundings, AMapShowsBehindAndLightsByItsAverages) {
  // The upper half is red toward -X and green toward +X, and the lower half is blue.
  auto map = std::make_shared<Raster<Radiance>>(Raster<Radiance>{.size = {16, 8}});
  for (int texel = 0; texel < 64; ++texel)
    map->pixels.push_back(texel % 16 < 8 ? Radiance{2, 0, 0} : Radiance{0, 1, NAN});
  map->pixels.resize(128, {0, 0, 1});
  Sky sky{.kind = SkyKind::map, .map = map};
  EXPECT_NEAR(sky_toward({-1, 1, 0}, sky).r, 2, 1e-4);
  EXPECT_NEAR(sky_toward({1, 1, 0}, sky).g, 1, 1e-4);
  EXPECT_NEAR(sky_toward({1, -1, 0}, sky).b, 1, 1e-4);
  const Radiance floor = draw_frame({}, plan_under(sky)).radiance.at(2, 2);
  EXPECT_LT(glm::distance(glm::vec3(floor.r, floor.g, floor.b), glm::vec3(1, 0.5, 0)), 0.01);
  sky.map_degrees = 90;
  EXPECT_NEAR(sky_toward({0, 1, -1}, sky).g, 1, 1e-4);
}

TEST(Surroundings, TheNetherAndTheEndHaveTheirOwnSkiesAndNoSun) {
  for (const auto& [dimension, kind] : {std::pair("nether", SkyKind::nether), {"end", SkyKind::end}}) {
    WorldState state = white_pillar().state();
    state.source.minecraft.dimension = dimension;
    const Snapshot world = Internals::snapshot(state);
    const Radiance sky = sky_toward({1, 0, 0}, {}, world);
    EXPECT_EQ(sky.r > sky.b, kind == SkyKind::nether);
    EXPECT_LT(sky.g, 0.05);
    RenderOptions options = plan_under({.kind = kind});
    options.sun = {1, 1, 0};
    EXPECT_TRUE(draw_frame(world, options).image == draw_frame(world, plan_under({})).image);
  }
}

TEST(Surroundings, InvalidOnesAreRefused) {
  const Raster<Radiance> strip{{kMaxImageSide + 1, 1}, std::vector<Radiance>(kMaxImageSide + 1)};
  for (const auto& [sky, words] : {std::pair(Sky{.hour = 25}, "hour"),
                                   {{.kind = SkyKind::map}, "needs an environment map"},
                                   {{.kind = SkyKind::map, .map = std::make_shared<Raster<Radiance>>(strip)}, "a side"},
                                   {{.strength = -1}, "sky's strength"},
                                   {{.sun_strength = NAN}, "sun's strength"},
                                   {{.sun_degrees = 91}, "diameter"}}) {
    const auto drawn = render(Snapshot(), {.size = {1, 1}, .sky = sky});
    ASSERT_FALSE(drawn);
    EXPECT_THAT(drawn.error().message, testing::HasSubstr(words));
  }
  EXPECT_FALSE(render(Snapshot(), {.size = {1, 1}, .ground = Ground{.height = HUGE_VAL}}));
}

TEST(Surroundings, WaterMirrorsTheSkyAtAGrazingAngleAndGlassDoesNot) {
  const auto red_seen_on = [](const std::function<Voxel(VoxelModel&)>& surface, double height) {
    VoxelModel model;
    model.fill({{-8, 0, -8}, {40, 0, 8}}, Voxel::colored({0, 0, 0}));
    model.fill({{-8, 1, -8}, {8, 1, 8}}, surface(model));
    const Camera camera{.eye = {-20, 2 + height, 0}, .target = {-4, 2, 0}};
    const Sky sky{.kind = SkyKind::even, .color = {255, 0, 0}};
    return draw_frame(model.snapshot(), {.size = {1, 1}, .camera = camera, .radiance = true, .sky = sky})
        .radiance.at(0, 0)
        .r;
  };
  const auto minecraft = [](VoxelModel& model) { return model.add(must(block_material("water"))); };
  const auto glass = [](VoxelModel& /*model*/) { return Voxel::colored({0, 0, 200}, kTerrainWaterOpacity); };
  const auto terrain = [&](VoxelModel& model) {
    model.add({.color = kTerrainWaterColor, .opacity = kTerrainWaterOpacity / 255.0f});
    return glass(model);
  };
  EXPECT_GT(red_seen_on(minecraft, 1), 0.5);
  EXPECT_LT(red_seen_on(minecraft, 50), 0.08);
  EXPECT_GT(red_seen_on(terrain, 1), 0.5);
  EXPECT_EQ(red_seen_on(glass, 1), 0);
}

TEST(Surroundings, ATransparentBackgroundGivesStraightAlphaWithNoFringe) {
  VoxelModel model;
  model.fill({{-4, 0, -4}, {-1, 0, 3}}, Voxel::colored({200, 40, 10}));
  model.fill({{2, 0, -4}, {3, 0, 3}}, Voxel::colored({10, 200, 40}, 100));
  for (const Shading shading : {Shading::flat, Shading::lit}) {
    RenderOptions options = dark_plan({0, 9, 0}, 7);
    options.sky = {};
    options.shading = shading;
    options.samples = 16;
    options.transparent = true;
    const Frame frame = draw_frame(model.snapshot(), options);
    Pixel inside = frame.image.at(1, 3);
    EXPECT_EQ(inside.a, 255);
    inside.a = 128;
    EXPECT_LE(color_distance(frame.image.at(3, 3), inside), 1);
    EXPECT_NEAR(frame.image.at(3, 3).a, 128, 1);
    EXPECT_NEAR(frame.alpha.at(3, 3), 0.5, 1e-5);
    EXPECT_NEAR(frame.radiance.at(3, 3).r, frame.radiance.at(1, 3).r / 2, 1e-5);
    EXPECT_EQ(frame.image.at(4, 3), (Pixel{0, 0, 0, 0}));
    EXPECT_EQ(frame.image.at(6, 3).a, 100);
    EXPECT_NEAR(frame.image.at(6, 3).g, 200, shading == Shading::flat ? 0 : 20);
    EXPECT_EQ(frame.samples, 16);
  }
}

TEST(Surroundings, TheGroundTakesShadowsAndHidesWhatIsBelowIt) {
  RenderOptions options = plan_under({});
  options.sun = {1, 0.5, 0};
  options.depth = true;
  const Snapshot pillar = white_pillar().snapshot();
  Frame frame = draw_frame(pillar, options);
  EXPECT_FLOAT_EQ(frame.depth.at(2, 2), 20);
  EXPECT_EQ(frame.pixels_by_tier[0], 16u);
  EXPECT_LT(frame.radiance.at(18, 33).r, 0.6f * frame.radiance.at(14, 33).r);
  EXPECT_LT(frame.radiance.at(36, 33).r, 0.9f * frame.radiance.at(60, 33).r) << "the foot must have contact shade";

  options.transparent = true;
  frame = draw_frame(pillar, options);
  EXPECT_EQ(frame.depth.at(18, 33), HUGE_VALF);
  EXPECT_EQ(frame.image.at(2, 2).a, 0);
  EXPECT_NEAR(frame.image.at(18, 33).a, 127, 15);
  EXPECT_EQ(frame.image.at(18, 33).r, 0);

  options.transparent = false;
  options.shading = Shading::flat;
  for (const double height : {8.0, 8.5}) {
    options.ground = Ground{.color = {9, 90, 200}, .height = height};
    EXPECT_EQ(draw_frame(pillar, options).image.at(33, 33), (height == 8 ? Pixel{255, 255, 255} : Pixel{9, 90, 200}));
  }
  options.camera = Camera{.eye = {2, -9, 2}, .target = {2, 0, 2.1}};
  EXPECT_EQ(draw_frame(pillar, options).image.at(32, 32), (Pixel{255, 255, 255})) << "it is seen only from above";
}

TEST(Surroundings, TheCommandDrawsATorchLitNightOnATransparentBackground) {
  const TempDir folder;
  VoxelModel model;
  model.fill({{0, 0, 0}, {47, 0, 15}}, model.add(must(block_material("white_wool"))));
  model.set({8, 1, 8}, model.add(must(block_material("torch"))));
  must(save(model.snapshot(), folder / "yard.schem"));
  ASSERT_EQ(
      run_line(
          folder,
          "render yard.schem -o yard.png --backend cpu --view top --size 48x48 --time 23:00 --background transparent")
          .status,
      0);
  const Image image = decode_png(folder.read("yard.png"));
  EXPECT_GT(image.at(11, 24).r, 2 * image.at(40, 24).r);
  EXPECT_EQ(image.at(40, 24).a, 255);
  EXPECT_EQ(image.at(24, 2).a, 0);
}

}  // namespace
}  // namespace cairn
