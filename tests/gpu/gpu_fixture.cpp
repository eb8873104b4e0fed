#include "gpu/gpu_fixture.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "lod/ladder.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"
#include "world/world_builder.hpp"

namespace cairn {

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment between tests.
void Gpu::SetUp() {
  const auto settings =
      logs_.write("vk_layer_settings.txt",
                  "khronos_validation.report_flags = error,warn\n"
                  "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
                  "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n");
  setenv("VK_LAYER_SETTINGS_PATH", settings.c_str(), 1);
  setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
  // The layer writes there. In the program's runs, that spoils the JSON.
  testing::internal::CaptureStdout();
}

void Gpu::TearDown() {
  const std::string printed = testing::internal::GetCapturedStdout();
  EXPECT_TRUE(printed.empty()) << printed;
  unsetenv("VK_INSTANCE_LAYERS");
  unsetenv("VK_LAYER_SETTINGS_PATH");
}
// NOLINTEND(concurrency-mt-unsafe)

GpuRenderer Gpu::renderer(std::uint64_t memory) {
  return must(GpuRenderer::create({.method = GetParam(), .memory = memory}));
}

void Gpu::Agreement::add(const Frame& gpu, const Frame& cpu, int steps) {
  for (std::size_t i = 0; i < cpu.depth.pixels.size(); ++i) {
    const float expected = cpu.depth.pixels[i];
    const float depth = gpu.depth.pixels.at(i);
    const bool as_deep = depth == expected || std::abs(depth - expected) < 0.01f + 1e-4f * std::min(depth, expected);
    ++pixels;
    agreeing += as_deep && color_distance(gpu.image.pixels.at(i), cpu.image.pixels[i]) <= steps ? 1 : 0;
    hits += std::isfinite(expected) ? 1 : 0;
  }
}

void Gpu::Agreement::draw(GpuRenderer& renderer, const Scene& scene, const RenderOptions& options) {
  Frame gpu;
  Frame cpu;
  must(renderer.draw(scene, options, gpu));
  must(Renderer().draw(scene, options, cpu));
  add(gpu, cpu, options.shading == Shading::flat ? 1 : 2);
}

testing::AssertionResult Gpu::Agreement::holds(Shading shading) const {
  // The rasteriser's shadows come from a map, so their edges differ.
  const double flat = is_raster() ? 0.995 : 0.999;
  const double lit = is_raster() ? 0.9 : 0.99;
  return testing::AssertionResult(agreeing >= (shading == Shading::flat ? flat : lit) * pixels && hits > pixels / 10)
         << fmt::format("{} of {} pixels agree, and {} show something", agreeing, pixels, hits);
}

Snapshot hills_by_the_sea(int width, Vec3i origin) {
  constexpr int kSeaLevel = 27;
  ChunkCollector cells;
  for_each_cell({{0, 0, 0}, {width - 1, 0, width - 1}}, [&](Vec3i foot) {
    const auto top = static_cast<int>(34 + 12 * std::sin(foot.x / 17.0) + 9 * std::cos(foot.z / 11.0 + foot.x / 40.0));
    const Color grass{static_cast<std::uint8_t>(60 + foot.x * 7 % 90), static_cast<std::uint8_t>(120 + foot.z * 5 % 70),
                      50};
    for (int y = 0; y <= std::max(top, kSeaLevel); ++y) {
      const Voxel ground = y == top ? Voxel::colored(grass) : Voxel::uncolored();
      const bool in_cave = std::hypot(y - 20, foot.z - 30) < 5;
      if (!in_cave) cells.set(origin + foot + Vec3i(0, y, 0), y <= top ? ground : Voxel::colored({30, 80, 190}, 150));
    }
  });
  return Internals::snapshot(must(build_ladder(must(build_world(cells.finish())), LodRule::silhouette)));
}

INSTANTIATE_TEST_SUITE_P(Backends, Gpu, testing::Values(GpuMethod::rays, GpuMethod::raster),
                         [](const auto& test) { return test.param == GpuMethod::rays ? "rays" : "raster"; });

}  // namespace cairn
