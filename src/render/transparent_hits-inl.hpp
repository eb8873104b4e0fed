// The clear faces that a tile's rays pass through on their way to a hit. Compiled once for each target.

#if defined(CAIRN_RENDER_TRANSPARENT_HITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_TRANSPARENT_HITS_INL
#undef CAIRN_RENDER_TRANSPARENT_HITS_INL
#else
#define CAIRN_RENDER_TRANSPARENT_HITS_INL
#endif

#include "render/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Where some of a vector of rays meet a surface, in the terms of `TileHits`.
struct Strike {
  Lanes hit;
  Floats depth;
  Words face;
  Floats u;
  Floats v;
  std::uint32_t normal;
};

/// Makes it the hit of the rays from `ray` on.
HWY_INLINE void stop_at(const Strike& strike, int ray, TileHits& hits) {
  store_if(strike.hit, strike.depth, hits.depth[ray]);
  store_if(strike.hit, strike.face, hits.face[ray]);
  store_if(strike.hit, strike.u, hits.u[ray]);
  store_if(strike.hit, strike.v, hits.v[ray]);
  store_if(strike.hit, splat(strike.normal), hits.normal[ray]);
}

/// Notes that the rays from `ray` on pass through it. Those that have passed `kMaxTransparentHits` stop there.
HWY_INLINE void add_transparent_hit(Strike strike, int ray, TileHits& hits) {
  if (hits.transparent_hits.empty()) hits.transparent_count = {};
  TransparentHit& transparent = hits.transparent_hits.emplace_back(ray, strike.normal);
  store(hn::IfThenElse(strike.hit, strike.depth, splat(kInfinity)), transparent.depth[0]);
  store(strike.face, transparent.face[0]);
  store(strike.u, transparent.u[0]);
  store(strike.v, transparent.v[0]);
  const Floats count = load(hits.transparent_count[ray]) + hn::IfThenElseZero(strike.hit, splat(1.0f));
  store(count, hits.transparent_count[ray]);
  strike.hit = hn::And(strike.hit, count > splat(kMaxTransparentHits));
  if (HWY_UNLIKELY(!hn::AllFalse(kFloats, strike.hit))) stop_at(strike, ray, hits);
}

/// The first thing along each ray, clear or not.
struct FirstHits {
  /// It also drops the steps between tiers that a ray meets when it is already under water.
  HWY_INLINE void find(TileHits& hits) {
    depth = hits.depth;
    face = hits.face;
    for (const TransparentHit& transparent : hits.transparent_hits) {
      const Lanes nearer = load(transparent.depth[0]) < load(depth[transparent.ray]);
      store_if(nearer, load(transparent.depth[0]), depth[transparent.ray]);
      store_if(nearer, load(transparent.face[0]), face[transparent.ray]);
    }
    for (TransparentHit& transparent : hits.transparent_hits) {
      if (!hits.targets[transparent.face[0] / 64].is_step) continue;
      store_if(load(transparent.depth[0]) > load(depth[transparent.ray]), splat(kInfinity), transparent.depth[0]);
    }
  }

  PerRay<float> depth;
  PerRay<std::uint32_t> face;
};

/// Replaces each ray's hit with the farthest veil before it, or with a miss if there is none, and sets `gap` to how far
/// apart the two are. False if all miss.
HWY_INLINE bool step_to_nearer_transparent_hits(TileHits& hits, PerRay<float>& gap) {
  const PerRay<float> behind = hits.depth;
  hits.face = {};
  hits.depth.fill(-1);
  bool any = false;
  for (const TransparentHit& transparent : hits.transparent_hits) {
    const Floats depth = load(transparent.depth[0]);
    const Lanes next = hn::And(depth<load(behind[transparent.ray]), depth> load(hits.depth[transparent.ray]));
    if (hn::AllFalse(kFloats, next)) continue;
    any = true;
    stop_at(
        {next, depth, load(transparent.face[0]), load(transparent.u[0]), load(transparent.v[0]), transparent.normal},
        transparent.ray, hits);
  }
  for (int ray = 0; ray < kTileRays; ray += kLanes) {
    store(hn::Max(load(hits.depth[ray]), splat(0.0f)), hits.depth[ray]);
    store(load(behind[ray]) - load(hits.depth[ray]), gap[ray]);
  }
  return any;
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
