#include "path/path_frame.hpp"

#include "base/error.hpp"
#include "path/color.hpp"
#include "path/lamp_regions.hpp"
#include "path/surroundings.hpp"
#include "view/endless_reach.hpp"

namespace cairn::paths {
namespace {

Result<void> check_path_options(const PathOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  constexpr double kMostBloom = 16;
  if (options.bounces < 0 || options.bounces > kMaxBounces)
    return fail(kBad, "the bounces must be from 0 to {}, not {}", kMaxBounces, options.bounces);
  if (options.seconds && !(*options.seconds > 0))
    return fail(kBad, "the time limit must be above 0, not {}", *options.seconds);
  if (!(options.aperture >= 0 && options.aperture <= kFarthestPoint))
    return fail(kBad, "the aperture must be from 0 to 2^40 voxels, not {}", options.aperture);
  if (options.focus && !(*options.focus > 0 && *options.focus <= kFarthestPoint))
    return fail(kBad, "the focus must be above 0 and at most 2^40 voxels, not {}", *options.focus);
  if (!(options.bloom >= 0 && options.bloom <= kMostBloom))
    return fail(kBad, "bloom must be from 0 to {}, not {}", kMostBloom, options.bloom);
  return {};
}

PathCamera path_camera(const FramePlan& plan, const PathOptions& options) {
  const RayGenerator& rays = plan.ray_generator;
  const double focus = options.focus.value_or(glm::distance(plan.camera.eye, plan.camera.target));
  return {.origin = rays.origin,
          .forward = rays.forward,
          .right = rays.right,
          .down = rays.down,
          .centre = vec2(glm::ivec2(rays.size.width, rays.size.height)) / 2.0f,
          .parallel = rays.parallel ? 1u : 0u,
          .lens = static_cast<float>(options.aperture / 2) / glm::length(rays.right),
          .focus = std::max(static_cast<float>(focus) - rays.start_depth, 1e-3f)};
}

uint background_of(const RenderOptions& options) {
  if (options.transparent) return kNothingBehind;
  return options.background ? kColorBehind : kSkyBehind;
}

uint layers_for(const RenderOptions& options) {
  if (options.transparent && options.ground) return kFaceLayers + 1;
  return options.path.denoise || options.path.layers ? kFaceLayers : 0;
}

/// At one tier, a level ray would never leave an endless world.
float farthest_in(const Snapshot& world, const Cut& cut) {
  return world.is_endless() && cut.finest() == cut.coarsest() ? std::ldexp(float{kMostEndlessCells} / 8, cut.finest())
                                                              : kFar;
}

}  // namespace

Result<std::unique_ptr<PathFrame>> PathFrame::prepare(const Scene& scene, const FramePlan& plan,
                                                      const RenderOptions& options, PathCache& cache) {
  CAIRN_TRY(check_path_options(options.path));
  CAIRN_ASSIGN(cache.scene, QueryScene::of(scene.world(), plan, options, cache.scene));
  // A renderer may use half of the cap, which is twice what queries do. Paths go everywhere, so with too few records
  // they would do little but make them again.
  constexpr std::uint64_t kLeastCap = std::uint64_t{80} << 20;
  cache.records.set_memory_cap(2 * std::clamp(cache.scene.memory_cap, kLeastCap, std::uint64_t{1} << 60));

  auto frame = std::make_unique<PathFrame>();
  const Vec3l anchor = plan.ray_generator.anchor;
  const Vec3d centre = plan.ray_generator.parallel ? plan.camera.target : plan.camera.eye;
  frame->traced_ = {
      &cache.scene, &cache.records, {}, anchor, glm::clamp(centre, plan.reach.exact.low, plan.reach.exact.high)};
  for (const Grid& grid : cache.scene.grids) {
    const WorldMaterials& materials = frame->materials_.of(grid.shapes->table(), frame->tables_);
    frame->traced_.materials.push_back(&materials);
    frame->material_addresses_[Internals::full_detail(grid.world).material_table.get()] = materials.address;
  }

  CAIRN_ASSIGN(const PathSky sky, add_surroundings(plan, options, frame->tables_));
  const auto period = static_cast<std::int64_t>(kRipplePeriod);
  frame->scene_ = {.camera = path_camera(plan, options.path),
                   .sky = sky,
                   .gloss = add_gloss_table(frame->tables_),
                   .has_ground = plan.ground ? 1u : 0u,
                   .ground = static_cast<float>(plan.ground.value_or(0) - static_cast<double>(anchor.y)),
                   .ground_color = pack_rgba(options.ground.value_or(Ground{}).color),
                   .ripple_origin = {anchor.x % period, anchor.z % period},
                   .farthest = farthest_in(scene.world(), plan.cut),
                   .bounces = static_cast<uint>(options.path.bounces),
                   .seed = options.path.seed,
                   .background = background_of(options),
                   .backdrop = linear_color(options.background.value_or(Color{})),
                   .layers = layers_for(options),
                   .denoised = options.path.denoise ? 1u : 0u};
  if (options.path.bounces > 0) CAIRN_TRY(frame->add_lamps(scene.lights(), options));
  frame->scene_.tables = frame->tables_.pointer();
  return frame;
}

uint PathFrame::materials_of(const Snapshot& world) const {
  const auto found = material_addresses_.find(Internals::full_detail(world).material_table.get());
  return found != material_addresses_.end() ? found->second : 0;
}

Result<void> PathFrame::add_lamps(std::span<const Light> lights, const RenderOptions& options) {
  CAIRN_ASSIGN(LampList list, find_lamps(traced_, lights, options.path.sample_lamps));
  if (list.lamps.empty()) return {};
  scene_.lamps = {.extras = tables_.end(),
                  .centre = traced_.centre - Vec3d(traced_.anchor),
                  .reach2 = static_cast<float>(list.reach * list.reach)};
  for (const LampList::Extra& extra : list.extras) tables_.add(extra);
  scene_.lamps.first = tables_.end();
  const LampTree tree(std::move(list.lamps), tables_);
  scene_.tables = tables_.pointer();
  CAIRN_ASSIGN(scene_.lamps.regions, add_lamp_regions(tree, options.size, scene_.sky.daylight, workers_, tables_));
  return {};
}

}  // namespace cairn::paths
