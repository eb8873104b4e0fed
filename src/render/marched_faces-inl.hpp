// Looks up the colour and the ambient occlusion of the faces that marching rays hit. Hardly two rays share such a face,
// so it goes ray by ray. Compiled once for each target.

#if defined(CAIRN_RENDER_MARCHED_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_MARCHED_FACES_INL
#undef CAIRN_RENDER_MARCHED_FACES_INL
#else
#define CAIRN_RENDER_MARCHED_FACES_INL
#endif

#include "render/tile-inl.hpp"
#include "view/face_color.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Picks the nine cells in front of a face out of a cell's neighbourhood, which has a byte for each column at 4 x + z,
/// and a bit for each y.
struct FrontLayer {
  Aligned<std::uint8_t, 16> bytes;
  Aligned<std::uint8_t, 16> bits;
};

inline constexpr auto kFrontLayers = [] {
  std::array<FrontLayer, 6> layers{};
  for (int face = 0; face < 6; ++face) {
    layers[face].bits.fill(1);
    for (int i = 0; i < 9; ++i) {
      std::array at{1, 1, 1};
      at[face / 2] = face % 2 * 2;
      at[kAxisU[face / 2]] = i % 3;
      at[kAxisV[face / 2]] = i / 3;
      layers[face].bytes[i] = static_cast<std::uint8_t>(4 * at[0] + at[2]);
      layers[face].bits[i] = static_cast<std::uint8_t>(1 << at[1]);
    }
  }
  return layers;
}();

/// This table finds a cell in or around a chunk. It has a term for each axis and each coordinate from -1 to 32. The
/// three terms add up to the cell's `cell_number`, plus `kBrickCells` times the sum of its `kBrickCodes`.
inline constexpr auto kCellCodes = [] {
  std::array<std::array<std::uint32_t, kChunkSize + 2>, 3> codes{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int at = -1; at <= kChunkSize; ++at) {
      const Vec3i cell(axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
      codes[axis][at + 1] = kBrickCells * kBrickCodes[axis][(at >> kBrickShift) + 1] + cell_number(cell);
    }
  }
  return codes;
}();

class MarchedFaces {
 public:
  /// Finds the colour word of each plain face. Any other hit, or with `as_patches` every hit, becomes one on a patch of
  /// a single face, for `TileFaces` to look up. Returns the packets that have such hits, or others that it must look
  /// up. `packets` are those with any hit.
  HWY_NOINLINE HWY_FLATTEN std::uint32_t resolve(TileHits& hits, std::uint32_t packets, bool lit, bool as_patches) {
    std::uint32_t others = list_hits(hits, packets);
    const std::span listed = std::span(hits_).first(count_);
    if (listed.empty()) return others;

    prefetch_bricks(hits);
    for (MarchedHit& hit : listed) hit.color = as_patches ? kNotPlain : color_of(hit);
    if (lit) add_shades(listed);
    for (std::size_t patches = 0; const MarchedHit& hit : listed) {
      if (HWY_LIKELY(hit.color != kNotPlain)) continue;
      make_patch(hits, hit.ray, patches_[patches++]);
      others |= 1u << hit.ray / kPacketRays;
    }
    return others;
  }

  HWY_INLINE void write_colors(PerRay<std::uint32_t>& colors) const {
    for (const MarchedHit& hit : std::span(hits_).first(count_)) {
      if (HWY_LIKELY(hit.color != kNotPlain)) colors[hit.ray] = hit.color;
    }
  }

 private:
  /// A face whose colour word happens to have this value just takes the slower way.
  static constexpr std::uint32_t kNotPlain = ~0u;

  /// Holds what the hits on one target share.
  struct MarchedChunk {
    const Chunk* voxels = nullptr;  ///< This is null for a target that is not marched.
    const Looks* looks = nullptr;
    const ChunkColumns* columns = nullptr;
    const ViewTree::Leaf* leaf = nullptr;
    ViewTree* tree = nullptr;
    std::uint64_t bricks = 0;
  };

  struct MarchedHit {
    const MarchedChunk* chunk;
    MarchedFace face;
    std::uint32_t color;
    int ray;
  };

  /// Returns the packets that have hits which are not listed.
  HWY_INLINE std::uint32_t list_hits(const TileHits& hits, std::uint32_t packets) {
    count_ = 0;
    chunks_.resize(hits.targets.size());
    std::size_t marched = 0;
    for (std::size_t place = 0; place < chunks_.size(); ++place) {
      const Target& target = hits.targets[place];
      chunks_[place].voxels = nullptr;
      if (!target.is_marched) continue;
      ++marched;
      const ResidentChunk& resident = *target.leaf->site->resident;
      chunks_[place] = {&resident.chunk, resident.looks.get(), &target.space->tree->columns(*target.leaf), target.leaf,
                        target.space->tree};
    }
    if (marched == 0) return packets;
    std::size_t count = 0;
    for (int ray = 0; ray < kTileRays; ++ray) {
      MarchedHit& hit = hits_[count];
      hit.chunk = &chunks_[hits.face[ray] / 64];
      hit.face = {hits.marched[ray]};
      hit.ray = ray;
      count += hit.chunk->voxels != nullptr ? 1 : 0;
    }
    count_ = count;
    return marched + 1 == chunks_.size() ? 0 : packets;
  }

  /// Fetches the bricks of all hits together, so that their cache misses overlap.
  HWY_INLINE void prefetch_bricks(const TileHits& hits) {
    for (const MarchedHit& hit : std::span(hits_).first(count_)) {
      const int brick = hit.face.brick();
      chunks_[hits.face[hit.ray] / 64].bricks |= std::uint64_t{1} << brick;
      if (hit.chunk->looks == nullptr) continue;
      prefetch_bytes(hit.chunk->looks->channels[hit.face.side()].identity(), 8 * brick, 8 * brick + 1);
    }
    for (const MarchedChunk& chunk : chunks_) {
      for (const int brick : SetBits(chunk.voxels != nullptr ? chunk.bricks : 0)) {
        prefetch_bytes(chunk.voxels->identity(), 8 * brick, 8 * brick + 1);
        prefetch_bytes(chunk.leaf->site->resident->solid[brick], -16, 304);
      }
    }
    for (const MarchedHit& hit : std::span(hits_).first(count_)) {
      if (hit.chunk->looks == nullptr) continue;
      prefetch_bytes(hit.chunk->looks->channels[hit.face.side()].brick(hit.face.brick()).words(Layer::present), 32, 97);
    }
  }

  static HWY_INLINE std::uint32_t color_of(const MarchedHit& hit) {
    const Vec3i cell = hit.face.cell();
    Voxel voxel = hit.chunk->looks != nullptr ? hit.chunk->looks->channels[hit.face.side()].at(cell) : Voxel{};
    if (voxel.is_air()) voxel = hit.chunk->voxels->at(cell);
    if (HWY_LIKELY(voxel.is_colored() || voxel.is_derived())) return voxel.bits() & 0xFFFFFF;
    if (!voxel.is_material()) return kNotPlain;
    const RenderMaterial& material =
        hit.chunk->tree->render_materials().of(voxel.material_id(), hit.chunk->leaf->place.tier);
    return material.emission > 0 || !material.variants.empty() ? kNotPlain : pack_color(material.color);
  }

  /// Faces at the edge of their chunk are set aside, so that no branch depends on where a face is.
  static HWY_INLINE void add_shades(std::span<MarchedHit> listed) {
    std::array<MarchedHit*, kTileRays + 1> at_edge;
    std::size_t count = 0;
    for (MarchedHit& hit : listed) {
      const bool is_inner = kLanes > 1 && hit.face.is_inner();
      at_edge[count] = &hit;
      count += is_inner ? 0 : 1;
      hit.color |= is_inner ? inner_shades(*hit.chunk->columns, hit.face) << 24 : 0;
    }
    for (MarchedHit* hit : std::span(at_edge).first(count)) {
      const std::uint32_t front = front_layer(*hit->chunk, hit->face);
      // Only a seam between tiers shows a face that the next chunk covers.
      const bool is_covered = (front & 16) != 0 && hit->face.is_on_chunk_side();
      hit->color |= is_covered ? kNotPlain : std::uint32_t{kCornerShades[front]} << 24;
    }
  }

  /// It is safe for any face, but valid only for one that `is_inner`.
  static HWY_INLINE std::uint32_t inner_shades([[maybe_unused]] const ChunkColumns& columns,
                                               [[maybe_unused]] MarchedFace face) {
    std::uint64_t solid = 0;
#if HWY_TARGET != HWY_SCALAR
    constexpr hn::Full128<std::uint32_t> kFour;
    constexpr hn::Full128<std::uint8_t> kBytes;
    const auto row = [&](int z) HWY_ATTR {
      const int first = (face.column() + z * kChunkSize - 1) & (kChunkSize * kChunkSize - 1);
      const auto words = hn::LoadU(kFour, &columns.solid[first]);
      return hn::ShiftRightSame(words, (face.coordinate(1) - 1) & (kChunkSize - 1)) & hn::Set(kFour, 7);
    };
    const auto around = hn::BitCast(kBytes, row(-1) | hn::ShiftLeft<8>(row(0)) | hn::ShiftLeft<16>(row(1)));
    const FrontLayer& layer = kFrontLayers[face.side()];
    const auto front = hn::TableLookupBytes(around, hn::Load(kBytes, layer.bytes.data()));
    hn::StoreMaskBits(kBytes, hn::TestBit(front, hn::Load(kBytes, layer.bits.data())),
                      reinterpret_cast<std::uint8_t*>(&solid));
#endif
    return kCornerShades[solid & 511];
  }

  /// Returns a bit for each solid cell of the nine in front of any face.
  static HWY_INLINE std::uint32_t front_layer(const MarchedChunk& chunk, MarchedFace face) {
    const int axis = face.side() / 2;
    const std::uint32_t layer = kCellCodes[axis][face.coordinate(axis) + face.side() % 2 * 2];
    const std::uint32_t* us = &kCellCodes[kAxisU[axis]][face.coordinate(kAxisU[axis])];
    const std::uint32_t* vs = &kCellCodes[kAxisV[axis]][face.coordinate(kAxisV[axis])];
    std::uint32_t solid = 0;
    HWY_UNROLL(9)
    for (int i = 0; i < 9; ++i) {
      const std::uint32_t code = layer + us[i % 3] + vs[i / 3];
      const ResidentChunk& holder = chunk.tree->neighbor(*chunk.leaf, static_cast<int>(code / kChunkCells));
      const std::uint64_t word = holder.solid[code / kBrickCells % kChildren][code / 64 % kBrickSize];
      solid |= static_cast<std::uint32_t>(word >> code % 64 & 1) << i;
    }
    return solid;
  }

  static HWY_NOINLINE void make_patch(TileHits& hits, int ray, Patch& patch) {
    const MarchedFace face{hits.marched[ray]};
    const Vec3i cell = face.cell();
    const int axis = face.side() / 2;
    const glm::ivec2 within = glm::ivec2(cell[kAxisU[axis]], cell[kAxisV[axis]]) & (kBrickSize - 1);
    const int bit = 8 * within.y + within.x;
    patch = Patch::of(std::uint64_t{1} << bit, static_cast<Face>(face.side()), cell & -kBrickSize,
                      cell[axis] & (kBrickSize - 1));
    Target target = hits.targets[hits.face[ray] / 64];
    target.patch = &patch;
    target.is_marched = false;
    hits.face[ray] = static_cast<std::uint32_t>(64 * hits.targets.size() + bit);
    hits.u[ray] += static_cast<float>(within.x);
    hits.v[ray] += static_cast<float>(within.y);
    hits.targets.push_back(target);
  }

  std::vector<MarchedChunk> chunks_;  ///< One for each target.
  std::array<MarchedHit, kTileRays + 1> hits_;
  std::size_t count_ = 0;
  std::array<Patch, kTileRays> patches_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
