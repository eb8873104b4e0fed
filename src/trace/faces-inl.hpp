// Finds what the faces that a tile hit look like, once for each face however many rays hit it. Compiled once for each
// target, for its bit instructions.

#if defined(CAIRN_TRACE_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_TRACE_FACES_INL
#undef CAIRN_TRACE_FACES_INL
#else
#define CAIRN_TRACE_FACES_INL
#endif

#include "trace/face_look.hpp"
#include "trace/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

class TileFaces {
 public:
  /// With `lit`, normals and occlusion as well as colours.
  void resolve(const TileHits& hits, bool lit, bool show_tiers) {
    const int count = pick_one_ray_a_face(hits);
    for (int i = 0; i < count; ++i) {
      const int ray = picked_[i];
      const Target& target = hits.targets[hits.face[ray] / 64];
      Color color = target.color;
      std::uint32_t shape = 0;
      if (target.patch != nullptr) {
        const Vec3i cell = target.patch->cell(static_cast<int>(hits.face[ray] % 64));
        color = color_of(*target.space->tree, *target.leaf, cell);
        if (lit) shape = shape_of(*target.space, *target.leaf, *target.patch, cell);
      }
      albedo_[ray] = pack_albedo(show_tiers ? tinted(color, target.tier) : color);
      shape_[ray] = shape;
    }
  }

  /// For the rays from `ray` on, as face_look.hpp packs them. They mean nothing for a miss.
  HWY_INLINE Words albedo(int ray) const { return hn::GatherIndex(kWords, albedo_.data(), load(stand_in_[ray])); }
  HWY_INLINE Words shape(int ray) const { return hn::GatherIndex(kWords, shape_.data(), load(stand_in_[ray])); }

 private:
  /// The last ray to hit a face stands in for the others. No branch here depends on the picture.
  HWY_INLINE int pick_one_ray_a_face(const TileHits& hits) {
    if (last_ray_.size() < 64 * hits.targets.size()) last_ray_.resize(128 * hits.targets.size());
    std::uint8_t* const last_ray = last_ray_.data();
    for (int ray = 0; ray < kTileRays; ++ray) last_ray[hits.face[ray]] = static_cast<std::uint8_t>(ray);
    for (int ray = 0; ray < kTileRays; ++ray) stand_in_[ray] = last_ray[hits.face[ray]];
    int count = 0;
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      const Ints rays = hn::Iota(kInts, ray);
      const auto own = hn::And(load(stand_in_[ray]) == rays, hn::RebindMask(kInts, load(hits.face[ray]) != splat(0u)));
      hn::StoreU(hn::Compress(rays, own), kInts, &picked_[count]);
      count += static_cast<int>(hn::CountTrue(kInts, own));
    }
    return count;
  }

  static HWY_INLINE Color color_of(ViewTree& tree, const ViewTree::Leaf& leaf, Vec3i cell) {
    const auto color = leaf.surface->chunk.at(cell).color(tree.world().materials());
    return HWY_LIKELY(color) ? *color : color_of_buried(tree, leaf, cell);
  }

  static HWY_INLINE std::uint32_t shape_of(const Space& space, const ViewTree::Leaf& leaf, const Patch& patch,
                                           Vec3i cell) {
    // The 3x3 cells that lie before the face.
    const int axis = patch.axis();
    const std::uint32_t layer = kCellCodes[axis][patch.planes[axis] + static_cast<int>(patch.face) % 2];
    const std::uint32_t* us = &kCellCodes[kAxisU[axis]][cell[kAxisU[axis]]];
    const std::uint32_t* vs = &kCellCodes[kAxisV[axis]][cell[kAxisV[axis]]];
    std::uint32_t opaque = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      const std::uint32_t code = layer + us[i % 3] + vs[i / 3];
      const ChunkSurface& chunk = space.tree->neighbor(leaf, static_cast<int>(code >> 15));
      opaque |= static_cast<std::uint32_t>(chunk.opaque[code >> 9 & 63][code >> 6 & 7] >> (code & 63) & 1) << i;
    }
    return space.normals[static_cast<int>(patch.face)] | std::uint32_t{kCornerShade[opaque]} << 24;
  }

  PerRay<std::int32_t> stand_in_;
  PerRay<std::uint32_t> albedo_{};
  PerRay<std::uint32_t> shape_{};
  Aligned<std::int32_t, kTileRays + kPacketRays> picked_;
  std::vector<std::uint8_t> last_ray_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
