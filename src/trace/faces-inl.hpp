// Finds what the faces that a tile hit look like, once for each face however many rays hit it. Compiled once for each
// target, for its bit instructions.

#if defined(CAIRN_TRACE_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_TRACE_FACES_INL
#undef CAIRN_TRACE_FACES_INL
#else
#define CAIRN_TRACE_FACES_INL
#endif

#include <cstring>

#include "trace/face_look.hpp"
#include "trace/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Bit `bit` of each of 64 bytes.
HWY_INLINE std::uint64_t bit_of_each(const std::uint8_t* bytes, int bit) {
  constexpr hn::CappedTag<std::uint8_t, 64> kBytes;
  const auto wanted = hn::Set(kBytes, static_cast<std::uint8_t>(1 << bit));
  std::uint64_t all = 0;
  for (std::size_t first = 0; first < 64; first += hn::Lanes(kBytes)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kBytes, hn::TestBit(hn::LoadU(kBytes, bytes + first), wanted),
                      reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << first;
  }
  return all;
}

/// One plane of a brick's mask, in the bit order of a patch.
template <int Axis>
HWY_INLINE std::uint64_t slice_of(const std::uint64_t* mask, int plane) {
  const auto* columns = reinterpret_cast<const std::uint8_t*>(mask);
  std::uint64_t slice = 0;
  if constexpr (Axis == 0) {
    for (int z = 0; z < kBrickSize; ++z) slice |= std::uint64_t{columns[8 * z + plane]} << (8 * z);
  } else if constexpr (Axis == 1) {
    slice = bit_of_each(columns, plane);
  } else {
    slice = mask[plane];
  }
  return slice;
}

/// The opaque cells in the layer before a patch, with a border of one: rows v from -1 to 8, bits u from -1 to 8. It
/// holds only around the faces that it was made for.
class Occluders {
 public:
  HWY_INLINE Occluders(ViewTree& tree, const ViewTree::Leaf& leaf, const Patch& patch, std::uint64_t faces) {
    if (patch.axis() == 1) {
      read<1>(tree, leaf, patch, faces);
    } else if (patch.axis() == 0) {
      read<0>(tree, leaf, patch, faces);
    } else {
      read<2>(tree, leaf, patch, faces);
    }
  }

  HWY_INLINE bool none() const { return none_; }

  /// Of the face with this bit in the patch.
  HWY_INLINE std::uint32_t corner_shades(int bit) const {
    const std::uint32_t around = windows_[bit >> 3] >> (bit & 7) & 0x701C07;
    return kCornerShades[(around | around >> 7 | around >> 14) & 511];
  }

 private:
  template <int Axis>
  HWY_INLINE void read(ViewTree& tree, const ViewTree::Leaf& leaf, const Patch& patch, std::uint64_t faces) {
    const int layer = patch.planes[Axis] + static_cast<int>(patch.face) % 2 - 1;
    const std::uint32_t across = kBrickCodes[Axis][(layer >> kBrickShift) + 1];
    // A neighbour that no face borders on is likely to be out of the cache, so the middle brick is read in its place.
    const auto codes = [&](int axis, std::uint64_t first_edge, std::uint64_t last_edge) HWY_ATTR {
      const std::uint32_t* middle = &kBrickCodes[axis][(patch.planes[axis] >> kBrickShift) + 1];
      return std::array{middle[(faces & first_edge) != 0 ? -1 : 0], middle[0],
                        middle[(faces & last_edge) != 0 ? 1 : 0]};
    };
    const auto us = codes(kAxisU[Axis], 0x0101010101010101, 0x8080808080808080);
    const auto vs = codes(kAxisV[Axis], 0x00000000000000FF, 0xFF00000000000000);
    std::array<std::uint64_t, 9> slices;
    std::uint64_t any = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      const std::uint32_t code = across + us[i % 3] + vs[i / 3];
      slices[i] = slice_of<Axis>(tree.neighbor(leaf, static_cast<int>(code / 64)).opaque[code % 64], layer & 7);
      any |= slices[i];
    }
    none_ = any == 0;
    if (none_) return;

    const auto row = [&](int first, int v) HWY_ATTR {
      const auto byte = [&](int i) HWY_ATTR { return static_cast<std::uint32_t>(slices[first + i] >> (8 * v) & 0xFF); };
      return byte(0) >> 7 | byte(1) << 1 | (byte(2) & 1) << 9;
    };
    std::uint32_t window = row(0, 7) << 10 | row(3, 0) << 20;
#pragma GCC unroll 8
    for (int v = 0; v < kBrickSize; ++v)
      windows_[v] = window = window >> 10 | (v < 7 ? row(3, v + 1) : row(6, 0)) << 20;
  }

  std::array<std::uint32_t, kBrickSize> windows_;  ///< Rows v - 1, v and v + 1, ten bits each.
  bool none_ = true;
};

class TileFaces {
 public:
  /// With `lit`, occlusion as well as colours.
  HWY_FLATTEN void resolve(TileHits& hits, bool lit, bool show_tiers) {
    if (const std::size_t faces = 64 * hits.targets.size(); looks_.size() < faces) {
      looks_.resize(2 * faces);
      hit_.resize(2 * faces);
    }
    std::uint8_t* const hit = hit_.data();
    for (const std::uint32_t face : hits.face) hit[face] = 1;

    // Listing the targets first lets their bricks come from memory side by side.
    struck_.resize(hits.targets.size());
    std::size_t count = 0;
    for (std::size_t place = 1; place < hits.targets.size(); ++place) {
      struck_[count] = {place, take_marks(&hit[64 * place])};
      count += struck_[count].faces != 0 ? 1 : 0;
    }
    const std::span struck = std::span(struck_).first(count);
    for (const Struck& one : struck) prefetch_brick(hits.targets[one.place]);

    for (const auto& [place, faces] : struck) {
      const Target& target = hits.targets[place];
      std::uint32_t* const looks = &looks_[64 * place];
      if (target.patch == nullptr) {
        looks[0] = pack_color(target.color);
      } else {
        find_colors(target, faces, looks);
        if (lit) add_shades(hits, place, faces, looks);
      }
      for (const int bit : SetBits(show_tiers ? faces : 0)) looks[bit] = tinted(looks[bit], target.tier);
    }
  }

  /// For each of `faces`, as face_look.hpp packs it. It means nothing for a miss.
  HWY_INLINE Words look(Words faces) const { return hn::GatherIndex(kWords, looks_.data(), hn::BitCast(kInts, faces)); }

 private:
  struct Struck {
    std::size_t place;  ///< In `TileHits::targets`.
    std::uint64_t faces;
  };

  static HWY_INLINE void prefetch_brick(const Target& target) {
    if (target.patch == nullptr) return;
    const int brick = PatchCells(*target.patch).brick;
    const auto* mask = reinterpret_cast<const char*>(target.leaf->site->resident->opaque[brick]);
    for (int byte = -16; byte < 256; byte += 64) __builtin_prefetch(mask + byte);
  }

  /// Turns 64 bytes into bits, and clears them.
  static HWY_INLINE std::uint64_t take_marks(std::uint8_t* marks) {
    const std::uint64_t bits = bit_of_each(marks, 0);
    std::memset(marks, 0, 64);
    return bits;
  }

  static HWY_INLINE void find_colors(const Target& target, std::uint64_t faces, std::uint32_t* HWY_RESTRICT looks) {
    const PatchCells cells(*target.patch);
    const Brick brick = target.leaf->site->resident->chunk.brick(cells.brick);
    const std::span<const Material> materials = target.space->tree->world().materials();
    for (const int bit : SetBits(faces)) {
      const int cell = cells.behind(bit);
      const Voxel voxel = brick.at(cell);
      if (HWY_LIKELY(voxel.is_colored() || voxel.is_derived())) {
        looks[bit] = voxel.bits() & 0xFFFFFF;
      } else if (voxel.is_material()) {
        looks[bit] = pack_color(materials[voxel.material_id()].color);
      } else {
        looks[bit] = color_of_buried(*target.space->tree, *target.leaf, cells.brick, cell);
      }
    }
  }

  static HWY_INLINE void add_shades(TileHits& hits, std::size_t place, std::uint64_t faces, std::uint32_t* looks) {
    const Target& target = hits.targets[place];
    const std::uint64_t covered = faces & covered_faces(target);
    for (const int bit : SetBits(covered)) hide_seam(hits, place, bit);
    const Occluders occluders(*target.space->tree, *target.leaf, *target.patch, faces);
    if (occluders.none()) return;
    for (const int bit : SetBits(faces & ~covered)) looks[bit] |= occluders.corner_shades(bit) << 24;
  }

  /// Those of a patch's faces that have a visible cell right before them, as only a chunk's side can.
  static HWY_INLINE std::uint64_t covered_faces(const Target& target) {
    const Patch& patch = *target.patch;
    if (HWY_LIKELY(patch.planes[patch.axis()] % kChunkSize != 0)) return 0;
    const Vec3i step = normal(patch.face);
    const Chunk& beyond = target.space->tree->neighbor(*target.leaf, 13 + step.x + 3 * step.y + 9 * step.z).chunk;
    const Vec3i brick = child_position(PatchCells(patch).brick) + step;
    const std::uint64_t* mask = beyond.brick(child_number(brick)).words(Layer::visible);
    const int plane = step[patch.axis()] > 0 ? 0 : kBrickSize - 1;
    if (patch.axis() == 1) return slice_of<1>(mask, plane);
    return patch.axis() == 0 ? slice_of<0>(mask, plane) : slice_of<2>(mask, plane);
  }

  /// A face that its own tier covers shows only as a step between two tiers. Lit as a step it would draw a line across
  /// the land, so it is lit as the surface that it belongs to.
  static HWY_NOINLINE void hide_seam(TileHits& hits, std::size_t place, int bit) {
    const Target& target = hits.targets[place];
    const PatchCells cells(*target.patch);
    const Face side = open_side(*target.space->tree, *target.leaf, cells.brick, cells.behind(bit));
    const Words face = splat(static_cast<std::uint32_t>(64 * place + bit));
    for (int ray = 0; ray < kTileRays; ray += kLanes) {
      store_if(hn::RebindMask(kFloats, load(hits.face[ray]) == face),
               splat(target.space->normals[static_cast<int>(side)]), hits.normal[ray]);
    }
  }

  std::vector<Struck> struck_;

  // Both by `TileHits::face`.
  std::vector<std::uint8_t> hit_;
  std::vector<std::uint32_t> looks_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
