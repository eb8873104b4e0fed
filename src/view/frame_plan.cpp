#include "view/frame_plan.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "cairn/framing.hpp"
#include "view/endless_reach.hpp"

namespace cairn {
namespace {

Result<void> check_options(const RenderOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  const int most_samples = options.shading == Shading::path ? kMaxPathSamples : kMaxSamples;
  if (options.samples < 0 || options.samples > most_samples) {
    return fail(kBad, "the samples for each pixel must be from 1 to {}, not {}", most_samples, options.samples);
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
  return check_surroundings(options);
}

std::optional<double> ground_height(const RenderOptions& options, const Reach& reach, bool has_voxels) {
  if (!options.ground) return std::nullopt;
  return options.ground->height.value_or(has_voxels ? reach.exact.low.y : 0);
}

bool may_filter_far(const RenderOptions& options) {
  return options.color && options.samples <= 1 && !options.tier && options.shading == Shading::lit &&
         options.debug == DebugView::none;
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

/// Returns how far an endless world is drawn in perspective. Each further tier would cost as much as any other, for a
/// row of pixels that haze all but hides.
double endless_view_distance(const Extent& all, const Camera& camera) {
  constexpr double kLeastDistance = 65536;
  const double drop = std::max(camera.eye.y - all.low.y, all.high.y - camera.eye.y);
  return std::max({kLeastDistance, 64 * drop, 2 * glm::distance(camera.eye, camera.target)}) +
         all.distance_to(camera.eye);
}

/// Returns the part of an endless world that depths and shadow maps must span, since all of it would leave them no
/// precision. It holds all that an orthographic view shows. In perspective, haze covers what lies beyond it.
Box nearby_part(const Box& voxels, const Camera& camera, const RenderOptions& options, Vec3d sun) {
  constexpr double kLeastHalfWidth = 16384;
  const Extent all = Extent::of(voxels);
  const double drop = std::max(all.high.y, camera.eye.y) - std::min(all.low.y, camera.eye.y);
  double half = std::max(kLeastHalfWidth, 4 * drop);
  if (camera.projection == Projection::orthographic) {
    const double across =
        camera.height * std::hypot(1.0, static_cast<double>(options.size.width) / options.size.height);
    half = (drop + across) / std::abs(axes_of(camera)[2].y) + drop / std::abs(sun.y);
  }
  const auto cell = [&](Vec3d point) { return Vec3i(glm::clamp(point, Vec3d(voxels.min), Vec3d(voxels.max))); };
  return {cell(camera.eye - half), cell(camera.eye + half)};
}

/// Returns the direction of the image's ray that is nearest to level.
Vec3d flattest_ray(const Camera& camera, Size size) {
  const glm::dmat3 axes = axes_of(camera);
  const double half_pixel = viewpoint_of(camera, size).pixel_per_depth / 2;
  Vec3d flattest = axes[2];
  for (const int right : {-size.width, size.width}) {
    for (const int up : {-size.height, size.height}) {
      const Vec3d corner = glm::normalize(axes[2] + axes * Vec3d(right, up, 0) * half_pixel);
      if (corner.y * flattest.y <= 0) return {1, 0, 0};
      if (std::abs(corner.y) < std::abs(flattest.y)) flattest = corner;
    }
  }
  return flattest;
}

/// Fails if a frame that shows all of an endless world at one tier would generate too much of it.
Result<void> check_endless_view(const WorldState& world, const Cut& cut, const Camera& camera,
                                const RenderOptions& options, Vec3d sun) {
  const int tier = cut.finest();
  if (!world.endless || tier != cut.coarsest()) return {};
  if (generated_run(world.tiers[tier], tier, flattest_ray(camera, options.size)) > kMostEndlessCells) {
    return fail(ErrorCode::too_large,
                "this world is endless, and the view reaches too far to draw at one tier; give a region, or look down "
                "more steeply");
  }
  // Shadow rays are parallel, so they cover a strip and not a fan.
  if (options.shading == Shading::lit && generated_run(world.tiers[tier], tier, sun) > 4 * kMostEndlessCells) {
    return fail(ErrorCode::too_large,
                "this world is endless, and the shadows reach too far to draw at one tier; give a region, or raise the "
                "sun");
  }
  return {};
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
  CAIRN_ASSIGN(const Camera camera, options.camera ? Result<Camera>(*options.camera)
                                                   : planner.default_camera().get(scene, options.size, options.slice));
  CAIRN_TRY(check_view(camera, options.size));

  auto items = planner.plan(data_of(scene), camera, options, report);
  const Box& voxels = world.tiers[0].bounds();
  auto tier_count = static_cast<int>(world.tiers.size());
  Cut cut = options.tier ? Cut(*options.tier)
                         : Cut(viewpoint_of(camera, options.size), options.lod_pixels,
                               voxels.empty() ? Extent{} : Extent::of(voxels), tier_count, &split_before);
  if (world.endless && !options.tier && !voxels.empty() && camera.projection == Projection::perspective)
    cut.limit_reach(endless_view_distance(Extent::of(voxels), camera));
  Daylight daylight = daylight_of(options, world.source);
  if (options.shading == Shading::path && !options.camera && !options.sky.hour)
    daylight.sun = glm::normalize(default_sun(scene, camera, options.sun));
  const Vec3d sun = key_light_of(options, daylight);
  CAIRN_TRY(check_endless_view(world, cut, camera, options, sun));
  for (const ObjectBvh::Item& item : items) tier_count = std::max(tier_count, item.tier + 1);
  const Reach reach(world.endless && !voxels.empty() ? nearby_part(voxels, camera, options, sun) : voxels, cut, items,
                    camera.eye);
  const std::optional<double> ground = ground_height(options, reach, !voxels.empty() || !items.empty());
  const bool has_far = cut.coarsest() > 0 || std::ranges::any_of(items, [](const auto& item) { return item.tier > 0; });
  return FramePlan{
      camera,
      std::move(items),
      cut,
      reach,
      RayGenerator(camera, options.size, reach.drawn),
      lighting_for(options, camera, world.endless ? hazy_part(reach.exact, camera.eye) : reach.exact, world.source),
      film_for(options),
      options.samples > 1 && options.shading != Shading::path ? sample_points(options.samples)
                                                              : std::vector<glm::vec2>{},
      tier_count,
      daylight,
      ground,
      has_far && may_filter_far(options)};
}

}  // namespace cairn
