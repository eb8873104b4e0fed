#include "formats/minecraft/chunk_reader.hpp"

#include "base/error.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::int64_t kFarthestSection = 1024;
constexpr std::uint16_t kNoPlace = 0xFFFF;
constexpr std::size_t kLegacyBlocks = std::size_t{1} << 16;

/// The three arrays of a section before 1.13.
struct NumericSection {
  Bytes ids;
  Bytes data;
  Bytes high_ids;

  static NumericSection of(const Nbt& section) {
    return {section["Blocks"].array(NbtType::byte_array), section["Data"].array(NbtType::byte_array),
            section["Add"].array(NbtType::byte_array)};
  }

  bool is_whole() const {
    return ids.size() == kSectionCells && data.size() == kSectionCells / 2 &&
           (high_ids.empty() || high_ids.size() == data.size());
  }

  void unpack(SectionCells& blocks) const {
    for (std::size_t i = 0; i < kSectionCells / 2; ++i) {
      blocks[2 * i] = static_cast<LegacyBlock>(ids[2 * i] << 4 | (data[i] & 15));
      blocks[2 * i + 1] = static_cast<LegacyBlock>(ids[2 * i + 1] << 4 | data[i] >> 4);
    }
    for (std::size_t i = 0; i < high_ids.size(); ++i) {
      blocks[2 * i] |= static_cast<LegacyBlock>((high_ids[i] & 15) << 12);
      blocks[2 * i + 1] |= static_cast<LegacyBlock>(high_ids[i] >> 4 << 12);
    }
  }
};

bool holds_only_light(const Nbt& section) {
  bool only = section.type() == NbtType::compound;
  for (const Nbt& member : section) only = only && matches("Y biomes *Light* *light*", member.name());
  return only;
}

/// From 4 x 4 x 4 cells.
void spread_biomes(const std::array<Biome, 64>& cells, std::array<Biome, 1024>& biomes) {
  for (std::size_t i = 0; i < biomes.size(); i += 4) std::fill_n(&biomes[i], 4, cells[i >> 6 << 2 | (i >> 2 & 3)]);
}

int biome_cell(int cell) { return cell >> 10 << 8 | (cell & 255); }

}  // namespace

/// The numeric blocks of a chunk and of those around it, each unpacked when it is first asked for.
class ChunkReader::NumericColumns {
 public:
  NumericColumns(const ChunkNbt& own, const NearbyRecords& nearby, RecordParser& parser)
      : own_(own), nearby_(nearby), parser_(parser) {}

  /// `cell` is from the chunk's own corner, and at most one block outside it.
  LegacyBlock at(Vec3i cell) {
    const auto& sections = column({cell.x >> 4, cell.z >> 4});
    const auto found = sections.find(cell.y >> 4);
    return found != sections.end() ? found->second[(cell.y & 15) << 8 | (cell.z & 15) << 4 | (cell.x & 15)] : 0;
  }

  const std::map<std::int64_t, SectionCells>& column(ChunkPos step) {
    auto& sections = columns_[3 * step.y + step.x + 4];
    if (sections) return *sections;
    sections.emplace();
    const ChunkRecord* record = step == ChunkPos(0) ? nullptr : nearby_(step);
    const Result<ChunkNbt> chunk = record != nullptr ? parser_.parse(*record) : own_;
    if (!chunk || (record == nullptr && step != ChunkPos(0))) return *sections;
    for (const Nbt& section : chunk->sections()) {
      const NumericSection arrays = NumericSection::of(section);
      if (arrays.is_whole()) arrays.unpack((*sections)[section["Y"].integer().value_or(0)]);
    }
    return *sections;
  }

 private:
  ChunkNbt own_;
  const NearbyRecords& nearby_;
  RecordParser& parser_;
  std::array<std::optional<std::map<std::int64_t, SectionCells>>, 9> columns_;
};

Result<ChunkNbt> ChunkReader::parse(const ChunkRecord& record) {
  CAIRN_TRY(allowance_->check());
  Result<ChunkNbt> chunk = parser_.parse(record);
  allowance_->spend(parser_.take_steps());
  return chunk;
}

Result<void> ChunkReader::read(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby,
                               DraftColumn& drafts) {
  cache_.trim();
  Result<void> outcome = read_sections(chunk, place, nearby, drafts);
  allowance_->spend(nearby_parser_.take_steps());
  if (outcome) return {};
  for (auto& [y, draft] : drafts) {
    for (const int half : {0, 16}) clear_section(draft, {16 * place.x, half, 16 * place.y});
  }
  return outcome;
}

Result<void> ChunkReader::read_sections(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby,
                                        DraftColumn& drafts) {
  if (!chunk.position()) return fail(ErrorCode::damaged, "it gives no position that a chunk can have");
  // The game wrote no list for an empty chunk until 1.18, nor for an unfinished one.
  const bool may_be_empty = !chunk.is_finished() || (chunk.data_version() < 2844 && !chunk["Blocks"].exists());
  if (chunk.sections().type() != NbtType::list && (chunk.sections().exists() || !may_be_empty)) {
    return fail(ErrorCode::damaged, "its layout is unknown: it has no list of sections");
  }
  NumericColumns columns(chunk, nearby, nearby_parser_);
  const int data_version = chunk.data_version();
  const Nbt& biome_numbers = chunk["Biomes"];
  for (const Nbt& section : chunk.sections()) {
    const std::int64_t height = section["Y"].integer().value_or(kFarthestSection);
    const int y = static_cast<int>(std::clamp(height, -kFarthestSection, kFarthestSection));
    if (const Nbt& states = section["block_states"]; states.exists()) {
      CAIRN_TRY(read_named(states["palette"], states["data"], data_version));
    } else if (section["Palette"].exists()) {
      CAIRN_TRY(read_named(section["Palette"], section["BlockStates"], data_version));
    } else if (section["Blocks"].exists()) {
      CAIRN_TRY(read_numbered(section, y, columns));
    } else if (holds_only_light(section)) {
      continue;
    } else {
      return fail(ErrorCode::damaged, "the layout of one of its sections is unknown");
    }
    if (std::abs(y) == kFarthestSection) return fail(ErrorCode::damaged, "a section has no Y, or one past the limit");
    choose_voxels(biome_numbers, section, y);
    CAIRN_TRY(allowance_->work(voxels_.size() > 1 || entries_[0]->is_tinted() ? kSectionCells : 200));
    if (voxels_.size() == 1 && voxels_[0].is_air()) continue;
    put_section(drafts[y >> 1], 16 * Vec3i(place.x, y, place.y), cells_, voxels_);
  }
  return {};
}

Result<void> ChunkReader::read_named(const Nbt& palette, const Nbt& data, int data_version) {
  CAIRN_TRY(cache_.read(palette, data_version, entries_));
  if (entries_.size() == 1) {
    if (entries_[0]->is_tinted()) cells_.fill(0);
    return {};
  }
  if (entries_.size() > std::size_t{2} * kSectionCells) return fail(ErrorCode::damaged, "a palette is far too long");
  const int bits = std::max(4, static_cast<int>(std::bit_width(entries_.size() - 1)));
  const Bytes longs = data.array(NbtType::long_array);
  // Where the two packings differ, so do their lengths.
  const bool is_padded = longs.size() == 8 * longs_needed(kSectionCells, bits, Packing::padded);
  if (!is_padded && longs.size() != 8 * longs_needed(kSectionCells, bits, Packing::spanning)) {
    return fail(ErrorCode::damaged, "a section has {} longs for a palette of {}", longs.size() / 8, entries_.size());
  }
  unpack(longs, bits, is_padded ? Packing::padded : Packing::spanning, cells_);
  std::int16_t highest = 0;
  for (const std::uint16_t place : cells_) highest = std::max(highest, static_cast<std::int16_t>(place));
  if (highest >= std::ssize(entries_)) {
    return fail(ErrorCode::damaged, "a section uses entry {} of a palette of {}", highest, entries_.size());
  }
  return {};
}

Result<void> ChunkReader::read_numbered(const Nbt& section, int y, NumericColumns& columns) {
  const NumericSection arrays = NumericSection::of(section);
  if (!arrays.is_whole()) return fail(ErrorCode::damaged, "a section's arrays have the wrong lengths");
  arrays.unpack(cells_);
  std::vector<LegacyState> states;
  const auto place_of = [&](LegacyState state) {
    const auto place = static_cast<std::size_t>(std::ranges::find(states, state) - states.begin());
    if (place == states.size()) states.push_back(state);
    return static_cast<std::uint16_t>(place);
  };
  const SectionCells blocks = cells_;
  Vec3i position{};
  const LegacyNeighbors neighbors = [&](Vec3i step) {
    const Vec3i at = position + step;
    const bool inside = ((at.x | at.y | at.z) & ~15) == 0;
    return inside ? blocks[at.y << 8 | at.z << 4 | at.x] : columns.at(at + Vec3i(0, 16 * y, 0));
  };
  places_.resize(kLegacyBlocks, kNoPlace);
  std::uint64_t steps = kSectionCells / 2;
  std::uint16_t* const places = places_.data();
  for (int cell = 0; cell < kSectionCells; ++cell) {
    const LegacyBlock block = blocks[cell];
    cells_[cell] = places[block];
    if (cells_[cell] != kNoPlace) continue;
    position = section_position(cell);
    steps += 16 + states.size() / 8;
    cells_[cell] = place_of(in_context(block, neighbors));
    if (!depends_on_neighbors(block)) places[block] = cells_[cell];
  }
  for (const LegacyState state : states) places[static_cast<LegacyBlock>(state)] = kNoPlace;
  entries_.clear();
  for (const LegacyState state : states) entries_.push_back(cache_.numbered(state));
  return allowance_->work(steps);
}

/// Biomes only tint, so what cannot be understood of them is taken for plains.
void ChunkReader::read_named_biomes(const Nbt& biomes) {
  std::vector<Biome> palette;
  for (const Nbt& name : biomes["palette"]) palette.push_back(cache_.biome(name.text()));
  std::array<std::uint16_t, 64> places{};
  const Bytes longs = biomes["data"].array(NbtType::long_array);
  if (palette.size() > 1 && palette.size() <= kSectionCells) {
    const auto bits = static_cast<int>(std::bit_width(palette.size() - 1));
    if (longs.size() == 8 * longs_needed(places.size(), bits, Packing::padded)) {
      unpack(longs, bits, Packing::padded, places);
    }
  }
  std::array<Biome, 64> cells{};
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = places[i] < palette.size() ? palette[places[i]] : kPlains;
  spread_biomes(cells, biomes_);
}

void ChunkReader::read_biomes(const Nbt& numbers, const Nbt& section, int y) {
  constexpr std::int64_t kColumns = 256;
  constexpr std::int64_t kDeepWorldCells = 1536;  // Of the snapshots whose floor was at -64.
  const auto count = static_cast<std::int64_t>(numbers.integer_count());
  if (count < kColumns) {
    read_named_biomes(section["biomes"]);
    return;
  }
  const auto biome = [&](std::int64_t at) {
    const std::int64_t id = numbers.integer_at(at);
    return biome_numbered(numbers.type() == NbtType::byte_array ? id & 255 : id);
  };
  if (count == kColumns) {
    for (int i = 0; i < kColumns; ++i) biomes_[i] = biome(i);
    for (std::size_t layer = 1; layer < 4; ++layer) std::copy_n(biomes_.begin(), kColumns, &biomes_[kColumns * layer]);
    return;
  }
  const int first_layer = 4 * y + (count == kDeepWorldCells ? 16 : 0);
  std::array<Biome, 64> cells{};
  for (int i = 0; i < 64; ++i)
    cells[i] = biome(16 * std::clamp<std::int64_t>(first_layer + i / 16, 0, count / 16 - 1) + i % 16);
  spread_biomes(cells, biomes_);
}

/// A tinted entry gets the voxel of the first biome, and a further place in the palette for each other colour.
void ChunkReader::choose_voxels(const Nbt& biome_numbers, const Nbt& section, int y) {
  const bool tinted = std::ranges::any_of(entries_, &PaletteEntry::is_tinted);
  if (tinted) read_biomes(biome_numbers, section, y);
  const Biome first = biomes_[0];
  voxels_.clear();
  for (PaletteEntry* entry : entries_) voxels_.push_back(entry->voxel(first));
  if (!tinted || std::memcmp(biomes_.data(), &biomes_[1], biomes_.size() - 1) == 0) return;

  std::vector<std::uint16_t> variants(entries_.size() * kBiomeCount);
  for (int cell = 0; cell < kSectionCells; ++cell) {
    PaletteEntry& entry = *entries_[cells_[cell]];
    if (!entry.is_tinted()) continue;
    const Biome biome = biomes_[biome_cell(cell)];
    if (entry.voxel(biome) == voxels_[cells_[cell]]) continue;
    std::uint16_t& variant = variants[cells_[cell] * kBiomeCount + static_cast<std::size_t>(biome)];
    if (variant == 0) {
      variant = static_cast<std::uint16_t>(voxels_.size());
      voxels_.push_back(entry.voxel(biome));
    }
    cells_[cell] = variant;
  }
}

}  // namespace cairn::minecraft
