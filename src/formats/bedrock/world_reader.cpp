#include "formats/bedrock/world_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "blocks/block_list.hpp"
#include "formats/bedrock/world_chunks.hpp"
#include "formats/bedrock/world_folder.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "store/new_world.hpp"
#include "world/biome_column.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::array<std::string_view, 3> kDimensionNames{"overworld", "nether", "end"};

/// For each dimension, the chunks that some table or log mentions. They may repeat, or have been deleted since.
struct ListedChunks {
  std::array<std::vector<Vec3i>, 3> places;

  void add_key(std::string_view text) {
    const std::optional<ChunkKey> key = ChunkKey::parse(text);
    if (!key || !key->has_terrain()) return;
    std::vector<Vec3i>& own = places[static_cast<std::size_t>(key->dimension)];
    if (own.empty() || own.back() != key->place) own.push_back(key->place);
  }
};

class WorldReader {
 public:
  WorldReader(const minecraft::SaveFolder& world, const OpenOptions& options)
      : world_(world),
        options_(options),
        database_({world.tree, child_name(world.name, "db")}, options.max_memory / 16),
        damage_(world.path(), options) {}

  Result<ImportedChunks> read() {
    CAIRN_TRY(choose_dimension());
    CAIRN_TRY(database_.open());
    for (const LevelDb::DamagedLog& log : database_.damaged_logs()) {
      CAIRN_TRY(damage_.add("damaged_records",
                            fmt::format("{}: the log is damaged, so some of the latest changes are lost", log.path),
                            log.count));
    }
    CAIRN_ASSIGN(const std::optional<Level> level, read_level());
    CAIRN_ASSIGN(std::vector<Vec3i> places, candidate_chunks());
    CAIRN_ASSIGN(ImportedChunks read, import_chunks(std::move(places), [&] { return loader(); }, options_, damage_));
    if (read.count == 0 && options_.minecraft.regions.empty()) return nothing_read();
    Source& source = read.state.source;
    source.format = "bedrock";
    source.minecraft.dimension = kDimensionNames[dimension_];
    source.minecraft.data_version = level ? matching_data_version(level->release) : kNewestDataVersion;
    if (level && dimension_ == 0) source.minecraft.spawn = spawn_of(*level);
    return read;
  }

 private:
  Result<void> choose_dimension() {
    const std::string& given = options_.minecraft.dimension;
    const std::string wanted = given.empty() ? "overworld" : minecraft::dimension_id(given);
    dimension_ = std::ranges::find(kDimensionNames, wanted) - kDimensionNames.begin();
    if (dimension_ < kDimensionNames.size()) return {};
    return fail(ErrorCode::invalid_argument, "the save has no dimension \"{}\"; a Bedrock world has {}", wanted,
                fmt::join(kDimensionNames, ", "));
  }

  ChunkLoader loader() const {
    const std::uint64_t cache_bytes = std::min<std::uint64_t>(options_.max_memory / 16 / thread_count(), 16 << 20);
    return world_chunk_loader(database_, static_cast<Dimension>(dimension_), cache_bytes);
  }

  /// The blocks can be read without it.
  Result<std::optional<Level>> read_level() {
    constexpr std::uint64_t kMaxLevelBytes = 16 << 20;
    if (!world_.has("level.dat")) return std::nullopt;
    const std::string name = child_name(world_.name, "level.dat");
    const Result<Level> level = world_.tree->read(name, kMaxLevelBytes).and_then(Level::parse);
    if (level) return *level;
    CAIRN_TRY(damage_.add("damaged_records", minecraft::about_file(world_.tree->path_of(name), level.error().message)));
    return std::nullopt;
  }

  /// Finding all chunks means inflating every table, so small regions are looked up chunk by chunk instead.
  Result<std::vector<Vec3i>> candidate_chunks() {
    constexpr double kMostLookedUp = 1 << 14;
    const Box reachable{{-kFarthestChunk, 0, -kFarthestChunk}, {kFarthestChunk, 0, kFarthestChunk}};
    std::vector<Vec3i> places;
    for (const Box& region : options_.minecraft.regions) {
      const Box chunks = biome_leaves_of(region.at_tier(4)).clipped(reachable);
      if (chunks.empty()) continue;
      const Vec3d size = Vec3d(chunks.max - chunks.min) + 1.0;
      if (static_cast<double>(places.size()) + size.x * size.z > kMostLookedUp) return listed_chunks();
      for_each_cell(chunks, [&](Vec3i place) { places.push_back(place); });
    }
    if (options_.minecraft.regions.empty()) return listed_chunks();
    return places;
  }

  Result<std::vector<Vec3i>> listed_chunks() {
    const std::size_t batch = 4 * static_cast<std::size_t>(thread_count());
    for (const LevelDb::LogEntry& entry : database_.log_entries()) listed_.add_key(entry.key);
    const std::span tables = database_.tables();
    for (std::size_t first = 0; first < tables.size(); first += batch) {
      CAIRN_TRY(
          ProgressRange{options_.progress, fmt::format("listing table {} of {}", first + 1, tables.size())}.report(0,
                                                                                                                   1));
      CAIRN_TRY(list_tables(tables.subspan(first, std::min(batch, tables.size() - first))));
    }
    return std::exchange(listed_.places[dimension_], {});
  }

  Result<void> list_tables(std::span<const Manifest::Table> tables) {
    std::vector<ListedChunks> found(tables.size());
    std::vector<std::vector<Error>> damage(tables.size());
    CAIRN_TRY(parallel_for(tables.size(), [&](std::size_t i) -> Result<void> {
      LevelDbReader reader(database_, 0);
      CAIRN_ASSIGN(damage[i], reader.for_each_key(tables[i], [&](std::string_view key) { found[i].add_key(key); }));
      return {};
    }));
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (const Error& error : damage[i]) CAIRN_TRY(damage_.add("damaged_records", error.message));
      for (std::size_t dimension = 0; dimension < kDimensionNames.size(); ++dimension)
        std::ranges::copy(found[i].places[dimension], std::back_inserter(listed_.places[dimension]));
    }
    return {};
  }

  tl::unexpected<Error> nothing_read() const {
    if (!damage_.first_message().empty())
      return fail(ErrorCode::damaged, "{}; no chunk could be read", damage_.first_message());
    std::vector<std::string_view> others;
    for (std::size_t dimension = 0; dimension < kDimensionNames.size(); ++dimension) {
      if (!listed_.places[dimension].empty()) others.push_back(kDimensionNames[dimension]);
    }
    if (others.empty()) return fail(ErrorCode::unsupported, "the world has no chunks, as the game has saved none yet");
    return fail(ErrorCode::invalid_argument, "the save has no chunks in the {}; MinecraftOptions::dimension chooses {}",
                kDimensionNames[dimension_], fmt::join(others, " or "));
  }

  /// A world may leave the height of its spawn to the game, which puts players on the highest block.
  std::optional<Vec3i> spawn_of(const Level& level) const {
    if (!level.spawn || !level.spawns_on_surface) return level.spawn;
    const minecraft::BiomeTable biomes;
    minecraft::MaterialInterner materials;
    BlockCache cache(biomes, materials);
    Vec3i cell = *level.spawn;
    const Result<ChunkData> chunk = loader()({cell.x >> 4, 0, cell.z >> 4}, cache);
    if (!chunk) return std::nullopt;
    for (cell.y = chunk->extent.max.y; cell.y >= chunk->extent.min.y; --cell.y) {
      const auto layers = chunk->sub_chunks.find(cell.y >> 4);
      if (layers != chunk->sub_chunks.end() && !layers->second.front().at(storage_index(cell))->is_air)
        return cell + Vec3i(0, 1, 0);
    }
    return std::nullopt;
  }

  const minecraft::SaveFolder& world_;
  const OpenOptions& options_;
  LevelDb database_;
  DamageReport damage_;
  std::size_t dimension_ = 0;
  ListedChunks listed_;
};

}  // namespace

Result<ImportedChunks> read_world(const minecraft::SaveFolder& world, const OpenOptions& options) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  return WorldReader(world, options).read();
}

}  // namespace cairn::bedrock
