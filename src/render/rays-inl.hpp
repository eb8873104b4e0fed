// Holds a tile's rays in the space of one tree, one octant of directions at a time. For beam tracing, it bounds the
// whole tile and each packet by interval arithmetic. Compiled once for each target.
//
// A ray meets the plane at k on some axis at t = (k - origin) * inverse, where inverse is the reciprocal of its
// direction. Rounding keeps that monotonic in each term, so the same formula on a packet's extremes bounds all its rays
// exactly, with no epsilon.

#if defined(CAIRN_RENDER_RAYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_RAYS_INL
#undef CAIRN_RENDER_RAYS_INL
#else
#define CAIRN_RENDER_RAYS_INL
#endif

#include "render/tile-inl.hpp"
#include "view/ray_generator.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Holds the signs of a direction: bit a is set if it points toward negative values of axis a.
class Octant {
 public:
  HWY_INLINE explicit Octant(int bits = 0) : bits_(bits) {}

  HWY_INLINE int backward(int axis) const { return bits_ >> axis & 1; }
  HWY_INLINE float sign(int axis) const { return backward(axis) != 0 ? -1.0f : 1.0f; }

  /// These return which of a box's `Planes` the rays meet first on this axis, and which last.
  HWY_INLINE int near_plane(int axis) const { return axis + 3 * backward(axis); }
  HWY_INLINE int far_plane(int axis) const { return axis + 3 - 3 * backward(axis); }

  /// Returns the reciprocal of a direction's component. A component with the wrong sign for the octant counts as tiny.
  HWY_INLINE float invert(int axis, float component) const {
    return sign(axis) / std::max(component * sign(axis), kLeastComponent);
  }
  HWY_INLINE Floats invert(int axis, Floats component) const {
    return splat(sign(axis)) / hn::Max(component * splat(sign(axis)), splat(kLeastComponent));
  }

 private:
  int bits_;
};

/// Gives the image positions of a tile's rays, as `RayGenerator::offset` does.
class TilePoints {
 public:
  HWY_INLINE TilePoints(const RayGenerator& camera, glm::ivec2 corner, glm::vec2 within)
      : corner_(camera.offset(corner.x, corner.y, {0, 0})), within_(within) {}

  /// These return the positions of the rays from `ray` on.
  HWY_INLINE Floats x(int ray) const { return along(0, load(kRayX[ray])); }
  HWY_INLINE Floats y(int ray) const { return along(1, load(kRayY[ray])); }

  /// These return the position of column or row `pixel`, from 0 to 3, in each packet from `packet` on.
  HWY_INLINE Floats packet_x(int packet, float pixel) const { return along(0, load(kPacketX[packet]) + splat(pixel)); }
  HWY_INLINE Floats packet_y(int packet, float pixel) const { return along(1, load(kPacketY[packet]) + splat(pixel)); }

  /// Returns the position of the tile's pixel (`pixel`, `pixel`).
  HWY_INLINE glm::vec2 diagonal(float pixel) const { return (corner_ + pixel) + within_; }

 private:
  HWY_INLINE Floats along(int axis, Floats pixel) const {
    return (pixel + splat(corner_[axis])) + splat(within_[axis]);
  }

  glm::vec2 corner_;
  glm::vec2 within_;
};

using Triple = std::array<float, 3>;

/// Transforms a direction from frame space to a tree's space. Given the space's offset, it transforms a point.
HWY_INLINE Triple in_tree(const Space& space, glm::vec3 v, glm::vec3 offset = glm::vec3(0)) {
  const glm::mat3& m = space.to_tree;
  return {m[0].x * v.x + m[1].x * v.y + m[2].x * v.z + offset.x, m[0].y * v.x + m[1].y * v.y + m[2].y * v.z + offset.y,
          m[0].z * v.x + m[1].z * v.y + m[2].z * v.z + offset.z};
}

/// Restates one component of `RayGenerator::spread`.
HWY_INLINE Floats spread(float centre, float right, float down, Floats x, Floats y) {
  return (splat(centre) + y * splat(down)) + x * splat(right);
}

/// The rays of a perspective camera, which share their origin.
class FanRays {
 public:
  /// Whether a packet's rays can be incoherent, so that its beam is a loose bound. If so, `shifted` must change
  /// nothing.
  static constexpr bool kScattered = false;
  /// Whether the rays stand for ones that run the other way, and so hit the faces that point away from their origin.
  static constexpr bool kReversed = false;

  struct Source {
    const RayGenerator* camera;
    TilePoints points;
  };

  HWY_INLINE FanRays(const Source& source, const Space& space)
      : points_(&source.points),
        origin_(in_tree(space, source.camera->origin, space.offset)),
        forward_(in_tree(space, source.camera->forward)),
        right_(in_tree(space, source.camera->right)),
        down_(in_tree(space, source.camera->down)),
        squared_angle_(glm::dot(source.camera->right, source.camera->right)) {
    const glm::vec2 first = points_->diagonal(0);
    const glm::vec2 last = points_->diagonal(kTileSize - 1);
    for (int axis = 0; axis < 3; ++axis) {
      const auto [top, bottom] = std::minmax({first.y * down_[axis], last.y * down_[axis]});
      const auto [left, right] = std::minmax({first.x * right_[axis], last.x * right_[axis]});
      least_[axis] = (forward_[axis] + top) + left;
      greatest_[axis] = (forward_[axis] + bottom) + right;
    }
  }

  /// Returns a bit for each octant that may have rays.
  HWY_INLINE std::uint32_t octants() const {
    constexpr std::array<std::uint32_t, 3> kBackward{0xAA, 0xCC, 0xF0};
    std::uint32_t found = 0xFF;
    for (int axis = 0; axis < 3; ++axis) {
      if (least_[axis] >= 0) found &= ~kBackward[axis];
      if (greatest_[axis] < 0) found &= kBackward[axis];
    }
    return found;
  }

  /// Restricts the bounds that follow to the rays of `octant`.
  HWY_INLINE void select(Octant octant) {
    octant_ = octant;
    for (int axis = 0; axis < 3; ++axis) {
      const bool backward = octant.backward(axis) != 0;
      tile_soonest_[axis] = octant.invert(axis, backward ? least_[axis] : greatest_[axis]);
      tile_latest_[axis] = octant.invert(axis, backward ? greatest_[axis] : least_[axis]);
    }
  }

  HWY_INLINE Octant octant() const { return octant_; }

  /// Returns the lanes, from `ray` on, whose rays are in the selected octant.
  HWY_INLINE Lanes selected(int ray) const {
    Lanes lanes = hn::FirstN(kFloats, kLanes);
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes backward = component(axis, points_->x(ray), points_->y(ray)) < splat(0.0f);
      lanes = octant_.backward(axis) != 0 ? hn::And(backward, lanes) : hn::AndNot(backward, lanes);
    }
    return lanes;
  }

  /// These return the least and the greatest t at which a ray of the tile can cross the plane in each lane.
  HWY_INLINE Floats tile_enters(int axis, Floats planes) const {
    return (planes - splat(origin_[axis])) * splat(tile_soonest_[axis]);
  }
  HWY_INLINE Floats tile_leaves(int axis, Floats planes) const {
    return (planes - splat(origin_[axis])) * splat(tile_latest_[axis]);
  }

  /// Returns the greatest distance along any axis from a ray's origin to `point`.
  HWY_INLINE float farthest_from(glm::vec3 point) const {
    return std::max({std::abs(point.x - origin_[0]), std::abs(point.y - origin_[1]), std::abs(point.z - origin_[2])});
  }

  /// Returns the most that a ray moves on `axis` for each unit that it moves `along` another.
  HWY_INLINE float slope(int axis, int along) const { return std::abs(tile_latest_[along] / tile_soonest_[axis]); }

  /// Returns the square of the distance between the rays of adjacent pixels near `point`.
  HWY_INLINE float squared_spacing(glm::vec3 point) const {
    const glm::vec3 way = point - glm::vec3(origin_[0], origin_[1], origin_[2]);
    return (way.x * way.x + way.y * way.y + way.z * way.z) * squared_angle_;
  }

  HWY_INLINE void bound_packets() {
    constexpr float kLast = kPacketSize - 1;
    for (int axis = 0; axis < 3; ++axis) {
      // These are the pixel of each packet whose direction is largest along the axis, and the opposite pixel.
      const float x = right_[axis] * octant_.sign(axis) > 0 ? kLast : 0;
      const float y = down_[axis] * octant_.sign(axis) > 0 ? kLast : 0;
      for (int p = 0; p < kTilePackets; p += kLanes) {
        const Floats fastest = component(axis, points_->packet_x(p, x), points_->packet_y(p, y));
        const Floats slowest = component(axis, points_->packet_x(p, kLast - x), points_->packet_y(p, kLast - y));
        store(octant_.invert(axis, fastest), soonest_[axis][p]);
        store(octant_.invert(axis, slowest), latest_[axis][p]);
      }
    }
  }

  /// After `bound_packets`, these bound t for one plane and the packets from `packet` on. Pass the plane through
  /// `shifted` first.
  HWY_INLINE Floats shifted(int axis, Floats planes) const { return planes - splat(origin_[axis]); }
  HWY_INLINE float shifted(int axis, float plane) const { return plane - origin_[axis]; }
  HWY_INLINE Floats packets_enter(int axis, float plane, int packet) const {
    return splat(plane) * load(soonest_[axis][packet]);
  }
  HWY_INLINE Floats packets_leave(int axis, float plane, int packet) const {
    return splat(plane) * load(latest_[axis][packet]);
  }

  /// These bound t for one packet and the plane in each lane, which has been through `shifted`.
  HWY_INLINE Floats packet_enters(int axis, Floats planes, int packet) const {
    return planes * splat(soonest_[axis][packet]);
  }
  HWY_INLINE Floats packet_leaves(int axis, Floats planes, int packet) const {
    return planes * splat(latest_[axis][packet]);
  }

  HWY_INLINE void make_rays(int packet) {
    for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
      const Floats x = points_->x(ray);
      const Floats y = points_->y(ray);
      for (int axis = 0; axis < 3; ++axis) {
        const Floats along = component(axis, x, y);
        store(along, direction_[axis][ray]);
        store(octant_.invert(axis, along), inverse_[axis][ray]);
      }
    }
  }

  /// These describe the rays from `ray` on, after `make_rays`.
  HWY_INLINE Floats origin(int axis, int /*ray*/) const { return splat(origin_[axis]); }
  HWY_INLINE static Floats to_plane(int /*axis*/, Floats shifted_plane, int /*ray*/) { return shifted_plane; }
  HWY_INLINE Floats direction(int axis, int ray) const { return load(direction_[axis][ray]); }
  HWY_INLINE Floats inverse(int axis, int ray) const { return load(inverse_[axis][ray]); }

 private:
  HWY_INLINE Floats component(int axis, Floats x, Floats y) const {
    return spread(forward_[axis], right_[axis], down_[axis], x, y);
  }

  std::array<PerRay<float>, 3> direction_;
  std::array<PerRay<float>, 3> inverse_;
  std::array<PerPacket, 3> soonest_;
  std::array<PerPacket, 3> latest_;
  const TilePoints* points_;
  Triple origin_, forward_, right_, down_;
  float squared_angle_;
  Triple least_, greatest_, tile_soonest_, tile_latest_;
  Octant octant_;
};

/// Rays that share their direction: an orthographic camera's, or the sun's.
class ParallelRays {
 public:
  static constexpr bool kScattered = true;
  static constexpr bool kReversed = false;

  /// Holds the rays in frame space.
  struct Source {
    std::array<PerRay<float>, 3> origins;
    Planes<PerPacket> packet_bounds;
    Planes<float> tile_bounds;
    glm::vec3 direction;
    float spacing = 0;  ///< The distance between the rays of adjacent pixels.

    /// Bounds the origins of the rays that are active in `hits`.
    HWY_INLINE void bound(const TileHits& hits) {
      constexpr float kFar = 1e30f;  // It is finite, because the bounds may be multiplied by zero.
      for (int axis = 0; axis < 3; ++axis) {
        packet_bounds[axis].fill(kFar);
        packet_bounds[axis + 3].fill(-kFar);
      }
      for (const int packet : SetBits(wanted_packets(hits))) {
        for (int axis = 0; axis < 3; ++axis) {
          Floats low = splat(kFar);
          Floats high = splat(-kFar);
          for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
            const Lanes wanted = load(hits.depth[ray]) > splat(0.0f);
            low = hn::IfThenElse(wanted, hn::Min(low, load(origins[axis][ray])), low);
            high = hn::IfThenElse(wanted, hn::Max(high, load(origins[axis][ray])), high);
          }
          packet_bounds[axis][packet] = hn::GetLane(hn::MinOfLanes(kFloats, low));
          packet_bounds[axis + 3][packet] = hn::GetLane(hn::MaxOfLanes(kFloats, high));
        }
      }
      for (int axis = 0; axis < 3; ++axis) {
        tile_bounds[axis] = least_of_16(packet_bounds[axis][0]);
        tile_bounds[axis + 3] = greatest_of_16(packet_bounds[axis + 3][0]);
      }
    }
  };

  HWY_INLINE ParallelRays(const Source& source, const Space& space)
      : source_(&source), space_(&space), direction_(in_tree(space, source.direction)) {}

  HWY_INLINE std::uint32_t octants() const {
    return 1u << ((direction_[0] < 0 ? 1 : 0) | (direction_[1] < 0 ? 2 : 0) | (direction_[2] < 0 ? 4 : 0));
  }

  HWY_INLINE void select(Octant octant) {
    octant_ = octant;
    for (int axis = 0; axis < 3; ++axis) {
      inverse_[axis] = octant.invert(axis, direction_[axis]);
      const auto corner = [&](bool ahead) HWY_ATTR {
        const auto at = [&](int from) HWY_ATTR { return splat(source_->tile_bounds[extreme(axis, from, ahead)]); };
        return hn::GetLane(placed(axis, at(0), at(1), at(2)));
      };
      tile_ahead_[axis] = corner(true);
      tile_behind_[axis] = corner(false);
    }
  }

  HWY_INLINE Octant octant() const { return octant_; }
  HWY_INLINE static Lanes selected(int /*ray*/) { return hn::FirstN(kFloats, kLanes); }

  HWY_INLINE Floats tile_enters(int axis, Floats planes) const {
    return (planes - splat(tile_ahead_[axis])) * splat(inverse_[axis]);
  }
  HWY_INLINE Floats tile_leaves(int axis, Floats planes) const {
    return (planes - splat(tile_behind_[axis])) * splat(inverse_[axis]);
  }

  /// Does as `FanRays::farthest_from`, but also counts the magnitude of `point`, because these planes are not shifted.
  HWY_INLINE float farthest_from(glm::vec3 point) const {
    float farthest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      farthest = std::max({farthest, std::abs(point[axis] - tile_ahead_[axis]),
                           std::abs(point[axis] - tile_behind_[axis]), std::abs(point[axis])});
    }
    return farthest;
  }

  HWY_INLINE float slope(int axis, int along) const { return std::abs(inverse_[along] / inverse_[axis]); }

  HWY_INLINE float squared_spacing(glm::vec3 /*point*/) const {
    return glm::dot(space_->to_tree[0], space_->to_tree[0]) * source_->spacing * source_->spacing;
  }

  HWY_INLINE void bound_packets() {
    for (int axis = 0; axis < 3; ++axis) {
      for (int p = 0; p < kTilePackets; p += kLanes) {
        const auto corner = [&](bool ahead) HWY_ATTR {
          const auto at = [&](int from)
                              HWY_ATTR { return load(source_->packet_bounds[extreme(axis, from, ahead)][p]); };
          return placed(axis, at(0), at(1), at(2));
        };
        store(corner(true), ahead_[axis][p]);
        store(corner(false), behind_[axis][p]);
      }
    }
  }

  template <typename T>
  HWY_INLINE static T shifted(int /*axis*/, T planes) {
    return planes;
  }
  HWY_INLINE Floats packets_enter(int axis, float plane, int packet) const {
    return (splat(plane) - load(ahead_[axis][packet])) * splat(inverse_[axis]);
  }
  HWY_INLINE Floats packets_leave(int axis, float plane, int packet) const {
    return (splat(plane) - load(behind_[axis][packet])) * splat(inverse_[axis]);
  }

  HWY_INLINE Floats packet_enters(int axis, Floats planes, int packet) const {
    return (planes - splat(ahead_[axis][packet])) * splat(inverse_[axis]);
  }
  HWY_INLINE Floats packet_leaves(int axis, Floats planes, int packet) const {
    return (planes - splat(behind_[axis][packet])) * splat(inverse_[axis]);
  }

  HWY_INLINE void make_rays(int packet) {
    const auto& from = source_->origins;
    for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
      for (int axis = 0; axis < 3; ++axis) {
        store(placed(axis, load(from[0][ray]), load(from[1][ray]), load(from[2][ray])), origin_[axis][ray]);
      }
    }
  }

  HWY_INLINE Floats origin(int axis, int ray) const { return load(origin_[axis][ray]); }
  HWY_INLINE Floats to_plane(int axis, Floats plane, int ray) const { return plane - origin(axis, ray); }
  HWY_INLINE Floats direction(int axis, int /*ray*/) const { return splat(direction_[axis]); }
  HWY_INLINE Floats inverse(int axis, int /*ray*/) const { return splat(inverse_[axis]); }

 private:
  /// Transforms points from frame space to the tree's space, and returns one coordinate.
  HWY_INLINE Floats placed(int axis, Floats x, Floats y, Floats z) const {
    const glm::mat3& m = space_->to_tree;
    return x * splat(m[0][axis]) + y * splat(m[1][axis]) + z * splat(m[2][axis]) + splat(space_->offset[axis]);
  }

  /// Returns which plane of the source's bounds on its axis `from` lies farthest ahead, or behind, along the tree's
  /// `axis`.
  HWY_INLINE int extreme(int axis, int from, bool ahead) const {
    return (space_->to_tree[from][axis] * octant_.sign(axis) > 0) == ahead ? from + 3 : from;
  }

  std::array<PerRay<float>, 3> origin_;
  std::array<PerPacket, 3> ahead_;
  std::array<PerPacket, 3> behind_;
  const Source* source_;
  const Space* space_;
  Triple direction_, inverse_, tile_ahead_, tile_behind_;
  Octant octant_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
