// Traces shadow rays from a tile's hits to the sun. Compiled once for each target.

#if defined(CAIRN_RENDER_SUNLIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_SUNLIGHT_INL
#undef CAIRN_RENDER_SUNLIGHT_INL
#else
#define CAIRN_RENDER_SUNLIGHT_INL
#endif

#include <glm/geometric.hpp>

#include "render/cast-inl.hpp"
#include "render/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

class Sunlight {
 public:
  /// Inactive lanes are computed too, so their inputs must be initialised.
  Sunlight() {
    rays_.origins = {};
    hits_.seam_height = {};
  }

  /// Sets the origins of the shadow rays from `ray` on, and the cosine of the sun there. Only a lane with a positive
  /// cosine is traced.
  HWY_INLINE void aim(int ray, const Triples& start, Floats cosine) {
    for (int axis = 0; axis < 3; ++axis) store(start[axis], rays_.origins[axis][ray]);
    store(hn::Max(cosine, splat(0.0f)), cosine_[ray]);
  }

  /// Traces the rays of `packets` in groups of similar depth. A tile can span near and far ground, and one beam around
  /// both would meet everything between them.
  void cast_shadows(const Stage& stage, const TileHits& view, std::uint32_t packets) {
    constexpr float kGroupPixels = 64;
    constexpr float kLeastGroupDepth = 4;
    rays_.direction = stage.lighting.sun;
    hits_.depth = {};
    PerRay<float> waiting;
    Floats least = splat(kInfinity);
    for (const int ray : VectorsOf(packets)) {
      store(hn::IfThenElse(cosine(ray) > splat(0.0f), load(view.depth[ray]), splat(kInfinity)), waiting[ray]);
      least = hn::Min(least, load(waiting[ray]));
    }
    while (true) {
      const float nearest = hn::GetLane(hn::MinOfLanes(kFloats, least));
      if (nearest == kInfinity) return;
      rays_.spacing = glm::length(stage.ray_generator.right) * (stage.ray_generator.parallel ? 1 : nearest);
      const Floats last = splat(nearest + std::max(rays_.spacing * kGroupPixels, kLeastGroupDepth));
      std::uint32_t group = 0;
      least = splat(kInfinity);
      for (const int ray : VectorsOf(packets)) {
        const Lanes taken = load(waiting[ray]) <= last;
        store(hn::IfThenElseZero(taken, splat(kInfinity)), wanted_[ray]);
        store_if(taken, splat(kInfinity), waiting[ray]);
        least = hn::Min(least, load(waiting[ray]));
        group |= (hn::AllFalse(kFloats, taken) ? 0u : 1u) << (ray / kPacketRays);
      }
      cast_wanted(stage, group);
      if (lift_over_seams(view, group)) cast_wanted(stage, group);
      for (const int ray : VectorsOf(group)) {
        store_if(load(wanted_[ray]) > load(hits_.depth[ray]), splat(0.0f), cosine_[ray]);
        store(splat(0.0f), hits_.depth[ray]);
      }
    }
  }

  /// Returns the cosine of the sun. After `cast_shadows`, it is 0 in shadow.
  HWY_INLINE Floats cosine(int ray) const { return load(cosine_[ray]); }

 private:
  void cast_wanted(const Stage& stage, std::uint32_t group) {
    std::uint32_t packets = 0;
    for (const int ray : VectorsOf(group)) {
      store(load(wanted_[ray]), hits_.depth[ray]);
      store(splat(0.0f), hits_.seam_height[ray]);
      packets |= (hn::AllFalse(kFloats, load(wanted_[ray]) > splat(0.0f)) ? 0u : 1u) << (ray / kPacketRays);
    }
    for (int p = 0; p < kTilePackets; p += kLanes) {
      store(hn::IfThenElseZero(lanes_of(packets >> p), splat(kInfinity)), hits_.farthest[p]);
    }
    rays_.bound(hits_);
    cast<Goal::any, ParallelRays>(stage, rays_, hits_);
  }

  /// A coarser tier stands a little higher, and that seam must cast no shadow. So the rays that a seam blocked are
  /// lifted by its height to be traced again, and the others are final. Returns false if there are none to trace.
  HWY_INLINE bool lift_over_seams(const TileHits& view, std::uint32_t group) {
    Floats highest = splat(0.0f);
    for (const int ray : VectorsOf(group)) highest = hn::Max(highest, load(hits_.seam_height[ray]));
    if (HWY_LIKELY(hn::AllFalse(kFloats, highest > splat(0.0f)))) return false;

    for (const int ray : VectorsOf(group)) {
      const Floats height = load(hits_.seam_height[ray]);
      const Triples normal = unpack_normal(load(view.normal[ray]));
      for (int axis = 0; axis < 3; ++axis) {
        store(hn::MulAdd(height, normal[axis], load(rays_.origins[axis][ray])), rays_.origins[axis][ray]);
      }
      const Lanes lifted = height > splat(0.0f);
      store_if(hn::AndNot(lifted, load(wanted_[ray]) > load(hits_.depth[ray])), splat(0.0f), cosine_[ray]);
      store(hn::IfThenElseZero(lifted, splat(kInfinity)), wanted_[ray]);
    }
    return true;
  }

  ParallelRays::Source rays_;
  TileHits hits_;
  PerRay<float> wanted_;  ///< This is infinity for the rays of the current group, and 0 for the others.
  PerRay<float> cosine_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
