#include "formats/bedrock/chunk_import.hpp"

#include <algorithm>

#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/bedrock/column_converter.hpp"
#include "formats/common/cursor.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "store/pool.hpp"
#include "store/world_sink.hpp"

namespace cairn::bedrock {
namespace {

using ChunkColumn = std::span<const Vec3i>;

/// Sorts chunks by column, and columns as their keys sort. A key starts with X and Z in little-endian order, so the
/// chunks that a table keeps together are those with equal low bytes.
std::vector<ChunkColumn> columns_in_key_order(std::vector<Vec3i>& places) {
  std::ranges::sort(places, {}, [](Vec3i at) { return std::array{at.x >> 1, at.z >> 1 & 127, at.z >> 8, at.x, at.z}; });
  places.erase(std::ranges::unique(places).begin(), places.end());
  std::vector<ChunkColumn> columns;
  for (auto first = places.begin(); first != places.end();) {
    const auto end = std::find_if(first, places.end(), [&](Vec3i place) { return (place >> 1) != (*first >> 1); });
    columns.emplace_back(first, end);
    first = end;
  }
  return columns;
}

class ChunkImport {
 public:
  ChunkImport(const std::function<ChunkLoader()>& make_loader, const OpenOptions& options, DamageReport& damage)
      : make_loader_(make_loader), options_(options), damage_(damage), sink_({}, options) {}

  Result<ImportedChunks> run(std::span<const ChunkColumn> columns) {
    constexpr std::uint64_t kGenerousColumnBytes = 512 << 10;
    const std::size_t batch = std::clamp<std::uint64_t>(options_.max_memory / 4 / kGenerousColumnBytes, 4, 512);
    for (std::size_t first = 0; first < columns.size(); first += batch) {
      const std::size_t count = std::min(batch, columns.size() - first);
      CAIRN_ASSIGN(std::vector<ConvertedColumn> converted, convert(columns.subspan(first, count)));
      CAIRN_TRY(store(std::move(converted)));
      CAIRN_TRY(sink_.report(fmt::format("{} chunks", with_commas(count_)), static_cast<double>(first + count),
                             static_cast<double>(columns.size())));
    }
    CAIRN_ASSIGN(WorldState state, sink_.finish());
    add_losses(source_.skipped, damage_.counts());
    state.source = source_;
    return ImportedChunks{std::move(state), count_};
  }

 private:
  /// Each task takes a run of columns, which share the blocks of the database's tables.
  Result<std::vector<ConvertedColumn>> convert(std::span<const ChunkColumn> columns) {
    const std::size_t run = std::clamp<std::size_t>(columns.size() / 4 / thread_count(), 1, 32);
    std::vector<ConvertedColumn> converted(columns.size());
    CAIRN_TRY(parallel_for((columns.size() + run - 1) / run, [&](std::size_t task) -> Result<void> {
      const auto loan = converters_.borrow_or_make();
      std::optional<ColumnConverter>& kept = *loan;
      ColumnConverter& converter =
          kept ? *kept : kept.emplace(make_loader_(), biomes_, materials_, options_.minecraft.regions);
      for (std::size_t i = task * run; i < std::min(columns.size(), (task + 1) * run); ++i) {
        CAIRN_ASSIGN(converted[i], converter.convert(columns[i]));
      }
      return {};
    }));
    return converted;
  }

  Result<void> store(std::vector<ConvertedColumn> columns) {
    std::vector<PlacedChunk> chunks;
    MetadataLeaves metadata;
    for (ConvertedColumn& column : columns) {
      for (const std::string& message : column.damage) CAIRN_TRY(damage_.add("damaged_chunks", message));
      add_losses(source_.skipped, column.skipped);
      source_.minecraft.extent = source_.minecraft.extent.joined(column.extent);
      count_ += column.chunks_read;
      std::ranges::move(column.chunks, std::back_inserter(chunks));
      for (auto& [tree, leaves] : column.metadata) std::ranges::move(leaves, std::back_inserter(metadata[tree]));
    }
    CAIRN_ASSIGN(MaterialNames::Table table, materials_.table());
    sink_.grow_materials(std::move(table));
    CAIRN_TRY(sink_.put(std::move(chunks)));
    return sink_.put_metadata(std::move(metadata));
  }

  const std::function<ChunkLoader()>& make_loader_;
  const OpenOptions& options_;
  DamageReport& damage_;
  minecraft::BiomeTable biomes_;
  minecraft::MaterialInterner materials_;
  Pool<std::optional<ColumnConverter>> converters_;
  WorldSink sink_;
  Source source_;
  std::uint64_t count_ = 0;
};

}  // namespace

Result<void> DamageReport::add(const std::string& kind, std::string_view message, std::uint64_t count) {
  if (options_.minecraft.strict)
    return fail(ErrorCode::damaged, "{}; without MinecraftOptions::strict it is left out", message);
  if (first_message_.empty()) first_message_ = message;
  add_loss(counts_, kind, count);
  if (options_.warn) options_.warn(minecraft::about_file(path_, message));
  return {};
}

Result<ImportedChunks> import_chunks(std::vector<Vec3i> places, const std::function<ChunkLoader()>& make_loader,
                                     const OpenOptions& options, DamageReport& damage) {
  const std::vector<Box>& regions = options.minecraft.regions;
  std::erase_if(places, [&](Vec3i place) {
    const auto touches = [&](const Box& region) { return !region.clipped(cells_of_chunk(place)).empty(); };
    return !regions.empty() && std::ranges::none_of(regions, touches);
  });
  return ChunkImport(make_loader, options, damage).run(columns_in_key_order(places));
}

int matching_data_version(std::array<std::int64_t, 3> release) {
  struct Match {
    std::array<std::int64_t, 3> since;
    int data_version;
  };
  static constexpr auto kMatches = std::to_array<Match>({
      {{0, 0, 0}, 1631},   {{1, 8, 0}, 1976},   {{1, 14, 0}, 2230},   {{1, 16, 0}, 2586},   {{1, 17, 0}, 2730},
      {{1, 18, 0}, 2975},  {{1, 19, 0}, 3120},  {{1, 19, 50}, 3337},  {{1, 20, 0}, 3465},   {{1, 20, 30}, 3578},
      {{1, 20, 50}, 3700}, {{1, 20, 80}, 3839}, {{1, 21, 0}, 3955},   {{1, 21, 40}, 4082},  {{1, 21, 50}, 4189},
      {{1, 21, 70}, 4325}, {{1, 21, 90}, 4440}, {{1, 21, 110}, 4556}, {{1, 21, 130}, 4671}, {{1, 26, 10}, 4790},
      {{1, 26, 30}, 4903}, {{1, 26, 50}, 5023},
  });
  const std::span all(kMatches);
  const auto after = std::ranges::upper_bound(all.subspan(1), release, {}, &Match::since);
  return std::prev(after)->data_version;
}

}  // namespace cairn::bedrock
