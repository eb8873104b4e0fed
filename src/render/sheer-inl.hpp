// Intersects a tile's rays with the sheer cells of one chunk, cube by cube. Compiled once for each target.

#if defined(CAIRN_RENDER_SHEER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_SHEER_INL
#undef CAIRN_RENDER_SHEER_INL
#else
#define CAIRN_RENDER_SHEER_INL
#endif

#include "render/beams-inl.hpp"
#include "render/transparent_hits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

template <typename Rays>
class SheerCaster {
 public:
  HWY_INLINE SheerCaster(const Rays& rays, const Space& space, const ViewTree::Leaf& leaf, TileHits& hits)
      : rays_(rays), space_(space), leaf_(leaf), hits_(hits) {}

  /// `make_rays` must have been called for `packets`.
  HWY_NOINLINE HWY_FLATTEN void cast(std::uint32_t packets) {
    for (const SheerGroup& group : leaf_.sheer) {
      for (int first = 0; first < group.count; first += kLanes) {
        // Each lane gets a bit for each packet whose beam meets its cell.
        const Words meeting = packets_meeting_cells(group, first, packets);
        Aligned<std::uint32_t, SheerGroup::kCells> by_lane;
        store(meeting, by_lane[0]);
        const std::uint32_t lanes = bits_of(hn::RebindMask(kFloats, meeting != splat(0u)));
        for (const int lane : SetBits(lanes & ((1u << (group.count - first)) - 1)))
          test_cell(group, first + lane, by_lane[lane]);
      }
    }
  }

 private:
  HWY_INLINE Words packets_meeting_cells(const SheerGroup& group, int first, std::uint32_t packets) const {
    Triples near;
    Triples far;
    for (int axis = 0; axis < 3; ++axis) {
      const auto planes = [&](int number) HWY_ATTR {
        return rays_.shifted(axis, hn::MulAdd(load(group.coordinates[axis][first]), splat(leaf_.cell_size),
                                              splat(plane_of(Vec3i(0), axis, number))));
      };
      near[axis] = planes(rays_.octant().near_plane(axis));
      far[axis] = planes(rays_.octant().far_plane(axis));
    }
    Words meeting = splat(0u);
    for (const int packet : SetBits(packets)) {
      Floats enter = splat(0.0f);
      Floats leave = splat(hits_.farthest[packet]);
      for (int axis = 0; axis < 3; ++axis) {
        enter = hn::Max(enter, rays_.packet_enters(axis, near[axis], packet));
        leave = hn::Min(leave, rays_.packet_leaves(axis, far[axis], packet));
      }
      meeting = meeting | hn::IfThenElseZero(hn::RebindMask(kWords, enter < leave), splat(1u << packet));
    }
    return meeting;
  }

  HWY_INLINE float plane_of(Vec3i cell, int axis, int number) const {
    return leaf_.corner[axis] + static_cast<float>(cell[axis] + (number >= 3 ? 1 : 0)) * leaf_.cell_size;
  }

  /// Whether a face shows. On a side of the chunk, it does not if a cell of the same opacity lies beyond.
  HWY_INLINE bool shows(const SheerGroup& group, int number, int face) const {
    if ((group.open_faces[number] >> face & 1) == 0) return false;
    const Vec3i beyond = group.cell(number) + normal(static_cast<Face>(face));
    if (HWY_LIKELY(chunk_of(beyond) == Vec3i(0) || (leaf_.seams >> face & 1) != 0)) return true;
    const MaterialTable& materials = space_.tree->render_materials();
    const Voxel next = space_.tree->chunk_around(leaf_, beyond).shown_at(beyond, materials);
    return materials.medium(next, leaf_.place.tier) != group.colors[number].a;
  }

  HWY_INLINE void test_cell(const SheerGroup& group, int number, std::uint32_t packets) {
    const Vec3i cell = group.cell(number);
    const auto target = static_cast<std::uint32_t>(64 * hits_.targets.size());
    const std::size_t layers = hits_.transparent_hits.size();
    hits_.tests += std::popcount(packets);
    Planes<float> planes;
    for (int axis = 0; axis < 3; ++axis) {
      planes[axis] = plane_of(cell, axis, rays_.octant().near_plane(axis));
      planes[axis + 3] = plane_of(cell, axis, rays_.octant().far_plane(axis));
    }
    for (const int packet : SetBits(packets)) {
      for (int ray = packet * kPacketRays; ray < (packet + 1) * kPacketRays; ray += kLanes) {
        const auto reaches = [&](int axis, int which) HWY_ATTR {
          return (splat(planes[which]) - rays_.origin(axis, ray)) * rays_.inverse(axis, ray);
        };
        Triples near;
        Floats leave = load(hits_.depth[ray]);
        for (int axis = 0; axis < 3; ++axis) {
          near[axis] = reaches(axis, axis);
          leave = hn::Min(leave, reaches(axis, axis + 3));
        }
        const Floats enter = hn::Max(hn::Max(near[0], near[1]), near[2]);
        Lanes left = hn::And(enter >= splat(0.0f), enter < leave);
        // Of tied planes, the ray crosses that of the highest axis last.
        for (int axis = 2; axis >= 0 && !hn::AllFalse(kFloats, left); --axis) {
          const Lanes hit = hn::And(left, near[axis] == enter);
          left = hn::AndNot(hit, left);
          const int face = 2 * axis + side_met(rays_, axis);
          if (hn::AllFalse(kFloats, hit) || !shows(group, number, face)) continue;
          add_transparent_hit({hit, hn::Abs(enter), splat(target), splat(0.0f), splat(0.0f), space_.normals[face]}, ray,
                              hits_);
        }
      }
    }
    if (hits_.transparent_hits.size() == layers) return;
    Target& added = hits_.targets.emplace_back();
    added.space = &space_;
    added.leaf = &leaf_;
    added.inside = group.colors[number];
    added.tier = static_cast<std::uint8_t>(leaf_.place.tier);
  }

  const Rays& rays_;
  const Space& space_;
  const ViewTree::Leaf& leaf_;
  TileHits& hits_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
