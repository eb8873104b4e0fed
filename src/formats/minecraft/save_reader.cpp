#include "formats/minecraft/save_reader.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/common/cursor.hpp"
#include "formats/minecraft/chunk_status.hpp"

namespace cairn::minecraft {
namespace {

/// Increase this whenever the same bytes start to give other voxels, so that no import resumes across the change.
constexpr int kRulesVersion = 3;

template <typename T>
std::uint64_t hashed(std::uint64_t seed, const T& value) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

std::uint64_t hashed_bytes(std::uint64_t seed, Bytes bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hashed_record(std::uint64_t seed, const ChunkRecord& record) {
  return hashed_bytes(hashed(seed, std::array<std::size_t, 2>{record.compression, record.fault.size()}), record.bytes);
}

std::uint64_t hashed_registries(std::uint64_t seed, const Registries& registries) {
  for (const auto& [id, name] : registries.ids) seed = hashed_bytes(hashed(seed, id), as_bytes(name));
  for (const auto& [name, biome] : registries.biomes.defined()) {
    seed = hashed_bytes(hashed(seed, registries.biomes.tints(biome)), as_bytes(name));
  }
  return seed;
}

std::uint64_t count_of(const Source& source, const std::string& kind) {
  const auto found = source.skipped.find(kind);
  return found != source.skipped.end() ? found->second : 0;
}

}  // namespace

SaveReader::SaveReader(SavePlan plan, OpenOptions options, const Box& crop)
    : plan_(std::move(plan)), options_(std::move(options)), crop_(crop) {
  for (const auto& [tile, chunks] : plan_.tiles) {
    if (chunk_count({&tile, 1}) != 0) tiles_.push_back(tile);
  }
  settings_ = hashed(hashed(kRulesVersion, crop_), std::array{options_.minecraft.unfinished, plan_.is_painted});
  for (const Box& region : options_.minecraft.regions) settings_ = hashed(settings_, region);
  settings_ = hashed_registries(settings_, plan_.registries);
  add_cut_off_files();
}

/// A truncated file gets one message. Its lost chunks are counted with their tiles, like any that are damaged.
void SaveReader::add_cut_off_files() {
  std::vector<bool> matters(plan_.files.size());
  for (const Vec3i tile : tiles_) {
    for (const PlannedChunk& chunk : plan_.tiles.at(tile)) {
      if (std::ranges::binary_search(plan_.files[chunk.file].cut_off, chunk.slot) && is_wanted(chunk.place))
        matters[chunk.file] = true;
    }
  }
  for (std::size_t i = 0; i < matters.size(); ++i) {
    if (!matters[i]) continue;
    const SavePlan::File& file = plan_.files[i];
    plan_.omissions.damage.push_back(about_file(
        file.region.path().string(),
        fmt::format("the file is cut short, so {} of its {} chunks {} lost", with_commas(file.cut_off.size()),
                    with_commas(file.chunk_count), file.cut_off.size() == 1 ? "is" : "are")));
  }
}

bool SaveReader::is_wanted(ChunkPos place) const {
  const Box blocks = blocks_of(place).clipped(crop_);
  const auto touches = [&](const Box& region) { return !region.clipped(blocks).empty(); };
  return options_.minecraft.regions.empty() ? !blocks.empty()
                                            : std::ranges::any_of(options_.minecraft.regions, touches);
}

bool SaveReader::is_shown(const ChunkNbt& chunk) const {
  return options_.minecraft.unfinished ||
         stage_of(chunk) >= (plan_.is_painted ? ChunkStage::undecorated : ChunkStage::painted);
}

std::string SaveReader::describe_damage(const PlannedChunk& chunk, const Error& error) const {
  const SavePlan::File& file = plan_.files[chunk.file];
  if (std::ranges::binary_search(file.cut_off, chunk.slot)) return {};
  return about_file(file.region.path().string(),
                    fmt::format("chunk ({}, {}) is damaged: {}", chunk.place.x, chunk.place.y, error.message));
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
  job.add(settings_);
  for (const SavePlan::File& file : plan_.files) job.add(file.stamp);
  std::vector<TileLoad> loads;
  for (const Vec3i tile : tiles_) {
    loads.push_back({tile, chunk_count({&tile, 1})});
    job.add(tile);
    job.add(loads.back().weight);
  }
  const ShardBounds shard_bounds = ShardBounds::of(shard, loads);
  std::erase_if(tiles_, [&](Vec3i tile) { return !shard_bounds.has_tile(tile); });
  if (shard.index != 0) plan_.omissions = {};  // They belong to no tile, and must be counted only once.
  return {shard, job.value(), shard_bounds};
}

std::size_t SaveReader::batch_size(std::uint64_t max_memory) {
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

  found.stamp = hashed(settings_, found.own);
  for (auto next = found.chunks.begin(); next != found.chunks.end();) {
    const std::uint32_t file = next->file;
    std::vector<int> slots;
    for (; next != found.chunks.end() && next->file == file; ++next) {
      slots.push_back(next->slot);
      found.stamp = hashed(found.stamp, next->place);
    }
    CAIRN_ASSIGN(auto records, plan_.files[file].region.read(slots, plan_.files[file].place));
    for (ChunkRecord& record : records) {
      found.stamp = hashed_record(found.stamp, record);
      found.records.push_back(std::move(record));
    }
  }
  CAIRN_TRY(add_entity_records(found));
  return found;
}

Result<void> SaveReader::add_entity_records(TileRecords& found) const {
  while (found.entities.size() < found.own) {
    const std::uint32_t number = found.chunks[found.entities.size()].file;
    std::vector<int> slots;
    for (std::size_t i = found.entities.size(); i < found.own && found.chunks[i].file == number; ++i) {
      slots.push_back(found.chunks[i].slot);
    }
    const SavePlan::File& file = plan_.files[number];
    Result<std::vector<ChunkRecord>> records = std::vector<ChunkRecord>(slots.size());
    if (file.entities) records = file.entities->read(slots, file.place);
    if (!records && records.error().code != ErrorCode::damaged) return tl::unexpected(records.error());
    if (!records) records = std::vector(slots.size(), ChunkRecord{.fault = records.error().message});
    for (ChunkRecord& record : *records) {
      found.stamp = hashed_record(found.stamp, record);
      found.entities.push_back(std::move(record));
    }
  }
  return {};
}

Result<void> SaveReader::read_chunk(ChunkReader& reader, const TileRecords& records, std::size_t number,
                                    DraftColumn& drafts, MetadataReader& metadata, Omissions& omissions) const {
  const ChunkPos place = records.chunks[number].place;
  CAIRN_ASSIGN(const ChunkNbt chunk, reader.parse(records.records[number]));
  omissions.newest_version = std::max(omissions.newest_version, chunk.data_version());
  if (!is_shown(chunk)) {
    add_loss(omissions.counts, "unfinished_chunks");
    omissions.unfinished_with_blocks += has_blocks(chunk) ? 1 : 0;
    return {};
  }
  const NearbyRecords nearby = [&](ChunkPos step) {
    const auto found = std::ranges::find(records.chunks, place + step, &PlannedChunk::place);
    return found != records.chunks.end() ? &records.records[found - records.chunks.begin()] : nullptr;
  };
  CAIRN_TRY(reader.read(chunk, place, nearby, drafts, metadata.kept.biomes_at(blocks_of(place).min)));
  metadata.add_chunk(chunk, place);
  if (records.entities[number].is_absent()) return {};
  // The game keeps a record only while it has entities, so a damaged one stands for at least one.
  const Result<ChunkNbt> entities = reader.parse(records.entities[number]);
  if (entities) metadata.add_entity_chunk(*entities, place);
  if (!entities) metadata.count("entities");
  return {};
}

Result<TileContent> SaveReader::read_column(const TileRecords& records, Vec3i column) {
  const auto loan = readers_.borrow_or_make();
  std::optional<ChunkReader>& kept_reader = *loan;
  ChunkReader& reader = kept_reader ? *kept_reader : kept_reader.emplace(plan_.registries, materials_, *plan_.budget);
  TileContent content;
  DraftColumn drafts;
  MetadataReader metadata(content.omissions.counts, options_.minecraft.regions, crop_);
  for (std::size_t i = 0; i < records.own; ++i) {
    const PlannedChunk& planned = records.chunks[i];
    if ((planned.place >> 1) != ChunkPos(column.x, column.z) || records.records[i].is_absent()) continue;
    const Result<void> read = read_chunk(reader, records, i, drafts, metadata, content.omissions);
    if (read) continue;
    add_loss(content.omissions.counts, "damaged_chunks");
    if (std::string message = describe_damage(planned, read.error()); !message.empty())
      content.omissions.damage.push_back(std::move(message));
  }
  for (auto& [y, draft] : drafts) {
    const Vec3i index(column.x, y, column.z);
    const Box kept = chunk_box(index).clipped(crop_);
    if (kept.empty()) continue;
    if (kept != chunk_box(index)) draft.fill(~box_mask(moved(kept, -chunk_box(index).min)), Voxel{});
    if (Chunk chunk = draft.finish(); !chunk.is_air()) content.chunks.push_back({index, std::move(chunk)});
  }
  CAIRN_ASSIGN(content.metadata, metadata.kept.finish());
  return content;
}

Result<TileContent> SaveReader::content(const TileRecords& records) {
  std::array<TileContent, 16> columns;
  CAIRN_TRY(parallel_for(columns.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(columns[i], read_column(records, 4 * records.tile + child_position(static_cast<int>(i))));
    for (const PlacedChunk& placed : columns[i].chunks) plan_.budget->spend(2 * placed.chunk.memory_bytes());
    return plan_.budget->check();
  }));
  TileContent all;
  for (TileContent& column : columns) {
    std::ranges::move(column.chunks, std::back_inserter(all.chunks));
    for (auto& [tree, leaves] : column.metadata) std::ranges::move(leaves, std::back_inserter(all.metadata[tree]));
    all.omissions.add(column.omissions);
  }
  return all;
}

Result<void> SaveReader::report(const Omissions& omissions, Source& source) {
  for (const std::string& message : omissions.damage) {
    if (options_.minecraft.strict)
      return fail(ErrorCode::damaged, "{}; without MinecraftOptions::strict it is left out", message);
    if (reported_.damage.empty()) reported_.damage.push_back(message);
    // With no chunk to read, the first message is the error.
    if (options_.warn && (!plan_.tiles.empty() || message != reported_.damage[0])) options_.warn(message);
  }
  add_losses(source.skipped, omissions.counts);
  reported_.unfinished_with_blocks += omissions.unfinished_with_blocks;
  reported_.newest_version = std::max(reported_.newest_version, omissions.newest_version);
  return {};
}

tl::unexpected<Error> SaveReader::nothing_read(std::uint64_t unfinished) const {
  const std::string others = plan_.other_dimensions.empty() ? "" : "; " + plan_.other_dimensions;
  if (reported_.unfinished_with_blocks != 0) {
    return fail(ErrorCode::unsupported,
                "the game has finished none of its chunks, and would not show them; MinecraftOptions::unfinished reads "
                "the {} that "
                "have blocks{}",
                with_commas(reported_.unfinished_with_blocks), others);
  }
  if (!reported_.damage.empty())
    return fail(ErrorCode::damaged, "{}; no chunk could be read{}", reported_.damage[0], others);
  if (unfinished != 0) {
    return fail(ErrorCode::unsupported,
                "its {} chunks are all unfinished and have no blocks, even with MinecraftOptions::unfinished{}",
                with_commas(unfinished), others);
  }
  return fail(ErrorCode::damaged,
              "it has no chunks: {} empty, because the game put none there or because {} cut short{}",
              plan_.files.size() == 1 ? "the region file is" : "the region files are",
              plan_.files.size() == 1 ? "it was" : "they were", others);
}

Result<void> SaveReader::conclude(Source& source) const {
  source.minecraft = plan_.source;
  source.minecraft.data_version = std::max(source.minecraft.data_version, reported_.newest_version);
  Box requested;
  for (const Box& region : options_.minecraft.regions) {
    const Box columns = region.at_tier(4);
    requested =
        requested.joined(blocks_of({columns.min.x, columns.min.z})).joined(blocks_of({columns.max.x, columns.max.z}));
  }
  source.minecraft.extent = requested.empty() ? crop_ : requested.clipped(crop_);

  const auto warn = [&](const std::string& message) {
    if (options_.warn && !message.empty()) options_.warn(about_file(plan_.path, message));
  };
  warn(describe_newer_version(reported_.newest_version));
  std::uint64_t planned = 0;
  for (const auto& [tile, chunks] : plan_.tiles) planned += chunks.size();
  const std::uint64_t wanted = chunk_count(tiles_);
  const std::uint64_t unfinished = count_of(source, "unfinished_chunks");
  const std::uint64_t read = wanted - unfinished - count_of(source, "damaged_chunks");
  // A region or a shard may well miss all that can be read.
  if (read == 0 && wanted == planned) {
    const Error error = nothing_read(unfinished).value();
    return tl::unexpected(Error{error.code, about_file(plan_.path, error.message)});
  }
  if (const std::uint64_t left = reported_.unfinished_with_blocks; left != 0 && 2 * left >= read) {
    warn(
        fmt::format("{} of the {} chunks with blocks are left out, as the game has not finished them; "
                    "MinecraftOptions::unfinished reads them",
                    with_commas(left), with_commas(left + read)));
  }
  return {};
}

}  // namespace cairn::minecraft
