#include "formats/bedrock/world_chunks.hpp"

#include "base/error.hpp"
#include "formats/bedrock/sub_chunk.hpp"

namespace cairn::bedrock {
namespace {

/// The byte of a key that says what its record holds.
constexpr std::uint8_t kData3d = 43;
constexpr std::uint8_t kData2d = 45;
constexpr std::uint8_t kData2dLegacy = 46;
constexpr std::uint8_t kSubChunk = 47;
constexpr std::uint8_t kLegacyTerrain = 48;
constexpr std::uint8_t kBlockEntities = 49;
constexpr std::uint8_t kEntities = 50;
constexpr std::uint8_t kPendingTicks = 51;
constexpr std::uint8_t kLegacySecondLayer = 52;
constexpr std::uint8_t kLegacyVersion = 118;

/// Returns the cell of a compound that has `x`, `y` and `z`, or a list `Pos`.
std::optional<Vec3i> position_in(const Nbt& tag) {
  constexpr double kFarthest = 0x1p31 - 1;
  Vec3i cell{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = tag["Pos"].exists() ? tag["Pos"].number_at(axis) : tag[std::array{"x", "y", "z"}[axis]].number();
    if (!part || !(std::abs(*part) < kFarthest)) return std::nullopt;
    cell[axis] = static_cast<int>(std::floor(*part));
  }
  return cell;
}

class ChunkRecords {
 public:
  ChunkRecords(const LevelDb& database, Dimension dimension, std::uint64_t cache_bytes)
      : reader_(database, cache_bytes), dimension_(dimension) {}

  Result<ChunkData> load(Vec3i place, BlockCache& cache) {
    Blob prefix;
    put(prefix, std::array{place.x, place.z});
    if (dimension_ != Dimension::overworld) put(prefix, static_cast<std::int32_t>(dimension_));
    CAIRN_ASSIGN(const LevelDbReader::Records records, reader_.with_prefix(as_text(prefix)));
    ChunkData chunk;
    by_tag_.clear();
    bool exists = false;
    for (const auto& [text, value] : records) {
      const std::optional<ChunkKey> key = ChunkKey::parse(text);
      if (!key || key->dimension != dimension_) continue;
      exists = exists || key->has_terrain();
      by_tag_[key->tag] = value;
      if (key->tag == kSubChunk) CAIRN_TRY(read_sub_chunk(value, key->y, tree_, cache, chunk));
    }
    if (!exists) return chunk;
    CAIRN_TRY(read_terrain(place, cache, chunk));
    CAIRN_TRY(read_block_entities(chunk));
    CAIRN_TRY(count_actors(as_text(prefix), chunk));
    count_skipped(chunk);
    return chunk;
  }

 private:
  /// Sets the extent, and reads the biomes and any blocks from before sub-chunks.
  Result<void> read_terrain(Vec3i place, BlockCache& cache, ChunkData& chunk) {
    const bool is_tall = dimension_ == Dimension::overworld && by_tag_.contains(kData3d);
    const int lowest = is_tall ? -4 : 0;
    const int usual_highest = dimension_ == Dimension::nether ? 7 : 15;
    const int highest = is_tall ? 19 : usual_highest;
    const bool has_sub_chunks = !chunk.sub_chunks.empty();
    chunk.extent = cells_of_chunk(place);
    chunk.extent.min.y = 16 * std::min(lowest, has_sub_chunks ? chunk.sub_chunks.begin()->first : 0);
    chunk.extent.max.y = 16 * std::max(highest, has_sub_chunks ? chunk.sub_chunks.rbegin()->first : 0) + 15;
    if (!has_sub_chunks && by_tag_.contains(kLegacyTerrain))
      return read_legacy_terrain(by_tag_[kLegacyTerrain], cache, chunk);
    if (by_tag_.contains(kData3d)) return read_data_3d(by_tag_[kData3d], lowest, cache, chunk);
    for (const std::uint8_t tag : {kData2d, kData2dLegacy}) {
      if (by_tag_.contains(tag)) return read_data_2d(by_tag_[tag], cache, chunk);
    }
    return {};
  }

  /// Visits the root compounds that follow each other in a record.
  template <typename Visit>
  Result<void> for_each_compound(Bytes record, Visit&& visit) {
    while (!record.empty()) {
      CAIRN_ASSIGN(const Nbt* root, tree_.parse(record, kMaxEntityTags));
      visit(*root);
      record = record.subspan(bytes_with_header(*root).size());
    }
    return {};
  }

  Result<void> read_block_entities(ChunkData& chunk) {
    return for_each_compound(by_tag_[kBlockEntities], [&](const Nbt& entity) {
      const std::optional<Vec3i> cell = position_in(entity);
      const Bytes bytes = bytes_with_header(entity);
      if (cell && chunk.extent.contains(*cell)) {
        chunk.block_entities[*cell].assign(bytes.begin(), bytes.end());
      } else {
        chunk.skipped.push_back({"block_entities", std::nullopt});
      }
    });
  }

  /// Since 1.18.30 each entity has a record of its own, and a chunk has a digest that lists their ids.
  Result<void> count_actors(std::string_view prefix, ChunkData& chunk) {
    constexpr std::size_t kActorIdBytes = 8;
    CAIRN_ASSIGN(const Blob digest, value_if_readable(fmt::format("digp{}", prefix)));
    for (Cursor ids(digest); ids.remaining() >= kActorIdBytes;) {
      CAIRN_ASSIGN(const Blob actor, value_if_readable(fmt::format("actorprefix{}", as_text(ids.take(kActorIdBytes)))));
      count_entities(actor, chunk);
    }
    return {};
  }

  /// Damage to what is only counted does not cost a chunk its blocks.
  Result<Blob> value_if_readable(const std::string& key) {
    Result<LevelDbReader::Records> found = reader_.with_prefix(key);
    if (!found && found.error().code != ErrorCode::damaged) return tl::unexpected(found.error());
    return found ? std::move((*found)[key]) : Blob();
  }

  void count_entities(Bytes record, ChunkData& chunk) {
    const auto count = [&](const Nbt& entity) { chunk.skipped.push_back({"entities", position_in(entity)}); };
    if (!for_each_compound(record, count)) count(Nbt::missing());
  }

  void count_skipped(ChunkData& chunk) {
    count_entities(by_tag_[kEntities], chunk);
    const auto count_ticks = [&](const Nbt& root) {
      for (const Nbt& tick : root["tickList"]) chunk.skipped.push_back({"scheduled_ticks", position_in(tick)});
    };
    if (!for_each_compound(by_tag_[kPendingTicks], count_ticks)) chunk.skipped.push_back({"scheduled_ticks", {}});
    // It has a count, and then six bytes for each block.
    for (std::size_t end = 10; end <= by_tag_[kLegacySecondLayer].size(); end += 6)
      chunk.skipped.push_back({"second_layer_blocks", std::nullopt});
  }

  LevelDbReader reader_;
  Dimension dimension_;
  minecraft::NbtTree tree_{std::endian::little};
  std::map<std::uint8_t, Bytes> by_tag_;  // The records of the chunk that is being loaded.
};

}  // namespace

std::optional<ChunkKey> ChunkKey::parse(std::string_view key) {
  Cursor input(as_bytes(key));
  const auto [x, z] = input.read<std::array<std::int32_t, 2>>();
  const auto dimension = key.size() > 12 ? input.read<std::uint32_t>() : 0;
  ChunkKey parsed{{x, 0, z}, static_cast<Dimension>(dimension & 3), input.read<std::uint8_t>()};
  if (parsed.tag == kSubChunk) parsed.y = signed_height(input.read<std::uint8_t>());
  // The keys that are text read as chunks much farther out than this.
  const bool is_near = std::max(std::abs(std::int64_t{x}), std::abs(std::int64_t{z})) <= kFarthestChunk;
  const bool is_valid = used_up(input) && dimension <= 2 && (dimension != 0) == (key.size() > 12);
  return is_near && is_valid ? std::optional(parsed) : std::nullopt;
}

bool ChunkKey::has_terrain() const { return (tag >= kData3d && tag <= kLegacyTerrain) || tag == kLegacyVersion; }

ChunkLoader world_chunk_loader(const LevelDb& database, Dimension dimension, std::uint64_t cache_bytes) {
  return [records = std::make_shared<ChunkRecords>(database, dimension, cache_bytes)](Vec3i place, BlockCache& cache) {
    return records->load(place, cache);
  };
}

}  // namespace cairn::bedrock
