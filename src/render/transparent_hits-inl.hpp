// Collects the transparent hits of a tile's rays, and sorts them by depth peeling. Compiled once for each target.

#if defined(CAIRN_RENDER_TRANSPARENT_HITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_TRANSPARENT_HITS_INL
#undef CAIRN_RENDER_TRANSPARENT_HITS_INL
#else
#define CAIRN_RENDER_TRANSPARENT_HITS_INL
#endif

#include <numeric>

#include "render/tile-inl.hpp"
#include "view/lighting-glsl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Describes where a vector of rays hits one surface. The fields are those of `TileHits`.
struct VectorHit {
  Lanes hit;
  Floats depth;
  Words face;
  Floats u;
  Floats v;
  std::uint32_t normal;
};

/// Records an opaque hit for the rays from `ray` on.
HWY_INLINE void stop_at(const VectorHit& found, int ray, TileHits& hits) {
  store_if(found.hit, found.depth, hits.depth[ray]);
  store_if(found.hit, found.face, hits.face[ray]);
  store_if(found.hit, found.u, hits.u[ray]);
  store_if(found.hit, found.v, hits.v[ray]);
  store_if(found.hit, splat(found.normal), hits.normal[ray]);
}

/// Records a transparent hit for the rays from `ray` on. A ray that already has `kMaxTransparentHits` stops there.
HWY_INLINE void add_transparent_hit(VectorHit found, int ray, TileHits& hits) {
  if (hits.transparent_hits.empty()) hits.transparent_count = {};
  TransparentHit& layer = hits.transparent_hits.emplace_back(ray, found.normal);
  store(hn::IfThenElse(found.hit, found.depth, splat(kInfinity)), layer.depth[0]);
  store(found.face, layer.face[0]);
  store(found.u, layer.u[0]);
  store(found.v, layer.v[0]);
  const Floats count = load(hits.transparent_count[ray]) + hn::IfThenElseZero(found.hit, splat(1.0f));
  store(count, hits.transparent_count[ray]);
  found.hit = hn::And(found.hit, count > splat(float{glsl::kMaxTransparentHits}));
  if (HWY_UNLIKELY(!hn::AllFalse(kFloats, found.hit))) stop_at(found, ray, hits);
}

/// Finds the closest hit along each ray, whether transparent or opaque.
struct FirstHits {
  /// It also discards the seams between tiers that a ray crosses when it is already under water.
  HWY_INLINE void find(TileHits& hits) {
    depth = hits.depth;
    face = hits.face;
    for (const TransparentHit& layer : hits.transparent_hits) {
      const Lanes nearer = load(layer.depth[0]) < load(depth[layer.ray]);
      store_if(nearer, load(layer.depth[0]), depth[layer.ray]);
      store_if(nearer, load(layer.face[0]), face[layer.ray]);
    }
    for (TransparentHit& layer : hits.transparent_hits) {
      if (!hits.targets[layer.face[0] / 64].is_step) continue;
      store_if(load(layer.depth[0]) > load(depth[layer.ray]), splat(kInfinity), layer.depth[0]);
    }
  }

  PerRay<float> depth;
  PerRay<std::uint32_t> face;
};

/// Goes through the transparent hits from back to front.
class LayerPeeler {
 public:
  HWY_INLINE void start(const TileHits& hits) {
    left_.resize(hits.transparent_hits.size());
    std::iota(left_.begin(), left_.end(), 0u);
  }

  /// Replaces each ray's hit with the farthest transparent hit in front of it, or with a miss if there is none. It sets
  /// `gap` to the depth between the two, and returns the packets that have such hits.
  HWY_INLINE std::uint32_t peel(TileHits& hits, PerRay<float>& gap) {
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store(load(hits.depth[ray]), gap[ray]);
      store(splat(-1.0f), hits.depth[ray]);
      store(splat(0u), hits.face[ray]);
    }
    std::uint32_t packets = 0;
    std::size_t count = 0;
    // A branch here could not be predicted. The hits that are behind every ray are dropped from the list instead.
    for (const std::uint32_t number : left_) {
      const TransparentHit& layer = hits.transparent_hits[number];
      const Floats depth = load(layer.depth[0]);
      const Lanes in_front = load(gap[layer.ray]) > depth;
      const Lanes next = hn::And(in_front, depth > load(hits.depth[layer.ray]));
      stop_at({next, depth, load(layer.face[0]), load(layer.u[0]), load(layer.v[0]), layer.normal}, layer.ray, hits);
      const std::uint32_t is_left = hn::AllFalse(kFloats, in_front) ? 0 : 1;
      left_[count] = number;
      count += is_left;
      packets |= is_left << layer.ray / kPacketRays;
    }
    left_.resize(count);
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store(hn::Max(load(hits.depth[ray]), splat(0.0f)), hits.depth[ray]);
      store(load(gap[ray]) - load(hits.depth[ray]), gap[ray]);
    }
    return packets;
  }

 private:
  std::vector<std::uint32_t> left_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
