#include "formats/minecraft/save_reader.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace cairn::minecraft {
namespace {

/// Counts up whenever the same bytes come to give other voxels, so that no import resumes across that.
constexpr int kRulesVersion = 1;

Box blocks_of(ChunkPos place) {
  return {{16 * place.x, Box::everywhere().min.y, 16 * place.y},
          {16 * place.x + 15, Box::everywhere().max.y, 16 * place.y + 15}};
}

template <typename T>
std::uint64_t hashed(std::uint64_t seed, const T& value) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

}  // namespace

SaveReader::SaveReader(SavePlan plan, OpenOptions options, const Box& crop)
    : plan_(std::move(plan)), options_(std::move(options)), crop_(crop) {
  for (const auto& [tile, chunks] : plan_.tiles) {
    if (chunk_count({&tile, 1}) != 0) tiles_.push_back(tile);
  }
}

bool SaveReader::is_wanted(ChunkPos place) const {
  const Box blocks = blocks_of(place).clipped(crop_);
  const auto touches = [&](const Box& region) { return !region.clipped(blocks).empty(); };
  return options_.minecraft.regions.empty() ? !blocks.empty()
                                            : std::ranges::any_of(options_.minecraft.regions, touches);
}

std::uint64_t SaveReader::chunk_count(std::span<const Vec3i> tiles) const {
  std::uint64_t count = 0;
  for (const Vec3i tile : tiles) {
    count +=
        std::ranges::count_if(plan_.tiles.at(tile), [&](const PlannedChunk& chunk) { return is_wanted(chunk.place); });
  }
  return count;
}

Share SaveReader::take_share(const WorldState& state, Shard shard) {
  JobHash job(state);
  job.add(std::array{kRulesVersion, options_.minecraft.unfinished ? 1 : 0});
  job.add(crop_);
  for (const SavePlan::File& file : plan_.files) job.add(file.stamp);
  std::vector<TileLoad> loads;
  for (const Vec3i tile : tiles_) {
    loads.push_back({tile, chunk_count({&tile, 1})});
    job.add(tile);
    job.add(loads.back().weight);
  }
  const Territory territory = Territory::of(shard, loads);
  std::erase_if(tiles_, [&](Vec3i tile) { return !territory.has_tile(tile); });
  if (shard.index != 0) plan_.omissions = {};  // They belong to no tile, and are to be counted once.
  return {shard, job.value(), territory};
}

std::size_t SaveReader::batch_size(std::uint64_t max_memory) {
  constexpr std::uint64_t kGenerousTileBytes = 6 << 20;
  return std::clamp<std::uint64_t>(max_memory / 4 / kGenerousTileBytes, 1, thread_count());
}

void SaveReader::add_surroundings(TileRecords& found) const {
  Box reach;
  for (const PlannedChunk& chunk : found.chunks) {
    const Vec3i place(chunk.place.x, 0, chunk.place.y);
    if (plan_.files[chunk.file].has_numeric_ids) reach = reach.joined({place - Vec3i(1, 0, 1), place + Vec3i(1, 0, 1)});
  }
  for_each_cell(reach.at_tier(kTileShift), [&](Vec3i tile) {
    const auto planned = plan_.tiles.find(tile);
    if (planned == plan_.tiles.end()) return;
    for (const PlannedChunk& chunk : planned->second) {
      const bool is_own = tile == found.tile && is_wanted(chunk.place);
      if (!is_own && reach.contains(Vec3i(chunk.place.x, 0, chunk.place.y))) found.chunks.push_back(chunk);
    }
  });
}

Result<TileRecords> SaveReader::records(Vec3i tile) const {
  TileRecords found{.tile = tile, .chunks = plan_.tiles.at(tile)};
  std::erase_if(found.chunks, [&](const PlannedChunk& chunk) { return !is_wanted(chunk.place); });
  found.own = found.chunks.size();
  add_surroundings(found);

  found.stamp = hashed(hashed(kRulesVersion, crop_),
                       std::array<std::size_t, 2>{found.own, options_.minecraft.unfinished ? 1u : 0u});
  for (auto next = found.chunks.begin(); next != found.chunks.end();) {
    const std::uint32_t file = next->file;
    std::vector<int> slots;
    for (; next != found.chunks.end() && next->file == file; ++next) {
      slots.push_back(next->slot);
      found.stamp = hashed(found.stamp, next->place);
    }
    CAIRN_ASSIGN(auto records, plan_.files[file].region.read(slots, plan_.files[file].place));
    for (ChunkRecord& record : records) {
      const std::uint64_t seed =
          hashed(found.stamp, std::array<std::size_t, 2>{record.compression, record.fault.size()});
      found.stamp = XXH3_64bits_withSeed(record.bytes.data(), record.bytes.size(), seed);
      found.records.push_back(std::move(record));
    }
  }
  return found;
}

TileContent SaveReader::read_column(const TileRecords& records, Vec3i column) {
  const auto loan = readers_.borrow_or_make();
  std::optional<ChunkReader>& kept_reader = *loan;
  ChunkReader& reader = kept_reader ? *kept_reader : kept_reader.emplace(materials_, *plan_.allowance);
  TileContent content;
  DraftColumn drafts;
  for (std::size_t i = 0; i < records.own; ++i) {
    const PlannedChunk& planned = records.chunks[i];
    const ChunkRecord& record = records.records[i];
    if (planned.place >> 1 != ChunkPos(column.x, column.z) || (record.compression == 0 && record.fault.empty()))
      continue;
    const NearbyRecords nearby = [&](ChunkPos step) {
      const auto found = std::ranges::find(records.chunks, planned.place + step, &PlannedChunk::place);
      return found != records.chunks.end() ? &records.records[found - records.chunks.begin()] : nullptr;
    };
    const Result<void> read = reader.parse(record).and_then([&](const ChunkNbt& chunk) -> Result<void> {
      if (options_.minecraft.unfinished || chunk.is_finished())
        return reader.read(chunk, planned.place, nearby, drafts);
      ++content.omissions.counts["unfinished_chunks"];
      return {};
    });
    if (read) continue;
    const std::string file = plan_.files[planned.file].region.path().string();
    content.omissions.add_damage("damaged_chunks",
                                 fmt::format("{}{}chunk ({}, {}) is damaged: {}", file, file.empty() ? "" : ": ",
                                             planned.place.x, planned.place.y, read.error().message));
  }
  for (auto& [y, draft] : drafts) {
    const Vec3i index(column.x, y, column.z);
    const Box kept = chunk_box(index).clipped(crop_);
    if (kept.empty()) continue;
    if (kept != chunk_box(index)) draft.fill(~box_mask(moved(kept, -chunk_box(index).min)), Voxel{});
    if (Chunk chunk = draft.finish(); !chunk.is_air()) content.chunks.push_back({index, std::move(chunk)});
  }
  return content;
}

Result<TileContent> SaveReader::content(const TileRecords& records) {
  std::array<TileContent, 16> columns;
  CAIRN_TRY(parallel_for(columns.size(), [&](std::size_t i) -> Result<void> {
    columns[i] = read_column(records, 4 * records.tile + child_position(static_cast<int>(i)));
    for (const PlacedChunk& placed : columns[i].chunks) plan_.allowance->spend(2 * placed.chunk.memory_bytes());
    return plan_.allowance->check();
  }));
  TileContent all;
  for (TileContent& column : columns) {
    std::ranges::move(column.chunks, std::back_inserter(all.chunks));
    std::ranges::move(column.omissions.damage, std::back_inserter(all.omissions.damage));
    for (const auto& [reason, count] : column.omissions.counts) all.omissions.counts[reason] += count;
  }
  return all;
}

Result<void> SaveReader::report(const Omissions& omissions, Source& source) const {
  for (const std::string& message : omissions.damage) {
    if (options_.minecraft.strict) return fail(ErrorCode::damaged, "{}; without --strict it is left out", message);
    if (options_.warn) options_.warn(message);
  }
  for (const auto& [reason, count] : omissions.counts) source.skipped[reason] += count;
  return {};
}

}  // namespace cairn::minecraft
