// Traces a tile's rays through the world, and then through the objects' BVH. Compiled once for each target.

#if defined(CAIRN_RENDER_CAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_CAST_INL
#undef CAIRN_RENDER_CAST_INL
#else
#define CAIRN_RENDER_CAST_INL
#endif

#include "render/stage.hpp"
#include "render/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Calls `cast(Rays&)` for each octant of directions in `space`. During each call, the rays of other octants and those
/// that are dithered out are masked off.
template <typename Rays, typename Cast>
HWY_INLINE void for_each_octant(const typename Rays::Source& source, const Space& space, TileHits& hits,
                                const Cast& cast) {
  Rays rays(source, space);
  const std::uint32_t octants = rays.octants();
  const bool all_at_once = std::has_single_bit(octants) && space.rays == kEveryPixel;
  for (const int octant : SetBits(octants)) {
    rays.select(Octant(octant));
    PerRay<float> aside;
    if (!all_at_once) {
      for (int ray = 0; ray < kTileRays; ray += kLanes) {
        const Lanes taken = hn::And(rays.selected(ray), lanes_of(space.rays >> ray % kPacketRays));
        store(hn::IfThenZeroElse(taken, load(hits.depth[ray])), aside[ray]);
        store(hn::IfThenElseZero(taken, load(hits.depth[ray])), hits.depth[ray]);
      }
      update_farthest(hits, kAllPackets);
    }
    cast(rays);
    if (!all_at_once) {
      for (int ray = 0; ray < kTileRays; ray += kLanes)
        store(load(aside[ray]) + load(hits.depth[ray]), hits.depth[ray]);
      update_farthest(hits, kAllPackets);
    }
  }
}

/// Traverses one node of the objects' BVH. `rays` are those of `source`, in frame space.
template <Goal kGoal, typename Rays>
void cast_at_objects(const ObjectBvh& objects, const ObjectBvh::Group& group, const typename Rays::Source& source,
                     const Rays& rays, TileHits& hits) {
  for (const int child : SetBits(boxes_met(rays, group.boxes, hits))) {
    const std::uint32_t packets = packets_meeting(rays, hits, group.boxes, child);
    if (packets == 0) continue;
    if (!group.of_objects) {
      cast_at_objects<kGoal>(objects, objects.group(group.children[child]), source, rays, hits);
      continue;
    }
    if constexpr (Rays::kScattered) {
      const auto plane = [&](int /*axis*/, int number) HWY_ATTR { return group.boxes.planes[number][child]; };
      if (with_a_ray_meeting(rays, hits, packets, plane) == 0) continue;
    }
    const Space& space = objects.spaces()[group.children[child]];
    for_each_octant<Rays>(source, space, hits, [&](Rays& own) HWY_ATTR { Walk<kGoal, Rays>(own, space, hits).run(); });
  }
}

template <Goal kGoal, typename Rays>
void cast(const Stage& stage, const typename Rays::Source& source, TileHits& hits) {
  for_each_octant<Rays>(source, stage.world, hits, [&](Rays& rays) HWY_ATTR {
    Walk<kGoal, Rays>(rays, stage.world, hits).run();
    if (stage.objects->empty()) return;
    rays.bound_packets();
    for (const int packet : SetBits(Rays::kScattered ? wanted_packets(hits) : 0)) rays.make_rays(packet);
    cast_at_objects<kGoal>(*stage.objects, stage.objects->root(), source, rays, hits);
  });
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
