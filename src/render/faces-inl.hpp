// Looks up the colour, occlusion and material of the faces that a tile hit, once for each face however many rays hit
// it. Compiled once for each target, for its bit instructions.

#if defined(CAIRN_RENDER_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_FACES_INL
#undef CAIRN_RENDER_FACES_INL
#else
#define CAIRN_RENDER_FACES_INL
#endif

#include <cstring>

#include "render/tile-inl.hpp"
#include "view/face_color.hpp"
#include "world/terrain_water.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Collects bit `bit` of each of 64 bytes into a word.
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

/// Extracts one plane of a brick's mask, in the bit order of a patch.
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

/// Holds the solid cells in the layer in front of a patch, for ambient occlusion. It has a border of one cell, so u and
/// v run from -1 to 8. It is valid only around the faces that it was made for.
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

  /// Returns the occlusion at the corners of the face with this bit in the patch.
  HWY_INLINE std::uint32_t corner_shades(int bit) const {
    const std::uint32_t around = windows_[bit >> 3] >> (bit & 7) & 0x701C07;
    return kCornerShades[(around | around >> 7 | around >> 14) & 511];
  }

 private:
  template <int Axis>
  HWY_INLINE void read(ViewTree& tree, const ViewTree::Leaf& leaf, const Patch& patch, std::uint64_t faces) {
    const int layer = patch.planes[Axis] + static_cast<int>(patch.face) % 2 - 1;
    const std::uint32_t across = kBrickCodes[Axis][(layer >> kBrickShift) + 1];
    // A neighbour that no face borders on would probably be a cache miss, so the middle brick is read instead.
    const auto codes = [&](int axis, std::uint64_t first_edge, std::uint64_t last_edge) HWY_ATTR {
      const std::uint32_t* middle = &kBrickCodes[axis][(patch.planes[axis] >> kBrickShift) + 1];
      return std::array{middle[(faces & first_edge) != 0 ? -1 : 0], middle[0],
                        middle[(faces & last_edge) != 0 ? 1 : 0]};
    };
    const auto us = codes(kAxisU[Axis], 0x0101010101010101, 0x8080808080808080);
    const auto vs = codes(kAxisV[Axis], 0x00000000000000FF, 0xFF00000000000000);
    std::array<std::uint64_t, 9> slices;
    std::uint64_t any = 0;
    HWY_UNROLL(9)
    for (int i = 0; i < 9; ++i) {
      const std::uint32_t code = across + us[i % 3] + vs[i / 3];
      slices[i] = slice_of<Axis>(tree.neighbor(leaf, static_cast<int>(code / 64)).solid[code % 64], layer & 7);
      any |= slices[i];
    }
    none_ = any == 0;
    if (none_) return;

    const auto row = [&](int first, int v) HWY_ATTR {
      const auto byte = [&](int i) HWY_ATTR { return static_cast<std::uint32_t>(slices[first + i] >> (8 * v) & 0xFF); };
      return byte(0) >> 7 | byte(1) << 1 | (byte(2) & 1) << 9;
    };
    std::uint32_t window = row(0, 7) << 10 | row(3, 0) << 20;
    HWY_UNROLL(8)
    for (int v = 0; v < kBrickSize; ++v)
      windows_[v] = window = window >> 10 | (v < 7 ? row(3, v + 1) : row(6, 0)) << 20;
  }

  std::array<std::uint32_t, kBrickSize> windows_;  ///< Each holds rows v - 1, v and v + 1, in ten bits each.
  bool none_ = true;
};

class TileFaces {
 public:
  /// Looks up the colour of each face that `packets` hit and, if `lit`, its ambient occlusion.
  HWY_FLATTEN void resolve(TileHits& hits, std::uint32_t packets, bool lit) {
    if (const std::size_t faces = 64 * hits.targets.size(); colors_.size() < faces) {
      colors_.resize(2 * faces);
      hit_.resize(2 * faces);
      touched_.resize(2 * hits.targets.size() + 64);
    }
    special_.clear();
    emissive_ = false;
    std::uint8_t* const hit = hit_.data();
    std::uint8_t* const touched = touched_.data();
    for (const int packet : SetBits(packets)) {
      for (const std::uint32_t face : std::span(hits.face).subspan(std::size_t{kPacketRays} * packet, kPacketRays))
        hit[face] = touched[face / 64] = 1;
    }

    // Listing the targets first lets their bricks be prefetched together.
    patches_.resize(hits.targets.size());
    std::size_t count = 0;
    touched[0] = 0;
    for (std::size_t first = 0; first < hits.targets.size(); first += 64) {
      for (const int bit : SetBits(take_marks(&touched[first])))
        patches_[count++] = {first + bit, take_marks(&hit[64 * (first + bit)])};
    }
    const std::span patches = std::span(patches_).first(count);
    for (const HitPatch& one : patches) prefetch_brick(hits.targets[one.place]);

    for (const auto& [place, faces] : patches) {
      const Target& target = hits.targets[place];
      if (HWY_LIKELY(target.patch != nullptr)) {
        find_colors(target, place, faces);
        if (lit && !target.is_clear) add_shades(hits, place, faces, &colors_[64 * place]);
      } else if (!target.is_marched) {
        find_single_color(target, place, lit);
      }
    }
  }

  /// Gives each ray of `packets` the colour word of its face. The word of a miss is undefined.
  HWY_INLINE void gather_colors(const TileHits& hits, std::uint32_t packets, PerRay<std::uint32_t>& colors) const {
    for (const int ray : VectorsOf(packets)) store(gather(colors_, hits, ray), colors[ray]);
  }

  /// Returns whether every face is opaque, untextured and not emissive.
  HWY_INLINE bool all_plain() const { return special_.empty(); }

  /// Gives each ray its finish word, and samples textures into `colors`. It is needed unless `all_plain`. A pixel is
  /// `pixel_size.x` wide at the rays' origins, and grows by `pixel_size.y` for each unit of depth.
  HWY_NOINLINE void gather_finishes(const TileHits& hits, std::uint32_t packets, glm::vec2 pixel_size,
                                    PerRay<std::uint32_t>& colors, PerRay<std::uint32_t>& finishes) {
    finishes_.resize(colors_.size(), kPlainFinish);
    materials_.resize(special_.size() + 1, glsl::kMatte);
    bool textured = false;
    for (std::uint32_t number = 1; const SpecialFace& face : special_) {
      finishes_[face.face] = face.finish | number << kMaterialShift;
      materials_[number++] = *face.material;
      textured = textured || !face.skin.empty();
      emissive_ = emissive_ || face.material->emission > 0;
    }
    finishes.fill(kPlainFinish);
    for (const int ray : VectorsOf(packets)) store(gather(finishes_, hits, ray), finishes[ray]);
    for (int ray = 0; textured && ray < kTileRays; ++ray) {
      const std::uint32_t face = hits.face[ray];
      const std::uint32_t number = finishes[ray] >> kMaterialShift;
      if (number == 0 || special_[number - 1].skin.empty()) continue;
      const SpecialFace& special = special_[number - 1];
      const glm::vec2 point = glm::vec2(hits.u[ray], hits.v[ray]) - glm::vec2(face & 7, face >> 3 & 7);
      const Pixel shown =
          sample_skin(special.skin, point, (pixel_size.x + pixel_size.y * hits.depth[ray]) * special.per_unit);
      colors[ray] = (colors[ray] & 0xFF000000) | pack_color({shown.r, shown.g, shown.b});
      finishes[ray] = (finishes[ray] & ~0xFFu) | shown.a;
    }
    for (const SpecialFace& face : special_) finishes_[face.face] = kPlainFinish;
  }

  /// Returns the emission of the rays from `ray` on. `finishes` is read only if `gather_finishes` found an emitter.
  HWY_INLINE Floats emission(const PerRay<std::uint32_t>& finishes, int ray) const {
    if (HWY_LIKELY(!emissive_)) return splat(0.0f);
    static_assert(sizeof(MaterialParameters) == 4 * sizeof(float));
    const Words index = hn::ShiftLeft<2>(hn::ShiftRight<kMaterialShift>(load(finishes[ray])));
    return hn::GatherIndex(kFloats, &materials_.front().emission, hn::BitCast(kInts, index));
  }

 private:
  struct HitPatch {
    std::size_t place;  ///< The index in `TileHits::targets`.
    std::uint64_t faces;
  };

  /// A face that is transparent, textured or emissive.
  struct SpecialFace {
    std::size_t face;  ///< The value of `TileHits::face`.
    std::uint32_t finish;
    const MaterialParameters* material = &glsl::kMatte;
    Skin skin;
    float per_unit = 1;  ///< The number of cells in a unit of frame space.
  };

  static HWY_INLINE void prefetch_brick(const Target& target) {
    if (target.patch == nullptr) return;
    const int brick = PatchCells(*target.patch).brick;
    const auto* mask = reinterpret_cast<const char*>(target.leaf->site->resident->solid[brick]);
    prefetch_bytes(mask, -16, 256);
  }

  /// Turns 64 bytes into bits, and clears them.
  static HWY_INLINE std::uint64_t take_marks(std::uint8_t* marks) {
    const std::uint64_t bits = bit_of_each(marks, 0);
    std::memset(marks, 0, 64);
    return bits;
  }

  static HWY_INLINE Words gather(const std::vector<std::uint32_t>& by_face, const TileHits& hits, int ray) {
    return hn::GatherIndex(kWords, by_face.data(), hn::BitCast(kInts, load(hits.face[ray])));
  }

  HWY_INLINE void find_colors(const Target& target, std::size_t place, std::uint64_t faces) {
    const PatchCells cells(*target.patch);
    const Brick brick = target.leaf->site->resident->chunk.brick(cells.brick);
    std::uint32_t* HWY_RESTRICT const colors = &colors_[64 * place];
    const Looks* looks = target.is_clear ? nullptr : target.leaf->site->resident->looks.get();
    const Brick side =
        looks != nullptr ? looks->channels[static_cast<int>(target.patch->face)].brick(cells.brick) : Brick();
    const bool has_sides = !side.is_air();
    for (const int bit : SetBits(faces)) {
      const int cell = cells.behind(bit);
      Voxel voxel = has_sides ? side.at(cell) : Voxel{};
      if (voxel.is_air()) voxel = brick.at(cell);
      if (HWY_LIKELY(voxel.is_colored() || voxel.is_derived())) {
        colors[bit] = voxel.bits() & 0xFFFFFF;
        if (target.is_clear) special_.push_back({64 * place + bit, clear_finish(target, voxel.opacity({}))});
      } else if (voxel.is_material()) {
        const RenderMaterial& own = target.space->tree->render_materials().of(voxel.material_id(), target.tier);
        const RenderMaterial& material = target.is_clear ? *own.filling : own;
        colors[bit] = pack_color(material.color);
        if (target.is_clear || material.emission > 0 || !material.variants.empty()) {
          add_special_face(target, 64 * place + bit, material,
                           child_position(cells.brick) * kBrickSize + cell_position(cell));
        }
      } else {
        colors[bit] = color_of_buried(*target.space->tree, *target.leaf, cells.brick, cell);
      }
    }
  }

  /// The surface of generated terrain's water is a plain colour, which only its opacity marks.
  static HWY_INLINE std::uint32_t clear_finish(const Target& target, std::uint8_t opacity) {
    const bool reflects = opacity == kTerrainWaterOpacity &&
                          (target.is_step || target.patch->face == Face::positive_y) &&
                          target.space->tree->render_materials().terrain_water() != nullptr;
    return opacity | (reflects ? 1u << kReflectsShift : 0);
  }

  static HWY_INLINE float cells_per_unit(const Target& target) { return glm::length(target.space->to_tree[0]); }

  HWY_NOINLINE void add_special_face(const Target& target, std::size_t face, const RenderMaterial& material,
                                     Vec3i cell) {
    const Face side = target.is_step ? Face::positive_y : target.patch->face;
    const std::uint32_t water_top =
        material.is_water && side == Face::positive_y ? 1u << kWaterTopShift | 1u << kReflectsShift : 0;
    SpecialFace& special = special_.emplace_back(SpecialFace{face, material.opacity | water_top, &material});
    if (material.variants.empty()) return;
    const std::size_t variant =
        target.tier == 0 ? material.variant_at(target.leaf->place.index * kChunkSize + cell) : 0;
    special.skin = material.variants[variant].side(side);
    // A coarse cell shows the texture's mean.
    special.per_unit = target.tier == 0 ? cells_per_unit(target) : 0x1p20f;
  }

  /// Looks up a target that has a single face: a quad, or the voxel that the rays start in.
  HWY_NOINLINE void find_single_color(const Target& target, std::size_t place, bool lit) {
    const std::size_t face = 64 * place;
    const MaterialParameters* material = target.material != nullptr ? target.material : &glsl::kMatte;
    const ModelQuad* quad = target.quad;
    if (quad == nullptr) {
      colors_[face] = pack_color({target.inside.r, target.inside.g, target.inside.b});
      special_.push_back({face, target.inside.a, material});
      return;
    }
    colors_[face] = pack_color(quad->color);
    if (lit) colors_[face] |= quad_shades(*target.space->tree, *target.leaf, target.cell, *quad) << 24;
    const SpecialFace special{face, quad->opacity, material, Skin(quad, quad->texture != nullptr ? 1 : 0),
                              cells_per_unit(target)};
    if (special.finish != kPlainFinish || material->emission > 0 || !special.skin.empty()) special_.push_back(special);
  }

  static HWY_INLINE void add_shades(TileHits& hits, std::size_t place, std::uint64_t faces, std::uint32_t* colors) {
    const Target& target = hits.targets[place];
    const std::uint64_t covered = faces & covered_faces(target);
    for (const int bit : SetBits(covered)) hide_seam(hits, place, bit);
    const Occluders occluders(*target.space->tree, *target.leaf, *target.patch, faces);
    if (occluders.none()) return;
    for (const int bit : SetBits(faces & ~covered)) colors[bit] |= occluders.corner_shades(bit) << 24;
  }

  /// Returns the faces of a patch that have a solid cell right in front of them. Only a chunk's side can have any.
  static HWY_INLINE std::uint64_t covered_faces(const Target& target) {
    const Patch& patch = *target.patch;
    if (HWY_LIKELY(!patch.is_on_chunk_side())) return 0;
    const Vec3i step = normal(patch.face);
    const ResidentChunk& beyond = target.space->tree->chunk_around(*target.leaf, step * kChunkSize);
    const Vec3i brick = child_position(PatchCells(patch).brick) + step;
    const std::uint64_t* mask = beyond.solid[child_number(brick)];
    const int plane = step[patch.axis()] > 0 ? 0 : kBrickSize - 1;
    if (patch.axis() == 1) return slice_of<1>(mask, plane);
    return patch.axis() == 0 ? slice_of<0>(mask, plane) : slice_of<2>(mask, plane);
  }

  /// A face that its own tier covers is visible only at a seam between two tiers. With its true normal it would draw a
  /// line across the land, so it takes the normal of the surface that it belongs to.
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

  std::vector<HitPatch> patches_;
  std::vector<std::uint8_t> touched_;  // This marks the targets that were hit.
  std::vector<SpecialFace> special_;
  std::vector<MaterialParameters> materials_;  // The default comes first, and then one for each of `special_`.
  bool emissive_ = false;

  // These are indexed by `TileHits::face`. Outside `gather_finishes`, every finish is `kPlainFinish`.
  std::vector<std::uint8_t> hit_;
  std::vector<std::uint32_t> colors_;
  std::vector<std::uint32_t> finishes_;
};

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
