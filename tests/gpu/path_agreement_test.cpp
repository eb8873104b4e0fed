#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "gpu/gpu_fixture.hpp"
#include "path/scenes.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// The share of pixels whose radiance is within 5% of the CPU's. Both draw the same random numbers.
double share_as_on_cpu(const Frame& gpu, const Frame& cpu) {
  double alike = 0;
  for (std::size_t i = 0; i < cpu.radiance.pixels.size(); ++i) {
    const auto expected = std::bit_cast<glm::vec3>(cpu.radiance.pixels[i]);
    alike += glm::distance(std::bit_cast<glm::vec3>(gpu.radiance.pixels.at(i)), expected) <=
                     0.05f * glm::length(expected) + 1e-4f
                 ? 1
                 : 0;
  }
  return alike / static_cast<double>(cpu.radiance.pixels.size());
}

// One test covers all, because a software driver takes long to compile the shader.
TEST_P(Gpu, PathsAgreeWithTheCpusInAYardOfEverything) {
  Yard yard;
  RenderOptions& options = yard.options;
  GpuRenderer gpu = renderer(kLeastGpuMemory * 2);
  Frame frame;
  if (is_raster()) {
    const Result<void> drawn = gpu.draw(yard.scene, options, frame);
    ASSERT_FALSE(drawn);
    EXPECT_EQ(drawn.error().code, ErrorCode::unsupported);
    return;
  }
  const auto agrees = [&](const char* what) {
    must(gpu.draw(yard.scene, options, frame));
    const Frame cpu = traced(yard.scene, options);
    EXPECT_GT(share_as_on_cpu(frame, cpu), 0.97) << what;
    EXPECT_TRUE(agree_by_quarters(frame, cpu, 0.02)) << what;
    EXPECT_EQ(frame.samples, options.samples);
  };
  options.samples = 8;
  agrees("from above");

  const auto above =
      std::exchange(options.camera, Camera{.eye = {2.3, -1.6, 4.4}, .target = {-3, -1, 0}, .fov_degrees = 90});
  agrees("under water");

  // This one takes several bands.
  options.camera = above;
  options.size = {64, 48};
  options.samples = 2;
  options.transparent = true;
  options.path = {.aperture = 0.2};
  options.sky = {.hour = 21};
  agrees("denoised, at night");

  options.samples = 1000;
  options.progress = [](const Progress& progress) { return progress.fraction < 0.002; };
  EXPECT_FALSE(gpu.draw(yard.scene, options, frame));
  EXPECT_THAT(frame.samples, testing::AllOf(testing::Gt(0), testing::Lt(1000)));
}

}  // namespace
}  // namespace cairn
