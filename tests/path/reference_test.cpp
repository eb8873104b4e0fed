#include <gmock/gmock.h>

#include "path/path_frame.hpp"
#include "path/scenes.hpp"
#include "path/single_ray.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"

namespace cairn::paths::scalar {
namespace {

Tracer* serial_tracer = nullptr;
Vec3l serial_anchor{};
int wrong_media = 0;

/// A shader cannot look at the medium, so this also checks the one that the driver keeps for it.
Surface trace_ray(vec3 origin, vec3 direction, float limit, uint medium) {
  const Surface surface = must(trace_one(*serial_tracer, serial_anchor, origin, direction, limit));
  if (surface.within != medium) ++wrong_media;
  return surface;
}

#include "path/serial-glsl.hpp"

Raster<Radiance> traced_serially(const Scene& scene, const RenderOptions& options) {
  ObjectPlanner planner;
  LodReport report;
  const TierChunkSet split;
  const FramePlan plan = must(plan_frame(scene, options, planner, split, report));
  PathCache cache;
  const auto frame = must(PathFrame::prepare(scene, plan, options, cache));
  const auto tracer = std::make_unique<Tracer>(frame->traced());
  serial_tracer = tracer.get();
  serial_anchor = frame->traced().anchor;
  Raster<Radiance> image{options.size, {}};
  for (int i = 0; i < options.size.width * options.size.height; ++i) {
    Sink sink{};
    trace_sample(frame->scene(), sink, i % options.size.width, i / options.size.width, 0, 0);
    image.pixels.push_back(std::bit_cast<Radiance>(vec3(sink.parts[kSeenPart])));
  }
  serial_tracer = nullptr;
  return image;
}

/// Rounding sends a few paths another way.
double share_alike(const Raster<Radiance>& found, const Raster<Radiance>& expected, float tolerance) {
  double alike = 0;
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    const auto own = std::bit_cast<vec3>(expected.pixels[i]);
    alike +=
        glm::distance(std::bit_cast<vec3>(found.pixels.at(i)), own) <= tolerance * glm::length(own) + 1e-6f ? 1 : 0;
  }
  return alike / static_cast<double>(expected.pixels.size());
}

TEST(PathReference, EachPathOfAWaveIsTheOneThatIsTracedAloneOnEveryInstructionSet) {
  Yard yard;
  yard.options.size = {57, 43};
  yard.options.samples = 1;
  yard.options.path.aperture = 0.1;
  for_each_simd_target([&] {
    wrong_media = 0;
    const Raster<Radiance> expected = traced_serially(yard.scene, yard.options);
    EXPECT_LE(wrong_media, 10);
    EXPECT_GT(share_alike(traced(yard.scene, yard.options).radiance, expected, 0.002f), 0.985);
  });
}

TEST(PathReference, TheDenoiserGivesTheSameOnEveryInstructionSet) {
  VoxelModel model;
  model.fill({{-4, -1, -4}, {4, -1, 4}}, Voxel::colored({200, 180, 90}));
  model.fill({{-1, 0, -1}, {0, 2, 0}}, Voxel::colored({90, 120, 200}));
  RenderOptions options = raw_paths({.eye = {5.1, 6.2, 7.3}, .target = {0, 0, 0}}, 37, 4);
  options.path.denoise = true;
  const Frame widest = traced(model, options);
  for_each_simd_target([&] { EXPECT_GT(share_alike(traced(model, options).radiance, widest.radiance, 0.002f), 0.97); });
}

}  // namespace
}  // namespace cairn::paths::scalar
