#include <gmock/gmock.h>

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "gpu/gpu_fixture.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

void fill_with(World& world, const Box& box, Substance value) {
  must(world.write(box, std::vector(array_size(box), value)));
}

Substance block_in(World& world, const std::string& state) {
  return must(world.add_material(must(block_material(state))));
}

/// Builds a yard with a wall, a roof of slabs, two kinds of pond, and three lamps.
World lamplit_yard() {
  World world;
  fill_with(world, {{-24, -2, -24}, {23, -1, 23}}, Substance::colored({200, 200, 190}));
  fill_with(world, {{-4, 0, -12}, {-4, 4, 6}}, Substance::colored({220, 160, 120}));
  fill_with(world, {{-8, 5, -12}, {0, 5, -4}}, block_in(world, "oak_slab"));
  fill_with(world, {{4, -1, 4}, {20, -1, 20}}, block_in(world, "water"));
  must(world.add_material({.color = kTerrainWaterColor, .opacity = kTerrainWaterOpacity / 255.0f}));
  fill_with(world, {{-20, -1, 10}, {0, -1, 20}}, Substance::colored({30, 90, 140}, kTerrainWaterOpacity));
  must(world.set({1, 0, 1}, block_in(world, "torch")));
  must(world.set({-8, 0, -8}, block_in(world, "soul_lantern")));
  must(world.set({20, 2, -20}, must(world.add_material({.color = {255, 60, 200}, .emission = 9}))));
  return world;
}

RenderOptions yard_view(const Sky& sky) {
  return {
      .size = {128, 80}, .camera = Camera{.eye = {24.3, 14.2, 30.1}, .target = {0, 1, 0}}, .depth = true, .sky = sky};
}

TEST_P(Gpu, LamplightAgreesWithTheCpuAcrossEditsAndTiers) {
  World world = lamplit_yard();
  GpuRenderer gpu = renderer();
  RenderOptions options = yard_view({.kind = SkyKind::even, .color = {20, 20, 30}});
  options.ground = Ground{};
  for (int step = 0; step < 4; ++step) {
    if (step == 1) fill_with(world, {{3, 0, -3}, {3, 3, 3}}, Substance::colored({250, 250, 250}));
    if (step == 2) must(world.set({1, 0, 1}, Substance::air()));
    if (step == 3) options.tier = 1;
    Agreement agreement;
    agreement.draw(gpu, Scene(world.snapshot()), options);
    // With no sun there are no shadow maps, so the rasteriser must agree as closely as the ray caster.
    EXPECT_GT(agreement.agreeing, 0.985 * agreement.pixels) << step;
  }
}

TEST_P(Gpu, LamplightArrivesInFramesThatDoNotWait) {
  const Snapshot yard = lamplit_yard().snapshot();
  RenderOptions options = yard_view({.hour = 23});
  GpuRenderer gpu = renderer();
  Frame frame;
  options.wait_for_data = false;
  for (int tries = 0; tries < 2000 && (tries == 0 || !frame.complete); ++tries) must(gpu.draw(yard, options, frame));
  ASSERT_TRUE(frame.complete);
  Agreement agreement;
  agreement.add(frame, draw_frame(yard, options), 2);
  EXPECT_TRUE(agreement.holds(Shading::lit));
}

TEST_P(Gpu, SkiesWaterAndTheGroundAgreeWithTheCpu) {
  auto map = std::make_shared<Raster<Radiance>>(Raster<Radiance>{.size = {8, 4}});
  for (int texel = 0; texel < 32; ++texel)
    map->pixels.push_back({0.1f * static_cast<float>(texel % 8), 0.02f * static_cast<float>(texel), 0.4f});
  const Scene scene(lamplit_yard().snapshot());
  GpuRenderer gpu = renderer();
  int number = 0;
  for (const Sky& sky : {Sky{.hour = 17.6}, Sky{.hour = 1}, Sky{.kind = SkyKind::map, .map = map, .map_degrees = 40},
                         Sky{.kind = SkyKind::nether}, Sky{}}) {
    RenderOptions options = yard_view(sky);
    if (number % 2 == 0) options.ground = Ground{.height = -4};
    if (number == 4)
      options.camera =
          Camera{.eye = {30, 30, 30}, .target = {0, 0, 0}, .projection = Projection::orthographic, .height = 70};
    Agreement agreement;
    agreement.draw(gpu, scene, options);
    EXPECT_TRUE(agreement.holds(Shading::lit)) << number;
    ++number;
  }
}

TEST_P(Gpu, ATransparentBackgroundAgreesWithTheCpu) {
  World world = lamplit_yard();
  fill_with(world, {{10, 3, -24}, {20, 12, -24}}, Substance::colored({40, 200, 90}, 120));
  GpuRenderer gpu = renderer();
  for (const Shading shading : {Shading::flat, Shading::lit}) {
    RenderOptions options = yard_view({});
    options.shading = shading;
    options.samples = 3;
    options.radiance = options.transparent = true;
    options.ground = Ground{.height = -9};
    Frame frame;
    must(gpu.draw(world.snapshot(), options, frame));
    const Frame cpu = draw_frame(world.snapshot(), options);
    Agreement agreement;
    agreement.add(frame, cpu, 2);
    EXPECT_TRUE(agreement.holds(Shading::lit));
    int unlike = 0;
    for (std::size_t i = 0; i < cpu.alpha.pixels.size(); ++i) {
      const bool is_alike = std::abs(frame.alpha.pixels.at(i) - cpu.alpha.pixels[i]) < 0.01f &&
                            std::abs(frame.image.pixels[i].a - cpu.image.pixels[i].a) <= 2;
      unlike += is_alike ? 0 : 1;
    }
    EXPECT_LT(unlike, is_raster() ? 200 : 20);
    EXPECT_EQ(frame.samples, 3);
  }
}

TEST_P(Gpu, LightsAndTheLampsOfObjectsAgreeWithTheCpu) {
  World model;
  fill_with(model, {{0, 0, 0}, {11, 0, 11}}, Substance::colored({255, 255, 255}));
  Scene scene(is_raster() ? model.snapshot() : lamplit_yard().snapshot());
  RenderOptions options = yard_view({.kind = SkyKind::even, .color = {20, 20, 30}});
  options.ground = Ground{.height = is_raster() ? 0.9 : -2};
  // The rasteriser's lights cast no shadows, and its objects have no light of their own.
  if (!is_raster()) {
    must(model.set({5, 3, 5}, must(model.add_material({.color = {60, 255, 60}, .emission = 8}))));
    must(scene.add_object(model.snapshot(), {.position = {2, 2, 2}, .rotation = {10, 25, 0}, .scale = 0.7}));
  }
  // The last light is behind the camera.
  must(scene.set_lights({{.position = {-9.2, 7.1, 3.3}, .color = {255, 180, 90}, .intensity = 60},
                         {.position = {12, 12, -9}, .intensity = 150, .direction = {-1, -1, 0}, .cone_degrees = 70},
                         {.position = {40, 30, 50}, .intensity = 900}}));
  GpuRenderer gpu = renderer();
  Agreement agreement;
  agreement.draw(gpu, scene, options);
  EXPECT_GT(agreement.agreeing, 0.985 * agreement.pixels);
}

}  // namespace
}  // namespace cairn
