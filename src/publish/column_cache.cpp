#include "publish/column_cache.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "publish/pack_folder.hpp"

namespace cairn::published {
namespace {

constexpr std::string_view kIndexName = "index";
constexpr std::size_t kMaxCacheFile = std::size_t{1} << 30;
constexpr std::size_t kMostAreasInMemory = 32;

template <typename Names>
void put_material_names(Blob& out, const Names& names) {
  put_varint(out, names.size());
  for (const MaterialName name : names) put(out, name);
}

template <typename Names>
Names read_cached_names(Cursor& input) {
  Names names;
  for (Cursor listed(input.take(read_varint(input), sizeof(MaterialName))); listed.remaining() != 0;)
    names.insert(names.end(), listed.read<MaterialName>());
  return names;
}

}  // namespace

std::filesystem::path ColumnCache::path_of(Vec3i place, const Area& area) const {
  return folder_ / fmt::format("area.{}.{}.{:016x}", place.x, place.z, area.hash);
}

std::optional<PackName> ColumnCache::load(std::uint64_t settings) {
  const Result<Buffer> file = read_file(folder_ / kIndexName, kMaxCacheFile);
  const Result<Bytes> content = file ? unsealed(settings, *file) : file.error();
  if (!content) return std::nullopt;
  Cursor input(*content);
  const PackName head = read_pack_name(input);
  while (input.remaining() != 0) {
    Area& area = areas_[input.read<Vec3i>()];
    area.signature = input.read<std::uint64_t>();
    area.hash = input.read<std::uint64_t>();
    area.totals.counts = input.read<ChunkCounts>();
    area.totals.materials = read_cached_names<std::set<MaterialName>>(input);
  }
  return head;
}

Result<void> ColumnCache::save(std::uint64_t settings, const PackName& head) {
  CAIRN_TRY(flush_all());
  Blob out;
  put_pack_name(out, head);
  std::set kept{folder_ / kIndexName};
  for (const auto& [place, area] : areas_) {
    if (area.hash == 0) continue;
    put(out, place);
    put(out, std::array{area.signature, area.hash});
    put(out, area.totals.counts);
    put_material_names(out, area.totals.materials);
    kept.insert(path_of(place, area));
  }
  const Blob file = sealed(settings, out);
  if (as_text(peek_file(folder_ / kIndexName, file.size() + 1)) != as_text(file))
    CAIRN_TRY(write_plain_file(folder_ / kIndexName, file));
  std::error_code ignored;
  for (const std::filesystem::path& path : entries_of(folder_)) {
    if (path.filename().string().starts_with("area.") && !kept.contains(path)) remove(path, ignored);
  }
  return {};
}

std::vector<Vec3i> ColumnCache::areas() const {
  std::vector<Vec3i> places;
  places.reserve(areas_.size());
  for (const auto& [place, area] : areas_) places.push_back(place);
  return places;
}

std::uint64_t ColumnCache::signature(Vec3i area) const {
  const auto found = areas_.find(area);
  return found != areas_.end() ? found->second.signature : 0;
}

Result<ColumnCache::Area*> ColumnCache::loaded(Vec3i place) {
  Area& area = areas_[place];
  area.last_used = ++clock_;
  if (std::exchange(area.is_loaded, true)) return &area;
  in_memory_.insert(place);
  if (area.hash == 0) return &area;
  const Result<Buffer> file = read_file(path_of(place, area), kMaxCacheFile);
  if (!file || XXH3_64bits(file->data(), file->size()) != area.hash)
    return fail(ErrorCode::damaged, "{}: this file of the cache is missing or damaged", path_of(place, area).string());
  CAIRN_ASSIGN(const Buffer plain, packer_.unpack(*file, kMaxCacheFile));
  for (Cursor input(plain); input.remaining() != 0;) {
    ColumnRecord& record = area.records[input.read<Vec3i>()];
    record.stamp = input.read<std::uint64_t>();
    record.damage_stamp = input.read<std::uint64_t>();
    record.counts = input.read<ChunkCounts>();
    record.materials = read_cached_names<std::vector<MaterialName>>(input);
    for (Border& border : record.borders) border = read_border(input);
  }
  return &area;
}

Result<void> ColumnCache::flush(Vec3i place, Area& area) {
  if (!std::exchange(area.is_changed, false)) return {};
  area.totals = {};
  area.hash = 0;
  if (area.records.empty()) return {};
  Blob plain;
  for (const auto& [column, record] : area.records) {
    put(plain, column);
    put(plain, std::array{record.stamp, record.damage_stamp});
    put(plain, record.counts);
    put_material_names(plain, record.materials);
    for (const Border& border : record.borders) put_border(plain, border);
    area.totals.counts += record.counts;
    area.totals.materials.insert(record.materials.begin(), record.materials.end());
  }
  const Blob file = packer_.pack({&plain, 1}, Packer::Effort::low);
  area.hash = XXH3_64bits(file.data(), file.size());
  return write_plain_file(path_of(place, area), file);
}

Result<void> ColumnCache::flush_all() {
  const std::vector places(in_memory_.begin(), in_memory_.end());
  return parallel_for(places.size(), [&](std::size_t i) { return flush(places[i], areas_.at(places[i])); });
}

Result<const ColumnCache::Records*> ColumnCache::records_of(Vec3i area) {
  CAIRN_ASSIGN(const Area* found, loaded(area));
  return &found->records;
}

Result<const ColumnRecord*> ColumnCache::find(Vec3i column) {
  CAIRN_ASSIGN(const Records* records, records_of(area_of(column)));
  const auto found = records->find(column);
  return found != records->end() ? &found->second : nullptr;
}

Result<ColumnRecord*> ColumnCache::change(Vec3i column) {
  CAIRN_ASSIGN(Area * area, loaded(area_of(column)));
  area->is_changed = true;
  return &area->records[column];
}

Result<void> ColumnCache::erase(Vec3i column) {
  CAIRN_ASSIGN(Area * area, loaded(area_of(column)));
  if (area->records.erase(column) != 0) area->is_changed = true;
  return {};
}

Result<void> ColumnCache::trim() {
  while (in_memory_.size() > kMostAreasInMemory) {
    const Vec3i oldest = std::ranges::min(in_memory_, {}, [&](Vec3i place) { return areas_[place].last_used; });
    Area& area = areas_[oldest];
    CAIRN_TRY(flush(oldest, area));
    area.records.clear();
    area.is_loaded = false;
    in_memory_.erase(oldest);
  }
  return {};
}

Result<ColumnCache::Totals> ColumnCache::totals() {
  CAIRN_TRY(flush_all());
  Totals all;
  for (const auto& [place, area] : areas_) {
    all.counts += area.totals.counts;
    all.materials.insert(area.totals.materials.begin(), area.totals.materials.end());
  }
  return all;
}

}  // namespace cairn::published
