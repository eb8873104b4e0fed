#include "publish/save_changes.hpp"

#include <xxhash.h>

#include "base/parallel.hpp"

namespace cairn::published {
namespace {

using ColumnPlaces = std::set<Vec3i, CellOrder>;

/// Returns 0 for a file that may change again without a new time, and for one in a zip.
std::uint64_t signature_of(const minecraft::SavePlan::File& file) {
  using namespace std::chrono_literals;
  std::error_code error;
  const auto written = last_write_time(file.region.path(), error);
  const std::uint64_t size = error ? 0 : file_size(file.region.path(), error);
  if (error) return 0;
  const auto tick = written.time_since_epoch() % 1s == 0s ? 2000ms : 20ms;
  if (abs(std::filesystem::file_time_type::clock::now() - written) < tick) return 0;
  const std::array facts{static_cast<std::uint64_t>(written.time_since_epoch().count()), size, file.stamp};
  return XXH3_64bits(facts.data(), sizeof facts);
}

struct PlannedArea {
  std::vector<Vec3i> tiles{};
  std::set<std::uint32_t> files{};
};

std::uint64_t signature_of(const PlannedArea& area, std::span<const std::uint64_t> of_files) {
  std::uint64_t sum = 0;
  for (const std::uint32_t file : area.files) {
    if (of_files[file] == 0) return 0;
    sum += of_files[file];
  }
  return sum;
}

Result<void> compare_area(const PlannedArea& area, const ColumnCache::Records& records, const SaveColumns& columns,
                          ColumnPlaces& changed) {
  std::vector<std::vector<std::uint64_t>> stamps(area.tiles.size());
  CAIRN_TRY(parallel_for(records.empty() ? 0 : stamps.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(stamps[i], columns.stamps_in(area.tiles[i]));
    return {};
  }));
  ColumnPlaces gone;
  for (const auto& [place, record] : records) gone.insert(place);
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    for (std::size_t number = 0; const Vec3i place : columns.places_in(area.tiles[i])) {
      if (gone.erase(place) == 0 || records.at(place).stamp != stamps[i][number]) changed.insert(place);
      ++number;
    }
  }
  changed.merge(gone);
  return {};
}

}  // namespace

Result<std::vector<Vec3i>> changed_columns(const minecraft::SaveReader& reader, const SaveColumns& columns,
                                           ColumnCache& cache) {
  const minecraft::SavePlan& plan = reader.plan();
  std::vector<std::uint64_t> of_files;
  of_files.reserve(plan.files.size());
  for (const minecraft::SavePlan::File& file : plan.files) of_files.push_back(signature_of(file));
  std::map<Vec3i, PlannedArea, CellOrder> areas;
  for (const Vec3i place : cache.areas()) areas.try_emplace(place);
  for (const Vec3i tile : reader.tiles()) {
    PlannedArea& area = areas[ColumnCache::area_of(4 * tile)];
    area.tiles.push_back(tile);
    for (const minecraft::PlannedChunk& chunk : plan.tiles.at(tile)) area.files.insert(chunk.file);
  }

  ColumnPlaces changed;
  for (const auto& [place, area] : areas) {
    const std::uint64_t signature = signature_of(area, of_files);
    if (signature != 0 && signature == cache.signature(place)) continue;
    CAIRN_ASSIGN(const ColumnCache::Records* records, cache.records_of(place));
    CAIRN_TRY(compare_area(area, *records, columns, changed));
    cache.set_signature(place, signature);
    CAIRN_TRY(cache.trim());
  }
  if (std::ranges::any_of(plan.files, &minecraft::SavePlan::File::has_numeric_ids)) {
    for (const Vec3i place : ColumnPlaces(changed)) {
      for_each_cell({place - Vec3i(1, 0, 1), place + Vec3i(1, 0, 1)}, [&](Vec3i near) {
        if (!changed.contains(near) && columns.depends_on_neighbors(near)) changed.insert(near);
      });
    }
  }
  return std::vector(changed.begin(), changed.end());
}

}  // namespace cairn::published
