// The renderer's shadow pass by itself. Highway compiles it for each target and picks one at run time.

#include "harness.hpp"
#include "ray_list.hpp"
#include "render/stage.hpp"
#include "view/frame_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "embree/shadow_kernel.cpp"
#include <hwy/foreach_target.h>

#include "render/sunlight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

void shadow_tiles(const Stage& stage, const bench::RayList& rays, const float* depths, float* sunlit) {
  const auto sunlight = std::make_unique<Sunlight>();
  const auto view = std::make_unique<TileHits>();
  for (std::size_t tile = 0; tile < rays.reach.size(); tile += kTileRays) {
    if (std::ranges::count(std::span(rays.wanted).subspan(tile / 64, kTileRays / 64), 0u) == kTileRays / 64) continue;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      Triples start;
      for (int axis = 0; axis < 3; ++axis) {
        start[axis] = hn::LoadU(kFloats, &rays.origins[axis][tile + ray]) -
                      splat(static_cast<float>(stage.ray_generator.anchor[axis]));
      }
      sunlight->aim(ray, start, hn::Min(hn::LoadU(kFloats, &rays.reach[tile + ray]), splat(1.0f)));
      store(hn::LoadU(kFloats, &depths[tile + ray]), view->depth[ray]);
    }
    sunlight->cast_shadows(stage, *view, kAllPackets);
    for (int ray = 0; ray < kTileRays; ray += kLanes) hn::StoreU(sunlight->cosine(ray), kFloats, &sunlit[tile + ray]);
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(shadow_tiles);

void bench::cast_shadows(const Snapshot& world, const RenderOptions& options, const RayList& rays,
                         std::span<const float> depths, Residency& residency, std::vector<float>& sunlit) {
  ObjectPlanner planner;
  LodReport report;
  const TierChunkSet split;
  const FramePlan plan = must(plan_frame(Scene(world), options, planner, split, report));
  ViewTree tree(*must(residency.use(world)), plan.cut, plan.ray_generator.anchor, residency);
  const ObjectBvh objects({}, plan.ray_generator.anchor, residency);
  const Stage stage{
      .ray_generator = plan.ray_generator, .lighting = plan.lighting, .world = {.tree = &tree}, .objects = &objects};
  sunlit.resize(rays.reach.size());
  HWY_DYNAMIC_DISPATCH(shadow_tiles)(stage, rays, depths.data(), sunlit.data());
}

}  // namespace cairn
#endif
