// Lights a tile's points with the point and spot lights that are in range, and traces their shadows. Compiled once for
// each target.

#if defined(CAIRN_RENDER_POINT_LIGHTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_POINT_LIGHTS_INL
#undef CAIRN_RENDER_POINT_LIGHTS_INL
#else
#define CAIRN_RENDER_POINT_LIGHTS_INL
#endif

#include "render/cast-inl.hpp"
#include "render/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Shadow rays from a light, at t = 0, to some points, at t = 1. It has the interface of `ParallelRays`.
class ConvergingRays {
 public:
  static constexpr bool kScattered = true;
  static constexpr bool kReversed = true;

  /// Holds the rays in frame space.
  struct Source {
    glm::vec3 origin;
    RayTriples directions;
    PerRay<float> wanted;  ///< This is 0 for the rays that are not traced.
  };

  HWY_INLINE ConvergingRays(const Source& source, const Space& space)
      : source_(&source), origin_(in_tree(space, source.origin, space.offset)) {
    const glm::mat3& m = space.to_tree;
    Words octants = splat(0u);
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Triples given = load(source.directions, ray);
      Words octant = hn::IfThenElseZero(hn::RebindMask(kWords, is_wanted(ray)), splat(1u));
      for (int axis = 0; axis < 3; ++axis) {
        const Floats along = dot(given, glm::vec3(m[0][axis], m[1][axis], m[2][axis]));
        store(along, direction_[axis][ray]);
        octant =
            hn::IfThenElse(hn::RebindMask(kWords, along < splat(0.0f)), hn::ShiftLeftSame(octant, 1 << axis), octant);
      }
      store(octant, octant_bits_[ray]);
      octants = octants | octant;
    }
    for (std::uint32_t bit = 1; bit < 256; bit *= 2) {
      octants_ |= hn::AllFalse(kWords, hn::TestBit(octants, splat(bit))) ? 0 : bit;
    }
  }

  HWY_INLINE std::uint32_t octants() const { return octants_; }

  HWY_INLINE void select(Octant octant) {
    octant_ = octant;
    own_bit_ = 1u << (octant.backward(0) | octant.backward(1) << 1 | octant.backward(2) << 2);
    for (int axis = 0; axis < 3; ++axis) {
      // These are speeds along the axis. A packet with no rays gets bounds that widen no others.
      PerPacket fastest{};
      PerPacket slowest;
      slowest.fill(1 / kLeastComponent);
      for (int packet = 0; packet < kTilePackets; ++packet)
        bound_speeds(axis, packet, slowest[packet], fastest[packet]);
      const float sign = octant.sign(axis);
      for (int p = 0; p < kTilePackets; p += kLanes) {
        store(octant.invert(axis, load(fastest[p]) * splat(sign)), soonest_[axis][p]);
        store(octant.invert(axis, load(slowest[p]) * splat(sign)), latest_[axis][p]);
      }
      tile_soonest_[axis] = octant.invert(axis, greatest_of_16(fastest[0]) * sign);
      tile_latest_[axis] = octant.invert(axis, least_of_16(slowest[0]) * sign);
    }
  }

  HWY_INLINE Octant octant() const { return octant_; }
  HWY_INLINE Lanes selected(int ray) const {
    return hn::RebindMask(kFloats, load(octant_bits_[ray]) == splat(own_bit_));
  }

  HWY_INLINE Floats tile_enters(int axis, Floats planes) const {
    return to_plane(axis, planes, 0) * splat(tile_soonest_[axis]);
  }
  HWY_INLINE Floats tile_leaves(int axis, Floats planes) const {
    return to_plane(axis, planes, 0) * splat(tile_latest_[axis]);
  }
  HWY_INLINE float farthest_from(glm::vec3 point) const {
    float farthest = 0;
    for (int axis = 0; axis < 3; ++axis)
      farthest = std::max({farthest, std::abs(point[axis] - origin_[axis]), std::abs(point[axis])});
    return farthest;
  }

  HWY_INLINE static void bound_packets() {}

  template <typename T>
  HWY_INLINE static T shifted(int /*axis*/, T planes) {
    return planes;
  }
  HWY_INLINE Floats packets_enter(int axis, float plane, int packet) const {
    return splat(plane - origin_[axis]) * load(soonest_[axis][packet]);
  }
  HWY_INLINE Floats packets_leave(int axis, float plane, int packet) const {
    return splat(plane - origin_[axis]) * load(latest_[axis][packet]);
  }

  HWY_INLINE void make_rays(int packet) {
    for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
      for (int axis = 0; axis < 3; ++axis) store(octant_.invert(axis, direction(axis, ray)), inverse_[axis][ray]);
    }
  }

  HWY_INLINE Floats origin(int axis, int /*ray*/) const { return splat(origin_[axis]); }
  HWY_INLINE Floats to_plane(int axis, Floats plane, int ray) const { return plane - origin(axis, ray); }
  HWY_INLINE Floats direction(int axis, int ray) const { return load(direction_[axis][ray]); }
  HWY_INLINE Floats inverse(int axis, int ray) const { return load(inverse_[axis][ray]); }

 private:
  HWY_INLINE Lanes is_wanted(int ray) const { return load(source_->wanted[ray]) > splat(0.0f); }

  HWY_INLINE void bound_speeds(int axis, int packet, float& slowest, float& fastest) const {
    Floats least = splat(slowest);
    Floats greatest = splat(fastest);
    for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
      const Floats speed = hn::Abs(direction(axis, ray));
      least = hn::IfThenElse(selected(ray), hn::Min(least, speed), least);
      greatest = hn::IfThenElse(selected(ray), hn::Max(greatest, speed), greatest);
    }
    slowest = hn::GetLane(hn::MinOfLanes(kFloats, least));
    fastest = hn::GetLane(hn::MaxOfLanes(kFloats, greatest));
  }

  RayTriples direction_;
  RayTriples inverse_;
  PerRay<std::uint32_t> octant_bits_;  ///< Each has the bit of the ray's octant, or none if it is not traced.
  std::array<PerPacket, 3> soonest_;
  std::array<PerPacket, 3> latest_;
  const Source* source_;
  Triple origin_, tile_soonest_, tile_latest_;
  std::uint32_t octants_ = 0;
  std::uint32_t own_bit_ = 0;
  Octant octant_;
};

/// Restates `glsl::light_received`. `outward` runs from the light to the point.
HWY_INLINE Floats light_received(const glsl::PointLight& light, const Triples& outward, const Triples& normal) {
  const Floats per_square = splat(1.0f) / hn::Max(dot(outward, outward), splat(glsl::kNearestLightSquared));
  const Floats per_distance = hn::Sqrt(per_square);
  const Floats beam = clamp01(hn::MulSub(dot(outward, light.direction), per_distance, splat(light.edge_cosine)) *
                              splat(light.sharpness));
  return hn::Max(per_square - splat(light.cutoff), splat(0.0f)) *
         hn::Max(hn::Neg(dot(outward, normal)) * per_distance, splat(0.0f)) *
         (beam * beam * hn::NegMulAdd(splat(2.0f), beam, splat(3.0f)));
}

class TilePointLights {
 public:
  /// Adds the direct light at each point to `light`. Returns whether there is any.
  HWY_NOINLINE bool gather(const Stage& stage, const ShadedPoints& points, const TileHits& view, RayTriples& light) {
    glm::vec3 low{};
    glm::vec3 high{};
    for (int axis = 0; axis < 3; ++axis) {
      Floats least = splat(kInfinity);
      Floats greatest = splat(-kInfinity);
      for (int ray = 0; ray < kTileRays; ray += kLanes) {
        const Lanes present = load(points.present[ray]) > splat(0.0f);
        least = hn::IfThenElse(present, hn::Min(least, load(points.positions[axis][ray])), least);
        greatest = hn::IfThenElse(present, hn::Max(greatest, load(points.positions[axis][ray])), greatest);
      }
      low[axis] = hn::GetLane(hn::MinOfLanes(kFloats, least));
      high[axis] = hn::GetLane(hn::MaxOfLanes(kFloats, greatest));
    }
    bool any = false;
    const LightTree& tree = *stage.lights;
    for (std::size_t next = 0; next < tree.nodes.size();) {
      const glsl::LightNode& node = tree.nodes[next];
      const bool meets = glm::all(glm::lessThanEqual(node.low, high)) && glm::all(glm::lessThanEqual(low, node.high));
      next = meets ? next + 1 : node.end;
      if (!meets || node.light == 0 || !aim(tree.lights[node.light - 1], points, view)) continue;
      cast<Goal::any, ConvergingRays>(stage, rays_, hits_);
      add_unblocked(tree.lights[node.light - 1].intensity, light);
      any = true;
    }
    return any;
  }

 private:
  /// Sets up a shadow ray for each point that the light would reach. Returns false if there are none.
  HWY_INLINE bool aim(const glsl::PointLight& light, const ShadedPoints& points, const TileHits& view) {
    rays_.origin = light.position;
    std::uint32_t packets = 0;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      Triples outward;
      for (int axis = 0; axis < 3; ++axis) {
        outward[axis] = load(points.positions[axis][ray]) - splat(light.position[axis]);
        store(outward[axis], rays_.directions[axis][ray]);
      }
      const Floats share =
          light_received(light, outward, unpack_normal(load(view.normal[ray]))) * load(points.present[ray]);
      const Lanes reached = share > splat(0.0f);
      store(hn::IfThenElseZero(reached, share), rays_.wanted[ray]);
      store(hn::IfThenElseZero(reached, splat(1.0f)), hits_.depth[ray]);
      store(splat(0.0f), hits_.seam_height[ray]);
      packets |= (hn::AllFalse(kFloats, reached) ? 0u : 1u) << (ray / kPacketRays);
    }
    for (int p = 0; p < kTilePackets; p += kLanes)
      store(hn::IfThenElseZero(lanes_of(packets >> p), splat(1.0f)), hits_.farthest[p]);
    return packets != 0;
  }

  HWY_INLINE void add_unblocked(glm::vec3 intensity, RayTriples& light) const {
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Floats share = load(rays_.wanted[ray]) * load(hits_.depth[ray]);
      for (int channel = 0; channel < 3; ++channel) {
        store(hn::MulAdd(share, splat(intensity[channel]), load(light[channel][ray])), light[channel][ray]);
      }
    }
  }

  ConvergingRays::Source rays_;
  TileHits hits_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
