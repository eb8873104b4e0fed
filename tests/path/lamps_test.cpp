#include <gmock/gmock.h>

#include "base/srgb.hpp"
#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "path/scenes.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Camera kInLampRoom{.eye = {-3.6, 3.5, 3.7}, .target = {1, 0.5, -1}, .fov_degrees = 80};

VoxelModel lamp_room() {
  VoxelModel model;
  add_shell(model, {{-5, -1, -5}, {4, 4, 4}}, Voxel::colored({150, 150, 150}));
  return model;
}

testing::AssertionResult converges_without_lamp_sampling(const Scene& scene, RenderOptions options) {
  options.size = {16, 16};
  options.path.bounces = 3;
  options.samples = 128;
  const Frame aimed = traced(scene, options);
  if (mean_radiance(aimed).r < 0.01) return testing::AssertionFailure() << "the room is dark";
  options.path.sample_lamps = false;
  options.samples = 2048;
  return agree_by_quarters(aimed, traced(scene, options), 0.05);
}

double mean_square_between(const Frame& a, const Frame& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.radiance.pixels.size(); ++i)
    sum += std::pow(static_cast<double>(a.radiance.pixels[i].r - b.radiance.pixels[i].r), 2);
  return sum / static_cast<double>(a.radiance.pixels.size());
}

double noise_of(const VoxelModel& model, RenderOptions options) {
  const Frame first = traced(model, options);
  options.path.seed = 1;
  return mean_square_between(first, traced(model, options));
}

TEST(PathLamps, AimingAndChanceConvergeToOnePictureForCubesAndGlowingGlass) {
  VoxelModel model = lamp_room();
  model.fill({{-1, 0, -1}, {0, 1, -1}}, model.add({.color = {255, 180, 90}, .emission = 4}));
  model.set({3, 3, -4}, model.add({.color = {90, 180, 255}, .emission = 20}));
  model.fill({{2, 0, 2}, {3, 0, 3}}, model.add({.color = {120, 255, 120}, .opacity = 0.3f, .emission = 2}));
  model.fill({{-4, 0, -4}, {-3, 2, -3}}, model.add({.color = kPureWhite, .roughness = 0.3f, .metalness = 1}));
  EXPECT_TRUE(converges_without_lamp_sampling(Scene(model.snapshot()), raw_paths(kInLampRoom, 0, 0, 0)));
}

TEST(PathLamps, AimingAndChanceConvergeToOnePictureForLavaAndFireBehindGlass) {
  VoxelModel model = lamp_room();
  const auto block = [&](const char* state) { return model.add(must(block_material(state))); };
  model.fill({{-4, 0, -4}, {-2, 0, -2}}, block("lava"));
  model.set({-4, 1, -4}, block("lava[level=8]"));
  model.set({-1, 0, -3}, block("lava[level=4]"));
  add_shell(model, {{1, 0, 0}, {3, 2, 2}}, block("orange_stained_glass"));
  model.set({2, 1, 1}, block("campfire"));
  model.set({-1, 0, 1}, block("lantern"));
  EXPECT_TRUE(converges_without_lamp_sampling(Scene(model.snapshot()), raw_paths(kInLampRoom, 0, 0, 0)));
}

TEST(PathLamps, AimingAndChanceConvergeToOnePictureForTurnedObjectsInARow) {
  Scene scene(lamp_room().snapshot());
  VoxelModel lamp;
  lamp.fill({{0, 0, 0}, {1, 0, 0}}, lamp.add({.color = kPureWhite, .emission = 5}));
  lamp.set({0, 1, 0}, Voxel::colored({200, 0, 0}));
  const Snapshot shared = lamp.snapshot();
  for (const double z : {-3, -1, 1})
    must(scene.add_object(shared, {.position = {0, 1, z}, .rotation = {30, 40, 10}, .scale = 0.6}));
  EXPECT_TRUE(converges_without_lamp_sampling(scene, raw_paths(kInLampRoom, 0, 0, 0)));
}

TEST(PathLamps, ATorchLightsAWallFiveBlocksAwayAboutAsInTheGame) {
  const auto wall_under = [](const char* state) {
    VoxelModel model;
    model.fill({{-2, -2, -6}, {2, 2, -6}}, Voxel::colored(kPureWhite));
    model.set({0, 0, 0}, model.add(must(block_material(state))));
    return mean_radiance(traced(model, raw_paths(parallel_at({0.5, 0.4, -5}, {3, 0, 3}, 0.2), 4, 64, 0)));
  };
  // At light level 9 and its default setting, the game shows white at about half its value in sRGB.
  const glm::dvec3 torch = wall_under("torch");
  EXPECT_NEAR(to_srgb(static_cast<float>(torch.r)), 128, 20);
  EXPECT_GT(torch.r, 2 * torch.b);
  EXPECT_LT(wall_under("redstone_torch[lit=true]").r, torch.r / 4);
  EXPECT_GT(wall_under("light[level=15]").r, torch.r / 2);
  EXPECT_EQ(wall_under("redstone_lamp[lit=false]"), glm::dvec3(0));
}

TEST(PathLamps, ASealedSeaOfLavaNextDoorAddsLittleNoiseToATorchlitRoom) {
  VoxelModel model = lamp_room();
  model.set({0, 0, 0}, model.add(must(block_material("torch"))));
  RenderOptions options = raw_paths({.eye = {0, 2, 2}, .target = {0, 2, -5}, .fov_degrees = 50}, 32, 8, 0);
  options.path.bounces = 1;
  const double alone = noise_of(model, options);
  add_shell(model, {{-30, -12, -60}, {30, -4, -8}}, Voxel::uncolored());
  model.fill({{-29, -11, -59}, {29, -10, -9}}, model.add(must(block_material("lava"))));
  const double beside_lava = noise_of(model, options);
  options.path.sample_lamps = false;
  EXPECT_LT(beside_lava, noise_of(model, options) / 500) << alone;
}

TEST(PathLamps, AWallInASeaOfLavaIsEvenlyLit) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {599, 0, 599}}, must(block_material("lava"))}));
  must(world.apply(Add{Box{{290, 1, 300}, {321, 16, 300}}, Color{128, 128, 128}}));
  RenderOptions options = raw_paths(parallel_at({306, 9, 301}, {0, 0, 19}, 14), 96, 16, 0);
  options.path = {.bounces = 1};
  const Frame frame = traced(Scene(world.snapshot()), options);
  const double brightest = std::ranges::max(frame.radiance.pixels, {}, [](const auto& pixel) { return pixel.r; }).r;
  EXPECT_THAT(brightest / mean_radiance(frame).r, testing::AllOf(testing::Gt(1), testing::Lt(1.15)));
}

}  // namespace
}  // namespace cairn
