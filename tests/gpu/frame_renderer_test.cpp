// Checks what every `FrameRenderer` promises, on the CPU and on both GPU back ends.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <thread>

#include "base/srgb.hpp"
#include "gpu/gpu_fixture.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "view/lighting-glsl.hpp"

namespace cairn {
namespace {

void on_cpu_and(GpuRenderer gpu, const std::function<void(FrameRenderer&)>& test) {
  Renderer cpu;
  for (FrameRenderer* renderer : std::array<FrameRenderer*, 2>{&cpu, &gpu}) {
    SCOPED_TRACE(renderer->status().backend);
    test(*renderer);
  }
}

/// Looks straight down, with one pixel for each voxel from the origin on.
RenderOptions from_above(int width) {
  const Camera camera{.eye = {width / 2.0, 200, 0.5},
                      .target = {width / 2.0, 0, 0.5},
                      .projection = Projection::orthographic,
                      .height = 1};
  return {.size = {width, 1}, .camera = camera, .background = Color{}, .tier = 0, .radiance = true};
}

TEST_P(Gpu, StatusNamesTheBackendAndHasStatisticsOnlyForAGpu) {
  EXPECT_EQ(renderer().status().backend, backend());
  EXPECT_TRUE(renderer().status().gpu.has_value());
  EXPECT_EQ(Renderer().status().backend, "cpu");
  EXPECT_FALSE(Renderer().status().gpu.has_value());
}

TEST_P(Gpu, EmissionReachesTheFilmUnroundedAndUnclamped) {
  constexpr std::array kEmissions{0.0f, 0.01f, 2.3f, 500.0f};
  for (const float opacity : {1.0f, 0.6f}) {
    VoxelModel model;
    // They are too far apart to light each other.
    constexpr int kSpacing = 32;
    for (int x = 0; const float emission : kEmissions)
      model.set({kSpacing * x++, 0, 0},
                model.add({.color = {255, 255, 255}, .opacity = opacity, .emission = emission}));
    on_cpu_and(renderer(), [&](FrameRenderer& any) {
      RenderOptions options = from_above(kSpacing * kEmissions.size());
      options.sun = {0, -1, 0};
      options.depth = true;
      Frame frame;
      must(any.draw(model.snapshot(), options, frame));
      for (std::size_t x = 1; x < kEmissions.size(); ++x) {
        const float emitted = opacity * kEmissions[x];
        EXPECT_NEAR(frame.radiance.pixels[kSpacing * x].g - frame.radiance.pixels[0].g, emitted, emitted / 100) << x;
        EXPECT_EQ(frame.depth.pixels[kSpacing * x], 199);
      }
    });
  }
}

TEST_P(Gpu, ExposureScalesSurfacesByStopsAndLeavesTheBackground) {
  VoxelModel model;
  model.set({0, 0, 0}, Voxel::colored({90, 90, 90}));
  on_cpu_and(renderer(), [&](FrameRenderer& any) {
    RenderOptions options = from_above(2);
    options.background = Color{255, 240, 7};
    Frame frame;
    for (const float stops : {-2.0f, 0.0f, 1.5f}) {
      options.exposure = static_cast<double>(stops);
      must(any.draw(model.snapshot(), options, frame));
      EXPECT_NEAR(frame.image.pixels[0].g, to_srgb(frame.radiance.pixels[0].g * std::exp2(stops)), 1);
      EXPECT_EQ(frame.image.pixels[1], (Pixel{255, 240, 7}));
    }
    options.exposure = kMaxExposure + 1;
    EXPECT_THAT(error_of(any.draw(model.snapshot(), options, frame)), testing::HasSubstr("exposure"));
    options = from_above(2);
    options.color = false;
    EXPECT_THAT(error_of(any.draw(model.snapshot(), options, frame)), testing::HasSubstr("radiance"));
  });
}

TEST_P(Gpu, RayCastersBlendTheSameNumberOfTransparentLayers) {
  for (const int layers : {glsl::kMaxTransparentHits, glsl::kMaxTransparentHits + 1}) {
    VoxelModel model;
    for (int layer = 0; layer < layers; ++layer) model.set({0, 2 * layer, 0}, Voxel::colored({0, 0, 0}, 20));
    on_cpu_and(renderer(), [&](FrameRenderer& any) {
      RenderOptions options = from_above(1);
      options.shading = Shading::flat;
      options.background = Color{255, 255, 255};
      Frame frame;
      must(any.draw(model.snapshot(), options, frame));
      // The rasteriser is limited by the memory of its lists instead, and has room for 16 layers here.
      if (any.status().backend == "raster") return;
      EXPECT_EQ(frame.radiance.pixels[0].g > 0.001f, layers == glsl::kMaxTransparentHits) << layers;
    });
  }
}

TEST_P(Gpu, ProgressRisesOnTheCallersThreadAndACancelledRendererGoesOn) {
  const Snapshot world = hills_by_the_sea(32);
  // The GPU has so little memory that it draws in several bands.
  on_cpu_and(renderer(2 << 20), [&](FrameRenderer& any) {
    std::vector<double> fractions;
    double stop_after = 1;
    RenderOptions options{.size = {512, 512}};
    options.progress = [&, caller = std::this_thread::get_id()](const Progress& progress) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      fractions.push_back(progress.fraction);
      return progress.fraction <= stop_after;
    };
    Frame whole;
    must(any.draw(world, options, whole));
    ASSERT_GT(fractions.size(), 2);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);

    fractions.clear();
    stop_after = 0;
    Frame frame;
    const Result<void> cancelled = any.draw(world, options, frame);
    ASSERT_FALSE(cancelled);
    EXPECT_EQ(cancelled.error().code, ErrorCode::cancelled);
    EXPECT_THAT(fractions, testing::ElementsAre(0, testing::Lt(1)));

    options.progress = nullptr;
    must(any.draw(world, options, frame));
    EXPECT_TRUE(frame.image == whole.image);
  });
}

}  // namespace
}  // namespace cairn
