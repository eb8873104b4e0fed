#include "formats/minecraft/chunk_reader.hpp"

#include "base/error.hpp"
#include "formats/minecraft/chunk_status.hpp"
#include "formats/minecraft/legacy_entities.hpp"
#include "formats/minecraft/numeric_section.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint16_t kNoPlace = 0xFFFF;

bool holds_only_light(const Nbt& section) {
  bool only = section.type() == NbtType::compound;
  for (const Nbt& member : section) only = only && matches("Y *biomes *Light* *light*", member.name());
  return only;
}

}  // namespace

/// The numeric blocks of a chunk and of those around it, each unpacked when it is first asked for.
class ChunkReader::NumericColumns {
 public:
  NumericColumns(const ChunkNbt& own, const NearbyRecords& nearby, RecordParser& parser, LegacyBlocks& known)
      : own_(own), nearby_(nearby), parser_(parser), known_(known) {}

  /// `cell` is relative to the chunk's corner, and at most one block outside it.
  LegacyBlock at(Vec3i cell) {
    const auto& sections = column({cell.x >> 4, cell.z >> 4});
    const auto found = sections.find(cell.y >> 4);
    return found != sections.end() ? found->second[(cell.y & 15) << 8 | (cell.z & 15) << 4 | (cell.x & 15)] : 0;
  }

  /// The block entity of a cell of the chunk itself, or a missing tag.
  const Nbt& entity(Vec3i cell) {
    // A chunk that was moved keeps the old positions of its block entities.
    const auto key = [](std::int64_t x, std::int64_t y, std::int64_t z) {
      return (y & 0xFFFFFF) << 8 | (z & 15) << 4 | (x & 15);
    };
    if (!entities_) {
      entities_.emplace();
      for (const Nbt& each : own_["TileEntities"]) {
        const auto part = [&](const char* axis) { return each[axis].integer().value_or(-1); };
        (*entities_)[key(part("x"), part("y"), part("z"))] = &each;
      }
    }
    const auto found = entities_->find(key(cell.x, cell.y, cell.z));
    return found != entities_->end() ? *found->second : Nbt::missing();
  }

 private:
  const std::map<std::int64_t, SectionBlocks>& column(ChunkPos step) {
    auto& sections = columns_[3 * step.y + step.x + 4];
    if (sections) return *sections;
    sections.emplace();
    const ChunkRecord* record = step == ChunkPos(0) ? nullptr : nearby_(step);
    const Result<ChunkNbt> chunk = record != nullptr ? parser_.parse(*record) : own_;
    if (!chunk || (record == nullptr && step != ChunkPos(0))) return *sections;
    for (const Nbt& section : chunk->sections()) {
      const std::int64_t y = section["Y"].integer().value_or(0);
      if (is_numeric_section(section) && !unpack_numeric_section(section, known_, (*sections)[y])) sections->erase(y);
    }
    return *sections;
  }

  ChunkNbt own_;
  const NearbyRecords& nearby_;
  RecordParser& parser_;
  LegacyBlocks& known_;
  std::array<std::optional<std::map<std::int64_t, SectionBlocks>>, 9> columns_;
  std::optional<std::unordered_map<std::int64_t, const Nbt*>> entities_;
};

Result<ChunkNbt> ChunkReader::parse(const ChunkRecord& record) {
  CAIRN_TRY(budget_->check());
  Result<ChunkNbt> chunk = parser_.parse(record);
  budget_->spend(parser_.take_steps());
  return chunk;
}

Result<void> ChunkReader::read(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts,
                               BiomeColumn& biomes) {
  if (chunk.position()) read_chunk_biomes(chunk, place, biomes);
  return read_part(chunk, place, nearby, drafts, biomes, {});
}

Result<void> ChunkReader::read_part(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby,
                                    DraftColumn& drafts, const BiomeColumn& biomes, WantedSections range) {
  cache_.trim();
  Result<void> outcome = read_sections(chunk, place, nearby, drafts, biomes, range);
  budget_->spend(nearby_parser_.take_steps());
  if (outcome) return {};
  for (auto& [y, draft] : drafts) {
    for (const int half : {0, 16}) clear_section(draft, {16 * place.x, half, 16 * place.y});
  }
  return outcome;
}

Result<void> ChunkReader::read_sections(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby,
                                        DraftColumn& drafts, const BiomeColumn& biomes, WantedSections range) {
  if (!chunk.position()) return fail(ErrorCode::damaged, "it gives no position that a chunk can have");
  // The game wrote no list for an empty chunk until 1.18, nor for an unfinished one.
  const auto may_be_empty = [&] {
    return stage_of(chunk) != ChunkStage::finished || (chunk.data_version() < 2844 && !chunk["Blocks"].exists());
  };
  if (chunk.sections().type() != NbtType::list && (chunk.sections().exists() || !may_be_empty())) {
    return fail(ErrorCode::damaged, "its layout is unknown: it has no list of sections");
  }
  NumericColumns columns(chunk, nearby, nearby_parser_, cache_.legacy_blocks());
  const int data_version = chunk.data_version();
  for (const Nbt& section : chunk.sections()) {
    const std::int64_t height = section["Y"].integer().value_or(kFarthestSection);
    const int y = static_cast<int>(std::clamp(height, -kFarthestSection, kFarthestSection));
    if (y < range.lowest || y > range.highest) continue;
    if (const Nbt& states = section["block_states"]; states.exists()) {
      CAIRN_TRY(read_named(states["palette"], states["data"], data_version));
    } else if (section["Palette"].type() != NbtType::list && is_numeric_section(section)) {
      CAIRN_TRY(read_numbered(section, y, columns));
    } else if (section["Palette"].exists()) {
      CAIRN_TRY(read_named(section["Palette"], section["BlockStates"], data_version));
    } else if (holds_only_light(section)) {
      continue;
    } else {
      return fail(ErrorCode::damaged, "the layout of one of its sections is unknown");
    }
    if (std::abs(y) == kFarthestSection) return fail(ErrorCode::damaged, "a section has no Y, or one past the limit");
    choose_voxels(biomes, {place.x, y, place.y}, !section["biomes"].exists());
    CAIRN_TRY(budget_->work(voxels_.size() > 1 || entries_[0]->is_tinted() ? kSectionCells : 200));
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
  return unpack_blocks(data.array(NbtType::long_array), entries_.size(), cells_);
}

Result<void> ChunkReader::read_numbered(const Nbt& section, int y, NumericColumns& columns) {
  SectionBlocks blocks;
  CAIRN_TRY(unpack_numeric_section(section, cache_.legacy_blocks(), blocks));
  std::vector<LegacyState> states;
  const auto place_of = [&](LegacyState state) {
    const auto place = static_cast<std::size_t>(std::ranges::find(states, state) - states.begin());
    if (place == states.size()) states.push_back(state);
    return static_cast<std::uint16_t>(place);
  };
  Vec3i position{};
  const LegacyNeighbors neighbors = [&](Vec3i step) {
    const Vec3i at = position + step;
    const bool inside = ((at.x | at.y | at.z) & ~15) == 0;
    return inside ? blocks[at.y << 8 | at.z << 4 | at.x] : columns.at(at + Vec3i(0, 16 * y, 0));
  };
  places_.resize(cache_.legacy_blocks().limit(), kNoPlace);
  std::uint64_t steps = kSectionCells / 2;
  std::uint16_t* const places = places_.data();
  for (int cell = 0; cell < kSectionCells; ++cell) {
    const LegacyBlock block = blocks[cell];
    cells_[cell] = places[block];
    if (cells_[cell] != kNoPlace) continue;
    position = section_position(cell);
    steps += 16 + states.size() / 8;
    const Nbt& entity = has_state_in_entity(block) ? columns.entity(position + Vec3i(0, 16 * y, 0)) : Nbt::missing();
    cells_[cell] = place_of(in_context(block, neighbors, entity));
    if (!depends_on_context(block)) places[block] = cells_[cell];
  }
  for (const LegacyState state : states) places[static_cast<LegacyBlock>(state)] = kNoPlace;
  entries_.clear();
  for (const LegacyState state : states) entries_.push_back(cache_.numbered(state));
  return budget_->work(steps);
}

/// A tinted entry gets the voxel of the first biome, and a further palette entry for each other colour.
void ChunkReader::choose_voxels(const BiomeColumn& biomes, Vec3i section, bool were_numbered) {
  const bool tinted = std::ranges::any_of(entries_, &PaletteEntry::is_tinted);
  if (tinted) biomes_.read(biomes, section, were_numbered, cache_);
  const std::span<const Biome> palette = biomes_.palette();
  voxels_.clear();
  for (PaletteEntry* entry : entries_) voxels_.push_back(entry->voxel(tinted ? palette[0] : kPlains));
  if (!tinted || palette.size() == 1) return;

  std::vector<std::uint16_t> variants(entries_.size() * palette.size());
  budget_->spend(variants.size() / 16 + palette.size() * palette.size() / 16);
  for (int cell = 0; cell < kSectionCells; ++cell) {
    PaletteEntry& entry = *entries_[cells_[cell]];
    if (!entry.is_tinted()) continue;
    const std::size_t biome = biomes_.places()[cell];
    const Voxel voxel = entry.voxel(palette[biome]);
    if (voxel == voxels_[cells_[cell]]) continue;
    std::uint16_t& variant = variants[cells_[cell] * palette.size() + biome];
    if (variant == 0) {
      variant = static_cast<std::uint16_t>(voxels_.size());
      voxels_.push_back(voxel);
    }
    cells_[cell] = variant;
  }
}

}  // namespace cairn::minecraft
