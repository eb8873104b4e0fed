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

#include "trace/models-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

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
    hits_.tests += std::popcount(met);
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
    const std::uint64_t met =
        boxes_met(rays_, kGoal == Goal::any ? leaf.shading_bricks : leaf.bricks, greatest_of_16(hits_.farthest[0]),
                  [&](int axis, int number, int first)
                      HWY_ATTR { return place(axis, load(surface.brick_planes[number][first])); });
    if (met == 0) return;
    hits_.tests += std::popcount(met);
    for (const int brick : SetBits(met)) prefetch_bytes(surface.solid.of(brick).data(), 0, 256);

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
      if (meeting == 0) continue;
      visit_patches<Body::solid>(leaf, surface.solid, brick, meeting);
      if (HWY_UNLIKELY(surface.trimmings != nullptr)) visit_trimmings(leaf, brick, meeting);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void visit_trimmings(const ViewTree::Leaf& leaf, int brick, std::uint32_t meeting) {
    const Trimmings& trimmings = *leaf.surface->trimmings;
    if ((trimmings.model_bricks >> brick & 1) != 0) {
      ModelCaster<Rays>(rays_, space_, leaf, kGoal, hits_).cast(brick, meeting);
    }
    if constexpr (kGoal != Goal::any) visit_patches<Body::clear>(leaf, trimmings.clear, brick, meeting);
  }

  template <Body kBody>
  HWY_INLINE void visit_patches(const ViewTree::Leaf& leaf, const PatchList& list, int brick, std::uint32_t meeting) {
    const PatchList::OfBrick& own = list.by_brick[brick];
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
      const Patch& patch = list.all[own.first + number];
      const auto plane = [&](int axis, int which) HWY_ATTR { return shifted_[axis][patch.planes[which]]; };
      const std::uint32_t packets = meeting & packets_meeting(rays_, hits_, plane);
      candidates[count] = {&patch, packets};
      count += packets != 0 ? 1 : 0;
      tested |= packets;
    }
    std::uint32_t settled = 0;
    for (const auto& [patch, packets] : std::span(candidates).first(count)) {
      if constexpr (kBody == Body::solid) {
        settled |= test_patch(leaf, *patch, packets & ~settled);
      } else {
        test_clear_patch(leaf, *patch, packets);
      }
    }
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

  /// Some faces of a patch, ready for any number of rays.
  struct Sheet {
    int axis;
    Floats plane;
    Across u;
    Across v;
    Floats rounder;
    Floats per_cell;
    Words low_faces;
    Words high_faces;
    Words target;
    std::uint32_t normal;
  };

  /// Unless the rays are for shadows, the patch becomes a target.
  HWY_INLINE Sheet sheet_of(const ViewTree::Leaf& leaf, const Patch& patch, std::uint64_t faces) {
    const int axis = patch.axis();
    const auto target = static_cast<std::uint32_t>(hits_.targets.size() * 64);
    if constexpr (kGoal != Goal::any) {
      hits_.targets.push_back(
          {.space = &space_, .leaf = &leaf, .patch = &patch, .tier = static_cast<std::uint8_t>(leaf.place.tier)});
    }
    return {axis,
            splat(planes_[axis][patch.planes[axis]]),
            across(patch, kAxisU[axis]),
            across(patch, kAxisV[axis]),
            splat(0x1.8p23f * leaf.cell_size),
            splat(1 / leaf.cell_size),
            splat(static_cast<std::uint32_t>(faces)),
            splat(static_cast<std::uint32_t>(faces >> 32)),
            splat(target),
            space_.normals[static_cast<int>(patch.face)]};
  }

  /// Where the rays from `ray` on meet it, if that is before their hits.
  HWY_INLINE Strike strike(const Sheet& sheet, int ray) const {
    const Floats signed_t = (sheet.plane - rays_.origin(sheet.axis, ray)) * rays_.inverse(sheet.axis, ray);
    const Floats t = hn::Abs(signed_t);  // Minus zero would not compare as an integer.
    Floats at_u;
    Floats at_v;
    const Words cell_u = hn::BitCast(kWords, cell_at(sheet.u, t, sheet.rounder, ray, at_u));
    const Words cell_v = hn::BitCast(kWords, cell_at(sheet.v, t, sheet.rounder, ray, at_v));

    const Words bit = hn::ShiftLeft<3>(cell_v) | cell_u;
    const Words faces = hn::IfThenElse(hn::TestBit(cell_v, splat(4u)), sheet.high_faces, sheet.low_faces);
    const auto on_face =
        hn::And(((cell_u | cell_v) & splat(~7u)) == splat(0u), hn::TestBit(faces >> (bit & splat(31u)), splat(1u)));
    const Lanes hit =
        hn::And(hn::RebindMask(kFloats, on_face), hn::And(signed_t >= splat(0.0f), t < load(hits_.depth[ray])));
    return {hit, t, sheet.target | bit, at_u * sheet.per_cell, at_v * sheet.per_cell, sheet.normal};
  }

  /// Returns the packets of shadow rays that are now all blocked.
  HWY_INLINE std::uint32_t test_patch(const ViewTree::Leaf& leaf, const Patch& patch, std::uint32_t packets) {
    const Sheet sheet = sheet_of(leaf, patch, patch.faces);
    if constexpr (kGoal == Goal::nearest_point) hits_.tests += std::popcount(packets);
    const bool at_seam = leaf.is_seam(patch);
    std::uint32_t open = 0;
    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        const Strike met = strike(sheet, ray);
        if constexpr (kGoal == Goal::nearest_point) {
          stop_at(met, ray, hits_);
        } else if constexpr (kGoal == Goal::nearest) {
          store_if(met.hit, met.depth, hits_.depth[ray]);
          store_if(met.hit, met.face, hits_.face[ray]);
        } else {
          store_if(met.hit, splat(0.0f), hits_.depth[ray]);
          if (at_seam) store_if(met.hit, splat(leaf.cell_size), hits_.seam_height[ray]);
        }
        open |= (is_open(ray) ? 1u : 0u) << packet;
      }
    }
    return packets & ~open;
  }

  /// Water that goes on in the next chunk has no face there. But a finer tier's may stand lower, and leave a step.
  HWY_INLINE void test_clear_patch(const ViewTree::Leaf& leaf, const Patch& patch, std::uint32_t packets) {
    const std::uint64_t inner = leaf.inner_faces(patch);
    for (const bool is_step : {false, true}) {
      const std::uint64_t faces = is_step ? inner : patch.faces & ~inner;
      if (faces == 0 || (is_step && !leaf.is_seam(patch))) continue;
      Sheet sheet = sheet_of(leaf, patch, faces);
      hits_.targets.back().is_clear = true;
      hits_.targets.back().is_step = is_step;
      if (is_step) sheet.normal = space_.normals[static_cast<int>(Face::positive_y)];
      for (const int packet : SetBits(packets)) {
        for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
          Strike met = strike(sheet, ray);
          met.face = hn::IfThenElse(hn::RebindMask(kWords, met.hit), met.face, sheet.target);
          if (!hn::AllFalse(kFloats, met.hit)) add_veil(met, ray, hits_);
        }
      }
    }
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
