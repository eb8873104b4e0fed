#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "cairn/framing.hpp"
#include "cairn/threads.hpp"
#include "gpu/gpu_fixture.hpp"
#include "path/scenes.hpp"
#include "render/reference_caster.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

VoxelModel white_block() {
  VoxelModel model;
  model.fill({{-1, 0, -1}, {0, 1, 0}}, Voxel::colored(kPureWhite));
  return model;
}

double relative_error(const Frame& found, const Frame& truth) {
  double sum = 0;
  for (std::size_t i = 0; i < truth.radiance.pixels.size(); ++i) {
    const glm::dvec3 expected = std::bit_cast<glm::vec3>(truth.radiance.pixels[i]);
    const glm::dvec3 error =
        (glm::dvec3(std::bit_cast<glm::vec3>(found.radiance.pixels[i])) - expected) / (expected + 0.02);
    sum += glm::dot(error, error);
  }
  return sum;
}

TEST(PathFrame, AnImageDependsOnItsSeedAndNotOnTheThreads) {
  Yard yard;
  yard.options.size = {70, 40};
  yard.options.samples = 3;
  yard.options.path.denoise = true;
  std::vector<Frame> frames;
  for (const int threads : {1, 5}) with_threads(threads, [&] { frames.push_back(traced(yard.scene, yard.options)); });
  EXPECT_EQ(frames[0].radiance, frames[1].radiance);
  EXPECT_EQ(frames[0].image, frames[1].image);
  yard.options.path.seed = 9;
  EXPECT_NE(traced(yard.scene, yard.options).radiance, frames[0].radiance);
}

TEST(PathFrame, TheProgramDrawsAStreamedWorldTheSameUnderAnyCap) {
  const TempDir folder;
  ASSERT_EQ(run_line(folder, "generate land.cairn --size 384").status, 0);
  const std::string line =
      "render land.cairn --view stored --shading path --samples 2 --size 160x90 --backend cpu --json ";
  const nlohmann::json report = run_line(folder, line + "-o roomy.pfm").json();
  EXPECT_GT(report["pixels_by_tier"][1], 0);
  run_line(folder, line + "-o tight.pfm --max-memory 16M --threads 3").json();
  EXPECT_EQ(folder.read("roomy.pfm"), folder.read("tight.pfm"));
}

TEST(PathFrame, ACutOfSeveralTiersHasTheLightAndTheDepthOfFullDetail) {
  const Scene scene(hills_by_the_sea(192, {3'000'000, 0, -70}));
  const Vec3d corner(3'000'000, 0, -70);
  RenderOptions options =
      raw_paths({.eye = corner + Vec3d(5.3, 60.2, 5.7), .target = corner + Vec3d(90, 0, 90)}, 64, 8);
  options.depth = true;
  const Frame cut = traced(scene, options);
  EXPECT_GT(cut.pixels_by_tier.at(0), 100);
  EXPECT_GT(cut.pixels_by_tier.at(1), 100);
  options.tier = 0;
  const Frame full = traced(scene, options);
  EXPECT_TRUE(agree_by_quarters(cut, full, 0.08));

  options.shading = Shading::flat;
  const DepthImage expected = traced(scene, options).depth;
  int unlike = 0;
  for (std::size_t i = 0; i < expected.pixels.size(); ++i)
    unlike += expected.pixels[i] == full.depth.pixels[i] || std::abs(expected.pixels[i] - full.depth.pixels[i]) < 0.01f
                  ? 0
                  : 1;
  EXPECT_LE(unlike, 2);
}

TEST(PathFrame, ASliceOpensARoomToTheSkyAndDropsTheLampsAboveIt) {
  VoxelModel model;
  add_shell(model, {{-9, 0, -9}, {9, 8, 9}}, Voxel::colored(kPureWhite));
  model.set({0, 6, 0}, model.add({.color = kPureWhite, .emission = 100}));
  RenderOptions options = raw_paths(parallel_at({0, 0, 0}, {0, 40, 0}, 8), 8, 32);
  options.slice = 3;
  EXPECT_TRUE(is_within(mean_radiance(traced(model, options)), glm::dvec3(1), 0.01));
}

TEST(PathFrame, SixteenDenoisedSamplesOfALamplitRoomAreAsGoodAs256RawOnes) {
  VoxelModel model;
  add_shell(model, {{-5, -1, -5}, {4, 5, 4}}, Voxel::colored({170, 170, 170}));
  for_each_cell({{-4, -1, -4}, {3, -1, 3}}, [&](Vec3i cell) {
    if ((cell.x + cell.z) % 2 == 0) model.set(cell, Voxel::colored({180, 60, 40}));
  });
  model.fill({{-1, 0, -2}, {0, 1, -1}}, Voxel::colored({60, 120, 200}));
  model.set({2, 4, 2}, model.add({.color = kPureWhite, .emission = 60}));
  RenderOptions options = raw_paths({.eye = {1.3, 2.6, 2.2}, .target = {0, 0, -1}, .fov_degrees = 14}, 48, 256, 0);
  const Frame raw = traced(model, options);
  options.path.seed = 1;
  const Frame other = traced(model, options);
  options.path = {.seed = 2};
  options.samples = 16;
  // Both sides include the noise of `other`.
  EXPECT_LT(relative_error(traced(model, options), other), relative_error(raw, other));
}

TEST(PathFrame, TheDenoiserKeepsTexturesAsSharpAsTheyWereSampled) {
  VoxelModel model;
  for_each_cell({{-8, 0, -8}, {7, 0, 7}}, [&](Vec3i cell) {
    model.set(cell, Voxel::colored((cell.x + cell.z) % 2 == 0 ? Color{200, 0, 0} : Color{10, 180, 190}));
  });
  RenderOptions options = raw_paths(parallel_at({0, 1, 0}, {0, 9, 0}, 16), 16, 4);
  options.path = {.layers = true};
  const Frame frame = traced(model, options);
  for (int x = 0; x < 16; ++x) {
    const Pixel expected = x % 2 == 0 ? Pixel{200, 0, 0} : Pixel{10, 180, 190};
    EXPECT_LE(color_distance(frame.image.at(x, 4), expected), 1);
    EXPECT_NEAR(frame.albedo.at(x, 4).r, frame.radiance.at(x, 4).r, 0.002);
    EXPECT_NEAR(frame.normal.at(x, 4).y, 1, 0.002);
  }
}

TEST(PathFrame, ATransparentImageKeepsOnlyTheModelAndTheGroundsShadow) {
  for (const bool denoise : {false, true}) {
    RenderOptions options = raw_paths(parallel_at({0, 0, 0}, {0, 9, 0}, 32), 64, 16);
    options.sky = {.kind = SkyKind::even, .strength = 0.25, .sun_strength = 1};
    options.sun = {1, 0.5, 0};
    options.transparent = true;
    options.path.denoise = denoise;
    EXPECT_EQ(traced(white_block(), options).image.at(26, 32).a, 0);
    options.ground = Ground{};
    const Frame frame = traced(white_block(), options);
    EXPECT_EQ(frame.image.at(32, 32).a, 255);
    EXPECT_EQ(frame.image.at(60, 3).a, 0);
    EXPECT_LE(color_distance(frame.image.at(26, 32), {0, 0, 0}), 0);
    EXPECT_NEAR(frame.alpha.at(26, 32), 0.67, 0.12);
  }
}

TEST(PathFrame, ABackgroundKeepsItsColourAndStillLetsTheSkyLight) {
  RenderOptions options = raw_paths(parallel_at({0, 2, 0}, {0, 9, 0}, 8), 8, 4, 0.25);
  options.background = Color{250, 20, 99};
  options.exposure = 1;
  const Frame frame = traced(white_block(), options);
  EXPECT_EQ(frame.image.at(0, 0), (Pixel{250, 20, 99}));
  EXPECT_LE(color_distance(frame.image.at(4, 4), {188, 188, 188}), 1);
}

TEST(PathFrame, ABackgroundShowsThroughCloudsAndGlassAndLightsNothing) {
  RenderOptions options = raw_paths(parallel_at({0, 0, 0}, {3, 9, 2}, 4), 16, 8);
  options.path.denoise = true;
  const auto through = [&](const Material& material, Color background) {
    VoxelModel model;
    model.fill({{-1, -1, -1}, {0, 0, 0}}, model.add(material));
    options.background = background;
    return mean_radiance(traced(model, options));
  };
  EXPECT_TRUE(is_within(through({.color = kPureWhite, .opacity = 0.5f, .ior = 1, .scattering = 0.2f}, kPureWhite),
                        glm::dvec3(1), 0.03));
  EXPECT_TRUE(
      is_within(through({.color = kPureWhite, .opacity = 0.1f, .roughness = 0.4f}, kPureWhite), glm::dvec3(1), 0.03));
  options.sky.strength = 0;
  EXPECT_EQ(through({.color = {0, 0, 255}, .opacity = 0.1f}, {0, 0, 0}), glm::dvec3(0));
}

TEST(PathFrame, TheGroundFillsAnOrthographicViewAndCatchesTheShadowOfAMapsSun) {
  RenderOptions options = raw_paths(parallel_at({0, 0, 0}, {0, 20, 50}, 60), 16, 4);
  options.ground = Ground{.color = {188, 188, 188}};
  options.depth = true;
  const Frame frame = traced(white_block(), options);
  EXPECT_NEAR(frame.radiance.at(0, 15).r, 0.503, 0.01);
  EXPECT_LT(frame.depth.at(0, 15), frame.depth.at(0, 14));

  Raster<Radiance> map{{64, 32}, std::vector<Radiance>(2048, {0.02f, 0.02f, 0.02f})};
  map.pixels[11 * 64 + 47] = {900, 900, 900};
  options = raw_paths(parallel_at({0, 0, 0}, {0, 9, 0}, 16), 32, 32);
  options.sky = {.kind = SkyKind::map, .map = std::make_shared<Raster<Radiance>>(map)};
  options.ground = Ground{};
  options.transparent = true;
  const Frame caught = traced(white_block(), options);
  EXPECT_GT(caught.alpha.at(11, 16), 0.8);
  EXPECT_LT(caught.alpha.at(20, 16), 0.1);
}

TEST(PathFrame, ALensBlursAnEdgeByItsCircleOfConfusionAndKeepsTheFocusSharp) {
  VoxelModel model;
  model.fill({{0, -20, -1}, {20, 20, -1}}, Voxel::colored({0, 0, 0}));
  RenderOptions options = raw_paths({.eye = {0, 0, 32}, .target = {0, 0, 0}, .fov_degrees = 2 * 26.56505}, 32, 256);
  const auto grey_pixels = [&] {
    const Frame frame = traced(model, options);
    int count = 0;
    for (int x = 0; x < 32; ++x) count += std::abs(frame.radiance.at(x, 16).r - 0.5f) < 0.48f ? 1 : 0;
    return count;
  };
  options.path.aperture = 8;
  EXPECT_EQ(grey_pixels(), 0);
  // A pixel is a voxel wide at the edge. The rays that meet half way there have spread to the lens's width again.
  options.path.focus = 16;
  EXPECT_EQ(grey_pixels(), 8);
}

TEST(PathFrame, BrightLightGlowsAndRollsOffToWhiteButTheRadianceIsUntouched) {
  VoxelModel model;
  model.set({0, 0, 0}, model.add({.color = {255, 120, 30}, .emission = 500}));
  RenderOptions options = raw_paths(parallel_at({0, 0, 0}, {0, 9, 0}, 32), 128, 1, 0);
  const Frame frame = traced(model, options);
  EXPECT_GT(frame.image.at(66, 66).b, 245);
  EXPECT_GT(frame.image.at(70, 66).r, 40);
  EXPECT_EQ(frame.radiance.at(70, 66), Radiance{});
  options.path.bloom = 0;
  EXPECT_EQ(traced(model, options).image.at(70, 66), (Pixel{0, 0, 0}));
}

TEST(PathFrame, TheSkyIsBlueAtNoonRedAtDuskAndDarkButNotBlackAtNight) {
  const auto sky_at = [](double hour, Vec3d toward) {
    RenderOptions options = raw_paths({.eye = {0, 9, 0}, .target = Vec3d(0, 9, 0) + toward, .fov_degrees = 4}, 4, 4);
    options.sky = {.hour = hour};
    return mean_radiance(traced(white_block(), options));
  };
  const glm::dvec3 noon = sky_at(12, {0, 1, -1});
  EXPECT_GT(noon.b, 2 * noon.r);
  const glm::dvec3 dusk = sky_at(17.9, {-1, 0.04, 0.2});
  EXPECT_GT(dusk.r, 2 * dusk.b);
  const glm::dvec3 night = sky_at(0, {0, -1, 0});
  EXPECT_GT(night.b, night.r);
  EXPECT_THAT(night.g / sky_at(12, {0, -1, 0}).g, testing::AllOf(testing::Gt(0.01), testing::Lt(0.08)));
}

TEST(PathFrame, TheNetherIsRedAndLitEvenUnderItsRoofAndTheEndHasNoSun) {
  VoxelModel cave;
  add_shell(cave, {{-3, -3, -3}, {3, 3, 3}}, Voxel::colored({150, 150, 150}));
  RenderOptions options = raw_paths({.eye = {0.5, 0.5, 0.5}}, 4, 4);
  options.sky = {.kind = SkyKind::nether};
  const glm::dvec3 nether = mean_radiance(traced(cave, options));
  EXPECT_GT(nether.r, 1.5 * nether.b);
  EXPECT_GT(nether.b, 0.01);
  options = raw_paths(parallel_at({0, 2, 0}, {0, 9, 0}, 4), 4, 4);
  options.sky = {.kind = SkyKind::end};
  const Frame end = traced(white_block(), options);
  EXPECT_GT(end.radiance.at(2, 2).b, 10 * end.radiance.at(0, 0).b);
  EXPECT_LT(end.radiance.at(2, 2).r, 0.5);
}

TEST(PathFrame, ADefaultSunMovesToTheSideOfADefaultCameraAndAChosenOneStays) {
  const Scene scene(white_block().snapshot());
  const Vec3d usual = RenderOptions{}.sun;
  const Camera with_sun{.eye = 20.0 * usual, .target = {0, 0, 0}};
  const Vec3d moved = default_sun(scene, with_sun, usual);
  EXPECT_NEAR(angles_of({.eye = moved, .target = {0, 0, 0}}).azimuth - angles_of(with_sun).azimuth, 62, 1e-6);
  EXPECT_EQ(default_sun(scene, named_camera(NamedView::overview), usual), usual);
  EXPECT_EQ(default_sun(scene, with_sun, 2.0 * usual), 2.0 * usual);
}

TEST(PathFrame, ACancelledFrameHoldsItsImageSoFarAndATimeLimitEndsOne) {
  RenderOptions options = raw_paths(parallel_at({0, 2, 0}, {0, 9, 0}, 8), 40, 4000);
  double last = 0;
  options.progress = [&](const Progress& progress) {
    EXPECT_GE(progress.fraction, std::exchange(last, progress.fraction));
    return progress.fraction < 0.02;
  };
  Frame frame;
  Renderer renderer;
  const Result<void> drawn = renderer.draw(white_block().snapshot(), options, frame);
  ASSERT_FALSE(drawn);
  EXPECT_EQ(drawn.error().code, ErrorCode::cancelled);
  EXPECT_THAT(frame.samples, testing::AllOf(testing::Gt(0), testing::Lt(4000)));
  EXPECT_TRUE(is_within(mean_radiance(frame), glm::dvec3(1), 1e-4));

  options.progress = nullptr;
  options.path.seconds = 1e-9;
  must(renderer.draw(white_block().snapshot(), options, frame));
  EXPECT_EQ(frame.samples, 1);
}

TEST(PathFrame, SamplesPastTheDenoisersShareStillCountOnce) {
  RenderOptions options = raw_paths(parallel_at({0, 2, 0}, {0, 9, 0}, 1), 2, 6000);
  options.path.denoise = true;
  EXPECT_TRUE(is_within(mean_radiance(traced(white_block(), options)), glm::dvec3(1), 0.003));
}

TEST(PathFrame, AnEmptySceneShowsTheSkyAndBadOptionsAreNamed) {
  const RenderOptions usual = raw_paths({}, 3, 1, 0.5);
  EXPECT_TRUE(is_within(mean_radiance(traced(Scene(), usual)), glm::dvec3(0.5), 1e-6));
  const auto refusal = [&](const PathOptions& path, int samples = 1) {
    RenderOptions options = usual;
    options.path = path;
    options.samples = samples;
    const Result<Image> image = render(Scene(), options);
    return image ? std::string() : image.error().message;
  };
  EXPECT_THAT(refusal({.bounces = kMaxBounces + 1}), HasSubstr("bounces"));
  EXPECT_THAT(refusal({.seconds = 0}), HasSubstr("time limit"));
  EXPECT_THAT(refusal({.aperture = -1}), HasSubstr("aperture"));
  EXPECT_THAT(refusal({.focus = 0}), HasSubstr("focus"));
  EXPECT_THAT(refusal({.bloom = 17}), HasSubstr("bloom"));
  EXPECT_THAT(refusal({}, kMaxPathSamples + 1), HasSubstr("samples"));
}

}  // namespace
}  // namespace cairn
