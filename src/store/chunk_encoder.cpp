#include <numeric>

#include "store/chunk_codec.hpp"
#include "store/chunk_model.hpp"
#include "world/brick_bytes.hpp"
#include "world/brick_draft.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace {

/// Returns a brick's ground: uncoloured if any cell is, or else the value of more than half of the solid cells, or else
/// air for none.
Voxel ground_of(const Brick& brick) {
  if (brick.fill().is_uncolored() || brick.has_uncolored_detail()) return Voxel::uncolored();
  const int solid = brick.mask().count();
  const int filled = solid - brick.detail().count();
  if (2 * filled > solid) return brick.fill();

  // The Boyer-Moore majority vote, which counts the fill's cells first.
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

/// Delta-codes the payloads as three byte planes: the change in green, and the changes in red and blue minus that.
Sections difference_planes(std::span<const std::uint32_t> payloads) {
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

void put_palette(Blob& tables, std::span<const std::uint32_t> palette) {
  put(tables, PayloadMode::palette);
  put_varint(tables, palette.size());
  const Sections sections = difference_planes(palette);
  for (const Blob& plane : sections) put_bytes(tables, plane);
}

/// Encodes a chunk's values as kinds and payloads.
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

  /// Returns no sections if there are too many distinct payloads for a palette.
  Sections as_palette(Blob& tables) const {
    std::array<std::uint16_t, 1024> slots{};  // A palette index plus one, or 0 when free.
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
    put_palette(tables, palette);
    return {std::move(indices)};
  }

  Sections as_differences(Blob& tables) const {
    put(tables, PayloadMode::differences);
    return difference_planes(payloads_);
  }

  const MaterialNames& names_;
  Blob kinds_;
  std::vector<std::uint32_t> payloads_;
  std::vector<MaterialName> used_;
  std::unordered_map<MaterialName, std::uint32_t> numbers_;
  Voxel last_material_;
  std::uint32_t last_number_ = 0;
};

/// Writes the first two sections: the blocks' kinds and solid masks, and their listed masks XOR `open_cells`.
class ShapeWriter {
 public:
  explicit ShapeWriter(const Chunk& chunk) {
    for (int number = 0; number < kChildren; ++number) solid_[number] = chunk.brick(number).mask();
    for (Blob* section : {&shapes_, &residuals_}) section->reserve(kChildren + sizeof solid_);
    shapes_.resize(kChildren);
  }

  /// Returns whether the block has a ground.
  bool add(int turn, const BrickMask& listed) {
    const int number = block_in_turn(turn);
    const BlockKind kind = kind_of(solid_[number], listed);
    shapes_[turn] = static_cast<std::uint8_t>(kind);
    if (kind != BlockKind::all_ground) put(shapes_, solid_[number]);
    if (kind == BlockKind::mixed) put(residuals_, toggled(listed, open_cells(solid_, number)));
    return kind != BlockKind::only_listed;
  }

  Sections finish() {
    Sections sections;
    sections.push_back(std::move(shapes_));
    sections.push_back(std::move(residuals_));
    return sections;
  }

 private:
  BlockMasks solid_;
  Blob shapes_;
  Blob residuals_;
};

/// A faster `ValueWriter` for a chunk that holds only materials. It works a brick at a time.
class MaterialWriter {
 public:
  explicit MaterialWriter(const MaterialNames& names) : names_(names) { numbers_.reserve(kChunkCells / 2); }

  /// Returns false once there are too many materials for a palette.
  bool fits() const { return used_.size() <= kMaxPalette; }

  void add(Voxel voxel) { numbers_.push_back(number_of(voxel)); }

  /// `run` holds indices into `values`.
  void add(ByteRun& run, std::span<const Voxel> values) {
    const Bytes places(run.bytes.data(), run.size);
    std::array<std::uint8_t, 256> table{};
    std::vector<std::pair<std::size_t, std::size_t>> fresh;  // Each new material's first position, and its index.
    for (std::size_t place = MaterialBrick::kFill; place < values.size(); ++place) {
      if (const auto known = std::ranges::find(voxels_, values[place]); known != voxels_.end()) {
        table[place] = voxel_numbers_[known - voxels_.begin()];
      } else if (const std::size_t first = as_text(places).find(static_cast<char>(place)); first < run.size) {
        fresh.emplace_back(first, place);
      }
    }
    std::ranges::sort(fresh);
    for (const auto& [first, place] : fresh) table[place] = number_of(values[place]);
    translate(run, table, values.size());
    put_bytes(numbers_, places);
  }

  void finish(Sections& sections) {
    Blob tables;
    put_varint(tables, used_.size());
    for (const MaterialName name : used_) put(tables, name);
    std::vector<std::uint32_t> palette(used_.size());
    std::iota(palette.begin(), palette.end(), 0);
    put_palette(tables, palette);
    sections.emplace_back(numbers_.size(), material_kind);
    sections.push_back(std::move(tables));
    sections.push_back(std::move(numbers_));
  }

 private:
  std::uint8_t number_of(Voxel voxel) {
    const auto known = static_cast<std::size_t>(std::ranges::find(voxels_, voxel) - voxels_.begin());
    if (known == voxels_.size()) {
      // A table may have one material under two ids.
      const MaterialName name = names_.name(voxel.material_id());
      const auto number = static_cast<std::size_t>(std::ranges::find(used_, name) - used_.begin());
      if (number == used_.size()) used_.push_back(name);
      voxels_.push_back(voxel);
      voxel_numbers_.push_back(static_cast<std::uint8_t>(number));
    }
    return voxel_numbers_[known];
  }

  const MaterialNames& names_;
  std::vector<MaterialName> used_;
  std::vector<Voxel> voxels_;
  Blob voxel_numbers_;
  Blob numbers_;
};

/// Returns the index of the brick's ground among its values.
std::uint8_t ground_of(const MaterialBrick& mix) {
  const int solid = mix.solid_count();
  int left = solid;
  for (std::size_t place = MaterialBrick::kFill; 2 * left > solid; ++place) {
    const int count = mix.count(place);
    if (2 * count > solid) return static_cast<std::uint8_t>(place);
    left -= count;
  }
  return MaterialBrick::kAir;
}

/// Adds a section for each channel of the chunk's looks. Most are too small for entropy tables of their own parts.
void add_looks(const Chunk& chunk, const MaterialNames& names, Sections& sections) {
  for (int channel = 0; channel < Looks::kChannels && chunk.has_looks(); ++channel) {
    const Chunk cells = chunk.look(channel);
    if (cells.is_air()) continue;
    Blob bytes{static_cast<std::uint8_t>(channel)};
    for (const Blob& part : encode_chunk(cells, names)) bytes.insert(bytes.end(), part.begin(), part.end());
    sections.push_back(std::move(bytes));
  }
}

}  // namespace

std::optional<Sections> encode_material_chunk(const Chunk& chunk, const MaterialNames& names) {
  if (names.table()->empty()) return std::nullopt;
  ShapeWriter shapes(chunk);
  MaterialWriter values(names);
  MaterialBrick mix;
  for (int turn = 0; turn < kChildren; ++turn) {
    const Brick brick = chunk.brick(block_in_turn(turn));
    if (brick.is_air()) continue;
    if (!mix.read(brick)) return std::nullopt;
    const CellBytes places = mix.cells();
    const std::uint8_t ground = ground_of(mix);
    const BrickMask listed = brick.mask() & ~cells_equal_to(places, ground);
    if (shapes.add(turn, listed)) values.add(mix.values()[ground]);
    ByteRun run;
    gather(places, listed, ColumnOrder::downward, run);
    values.add(run, mix.values());
    if (!values.fits()) return std::nullopt;
  }
  Sections sections = shapes.finish();
  values.finish(sections);
  add_looks(chunk, names, sections);
  return sections;
}

Sections encode_chunk(const Chunk& chunk, const MaterialNames& names) {
  ShapeWriter shapes(chunk);
  ValueWriter values(names);
  Echoes echoes;
  for (int turn = 0; turn < kChildren; ++turn) {
    if (turn % 4 == 0) echoes = {};
    const Brick brick = chunk.brick(block_in_turn(turn));
    if (brick.is_air()) continue;
    const Voxel ground = brick.is_uniform() ? brick.fill() : ground_of(brick);
    const BrickMask listed = listed_cells(brick, ground);
    if (shapes.add(turn, listed)) values.add(ground, {});
    if (listed.none()) continue;
    const BrickDraft cells(brick);
    for_each_downward(listed, [&](int cell) {
      const Voxel voxel = cells.at(cell);
      values.add(voxel, std::exchange(echoes[cell >> 3], voxel));
    });
  }
  Sections sections = shapes.finish();
  values.finish(sections);
  add_looks(chunk, names, sections);
  return sections;
}

}  // namespace cairn
