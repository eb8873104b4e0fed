// Casts a tile's rays through one tree, from front to back and without a gather. Compiled once for each target.
//
// Three tests, each a vector wide, narrow the work down: the whole tile against many boxes, all its packets against one
// box, and one packet's rays against a patch.

#if defined(CAIRN_TRACE_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_TRACE_WALK_INL
#undef CAIRN_TRACE_WALK_INL
#else
#define CAIRN_TRACE_WALK_INL
#endif

#include "trace/rays-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// What a cast has to find out.
enum class Goal : std::uint8_t {
  nearest,        ///< The depth and face of the first hit.
  nearest_point,  ///< Also where on the face it lies, and its normal.
  any,            ///< Whether there is a hit.
};

/// Moves each bit i of `bits` to i ^ flip. Lowest first is then front to back, as children are numbered by position.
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

/// Which of up to 64 boxes the tile's rays may meet before `limit`. `plane(number, first)` loads one of their `Planes`.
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

/// Which packets may meet one box before their farthest hit. `plane(axis, number)` gives its planes, shifted.
template <typename Rays, typename Plane>
HWY_INLINE std::uint32_t packets_meeting(const Rays& rays, const TileHits& hits, const Plane& plane) {
  std::array<float, 3> near;
  std::array<float, 3> far;
  for (int axis = 0; axis < 3; ++axis) {
    near[axis] = plane(axis, rays.octant().near_plane(axis));
    far[axis] = plane(axis, rays.octant().far_plane(axis));
  }
  std::uint32_t packets = 0;
  for (int p = 0; p < kTilePackets; p += kLanes) {
    const Floats enter = hn::Max(hn::Max(rays.packets_enter(0, near[0], p), rays.packets_enter(1, near[1], p)),
                                 hn::Max(rays.packets_enter(2, near[2], p), splat(0.0f)));
    const Floats leave = hn::Min(hn::Min(rays.packets_leave(0, far[0], p), rays.packets_leave(1, far[1], p)),
                                 rays.packets_leave(2, far[2], p));
    packets |= bits_of(hn::And(enter <= leave, enter < load(hits.farthest[p]))) << p;
  }
  return packets;
}

template <typename Rays>
HWY_INLINE std::uint32_t packets_meeting(const Rays& rays, const TileHits& hits, const BoxSet& set, int box) {
  return packets_meeting(rays, hits,
                         [&](int axis, int number) HWY_ATTR { return rays.shifted(axis, set.planes[number][box]); });
}

/// Those of `packets` in which a ray that is still wanted meets a box. Their rays must have been made.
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

template <Goal kGoal, typename Rays>
class Walk {
 public:
  HWY_INLINE Walk(Rays& rays, const Space& space, TileHits& hits) : rays_(rays), space_(space), hits_(hits) {
    const Octant octant = rays.octant();
    morton_flip_ = 9 * (octant.backward(0) | octant.backward(2) << 1 | octant.backward(1) << 2);
    brick_flip_ = child_number(3 * Vec3i(octant.backward(0), octant.backward(1), octant.backward(2)));
  }

  HWY_INLINE void run() {
    const ViewTree::Branch& root = space_.tree->root();
    if (const std::uint64_t met = boxes_met(rays_, root.boxes, hits_); met != 0) {
      rays_.bound_packets();
      visit(root, met);
    }
  }

 private:
  void visit(const ViewTree::Branch& branch, std::uint64_t met) {
    for (const int turn : SetBits(flip_bits(met, morton_flip_))) {
      const int child = turn ^ morton_flip_;
      const std::uint32_t packets = packets_meeting(rays_, hits_, branch.boxes, child);
      if (packets == 0) continue;
      if ((branch.leaves >> child & 1) != 0) {
        visit(space_.tree->leaf(branch, child), packets);
      } else {
        const ViewTree::Branch& below = space_.tree->branch(branch, child);
        visit(below, boxes_met(rays_, below.boxes, hits_));
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void visit(const ViewTree::Leaf& leaf, std::uint32_t packets) {
    const ChunkSurface& surface = *leaf.surface;
    const auto place = [&](int axis, Floats planes)
                           HWY_ATTR { return hn::MulAdd(planes, splat(leaf.cell_size), splat(leaf.corner[axis])); };
    const std::uint64_t met = boxes_met(rays_, surface.bricks, greatest_of_16(hits_.farthest[0]),
                                        [&](int axis, int number, int first) HWY_ATTR {
                                          return place(axis, load(surface.brick_planes[number][first]));
                                        });
    if (met == 0) return;
    for (const int brick : SetBits(met)) {
      const auto* patches = reinterpret_cast<const char*>(&surface.patches[surface.brick_patches[brick].first]);
      for (int byte = 0; byte < 256; byte += 64) __builtin_prefetch(patches + byte);
    }

    for (int axis = 0; axis < 3; ++axis) {
      for (int first = 0; first <= kChunkSize; first += kLanes) {
        const Floats planes = place(axis, hn::Iota(kFloats, first));
        store(planes, planes_[axis][first]);
        store(rays_.shifted(axis, planes), shifted_[axis][first]);
      }
    }
    for (const int packet : SetBits(packets & ~made_)) rays_.make_rays(packet);
    made_ |= packets;

    for (const int turn : SetBits(flip_bits(met, brick_flip_))) {
      const int brick = turn ^ brick_flip_;
      const auto plane = [&](int axis, int number)
                             HWY_ATTR { return shifted_[axis][surface.brick_planes[number][brick]]; };
      std::uint32_t meeting = packets_meeting(rays_, hits_, plane);
      if constexpr (Rays::kScattered) meeting = with_a_ray_meeting(rays_, hits_, meeting, plane);
      if (meeting != 0) visit_brick(leaf, surface.brick_patches[brick], meeting);
    }
  }

  HWY_INLINE void visit_brick(const ViewTree::Leaf& leaf, const ChunkSurface::BrickPatches& own,
                              std::uint32_t meeting) {
    std::uint64_t facing = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int face = 2 * axis + rays_.octant().backward(axis);
      facing |= (std::uint64_t{1} << own.starts[face + 1]) - (std::uint64_t{1} << own.starts[face]);
    }
    // Listing the patches before testing any spares a branch that cannot be predicted.
    struct Candidate {
      const Patch* patch;
      std::uint32_t packets;
    };
    std::array<Candidate, std::size_t{3} * kBrickSize> candidates;
    std::size_t count = 0;
    std::uint32_t tested = 0;
    for (const int number : SetBits(facing)) {
      const Patch& patch = leaf.surface->patches[own.first + number];
      const auto plane = [&](int axis, int which) HWY_ATTR { return shifted_[axis][patch.planes[which]]; };
      const std::uint32_t packets = meeting & packets_meeting(rays_, hits_, plane);
      candidates[count] = {&patch, packets};
      count += packets != 0 ? 1 : 0;
      tested |= packets;
    }
    std::uint32_t settled = 0;
    for (const auto& [patch, packets] : std::span(candidates).first(count))
      settled |= test_patch(leaf, *patch, packets & ~settled);
    for (const int packet : SetBits(tested)) update_farthest(hits_, packet);
  }

  /// One of the two axes that lie in a patch.
  struct Across {
    int axis;
    Floats start;    ///< The plane where the brick starts.
    Ints tie;        ///< 1 if a ray that meets an edge exactly crosses this axis after the patch's, else 0.
    Lanes backward;  ///< All lanes or none.
  };

  HWY_INLINE Across across(const Patch& patch, int axis) const {
    return {axis, splat(planes_[axis][patch.brick_start(axis)]), splat(axis > patch.axis() ? 1 : 0),
            lanes_of(-rays_.octant().backward(axis))};
  }

  /// The cell along one axis, from the brick's start, that rays are in at parameter `t`, and in `position` just where.
  ///
  /// Rounding the position down could let a ray slip between two faces that share an edge. So the position only picks
  /// the nearest plane, and the ray's parameter at that plane decides the side. Every face sees those same parameters,
  /// and so one order of crossings: that of a cell-by-cell walk.
  HWY_INLINE Ints cell_at(const Across& along, Floats t, Floats rounder, int ray, Floats& position) const {
    const Floats origin = rays_.origin(along.axis, ray);
    position = hn::MulAdd(t, rays_.direction(along.axis, ray), origin - along.start);
    const Floats rounded = position + rounder;  // Its low bits count cells.
    const Floats crossing = (((rounded - rounder) + along.start) - origin) * rays_.inverse(along.axis, ray);
    const Lanes ahead = hn::RebindMask(kFloats, hn::BitCast(kInts, crossing) > hn::BitCast(kInts, t) - along.tie);
    const Ints plane = hn::BitCast(kInts, rounded) - hn::BitCast(kInts, rounder);
    return hn::IfThenElse(hn::RebindMask(kInts, hn::Xor(ahead, along.backward)), plane - splat(1), plane);
  }

  /// Whether another hit can still matter to one of the rays from `ray` on.
  HWY_INLINE bool is_open(int ray) const {
    return kGoal != Goal::any || !hn::AllFalse(kFloats, load(hits_.depth[ray]) > splat(0.0f));
  }

  /// Returns the packets of shadow rays that are now all blocked.
  HWY_INLINE std::uint32_t test_patch(const ViewTree::Leaf& leaf, const Patch& patch, std::uint32_t packets) {
    const int axis = patch.axis();
    const Floats plane = splat(planes_[axis][patch.planes[axis]]);
    const Across u = across(patch, kAxisU[axis]);
    const Across v = across(patch, kAxisV[axis]);
    const Floats rounder = splat(0x1.8p23f * leaf.cell_size);
    const Floats per_cell = splat(1 / leaf.cell_size);
    const Words low_faces = splat(static_cast<std::uint32_t>(patch.faces));
    const Words high_faces = splat(static_cast<std::uint32_t>(patch.faces >> 32));
    const bool at_seam = leaf.is_seam(patch);
    const Words normal = splat(space_.normals[static_cast<int>(patch.face)]);
    const auto tier = static_cast<std::uint8_t>(leaf.place.tier);
    const Words target = splat(static_cast<std::uint32_t>(hits_.targets.size() * 64));
    if constexpr (kGoal != Goal::any) hits_.targets.push_back({&space_, &leaf, &patch, {}, tier});
    std::uint32_t open = 0;

    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        const Floats signed_t = (plane - rays_.origin(axis, ray)) * rays_.inverse(axis, ray);
        const Floats t = hn::Abs(signed_t);  // Minus zero would not compare as an integer.
        Floats at_u;
        Floats at_v;
        const Words cell_u = hn::BitCast(kWords, cell_at(u, t, rounder, ray, at_u));
        const Words cell_v = hn::BitCast(kWords, cell_at(v, t, rounder, ray, at_v));

        const Words bit = hn::ShiftLeft<3>(cell_v) | cell_u;
        const Words faces = hn::IfThenElse(hn::TestBit(cell_v, splat(4u)), high_faces, low_faces);
        const auto on_face =
            hn::And(((cell_u | cell_v) & splat(~7u)) == splat(0u), hn::TestBit(faces >> (bit & splat(31u)), splat(1u)));
        const Lanes hit =
            hn::And(hn::RebindMask(kFloats, on_face), hn::And(signed_t >= splat(0.0f), t < load(hits_.depth[ray])));

        store_if(hit, kGoal == Goal::any ? splat(0.0f) : t, hits_.depth[ray]);
        if constexpr (kGoal != Goal::any) store_if(hit, target | bit, hits_.face[ray]);
        if (kGoal == Goal::any && at_seam) store_if(hit, splat(leaf.cell_size), hits_.seam_height[ray]);
        if constexpr (kGoal == Goal::nearest_point) {
          store_if(hit, at_u * per_cell, hits_.u[ray]);
          store_if(hit, at_v * per_cell, hits_.v[ray]);
          store_if(hit, normal, hits_.normal[ray]);
        }
        open |= (is_open(ray) ? 1u : 0u) << packet;
      }
    }
    return packets & ~open;
  }

  /// The 33 planes of the current leaf on each axis, and the same through `Rays::shifted`.
  std::array<Aligned<float, kChunkSize + 16>, 3> planes_;
  std::array<Aligned<float, kChunkSize + 16>, 3> shifted_;
  Rays& rays_;
  const Space& space_;
  TileHits& hits_;
  std::uint32_t made_ = 0;  ///< The packets whose rays exist.
  int morton_flip_;
  int brick_flip_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
