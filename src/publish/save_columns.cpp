#include "publish/save_columns.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "formats/minecraft/chunk_status.hpp"

namespace cairn::published {
namespace {

using minecraft::ChunkPos;
using minecraft::ChunkRecord;
using minecraft::Nbt;
using minecraft::PlannedChunk;

Vec3i column_of(ChunkPos chunk) { return {chunk.x >> 1, 0, chunk.y >> 1}; }
std::size_t part_of(ChunkPos chunk) { return 2 * (chunk.y & 1) + (chunk.x & 1); }

/// A column's stamp is the sum of these.
std::uint64_t stamp_of(const PlannedChunk& chunk, const ChunkRecord& record) {
  return XXH3_64bits_withSeed(record.bytes.data(), record.bytes.size(),
                              part_of(chunk.place) + 4 * (record.compression + 256 * record.fault.size()));
}

}  // namespace

class SaveColumns::Column final : public BlockColumn {
 public:
  explicit Column(SaveColumns& save) : save_(save) { chunks_.reserve(parts.size()); }

  Result<void> add(const PlannedChunk& planned, ChunkRecord record) {
    const std::uint64_t own_stamp = stamp_of(planned, record);
    stamp += own_stamp;
    // The game may have emptied the slot since the plan was made.
    if (record.is_absent()) return {};
    ++chunks_read;
    chunks_.push_back({planned, std::move(record), save_.parsers_.borrow_or_make()});
    const Result<bool> is_shown = survey(chunks_.back());
    if (is_shown && *is_shown) return {};
    chunks_.pop_back();
    if (!is_shown) note_damage(planned, is_shown.error());
    if (!is_shown) damage_stamp += own_stamp;
    return save_.reader_.plan().budget->check();
  }

  Result<Chunk> layer(int y) override {
    minecraft::DraftColumn drafts;
    if (const auto known = numeric_.find(y); known != numeric_.end()) drafts.emplace(y, ChunkDraft(known->second));
    for (Parsed& chunk : chunks_) {
      if (chunk.is_numeric) continue;
      const Result<void> read = read_sections(chunk, drafts, {2 * y, 2 * y + 1});
      if (read) continue;
      // Air in its place would uncover what lies below.
      drafts[y].fill(box_mask(cells_of_part(part_of(chunk.planned.place))), save_.filler_);
      if (!std::exchange(chunk.is_damaged, true)) note_damage(chunk.planned, read.error());
    }
    CAIRN_TRY(save_.reader_.plan().budget->check());
    return drafts[y].finish();
  }

 private:
  struct Parsed {
    PlannedChunk planned;
    ChunkRecord record;
    Pool<minecraft::RecordParser>::Loan parser;
    const Nbt* root = nullptr;
    bool is_numeric = false;
    bool is_damaged = false;
  };

  /// Returns false for a chunk that the game has not finished.
  Result<bool> survey(Parsed& parsed) {
    const minecraft::SavePlan& plan = save_.reader_.plan();
    const Result<minecraft::ChunkNbt> chunk = parsed.parser->parse(parsed.record);
    plan.budget->spend(parsed.parser->take_steps());
    if (!chunk) return chunk.error();
    parsed.root = &chunk->root();
    newest_version = std::max(newest_version, chunk->data_version());
    if (!save_.reader_.is_shown(*chunk)) {
      ++counts.unfinished;
      counts.unfinished_with_blocks += has_blocks(*chunk) ? 1 : 0;
      return false;
    }
    if (chunk->position()) read_chunk_biomes(*chunk, parsed.planned.place, biomes_);

    // Numeric blocks need their neighbours unpacked, so they are all read at once. Others are only checked for now.
    parsed.is_numeric = plan.files[parsed.planned.file].has_numeric_ids;
    minecraft::DraftColumn drafts;
    for (const auto& [y, earlier] : numeric_) drafts.emplace(y, ChunkDraft(earlier));
    CAIRN_TRY(read_sections(parsed, drafts,
                            parsed.is_numeric ? minecraft::WantedSections{} : minecraft::WantedSections{1, 0}));
    for (const auto& [y, draft] : drafts) numeric_[y] = draft.finish();

    Part& part = parts[part_of(parsed.planned.place)];
    part.exists = true;
    for (const Nbt& section : chunk->sections()) {
      const std::int64_t y = section["Y"].integer().value_or(minecraft::kFarthestSection);
      if (std::abs(y) >= minecraft::kFarthestSection || !minecraft::section_has_blocks(section)) continue;
      part.floor = std::min(part.floor, static_cast<int>(16 * y));
      highest_layer = std::max(highest_layer, static_cast<int>(y >> 1));
    }
    return true;
  }

  Result<void> read_sections(const Parsed& chunk, minecraft::DraftColumn& drafts, minecraft::WantedSections range) {
    const minecraft::SavePlan& plan = save_.reader_.plan();
    const auto loan = save_.readers_.borrow_or_make();
    std::optional<minecraft::ChunkReader>& kept = *loan;
    minecraft::ChunkReader& reader =
        kept ? *kept : kept.emplace(plan.registries, save_.reader_.materials(), *plan.budget);
    const ChunkPos place = chunk.planned.place;
    const minecraft::NearbyRecords nearby = [&](ChunkPos step) -> const ChunkRecord* {
      const PlannedChunk* planned = save_.planned(place + step);
      if (planned == nullptr) return nullptr;
      const auto [entry, is_new] = around_.try_emplace(planned);
      if (is_new) entry->second = save_.records_of({planned, 1}).value_or(std::vector<ChunkRecord>(1)).front();
      return &entry->second;
    };
    return reader.read_part(minecraft::ChunkNbt(*chunk.root), place, nearby, drafts, biomes_, range);
  }

  void note_damage(const PlannedChunk& chunk, const Error& error) {
    ++counts.damaged;
    if (std::string message = save_.reader_.describe_damage(chunk, error); !message.empty())
      damage.push_back(std::move(message));
  }

  SaveColumns& save_;
  std::vector<Parsed> chunks_;
  BiomeColumn biomes_;
  std::map<int, Chunk> numeric_;
  std::map<const PlannedChunk*, ChunkRecord> around_;
};

SaveColumns::SaveColumns(minecraft::SaveReader& reader)
    : reader_(reader), filler_(reader.materials().voxel(filler_of(reader.plan().source.dimension))) {}

const PlannedChunk* SaveColumns::planned(ChunkPos place) const {
  const auto tile = reader_.plan().tiles.find(minecraft::tile_of(place));
  if (tile == reader_.plan().tiles.end()) return nullptr;
  const auto found = std::ranges::find(tile->second, place, &PlannedChunk::place);
  return found != tile->second.end() ? &*found : nullptr;
}

std::vector<PlannedChunk> SaveColumns::chunks_of(Vec3i place) const {
  std::vector<PlannedChunk> chunks;
  for (int part = 0; part < 4; ++part) {
    const PlannedChunk* chunk = planned({2 * place.x + part % 2, 2 * place.z + part / 2});
    if (chunk != nullptr && reader_.is_wanted(chunk->place)) chunks.push_back(*chunk);
  }
  return chunks;
}

std::vector<Vec3i> SaveColumns::places_in(Vec3i tile) const {
  std::vector<Vec3i> places;
  for (const PlannedChunk& chunk : reader_.plan().tiles.at(tile)) {
    if (reader_.is_wanted(chunk.place) && std::ranges::count(places, column_of(chunk.place)) == 0)
      places.push_back(column_of(chunk.place));
  }
  return places;
}

Result<std::vector<ChunkRecord>> SaveColumns::records_of(std::span<const PlannedChunk> chunks) const {
  std::vector<ChunkRecord> records;
  while (records.size() < chunks.size()) {
    const std::uint32_t number = chunks[records.size()].file;
    std::vector<int> slots;
    for (std::size_t i = records.size(); i < chunks.size() && chunks[i].file == number; ++i)
      slots.push_back(chunks[i].slot);
    const minecraft::SavePlan::File& file = reader_.plan().files[number];
    Result<std::vector<ChunkRecord>> read = file.region.read(slots, file.place);
    if (!read && read.error().code != ErrorCode::busy) return read;
    if (!read) read = std::vector(slots.size(), ChunkRecord{.fault = "the game kept writing its file"});
    std::ranges::move(*read, std::back_inserter(records));
  }
  return records;
}

Result<std::vector<std::uint64_t>> SaveColumns::stamps_in(Vec3i tile) const {
  std::vector<PlannedChunk> chunks = reader_.plan().tiles.at(tile);
  std::erase_if(chunks, [&](const PlannedChunk& chunk) { return !reader_.is_wanted(chunk.place); });
  CAIRN_ASSIGN(const std::vector<ChunkRecord> records, records_of(chunks));
  const std::vector<Vec3i> places = places_in(tile);
  std::vector<std::uint64_t> stamps(places.size());
  for (std::size_t i = 0; i < chunks.size(); ++i)
    stamps[std::ranges::find(places, column_of(chunks[i].place)) - places.begin()] += stamp_of(chunks[i], records[i]);
  return stamps;
}

bool SaveColumns::depends_on_neighbors(Vec3i place) const {
  return std::ranges::any_of(
      chunks_of(place), [&](const PlannedChunk& chunk) { return reader_.plan().files[chunk.file].has_numeric_ids; });
}

bool SaveColumns::has(Vec3i place) const { return !chunks_of(place).empty(); }

Result<std::unique_ptr<BlockColumn>> SaveColumns::read(Vec3i place) {
  const std::vector<PlannedChunk> chunks = chunks_of(place);
  CAIRN_ASSIGN(std::vector<ChunkRecord> records, records_of(chunks));
  auto column = std::make_unique<Column>(*this);
  for (std::size_t i = 0; i < chunks.size(); ++i) CAIRN_TRY(column->add(chunks[i], std::move(records[i])));
  return column;
}

Result<MaterialNames::Table> SaveColumns::materials() {
  if (table_ != nullptr && table_->size() == reader_.materials().size()) return table_;
  CAIRN_ASSIGN(table_, reader_.materials().table());
  return table_;
}

}  // namespace cairn::published
