// Slab tests of a tile's rays against boxes: as one beam, as a beam for each packet, or ray by ray. Compiled once for
// each target.

#if defined(CAIRN_RENDER_BEAMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_BEAMS_INL
#undef CAIRN_RENDER_BEAMS_INL
#else
#define CAIRN_RENDER_BEAMS_INL
#endif

#include "light/point_light-glsl.hpp"
#include "render/rays-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Says what a traversal must find.
enum class Goal : std::uint8_t {
  nearest,        ///< The depth and the face of the closest hit.
  nearest_point,  ///< The closest hit, with its position on the face and its normal.
  any,            ///< Whether there is any hit, as for shadow rays.
};

/// Rays hit nothing before this value of t.
template <typename Rays>
inline constexpr float kNearestHit = Rays::kReversed ? glsl::kLightClearance : 0;

/// Returns which of the two faces on an axis the rays can hit: 0 for the negative one, and 1 for the positive.
template <typename Rays>
HWY_INLINE int side_met(const Rays& rays, int axis) {
  return rays.octant().backward(axis) ^ (Rays::kReversed ? 1 : 0);
}

/// Moves each bit i of `bits` to i ^ flip. Children are numbered by position, so ascending order is then front to back.
HWY_INLINE std::uint64_t flip_bits(std::uint64_t bits, int flip) {
  constexpr std::array<std::uint64_t, 6> kLower{0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                                0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
  for (int step = 0; step < 6; ++step) {
    const int distance = flip & 1 << step;
    const std::uint64_t differ = (bits ^ bits >> distance) & kLower[step];
    bits ^= differ | differ << distance;
  }
  return bits;
}

/// Returns which of up to 64 boxes the tile's beam may hit before `limit`. `plane(axis, number, first)` loads one plane
/// of the boxes from `first` on.
template <typename Rays, typename Plane>
HWY_INLINE std::uint64_t boxes_met(const Rays& rays, std::uint64_t boxes, float limit, const Plane& plane) {
  std::uint64_t met = 0;
  for (int first = 0; first < kChildren; first += kLanes) {
    if ((boxes >> first & ((1u << kLanes) - 1)) == 0) continue;
    Floats enter = splat(0.0f);
    Floats leave = splat(limit);
    for (int axis = 0; axis < 3; ++axis) {
      enter = hn::Max(enter, rays.tile_enters(axis, plane(axis, rays.octant().near_plane(axis), first)));
      leave = hn::Min(leave, rays.tile_leaves(axis, plane(axis, rays.octant().far_plane(axis), first)));
    }
    met |= std::uint64_t{bits_of(enter <= leave)} << first;
  }
  return met & boxes;
}

template <typename Rays>
HWY_INLINE std::uint64_t boxes_met(const Rays& rays, const BoxSet& set, const TileHits& hits) {
  return boxes_met(rays, set.occupied, greatest_of_16(hits.farthest[0]),
                   [&](int /*axis*/, int number, int first) HWY_ATTR { return load(set.planes[number][first]); });
}

/// Holds a box for tests against packets' beams. `plane(axis, number)` gives its planes, after `Rays::shifted`.
class BeamBox {
 public:
  struct Span {
    Floats enter;
    Floats leave;
  };

  template <typename Rays, typename Plane>
  HWY_INLINE BeamBox(const Rays& rays, const Plane& plane) {
    for (int axis = 0; axis < 3; ++axis) {
      near_[axis] = plane(axis, rays.octant().near_plane(axis));
      far_[axis] = plane(axis, rays.octant().far_plane(axis));
    }
  }

  /// Bounds the t at which the rays of the packets from `p` on are in the box.
  template <typename Rays>
  HWY_INLINE Span span(const Rays& rays, int p) const {
    return {hn::Max(hn::Max(rays.packets_enter(0, near_[0], p), rays.packets_enter(1, near_[1], p)),
                    hn::Max(rays.packets_enter(2, near_[2], p), splat(0.0f))),
            hn::Min(hn::Min(rays.packets_leave(0, far_[0], p), rays.packets_leave(1, far_[1], p)),
                    rays.packets_leave(2, far_[2], p))};
  }

 private:
  std::array<float, 3> near_;
  std::array<float, 3> far_;
};

/// Returns the packets whose beams may hit one box before their farthest hit. `plane` is as for `BeamBox`.
template <typename Rays, typename Plane>
HWY_INLINE std::uint32_t packets_meeting(const Rays& rays, const TileHits& hits, const Plane& plane) {
  const BeamBox box(rays, plane);
  std::uint32_t packets = 0;
  for (int p = 0; p < kTilePackets; p += kLanes) {
    const auto [enter, leave] = box.span(rays, p);
    packets |= bits_of(hn::And(enter <= leave, enter < load(hits.farthest[p]))) << p;
  }
  return packets;
}

template <typename Rays>
HWY_INLINE std::uint32_t packets_meeting(const Rays& rays, const TileHits& hits, const BoxSet& set, int box) {
  return packets_meeting(rays, hits,
                         [&](int axis, int number) HWY_ATTR { return rays.shifted(axis, set.planes[number][box]); });
}

/// Returns those of `packets` in which an active ray hits a box. `make_rays` must have been called for them.
template <typename Rays, typename Plane>
HWY_INLINE std::uint32_t with_a_ray_meeting(const Rays& rays, const TileHits& hits, std::uint32_t packets,
                                            const Plane& plane) {
  std::uint32_t meeting = 0;
  for (const int packet : SetBits(packets)) {
    for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
      Floats enter = splat(0.0f);
      Floats leave = splat(kInfinity);
      for (int axis = 0; axis < 3; ++axis) {
        const auto reaches = [&](int number) HWY_ATTR {
          return (splat(plane(axis, number)) - rays.origin(axis, ray)) * rays.inverse(axis, ray);
        };
        enter = hn::Max(enter, reaches(rays.octant().near_plane(axis)));
        leave = hn::Min(leave, reaches(rays.octant().far_plane(axis)));
      }
      const Lanes meets = hn::And(enter <= leave, enter < load(hits.depth[ray]));
      meeting |= (hn::AllFalse(kFloats, meets) ? 0u : 1u) << packet;
    }
  }
  return meeting;
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
