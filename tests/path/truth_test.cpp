// Scenes whose light is known by mathematics.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "base/srgb.hpp"
#include "cairn/blocks.hpp"
#include "path/scenes.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr double kPiExactly = std::numbers::pi;
constexpr Color kMidGrey{188, 188, 188};

double albedo_of(std::uint8_t srgb) { return static_cast<double>(to_linear(srgb)); }

/// Fresnel's equations, in their trigonometric form.
double fresnel_by_angles(double degrees, double ior) {
  const double in = glm::radians(degrees);
  const double out = std::asin(std::sin(in) / ior);
  return (std::pow(std::sin(in - out) / std::sin(in + out), 2) + std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
         2;
}

Camera tilted_at(Vec3d target, double degrees) {
  return parallel_at(target, 30.0 * Vec3d(std::sin(glm::radians(degrees)), std::cos(glm::radians(degrees)), 0), 0.2);
}

VoxelModel matte_floor(int half = 6) {
  VoxelModel model;
  model.fill({{-half, -1, -half}, {half, -1, half}}, Voxel::colored(kMidGrey));
  return model;
}

TEST(PathTruth, EveryWhiteMaterialVanishesInAFurnace) {
  const std::vector<std::pair<const char*, Material>> materials{
      {"matte", {}},
      {"plastic", {.roughness = 0.4f}},
      {"polished plastic", {.roughness = 0}},
      {"rough metal", {.roughness = 1, .metalness = 1}},
      {"brushed metal", {.roughness = 0.5f, .metalness = 1}},
      {"half metal", {.roughness = 0.2f, .metalness = 0.5f}},
      {"mirror", {.roughness = 0, .metalness = 1}},
      {"glass", {.opacity = 0.1f}},
      {"frosted glass", {.opacity = 0.1f, .roughness = 0.5f}},
      {"milky glass", {.opacity = 0.6f, .roughness = 0.1f}},
      {"cloud", {.opacity = 0.5f, .ior = 1, .scattering = 0.8f, .anisotropy = 0.5f}},
      {"wax", {.opacity = 0.1f, .scattering = 0.5f}},
      {"pane", {.opacity = 0.25f, .block = "minecraft:glass_pane[east=true]", .form = Form::shaped}}};
  for (auto [name, material] : materials) {
    material.color = kPureWhite;
    VoxelModel model;
    const Voxel voxel = model.add(material);
    model.fill({{-2, -2, -2}, {1, -1, 1}}, voxel);
    model.fill({{-2, 0, -2}, {-1, 1, 1}}, voxel);
    RenderOptions options = raw_paths(parallel_at({0, -0.5, 0}, {9, 7, 4}, 3), 16, 128);
    options.path.bounces = 200;
    EXPECT_TRUE(is_within(mean_radiance(traced(model, options)), glm::dvec3(1), 0.012)) << name;
  }
}

TEST(PathTruth, APlainColourIsLambertianUnderSkyAndSun) {
  RenderOptions options = raw_paths(tilted_at({0, 0, 0}, 50), 4, 64);
  EXPECT_TRUE(is_within(mean_radiance(traced(matte_floor(), options)), glm::dvec3(albedo_of(188)), 0.001));
  options.sky = {.kind = SkyKind::even, .strength = 0, .sun_strength = 2, .sun_degrees = 10};
  options.sun = {0.6, 0.8, 0};
  EXPECT_TRUE(is_within(mean_radiance(traced(matte_floor(), options)), glm::dvec3(2 * 0.8 * albedo_of(188)), 0.005));
}

TEST(PathTruth, AClosedGlowingRoomFollowsItsGeometricSeries) {
  VoxelModel model;
  const Color color{220, 188, 120};
  add_shell(model, {{-3, -3, -3}, {3, 2, 4}}, model.add({.color = color, .emission = 0.5f}));
  const glm::dvec3 albedo(albedo_of(color.r), albedo_of(color.g), albedo_of(color.b));
  for (const int bounces : {0, 1, 2, 60}) {
    RenderOptions options = raw_paths({.eye = {0.2, 0.1, 1}, .target = {1, 1, -1}}, 16, 64, 100);
    options.path.bounces = bounces;
    const glm::dvec3 series = (1.0 - glm::pow(albedo, glm::dvec3(bounces + 1))) / (1.0 - albedo);
    EXPECT_TRUE(is_within(mean_radiance(traced(model, options)), 0.5 * albedo * series, 0.01)) << bounces;
  }
}

TEST(PathTruth, GlassOverBlackReflectsTheSkyByFresnelsEquations) {
  for (const float ior : {1.5f, 2.4f}) {
    VoxelModel model;
    model.fill({{-9, -1, -2}, {9, -1, 2}}, model.add({.color = kPureWhite, .opacity = 0.1f, .ior = ior}));
    model.fill({{-9, -2, -2}, {9, -2, 2}}, Voxel::colored({0, 0, 0}));
    for (const double degrees : {1, 45, 70, 85}) {
      EXPECT_TRUE(is_within(mean_radiance(traced(model, raw_paths(tilted_at({0, 0, 0}, degrees), 4, 64))),
                            glm::dvec3(fresnel_by_angles(degrees, static_cast<double>(ior))), 0.005))
          << degrees;
    }
  }
}

TEST(PathTruth, GlassBendsTheViewBySnellsLaw) {
  VoxelModel model;
  model.fill({{-12, -10, -2}, {4, -1, 2}}, model.add({.color = kPureWhite, .opacity = 0.1f}));
  model.fill({{-12, -11, -2}, {4, -11, 2}}, Voxel::colored({0, 0, 0}));
  // At 50 degrees, ten voxels of glass carry a ray 5.9 voxels sideways. Air would carry it 11.9.
  model.set({-6, -11, 0}, model.add({.color = kPureWhite, .emission = 1}));
  RenderOptions options = raw_paths(tilted_at({0.45, 0, 0.5}, 50), 2, 64, 0);
  options.path.bounces = 1;
  EXPECT_TRUE(is_within(mean_radiance(traced(model, options)), glm::dvec3(1 - fresnel_by_angles(50, 1.5)), 0.005));
}

TEST(PathTruth, APileOfPanesTransmitsByStokessFormula) {
  constexpr int kPanes = 12;
  VoxelModel model;
  const Voxel glass = model.add({.color = kPureWhite, .opacity = 0.1f});
  for (int pane = 0; pane < kPanes; ++pane) model.set({0, -1 - 2 * pane, 0}, glass);
  model.set({0, -2 * kPanes - 9, 0}, model.add({.color = kPureWhite, .emission = 1}));
  EXPECT_TRUE(is_within(mean_radiance(traced(model, raw_paths(tilted_at({0.5, 0, 0.5}, 0), 8, 256, 0))),
                        glm::dvec3(0.96 / (1 + (2 * kPanes - 1) * 0.04)), 0.025));
}

TEST(PathTruth, AMediumDimsLightByBeersLawAcrossChunks) {
  const Color color{240, 200, 150};
  const glm::dvec3 linear(albedo_of(color.r), albedo_of(color.g), albedo_of(color.b));
  for (const int depth : {1, 9, 40}) {
    VoxelModel model;
    model.fill({{-1, -depth, -1}, {1, -1, 1}},
               model.add({.color = color, .opacity = 0.5f, .ior = 1, .absorption = 0.1f}));
    EXPECT_TRUE(is_within(mean_radiance(traced(model, raw_paths(tilted_at({0.5, 0, 0.5}, 0), 2, 4))),
                          glm::pow(linear, glm::dvec3(0.1 * depth)), 0.002))
        << depth;
  }
  VoxelModel smoke;
  smoke.fill({{-1, -4, -1}, {1, -1, 1}},
             smoke.add({.color = {0, 0, 0}, .opacity = 0.5f, .ior = 1, .scattering = 0.3f}));
  EXPECT_TRUE(is_within(mean_radiance(traced(smoke, raw_paths(tilted_at({0.5, 0, 0.5}, 0), 8, 256))),
                        glm::dvec3(std::exp(-1.2)), 0.01));
}

TEST(PathTruth, WaterLosesRedFirstAndTwiceTheDepthSquaresTheLoss) {
  const auto through = [](int depth) {
    VoxelModel model;
    model.fill({{-3, -depth, -3}, {3, -1, 3}}, model.add(must(block_material("water"))));
    model.set({0, -depth - 1, 0}, model.add({.color = kPureWhite, .emission = 1}));
    RenderOptions options = raw_paths(tilted_at({0.5, 0, 0.5}, 0), 2, 16, 0);
    options.path.bounces = 1;
    return mean_radiance(traced(model, options));
  };
  const glm::dvec3 four = through(6) / through(2);
  EXPECT_TRUE(is_within(through(10) / through(2), four * four, 0.003));
  EXPECT_LT(four.r, 0.6 * four.g);
  EXPECT_LT(four.g, four.b);
}

TEST(PathTruth, SunlightGetsThroughAWindowLessItsReflectionsAndWithItsTint) {
  const auto on_floor = [](const Material& glass) {
    VoxelModel model = matte_floor();
    model.fill({{-2, 30, -2}, {2, 30, 2}}, model.add(glass));
    RenderOptions options = raw_paths(tilted_at({0.5, 0, 0.5}, 60), 4, 64);
    options.sky = {.kind = SkyKind::even, .strength = 0, .sun_strength = 1};
    options.sun = {0, 1, 0};
    options.path.bounces = 1;
    return mean_radiance(traced(model, options)) / albedo_of(188);
  };
  EXPECT_TRUE(is_within(on_floor({.color = kPureWhite, .opacity = 0.1f}), glm::dvec3(0.96 * 0.96), 0.003));
  EXPECT_TRUE(is_within(on_floor({.color = {255, 188, 0}, .opacity = 0.1f}),
                        0.96 * 0.96 * glm::dvec3(1, albedo_of(188), 0), 0.003));
  const glm::dvec3 stained = on_floor(must(block_material("red_stained_glass")));
  EXPECT_GT(stained.r, 3 * stained.b);
}

TEST(PathTruth, PointAndSpotLightsFollowTheInverseSquareAndCastShadows) {
  VoxelModel model = matte_floor();
  model.set({-3, 2, 0}, Voxel::colored({0, 0, 0}));
  Scene scene(model.snapshot());
  const auto at = [&](double x) {
    return mean_radiance(traced(scene, raw_paths(parallel_at({x, 0, 0.5}, {0, 3, 9}, 0.02), 2, 16, 0)));
  };
  must(scene.set_lights({{.position = {0, 4, 0.5}, .intensity = 50}}));
  EXPECT_TRUE(is_within(at(3), glm::dvec3(albedo_of(188) * 50 / 25 * 0.8), 0.002));
  EXPECT_EQ(at(-5.5), glm::dvec3(0));
  must(scene.set_lights({{.position = {0, 4, 0.5}, .intensity = 50, .cone_degrees = 60}}));
  EXPECT_TRUE(is_within(at(0), glm::dvec3(albedo_of(188) * 50 / 16), 0.002));
  EXPECT_EQ(at(3), glm::dvec3(0));
}

TEST(PathTruth, AnEnvironmentMapLightsByItsIntegralAndFacesTheRightWay) {
  Raster<Radiance> map{{64, 32}, std::vector<Radiance>(2048, {0.25f, 0.25f, 0.25f})};
  // One texel toward +X, a little less than 45 degrees up.
  map.pixels[8 * 64 + 48] = {4000.25f, 0.25f, 0.25f};
  const double step = kPiExactly / 32;
  const double added = 4000 * step * step * std::sin(8.5 * step) * std::cos(8.5 * step) / kPiExactly;
  RenderOptions options = raw_paths(tilted_at({0, 0, 0}, 30), 8, 256);
  options.sky = {.kind = SkyKind::map, .map = std::make_shared<Raster<Radiance>>(map)};
  EXPECT_TRUE(is_within(mean_radiance(traced(matte_floor(), options)),
                        albedo_of(188) * glm::dvec3(0.25 + added, 0.25, 0.25), 0.02));

  const auto red_toward = [&](Vec3d direction) {
    options.camera = Camera{.eye = {0, 9, 0}, .target = Vec3d(0, 9, 0) + direction, .fov_degrees = 20};
    options.samples = 4;
    return mean_radiance(traced(matte_floor(), options)).r;
  };
  EXPECT_GT(red_toward({1, 0.9, 0}), 50);
  EXPECT_LT(red_toward({0, 0.9, -1}), 0.3);
  options.sky.map_degrees = 90;
  EXPECT_GT(red_toward({0, 0.9, -1}), 50);
}

TEST(PathTruth, NoLightOrHazeGetsIntoASealedRoom) {
  VoxelModel model;
  add_shell(model, {{-40, 0, -3}, {40, 5, 3}}, Voxel::colored(kPureWhite));
  model.set({0, 6, 0}, model.add(must(block_material("glowstone"))));
  RenderOptions options = raw_paths({.eye = {-38, 3, 0}, .target = {40, 3, 0}}, 16, 16);
  options.sky = {};
  options.haze = 50;
  options.path.denoise = true;
  EXPECT_EQ(mean_radiance(traced(model, options)), glm::dvec3(0));
}

}  // namespace
}  // namespace cairn
