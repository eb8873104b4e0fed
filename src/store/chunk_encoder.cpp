#include "store/chunk_codec.hpp"
#include "store/chunk_model.hpp"
#include "world/brick_draft.hpp"

namespace cairn {
namespace {

/// Uncoloured if any cell is; else the value of more than half of the solid cells; else none, as air.
Voxel ground_of(const Brick& brick) {
  if (brick.fill().is_uncolored() || brick.has_uncolored_detail()) return Voxel::uncolored();
  const int solid = brick.mask().count();
  const int filled = solid - brick.detail().count();
  if (2 * filled > solid) return brick.fill();

  // Boyer and Moore's vote, with the fill's ballots cast first.
  Voxel leader = brick.fill();
  int lead = filled;
  brick.for_each_detail([&](int /*cell*/, Voxel voxel) {
    if (lead == 0) leader = voxel;
    lead += voxel == leader ? 1 : -1;
  });
  int votes = leader == brick.fill() ? filled : 0;
  brick.for_each_detail([&](int /*cell*/, Voxel voxel) { votes += voxel == leader ? 1 : 0; });
  return 2 * votes > solid ? leader : Voxel{};
}

BrickMask listed_cells(const Brick& brick, Voxel ground) {
  BrickMask listed = brick.fill() == ground ? brick.detail() : brick.mask();
  if (brick.fill() == ground || ground.is_air()) return listed;
  brick.for_each_detail([&](int cell, Voxel voxel) {
    if (voxel == ground) listed.reset(cell);
  });
  return listed;
}

BlockKind kind_of(const BrickMask& solid, const BrickMask& listed) {
  if (solid.none()) return BlockKind::air;
  if (listed.none()) return solid == BrickMask::all() ? BlockKind::all_ground : BlockKind::only_ground;
  return listed == solid ? BlockKind::only_listed : BlockKind::mixed;
}

/// Gathers a chunk's values as kinds and payloads.
class ValueWriter {
 public:
  explicit ValueWriter(const MaterialNames& names) : names_(names) {}

  void add(Voxel voxel, Voxel before) {
    if (voxel.is_uncolored()) {
      kinds_.push_back(uncolored_kind);
    } else if (voxel.is_material()) {
      kinds_.push_back(material_kind);
      payloads_.push_back(number_of(voxel));
    } else if (voxel == echo_of(before)) {
      kinds_.push_back(echo_kind);
    } else {
      kinds_.push_back(voxel.is_derived() ? std::uint8_t{derived_kind} : voxel.opacity({}));
      payloads_.push_back(voxel.bits() & 0xFFFFFF);
    }
  }

  void finish(Sections& sections) {
    Blob tables;
    put_varint(tables, used_.size());
    for (const MaterialName name : used_) put(tables, name);
    Sections payloads = as_palette(tables);
    if (payloads.empty()) payloads = as_differences(tables);
    sections.push_back(std::move(kinds_));
    sections.push_back(std::move(tables));
    std::ranges::move(payloads, std::back_inserter(sections));
  }

 private:
  /// Materials are numbered in the order that the chunk first uses them.
  std::uint32_t number_of(Voxel voxel) {
    if (voxel != last_material_) {
      const MaterialName name = names_.name(voxel.material_id());
      const auto [entry, is_new] = numbers_.try_emplace(name, used_.size());
      if (is_new) used_.push_back(name);
      last_material_ = voxel;
      last_number_ = entry->second;
    }
    return last_number_;
  }

  /// Nothing if there are too many different payloads.
  Sections as_palette(Blob& tables) const {
    std::array<std::uint16_t, 1024> slots{};  // A place in the palette plus one, or 0 when free.
    std::vector<std::uint32_t> palette;
    Blob indices(payloads_.size());
    for (std::size_t i = 0; i < payloads_.size(); ++i) {
      std::size_t slot = payloads_[i] * 0x9E3779B1u >> 22;
      while (slots[slot] != 0 && palette[slots[slot] - 1] != payloads_[i]) slot = (slot + 1) % slots.size();
      if (slots[slot] == 0) {
        if (palette.size() == kMaxPalette) return {};
        palette.push_back(payloads_[i]);
        slots[slot] = static_cast<std::uint16_t>(palette.size());
      }
      indices[i] = static_cast<std::uint8_t>(slots[slot] - 1);
    }
    put(tables, PayloadMode::palette);
    put_varint(tables, palette.size());
    Sections sections = difference_planes(palette);
    for (const Blob& plane : sections) put_bytes(tables, plane);
    return {std::move(indices)};
  }

  Sections as_differences(Blob& tables) const {
    put(tables, PayloadMode::differences);
    return difference_planes(payloads_);
  }

  /// The change in green from one payload to the next, then how far those of red and blue differ from it.
  static Sections difference_planes(std::span<const std::uint32_t> payloads) {
    Sections planes(3, Blob(payloads.size()));
    Color before;
    for (std::size_t i = 0; i < payloads.size(); ++i) {
      const Color now = color_of_payload(payloads[i]);
      const int green = now.g - before.g;
      planes[0][i] = static_cast<std::uint8_t>(green);
      planes[1][i] = static_cast<std::uint8_t>(now.r - before.r - green);
      planes[2][i] = static_cast<std::uint8_t>(now.b - before.b - green);
      before = now;
    }
    return planes;
  }

  const MaterialNames& names_;
  Blob kinds_;
  std::vector<std::uint32_t> payloads_;
  std::vector<MaterialName> used_;
  std::unordered_map<MaterialName, std::uint32_t> numbers_;
  Voxel last_material_;
  std::uint32_t last_number_ = 0;
};

}  // namespace

Sections encode_chunk(const Chunk& chunk, const MaterialNames& names) {
  BlockMasks solid;
  for (int number = 0; number < kChildren; ++number) solid[number] = chunk.brick(number).mask();

  Blob shapes(kChildren);  // The blocks' kinds, then their masks.
  Blob surprises;
  ValueWriter values(names);
  Echoes echoes;
  for (int turn = 0; turn < kChildren; ++turn) {
    if (turn % 4 == 0) echoes = {};
    const int number = block_in_turn(turn);
    const Brick brick = chunk.brick(number);
    if (brick.is_air()) continue;
    const Voxel ground = brick.is_uniform() ? brick.fill() : ground_of(brick);
    const BrickMask listed = listed_cells(brick, ground);
    const BlockKind kind = kind_of(solid[number], listed);
    shapes[turn] = static_cast<std::uint8_t>(kind);
    if (kind != BlockKind::all_ground) put(shapes, solid[number]);
    if (kind == BlockKind::mixed) put(surprises, toggled(listed, open_cells(solid, number)));
    if (kind != BlockKind::only_listed) values.add(ground, {});
    if (listed.none()) continue;
    const BrickDraft cells(brick);
    for_each_downward(listed, [&](int cell) {
      const Voxel voxel = cells.at(cell);
      values.add(voxel, std::exchange(echoes[cell >> 3], voxel));
    });
  }
  Sections sections;
  sections.push_back(std::move(shapes));
  sections.push_back(std::move(surprises));
  values.finish(sections);
  return sections;
}

}  // namespace cairn
