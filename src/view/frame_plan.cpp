#include "view/frame_plan.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

Result<void> check_options(const RenderOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (options.samples < 1 || options.samples > kMaxSamples) {
    return fail(kBad, "the samples for each pixel must be from 1 to {}, not {}", kMaxSamples, options.samples);
  }
  if (!std::isnormal(glm::length(options.sun))) return fail(kBad, "the sun needs a direction, finite and not zero");
  if (!(std::abs(options.exposure) <= kMaxExposure)) {
    return fail(kBad, "exposure must be from -{0} to {0} stops, not {1}", kMaxExposure, options.exposure);
  }
  if (options.radiance && !options.color) return fail(kBad, "radiance needs color to be on");
  for (const auto& [name, value] : {std::pair("haze", options.haze),
                                    {"lod_pixels", options.lod_pixels},
                                    {"fade_seconds", options.fade_seconds},
                                    {"time_step", options.time_step}}) {
    if (!std::isfinite(value) || value < 0) return fail(kBad, "{} must be 0 or more, not {}", name, value);
  }
  return {};
}

/// Returns a Hammersley point set, shifted so that its mean is the pixel's centre.
std::vector<glm::vec2> sample_points(int count) {
  std::vector<glm::vec2> points;
  float mean = 0;
  for (int i = 0; i < count; ++i) {
    float reversed = 0;
    for_each_bit(static_cast<unsigned>(i), [&](int bit) { reversed += std::ldexp(0.5f, -bit); });
    points.emplace_back((static_cast<float>(i) + 0.5f) / static_cast<float>(count), reversed);
    mean += reversed / static_cast<float>(count);
  }
  for (glm::vec2& point : points) point.y += 0.5f - mean;
  return points;
}

/// Haze follows a world's width, so for an endless one it is that of the part around the eye.
Extent hazy_part(const Extent& all, Vec3d eye) {
  constexpr double kHalfWidth = 4096;
  const Vec3d middle = glm::clamp(eye, all.low, all.high);
  return {glm::max(all.low, middle - kHalfWidth), glm::min(all.high, middle + kHalfWidth)};
}

}  // namespace

Reach::Reach(const Box& voxels, const Cut& cut, std::span<const ObjectBvh::Item> items, Vec3d eye) {
  land = exact = Extent{eye, eye};
  if (!voxels.empty()) {
    exact = Extent::of(voxels);
    land = Extent::of(voxels.at_tier(cut.coarsest()), cut.coarsest());
  } else if (!items.empty()) {
    land = exact = items.front().object->extent;
  }
  drawn = land;
  for (const ObjectBvh::Item& item : items) {
    const Extent& own = item.object->extent;
    const double cell = 2 * std::ldexp(item.object->placement.scale, item.tier);
    exact = exact.joined(own);
    drawn = drawn.joined({own.low - cell, own.high + cell});
  }
}

Result<FramePlan> plan_frame(const Scene& scene, const RenderOptions& options, ObjectPlanner& planner,
                             const TierChunkSet& split_before, LodReport& report) {
  const WorldState& world = Internals::state(scene.world());
  CAIRN_TRY(check_options(options));
  CAIRN_TRY(world.tier(options.tier.value_or(0)));
  CAIRN_ASSIGN(const Camera camera,
               options.camera ? Result<Camera>(*options.camera)
                              : frame_all(named_camera(NamedView::overview), scene, options.size, options.slice));
  CAIRN_TRY(check_view(camera, options.size));

  auto items = planner.plan(data_of(scene), camera, options, report);
  const Box& voxels = world.tiers[0].bounds();
  auto tier_count = static_cast<int>(world.tiers.size());
  const Cut cut = options.tier ? Cut(*options.tier)
                               : Cut(viewpoint_of(camera, options.size), options.lod_pixels,
                                     voxels.empty() ? Extent{} : Extent::of(voxels), tier_count, &split_before);
  for (const ObjectBvh::Item& item : items) tier_count = std::max(tier_count, item.tier + 1);
  const Reach reach(voxels, cut, items, camera.eye);
  return FramePlan{camera,
                   std::move(items),
                   cut,
                   reach,
                   RayGenerator(camera, options.size, reach.drawn),
                   lighting_for(options, camera, world.endless ? hazy_part(reach.exact, camera.eye) : reach.exact),
                   film_for(options),
                   options.samples > 1 ? sample_points(options.samples) : std::vector<glm::vec2>{},
                   tier_count};
}

}  // namespace cairn
