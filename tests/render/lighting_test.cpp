#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "base/srgb.hpp"
#include "cairn/blocks.hpp"
#include "render/reference_caster.hpp"
#include "render/reference_shader.hpp"
#include "support/results.hpp"
#include "view/lighting.hpp"

namespace cairn {
namespace {

constexpr Voxel kGrey = Voxel::colored({150, 150, 150});

/// Looks down on x and z from 0 to 32, with `zoom` pixels to a voxel.
RenderOptions plan_options(int zoom) {
  return {.size = {32 * zoom, 32 * zoom},
          .camera =
              Camera{.eye = {16, 50, 16}, .target = {16, 0, 16}, .projection = Projection::orthographic, .height = 32}};
}

/// The tolerance is that of the kernel's polynomial for sRGB.
bool is_close(Radiance drawn, glm::vec3 expected) {
  return glm::distance(glm::vec3(drawn.r, drawn.g, drawn.b), expected) < 0.001f + 0.005f * glm::length(expected);
}

VoxelModel grey_floor() {
  VoxelModel model;
  model.fill({{0, -1, 0}, {31, -1, 31}}, kGrey);
  return model;
}

/// Counts the pixels of a frame that differ from the reference's.
int pixels_unlike(const Frame& drawn, const Raster<glm::vec4>& expected, const RenderOptions& options) {
  int wrong = 0;
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    const glm::vec4 light = expected.pixels[i];
    const glm::vec3 shown = glsl::develop(film_for(options), glm::vec3(light) / std::max(light.a, glsl::kLeastAlpha));
    const Pixel pixel = drawn.image.pixels[i];
    const bool is_right = color_distance(pixel, {to_srgb(shown.r), to_srgb(shown.g), to_srgb(shown.b), pixel.a}) <= 1 &&
                          std::abs(static_cast<float>(pixel.a) - 255 * light.a) < 0.6f &&
                          is_close(drawn.radiance.pixels[i], light) &&
                          (!options.transparent || std::abs(drawn.alpha.pixels[i] - light.a) < 1e-3f);
    wrong += is_right ? 0 : 1;
  }
  return wrong;
}

TEST(Lighting, TheKernelEqualsTheSharedLightingAndFilmOnEveryTarget) {
  std::mt19937 random(1);
  VoxelModel model = random_obstacles(random);
  model.fill({{-60, -30, -60}, {60, -30, 60}}, kGrey);
  model.fill({{-9, -29, 44}, {-7, -27, 46}}, model.add({.color = {90, 160, 255}, .emission = 12}));
  Scene scene(model.snapshot());
  constexpr std::array<std::optional<double>, 6> kHours{std::nullopt, std::nullopt, 17.7, 23, 6.2, std::nullopt};
  for (int view = 0; view < 6; ++view) {
    const Camera camera{.eye = random_point(random, 30) + Vec3d(0, 20, 90),
                        .target = random_point(random, 10),
                        .projection = view % 3 == 0 ? Projection::orthographic : Projection::perspective};
    const RenderOptions options{
        .size = {72, 48},
        .camera = camera,
        .sun = random_point(random, 1) + Vec3d(0, 0.7, 0),
        .haze = 20,
        .tier = 0,
        .exposure = view % 3 - 1.0,
        .radiance = true,
        .sky = {.hour = kHours[view]},
        .ground = view >= 3 ? std::optional(Ground{.height = view == 3 ? -35.5 : -31}) : std::nullopt,
        .transparent = view == 1 || view == 5};
    if (view == 2) {
      must(scene.set_lights(
          {{.position = random_point(random, 9) + Vec3d(0, 0, 45), .color = {255, 200, 90}, .intensity = 200},
           {.position = {20.3, 30.1, 50.2}, .intensity = 900, .direction = {-1, -2, -1}, .cone_degrees = 60}}));
    }
    const Raster<glm::vec4> expected = reference_radiance(model, options, scene.lights());
    Renderer renderer;
    for_each_simd_target([&] {
      Frame drawn;
      must(renderer.draw(scene, options, drawn));
      // The reference casts rays in doubles, so a pixel at the very edge of a face or a shadow can fall the other way.
      EXPECT_LE(pixels_unlike(drawn, expected, options), 3) << "view " << view;
    });
  }
}

TEST(Lighting, TheKernelDrawsTheSunTheMoonAndTheStarsAsTheSharedSkyDoes) {
  for (const double hour : {17.5, 23.0}) {
    RenderOptions options{.size = {120, 80}, .radiance = true, .sky = {.hour = hour}};
    const Vec3d toward = key_light_of(options, daylight_of(options, {}));
    options.camera = Camera{.eye = {0, 50, 0}, .target = Vec3d(0, 50, 0) + toward, .fov_degrees = 20};
    const Raster<glm::vec4> expected = reference_radiance(grey_floor(), options);
    EXPECT_GT(expected.at(60, 40).g, 0.8f) << hour;
    for_each_simd_target(
        [&] { EXPECT_LE(pixels_unlike(draw_frame(grey_floor().snapshot(), options), expected, options), 12) << hour; });
  }
}

TEST(Lighting, TheKernelAbsorbsAndReflectsInWaterAsTheSharedFunctionsDo) {
  const Material water = must(block_material("water"));
  for (const auto& [depth, slope] : {std::pair(1, 0.15), {6, 1.0}, {25, 1000.0}}) {
    VoxelModel model = grey_floor();
    model.fill({{0, 0, 0}, {31, depth - 1, 31}}, model.add(water));
    const Vec3d direction = glm::normalize(Vec3d(1, -slope, 0));
    const Vec3d target(16.5, depth - 0.125, 16.5);
    const Camera camera{
        .eye = target - 40.0 * direction, .target = target, .projection = Projection::orthographic, .height = 0.1};
    const RenderOptions options{.size = {1, 1}, .camera = camera, .sun = {1, 1.05 * slope, 0}, .radiance = true};
    const Lighting lighting = lighting_for(options, camera, {});
    const auto lit = [&](Color color) {
      const glm::vec3 albedo(to_linear(color.r), to_linear(color.g), to_linear(color.b));
      return glsl::surface_radiance(lighting, glsl::kMatte, albedo, {0, 1, 0}, lighting.sun.y, 1);
    };
    const float weight = glsl::layer_weight(water.opacity, static_cast<float>(target.y / -direction.y));
    const glm::vec3 expected = glm::mix(glm::mix(lit({150, 150, 150}), lit(water.color), weight),
                                        glsl::water_reflection(lighting, direction, {0, 1, 0}, lighting.sun.y),
                                        glsl::water_reflectance(direction, {0, 1, 0}));
    for_each_simd_target(
        [&] { EXPECT_TRUE(is_close(draw_frame(model.snapshot(), options).radiance.at(0, 0), expected)) << slope; });
  }
}

TEST(Lighting, FlatShadingGivesEveryByteBackUnchangedAtAnySampleCount) {
  VoxelModel model;
  const auto color_at = [](int x, int z) {
    const auto value = static_cast<std::uint8_t>(x + 32 * z);
    return Color{value, static_cast<std::uint8_t>(255 - value), static_cast<std::uint8_t>(value * 7)};
  };
  for_each_cell({{0, 0, 0}, {31, 0, 31}},
                [&](Vec3i cell) { model.set(cell, Voxel::colored(color_at(cell.x, cell.z))); });
  for_each_simd_target([&] {
    for (const int samples : {1, 7}) {
      RenderOptions options = plan_options(1);
      options.shading = Shading::flat;
      options.samples = samples;
      const Image image = must(render(model.snapshot(), options));
      for_each_cell({{0, 0, 0}, {31, 0, 31}}, [&](Vec3i cell) {
        const Pixel pixel = image.at(cell.x, cell.z);
        ASSERT_EQ((Color{pixel.r, pixel.g, pixel.b}), color_at(cell.x, cell.z));
      });
    }
  });
}

TEST(Lighting, APoleCastsAShadowAsLongAsGeometrySays) {
  VoxelModel model = grey_floor();
  model.fill({{4, 0, 16}, {4, 9, 16}}, kGrey);
  RenderOptions options = plan_options(1);
  options.sun = {-2, 1, 0};
  const Image image = must(render(model.snapshot(), options));
  const Pixel sunlit = image.at(15, 5);
  for (int x = 6; x < 32; ++x) {
    EXPECT_EQ(image.at(x, 16).r < sunlit.r - 20, x < 25) << x;
    EXPECT_EQ(image.at(x, 17), sunlit);
  }
}

TEST(Lighting, OcclusionDarkensTheFloorSmoothlyTowardAWall) {
  VoxelModel model = grey_floor();
  model.fill({{0, 0, 0}, {7, 3, 31}}, kGrey);
  RenderOptions options = plan_options(8);
  options.sun = {0, 1, 0};
  const Image image = must(render(model.snapshot(), options));
  for (int x = 64; x < 72; ++x) EXPECT_LT(image.at(x, 100).g, image.at(x + 1, 100).g) << x;
  EXPECT_EQ(image.at(72, 100), image.at(200, 100));
}

TEST(Lighting, NoSunlightLeaksIntoAClosedRoom) {
  VoxelModel model;
  model.fill({{-33, -1, -20}, {32, 20, 40}}, kGrey);
  model.fill({{-32, 0, -19}, {31, 19, 39}}, {});
  const Snapshot world = model.snapshot();
  std::mt19937 random(2);
  for (int view = 0; view < 10; ++view) {
    RenderOptions options{.size = {320, 240},
                          .camera = Camera{.eye = {0, 10, 0}, .target = random_point(random, 9), .fov_degrees = 110},
                          .haze = 0};
    // Only the sun's bearing changes the light in shadow.
    options.sun = {0, 1, 0};
    const Image noon = must(render(world, options));
    options.sun = {0, -1, 0};
    EXPECT_TRUE(must(render(world, options)) == noon);
  }
}

TEST(Lighting, SamplesAverageAnEdgeInLinearLight) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {15, 0, 31}}, Voxel::colored({255, 255, 255}));
  const Camera camera{.eye = {16, 9, 16}, .target = {16, 0, 16}, .projection = Projection::orthographic, .height = 9};
  const RenderOptions options{
      .size = {9, 9}, .camera = camera, .shading = Shading::flat, .samples = 16, .background = Color{}};
  const Image image = must(render(model.snapshot(), options));
  EXPECT_EQ(image.at(3, 4).r, 255);
  EXPECT_NEAR(image.at(4, 4).r, to_srgb(0.5f), 1);
  EXPECT_EQ(image.at(5, 4).r, 0);
}

TEST(Lighting, HazeDrawsFarGroundTowardTheBackground) {
  VoxelModel model;
  for (const int z : {-10, -3000})
    model.fill({{z / 100 - 1, -40, z}, {z < -10 ? 40 : -1, 40, z}}, Voxel::colored({0, 0, 0}));
  RenderOptions options{.size = {65, 65},
                        .camera = Camera{.eye = {0, 0, 0}, .target = {0, 0, -1}, .fov_degrees = 1},
                        .background = Color{255, 0, 0}};
  const Image hazy = must(render(model.snapshot(), options));
  EXPECT_EQ(hazy.at(10, 32).r, 0);
  EXPECT_GT(hazy.at(50, 32).r, 100);
  options.haze = 0;
  EXPECT_EQ(must(render(model.snapshot(), options)).at(50, 32).r, 0);
}

}  // namespace
}  // namespace cairn
