// Intersects a tile's rays with the patches of one brick, with no gathers. Compiled once for each target.

#if defined(CAIRN_RENDER_PATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_PATCHES_INL
#undef CAIRN_RENDER_PATCHES_INL
#else
#define CAIRN_RENDER_PATCHES_INL
#endif

#include "render/beams-inl.hpp"
#include "render/transparent_hits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Call `enter` for each leaf first. `Rays::make_rays` must have been called for the packets that are passed in.
template <Goal kGoal, typename Rays>
class PatchCaster {
 public:
  HWY_INLINE PatchCaster(const Rays& rays, const Space& space, TileHits& hits)
      : rays_(rays), space_(space), hits_(hits) {}

  /// Prepares for tests against the leaf's patches. `error` bounds the rounding of a position in it.
  HWY_INLINE void enter(const ViewTree::Leaf& leaf, float error) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int first = 0; first <= kChunkSize; first += kLanes) {
        const Floats planes = hn::MulAdd(hn::Iota(kFloats, first), splat(leaf.cell_size), splat(leaf.corner[axis]));
        store(planes, planes_[axis][first]);
        store(rays_.shifted(axis, planes), shifted_[axis][first]);
      }
    }
    cell_size_ = leaf.cell_size;
    per_cell_ = leaf.per_cell;
    error_ = error;
    sure_ = leaf.cell_size / 2 - error;
  }

  /// Returns those of `packets` that may hit something within the bounds of a brick.
  HWY_INLINE std::uint32_t packets_in(const BrickPlanes& planes, int brick, std::uint32_t packets) const {
    const auto plane = [&](int axis, int number) HWY_ATTR { return shifted_[axis][planes[number][brick]]; };
    const std::uint32_t meeting = packets & packets_meeting(rays_, hits_, plane);
    if constexpr (Rays::kScattered) return with_a_ray_meeting(rays_, hits_, meeting, plane);
    return meeting;
  }

  template <Body kBody>
  HWY_NOINLINE HWY_FLATTEN void visit_lowered(const ViewTree::Leaf& leaf, const LoweredFaces& faces, int brick,
                                              std::uint32_t meeting) {
    std::uint32_t tested = 0;
    for (const LoweredPatch& patch : faces.of(brick)) {
      if (static_cast<int>(patch.face) % 2 != side_met(rays_, patch.axis())) continue;
      const float top = rays_.shifted(1, planes_[1][patch.planes[4]] - patch.top_drop * cell_size_);
      const std::uint32_t packets = meeting & packets_meeting(rays_, hits_, [&](int axis, int which) HWY_ATTR {
                                      return axis == 1 && patch.axis() == 1 ? top : shifted_[axis][patch.planes[which]];
                                    });
      if (packets == 0) continue;
      if constexpr (kBody == Body::clear) {
        test_clear_patch(leaf, patch, packets, Lowered{patch, top, 0});
      } else {
        test_patch(leaf, patch, packets, Lowered{patch, top, error_ * per_cell_});
        tested |= packets;
      }
    }
    update_farthest(hits_, tested);
  }

  HWY_INLINE void visit_fluids(const ViewTree::Leaf& leaf, int brick, std::uint32_t meeting) {
    for (const FluidPatch& patch : leaf.fluids->of(brick)) {
      if (static_cast<int>(patch.face) % 2 != rays_.octant().backward(patch.axis())) continue;
      const float drop = patch.face == Face::positive_y ? 1 - patch.high : 0;
      const float top = rays_.shifted(1, planes_[1][patch.planes[4]] - drop);
      const std::uint32_t packets = meeting & packets_meeting(rays_, hits_, [&](int axis, int which) HWY_ATTR {
                                      return axis == 1 && patch.axis() == 1 ? top : shifted_[axis][patch.planes[which]];
                                    });
      if (packets != 0) test_fluid_patch(leaf, patch, top, packets);
    }
  }

  template <Body kBody>
  HWY_INLINE void visit_patches(const ViewTree::Leaf& leaf, const PatchList& list, int brick, std::uint32_t meeting) {
    const PatchList::OfBrick& own = list.by_brick[brick];
    std::uint64_t facing = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int face = 2 * axis + side_met(rays_, axis);
      facing |= (std::uint64_t{1} << own.starts[face + 1]) - (std::uint64_t{1} << own.starts[face]);
    }
    // Listing the patches before testing any avoids an unpredictable branch.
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
    for (const auto& [patch, packets] : std::span(candidates).first(count)) {
      if constexpr (kBody == Body::solid) {
        test_patch(leaf, *patch, packets, Whole{});
      } else {
        test_clear_patch(leaf, *patch, packets, Whole{});
      }
    }
    update_farthest(hits_, tested);
  }

 private:
  /// Describes one of the two axes that lie in a patch's plane.
  struct Across {
    int axis;
    float start;    ///< The plane where the brick starts.
    Floats middle;  ///< The middle of its first cell, after `Rays::shifted`.
  };

  HWY_INLINE Across across(const Patch& patch, int axis) const {
    const int start = patch.brick_start(axis);
    return {axis, planes_[axis][start], splat(shifted_[axis][start] + cell_size_ / 2)};
  }

  /// Returns the cell along one axis, relative to the brick, that rays are in where they meet a plane of `patch_axis`
  /// at `t`.
  ///
  /// Rounding the position down could let a ray slip between two faces that share an edge. So the position only picks
  /// the nearest plane, and the ray's t at that plane decides the side. Every face sees the same values of t, and thus
  /// the order of crossings that a 3D DDA would give. This makes the test watertight.
  HWY_INLINE Ints exact_cell(const Across& along, int patch_axis, Floats t, Floats rounder, int ray) const {
    const Floats origin = rays_.origin(along.axis, ray);
    const Floats start = splat(along.start);
    const Floats rounded = hn::MulAdd(t, rays_.direction(along.axis, ray), origin - start) + rounder;
    const Floats crossing = (((rounded - rounder) + start) - origin) * rays_.inverse(along.axis, ray);
    const Ints tie = splat(along.axis > patch_axis ? 1 : 0);
    const Lanes ahead = hn::RebindMask(kFloats, hn::BitCast(kInts, crossing) > hn::BitCast(kInts, t) - tie);
    const Lanes backward = lanes_of(-rays_.octant().backward(along.axis));
    const Ints plane = hn::BitCast(kInts, rounded) - hn::BitCast(kInts, rounder);
    return hn::IfThenElse(hn::RebindMask(kInts, hn::Xor(ahead, backward)), plane - splat(1), plane);
  }

  /// Holds some faces of a patch, with the constants that intersecting them needs.
  struct PatchPlane {
    int axis;
    Floats plane;  ///< It has been through `Rays::shifted`.
    Across u;
    Across v;
    Floats rounder;  ///< Adding it leaves a count of cells in the low bits.
    Floats sure;
    Floats per_cell;
    Words low_faces;
    Words high_faces;
    Words target;
    std::uint32_t normal;
  };

  /// Prepares a patch for intersection. Unless the rays are shadow rays, it also adds the patch to the targets.
  HWY_INLINE PatchPlane plane_of(const ViewTree::Leaf& leaf, const Patch& patch, std::uint64_t faces) {
    const int axis = patch.axis();
    const auto target = static_cast<std::uint32_t>(hits_.targets.size() * 64);
    if constexpr (kGoal != Goal::any) {
      hits_.targets.push_back(
          {.space = &space_, .leaf = &leaf, .patch = &patch, .tier = static_cast<std::uint8_t>(leaf.place.tier)});
    }
    return {axis,
            splat(shifted_[axis][patch.planes[axis]]),
            across(patch, kAxisU[axis]),
            across(patch, kAxisV[axis]),
            splat(0x1.8p23f * leaf.cell_size),
            splat(sure_),
            splat(per_cell_),
            splat(static_cast<std::uint32_t>(faces)),
            splat(static_cast<std::uint32_t>(faces >> 32)),
            splat(target),
            space_.normals[static_cast<int>(patch.face)]};
  }

  /// Intersects the rays from `ray` on with the patch. Only hits closer than their current ones count.
  HWY_INLINE VectorHit intersect(const PatchPlane& plane, int ray) const {
    const Floats signed_t = rays_.to_plane(plane.axis, plane.plane, ray) * rays_.inverse(plane.axis, ray);
    const Floats t = hn::Abs(signed_t);  // Minus zero would not compare as an integer.
    const auto position = [&](const Across& along) HWY_ATTR {
      return hn::MulSub(signed_t, rays_.direction(along.axis, ray), rays_.to_plane(along.axis, along.middle, ray));
    };
    const Floats at_u = position(plane.u);
    const Floats at_v = position(plane.v);
    const Floats rounded_u = at_u + plane.rounder;
    const Floats rounded_v = at_v + plane.rounder;
    Words cell_u = hn::BitCast(kWords, rounded_u) - hn::BitCast(kWords, plane.rounder);
    Words cell_v = hn::BitCast(kWords, rounded_v) - hn::BitCast(kWords, plane.rounder);
    const Floats off_middle =
        hn::Max(hn::Abs(rounded_u - plane.rounder - at_u), hn::Abs(rounded_v - plane.rounder - at_v));
    if (HWY_UNLIKELY(!hn::AllFalse(kFloats, off_middle >= plane.sure))) {
      cell_u = hn::BitCast(kWords, exact_cell(plane.u, plane.axis, t, plane.rounder, ray));
      cell_v = hn::BitCast(kWords, exact_cell(plane.v, plane.axis, t, plane.rounder, ray));
    }

    const Words bit = hn::ShiftLeft<3>(cell_v) | cell_u;
    const Words faces = hn::IfThenElse(hn::TestBit(cell_v, splat(4u)), plane.high_faces, plane.low_faces);
    const auto on_face =
        hn::And(((cell_u | cell_v) & splat(~7u)) == splat(0u), hn::TestBit(faces >> (bit & splat(31u)), splat(1u)));
    const Lanes hit = hn::And(hn::RebindMask(kFloats, on_face),
                              hn::And(signed_t >= splat(kNearestHit<Rays>), t < load(hits_.depth[ray])));
    return {hit,
            t,
            plane.target | bit,
            hn::MulAdd(at_u, plane.per_cell, splat(0.5f)),
            hn::MulAdd(at_v, plane.per_cell, splat(0.5f)),
            plane.normal};
  }

  /// The shape of a patch whose faces are whole sides of cubes.
  struct Whole {
    HWY_INLINE void place(PatchPlane& /*plane*/) const {}
    HWY_INLINE VectorHit clipped(const VectorHit& met) const { return met; }
  };

  /// The shape of a `LoweredPatch`. If it is a top, it lies at `top`, which has been through `Rays::shifted`.
  struct Lowered {
    const LoweredPatch& patch;
    float top;
    /// How far a side reaches past the top, in cells. For an opaque one it is the rounding error, so that no ray slips
    /// between the two. A clear one has none, or a ray could cross both.
    float overlap;

    HWY_INLINE void place(PatchPlane& plane) const {
      if (plane.axis == 1) plane.plane = splat(top);
    }

    /// A side's height runs along its U axis.
    HWY_INLINE VectorHit clipped(VectorHit met) const {
      if (patch.axis() == 1) return met;
      const auto is_high = hn::TestBit(met.face, splat(32u));
      Words drop = splat(0u);
      for (int digit = 2; digit >= 0; --digit) {
        const Words half = hn::IfThenElse(is_high, splat(static_cast<std::uint32_t>(patch.drops[digit] >> 32)),
                                          splat(static_cast<std::uint32_t>(patch.drops[digit])));
        drop = drop + drop + (half >> (met.face & splat(31u)) & splat(1u));
      }
      const Floats height = met.u - hn::ConvertTo(kFloats, hn::BitCast(kInts, met.face & splat(7u)));
      const Floats end = hn::NegMulAdd(hn::ConvertTo(kFloats, hn::BitCast(kInts, drop)),
                                       splat(1.0f / Looks::kDropSteps), splat(1 + overlap));
      met.hit = hn::And(met.hit, height < end);
      return met;
    }
  };

  template <typename Shape>
  HWY_INLINE void test_patch(const ViewTree::Leaf& leaf, const Patch& patch, std::uint32_t packets,
                             const Shape& shape) {
    PatchPlane plane = plane_of(leaf, patch, patch.faces);
    shape.place(plane);
    if constexpr (kGoal == Goal::nearest_point) hits_.tests += std::popcount(packets);
    const bool at_seam = leaf.is_seam(patch);
    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        const VectorHit met = shape.clipped(intersect(plane, ray));
        if constexpr (kGoal == Goal::nearest_point) {
          stop_at(met, ray, hits_);
        } else if constexpr (kGoal == Goal::nearest) {
          store_if(met.hit, met.depth, hits_.depth[ray]);
          store_if(met.hit, met.face, hits_.face[ray]);
        } else {
          store_if(met.hit, splat(0.0f), hits_.depth[ray]);
          if (at_seam) store_if(met.hit, splat(leaf.cell_size), hits_.seam_height[ray]);
        }
      }
    }
  }

  /// Water that continues in the next chunk has no face there. But a finer tier's water may stand lower, and leave a
  /// seam.
  template <typename Shape>
  HWY_INLINE void test_clear_patch(const ViewTree::Leaf& leaf, const Patch& patch, std::uint32_t packets,
                                   const Shape& shape) {
    const std::uint64_t inner = patch.faces & leaf.inner_faces(patch);
    for (const bool is_step : {false, true}) {
      const std::uint64_t faces = is_step ? inner : patch.faces & ~inner;
      if (faces == 0 || (is_step && !leaf.is_seam(patch))) continue;
      PatchPlane plane = plane_of(leaf, patch, faces);
      shape.place(plane);
      hits_.targets.back().is_clear = true;
      hits_.targets.back().is_step = is_step;
      if (is_step) plane.normal = space_.normals[static_cast<int>(Face::positive_y)];
      for (const int packet : SetBits(packets)) {
        for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
          VectorHit met = shape.clipped(intersect(plane, ray));
          met.face = hn::IfThenElse(hn::RebindMask(kWords, met.hit), met.face, plane.target);
          if (!hn::AllFalse(kFloats, met.hit)) add_transparent_hit(met, ray, hits_);
        }
      }
    }
  }

  /// A horizontal patch lies at the plane `top`, which has been through `Rays::shifted`. An upright one covers only a
  /// span of each cell's height, which runs along its U axis.
  HWY_INLINE void test_fluid_patch(const ViewTree::Leaf& leaf, const FluidPatch& patch, float top,
                                   std::uint32_t packets) {
    PatchPlane plane = plane_of(leaf, patch, patch.faces);
    hits_.targets.back().is_clear = true;
    const bool is_upright = patch.axis() != 1;
    if (!is_upright) plane.plane = splat(top);
    const Floats low = splat(patch.low > 0 ? patch.low : -kInfinity);
    const Floats high = splat(patch.high < 1 ? patch.high : kInfinity);
    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        VectorHit met = intersect(plane, ray);
        if (is_upright) {
          const Floats height = met.u - hn::ConvertTo(kFloats, hn::BitCast(kInts, met.face & splat(7u)));
          met.hit = hn::And(met.hit, hn::And(height >= low, height < high));
        }
        if (hn::AllFalse(kFloats, met.hit)) continue;
        met.face = hn::IfThenElse(hn::RebindMask(kWords, met.hit), met.face, plane.target);
        if (patch.is_opaque) {
          stop_at(met, ray, hits_);
        } else {
          add_transparent_hit(met, ray, hits_);
        }
      }
    }
    if (patch.is_opaque) update_farthest(hits_, packets);
  }

  /// These are the 33 planes of the current leaf on each axis, before and after `Rays::shifted`.
  std::array<Aligned<float, kChunkSize + 16>, 3> planes_;
  std::array<Aligned<float, kChunkSize + 16>, 3> shifted_;
  float cell_size_ = 1;
  float per_cell_ = 1;
  float error_ = 0;  ///< This bounds the rounding of a position in the current leaf.
  float sure_ = 0;   ///< A position nearer than this to the middle of a cell is in it, whatever the rounding.
  const Rays& rays_;
  const Space& space_;
  TileHits& hits_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
