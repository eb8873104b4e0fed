#include "gpu/ray_chunk.hpp"

#include <unordered_map>

#include "gpu/empty_boxes.hpp"
#include "gpu/ray_layout-glsl.hpp"
#include "gpu/visible_faces.hpp"
#include "view/face_color.hpp"
#include "world/column_reader.hpp"
#include "world/looks.hpp"

namespace cairn::gpu {
namespace {

constexpr std::size_t kTableWords = glsl::kHeaderFormat;
constexpr std::uint32_t kFullPart = 1u << 30;
constexpr std::uint32_t kPlainPart = 2u << 30;
constexpr std::uint32_t kMixedPart = 3u << 30;

/// Extracts the 4x4x4 cells from `corner` on, with bit 16 y + 4 z + x.
std::uint64_t part_of(const ChunkMask& mask, Vec3i corner) {
  std::uint64_t part = 0;
  for (int column = 0; column < 16; ++column) {
    const std::uint64_t four = mask.words[column_number(corner.x + column % 4, corner.z + column / 4)] >> corner.y & 15;
    part |= (four * 0x0000200040008001 & 0x0001000100010001) << column;
  }
  return part;
}

/// A value has a voxel in its low word, and the flags of its faces in its high word.
using Value = std::uint64_t;

class RayChunkWriter {
 public:
  RayChunkWriter(const ShownWorld& world, const TierChunk& place, const VisibleFaces& visible_faces)
      : own_(visible_faces),
        materials_(*world.render_materials),
        place_(place),
        reader_(Internals::state(world.snapshot).tiers[place.tier]),
        stops_(visible_faces.solid | visible_faces.non_solid),
        listed_(visible_faces.non_solid) {
    for (const ChunkMask& side : own_.open) listed_ |= side;
    if (place.tier == 0) return;
    const Drops drops(own_.chunk);
    listed_ |= drops.lowered & stops_;
    for (int side = 0; side < 6; ++side)
      listed_ |= drops.risers(static_cast<Face>(side), own_.around[side]) & own_.solid;
  }

  Result<PackedChunk> write() && {
    if (stops_.none()) return PackedChunk{};
    if (listed_.none() && (~own_.solid).none()) {
      const Voxel voxel = own_.chunk.at(Vec3i(kChunkSize - 1));
      const Color color = voxel.is_material() ? materials_.of(voxel.material_id(), place_.tier).color
                                              : voxel.color({}).value_or(kEarthColor);
      return PackedChunk{.notes = {make_entry(EntryKind::rock, pack_color(color))}};
    }
    words_.resize(glsl::kHeaderEnd);
    CAIRN_TRY(write_table());
    write_sides();
    write_values();
    write_looks();
    PackedChunk packed{.words = std::move(words_)};
    packed.notes[kNonSolidsNote] = own_.non_solid.none() ? 0 : 1;
    for (const ChunkMask& side : own_.open) packed.faces += side.count();
    return packed;
  }

 private:
  std::uint32_t end() const { return static_cast<std::uint32_t>(words_.size()); }
  void append(std::uint64_t pair) {
    words_.insert(words_.end(), {static_cast<std::uint32_t>(pair), static_cast<std::uint32_t>(pair >> 32)});
  }

  Result<void> write_table() {
    Occupancy occupied{};
    std::array<std::uint32_t, 64> heights{};  // These mark the heights that stop a ray, for each 4x4 columns.
    for (int column = 0; column < kChunkSize * kChunkSize; ++column)
      heights[column / 128 * 8 + column % 32 / 4] |= stops_.words[column];
    for (int number = 0; number < std::ssize(heights) * 8; ++number) {
      const Vec3i corner = 4 * Vec3i(number % 8, number / 64, number / 8 % 8);
      if ((heights[number % 64] >> corner.y & 15) == 0) continue;
      occupied[number / 64] |= std::uint64_t{1} << number % 64;
      CAIRN_ASSIGN(const std::uint32_t entry, write_part(corner));
      words_[number] = entry;
    }
    // A box grows up and down cell by cell, so that a ray from above lands right on flat ground.
    const auto boxes = empty_boxes(occupied, [&](const Box& parts) {
      std::uint32_t taken = 0;
      for (int z = parts.min.z; z <= parts.max.z; ++z) {
        for (int x = parts.min.x; x <= parts.max.x; ++x) taken |= heights[8 * z + x];
      }
      Box cells{4 * parts.min, 4 * parts.max + 3};
      while (cells.min.y > 0 && (taken >> (cells.min.y - 1) & 1) == 0) --cells.min.y;
      while (cells.max.y < kChunkSize - 1 && (taken >> (cells.max.y + 1) & 1) == 0) ++cells.max.y;
      return pack_box(cells);
    });
    for (std::size_t number = 0; number < kTableWords; ++number) words_[number] |= boxes[number];
    return {};
  }

  Result<std::uint32_t> write_part(Vec3i corner) {
    const std::uint64_t stops = part_of(stops_, corner);
    const std::uint64_t solid = has_non_solids_ ? part_of(own_.solid, corner) : stops;
    const std::uint64_t listed = part_of(listed_, corner);
    if (listed == 0 && ~solid == 0) return kFullPart;
    const auto first_value = static_cast<std::uint32_t>(values_.size() & 0x7FFF);
    const std::size_t looks_at = words_.size();
    if (has_looks_) words_.resize(looks_at + glsl::kPartLookWords);
    const auto first_look = static_cast<std::uint32_t>(look_words_.size());
    std::uint64_t looked = 0;
    const std::uint32_t entry = (solid == stops ? kPlainPart : kMixedPart) | first_value << 15 | end();
    append(stops);
    append(listed);
    if (solid != stops) append(solid);
    for (std::uint64_t left = listed; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      const Vec3i cell = corner + Vec3i(bit & 3, bit >> 4, bit >> 2 & 3);
      Voxel voxel = own_.chunk.at(cell);
      if (voxel.is_uncolored()) {
        CAIRN_ASSIGN(voxel, reader_.surface(place_.index * kChunkSize + cell));
        voxel = Voxel::colored(voxel.is_material() ? materials_.of(voxel.material_id()).color
                                                   : voxel.color({}).value_or(kEarthColor));
      }
      const std::uint32_t bits = voxel.is_derived() ? voxel.bits() | 0xFF000000 : voxel.bits();
      const std::uint32_t flags = (solid >> bit & 1) != 0 ? 0 : flags_of(cell, voxel);
      if (!first_solid_ && (solid >> bit & 1) != 0) first_solid_ = bits;
      values_.push_back(is_wide_ ? Value{flags} << 32 | bits : bits);
      if (has_looks_ && add_look(cell, (solid >> bit & 1) != 0, flags)) looked |= std::uint64_t{1} << bit;
    }
    if (has_looks_) {
      const std::array own{static_cast<std::uint32_t>(looked), static_cast<std::uint32_t>(looked >> 32), first_look};
      std::ranges::copy(own, &words_[looks_at]);
    }
    return entry;
  }

  /// Returns false if the cell needs no look word.
  bool add_look(Vec3i cell, bool is_solid, std::uint32_t flags) {
    auto word = static_cast<std::uint32_t>(looks_.drop(cell)) | flags << glsl::kLookFacesShift;
    const auto first_voxel = static_cast<std::uint32_t>(side_voxels_.size());
    for (int side = 0; is_solid && side < 6; ++side) {
      const Voxel voxel = looks_.channels[side].at(cell);
      if (voxel.is_air()) continue;
      word |= 1u << (glsl::kLookFacesShift + side);
      side_voxels_.push_back(voxel.bits());
    }
    if (word != 0) look_words_.push_back(word | first_voxel << glsl::kLookVoxelsShift);
    return word != 0;
  }

  void write_looks() {
    if (!has_looks_) return;
    words_[glsl::kHeaderLooks] = end();
    const auto first_voxel = static_cast<std::uint32_t>(end() + look_words_.size());
    for (const std::uint32_t word : look_words_) words_.push_back(word + (first_voxel << glsl::kLookVoxelsShift));
    words_.insert(words_.end(), side_voxels_.begin(), side_voxels_.end());
  }

  std::uint32_t levels_of(Vec3i cell) const {
    constexpr std::uint32_t kBase = glsl::kFullFluid;
    constexpr std::array<std::uint32_t, 6> kWeights{kBase, kBase * kBase,         0,
                                                    0,     kBase * kBase * kBase, kBase * kBase * kBase * kBase};
    std::uint32_t digits = 0;
    for (const FluidSheet& sheet : own_.partial) {
      if (!sheet.cells.test(mask_bit(cell))) continue;
      digits +=
          sheet.face == Face::positive_y ? kBase - sheet.high : sheet.low * kWeights[static_cast<int>(sheet.face)];
    }
    return digits;
  }

  /// Returns the flags of a cell that is not solid: its transparent faces, its culled sides, whether it is a model, and
  /// its fluid's levels.
  std::uint32_t flags_of(Vec3i cell, Voxel voxel) const {
    const bool is_model = own_.models.test(mask_bit(cell));
    const bool culls = is_model && materials_.of(voxel.material_id()).has_inner_faces;
    std::uint32_t flags = (is_model ? glsl::kIsModel : 0) | levels_of(cell) << glsl::kLevelsShift;
    for (int side = 0; side < 6; ++side) {
      if (own_.open[side].test(mask_bit(cell))) flags |= 1u << side;
      if (!culls) continue;
      const Vec3i beyond = cell + normal(static_cast<Face>(side));
      const Chunk& holder = chunk_of(beyond) == Vec3i(0) ? own_.chunk : own_.around[side];
      if (!materials_.shows(voxel, holder.at(beyond), static_cast<Face>(side)))
        flags |= 1u << (glsl::kHiddenShift + side);
    }
    return flags;
  }

  /// Rows go along Y, and for the top and the bottom along X.
  std::uint32_t open_row(int side, int row) const {
    const int plane = side % 2 * (kChunkSize - 1);
    const ChunkMask& open = own_.open[side];
    if (side / 2 != 1) return open.words[side / 2 == 0 ? column_number(plane, row) : column_number(row, plane)];
    std::uint32_t bits = 0;
    for (int x = 0; x < kChunkSize; ++x) bits |= (open.words[column_number(x, row)] >> plane & 1) << x;
    return bits;
  }

  void write_sides() {
    for (int side = 0; side < 6; ++side) {
      const std::size_t at = glsl::kHeaderSides + std::size_t{2} * side;
      words_[at + 1] = end();
      for (int row = 0; row < kChunkSize; ++row) {
        const std::uint32_t bits = open_row(side, row);
        if (bits == 0) continue;
        words_[at] |= 1u << row;
        words_.push_back(bits);
      }
    }
  }

  void write_values() {
    std::vector<Value> palette;
    std::vector<std::uint32_t> indices(values_.size());
    // This hash table uses open addressing. Its entries count from 1, so that 0 is empty.
    const auto hash_bits = std::bit_width(values_.size()) + 1;
    std::vector<std::uint16_t> slots(std::size_t{1} << hash_bits);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      std::size_t slot = values_[i] * 0x9E3779B97F4A7C15 >> (64 - hash_bits);
      while (slots[slot] != 0 && palette[slots[slot] - 1] != values_[i]) slot = (slot + 1) & (slots.size() - 1);
      if (slots[slot] == 0) {
        palette.push_back(values_[i]);
        slots[slot] = static_cast<std::uint16_t>(palette.size());
      }
      indices[i] = slots[slot] - 1;
    }
    const std::size_t value_bits = is_wide_ ? 64 : 32;
    const auto bits = static_cast<std::uint32_t>(std::bit_width(std::max<std::size_t>(palette.size(), 1) - 1));
    const bool indexed = bits * values_.size() + value_bits * palette.size() < value_bits * values_.size();

    const std::uint32_t first_index = end();
    // The shader reads two words at a time, so the indices are padded.
    if (indexed) words_.resize(first_index + bits * values_.size() / 32 + 2);
    for (std::size_t i = 0; indexed && i < indices.size(); ++i) {
      const std::uint64_t shifted = std::uint64_t{indices[i]} << (i * bits % 32);
      words_[first_index + i * bits / 32] |= static_cast<std::uint32_t>(shifted);
      words_[first_index + i * bits / 32 + 1] |= static_cast<std::uint32_t>(shifted >> 32);
    }
    words_[glsl::kHeaderFormat] = (indexed ? bits : glsl::kNoPalette) | (is_wide_ ? glsl::kHasWideValues : 0) |
                                  (own_.models.none() ? 0 : glsl::kHasModels);
    words_[glsl::kHeaderOffsets] = end() << 16 | first_index;
    words_[glsl::kHeaderBuried] = first_solid_.value_or(Voxel::colored(kEarthColor).bits());
    for (const Value value : indexed ? palette : values_) {
      words_.push_back(static_cast<std::uint32_t>(value));
      if (is_wide_) words_.push_back(static_cast<std::uint32_t>(value >> 32));
    }
  }

  const VisibleFaces& own_;
  const MaterialTable& materials_;
  TierChunk place_;
  ColumnReader reader_;
  ChunkMask stops_;
  ChunkMask listed_;
  bool has_non_solids_ = !own_.non_solid.none();
  // A coarse cell that is not solid has only six flags, which go in its look word.
  bool is_wide_ = has_non_solids_ && place_.tier == 0;
  bool has_looks_ = place_.tier > 0 && (has_non_solids_ || own_.chunk.has_looks());
  std::optional<std::uint32_t> first_solid_;
  Looks looks_{own_.chunk};
  std::vector<Value> values_;
  std::vector<std::uint32_t> look_words_;
  std::vector<std::uint32_t> side_voxels_;
  std::vector<std::uint32_t> words_;
};

}  // namespace

Result<PackedChunk> pack_for_rays(const ShownWorld& world, const TierChunk& place) {
  const auto visible_faces = VisibleFaces::of(world, place);
  if (!visible_faces) return tl::unexpected(visible_faces.error());
  return RayChunkWriter(world, place, *visible_faces).write();
}

}  // namespace cairn::gpu
