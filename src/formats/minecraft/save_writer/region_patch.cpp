#include "formats/minecraft/save_writer/region_patch.hpp"

#include "base/error.hpp"
#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/common/gzip.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_writer/empty_chunk.hpp"
#include "formats/minecraft/save_writer/entity_removal.hpp"
#include "formats/minecraft/save_writer/region_writer.hpp"

namespace cairn::minecraft {
namespace {

/// One region file: of blocks, of entities or of points of interest. It is read from the source and written in the
/// draft.
class PatchedRegion {
 public:
  PatchedRegion(const SaveDraft& draft, const std::filesystem::path& source, const std::filesystem::path& folder,
                ChunkPos region)
      : draft_(draft),
        source_(source),
        name_(folder / fmt::format("r.{}.{}.mca", region.x, region.y)),
        region_(region) {}

  Result<ChunkRecord> read(ChunkPos chunk) const {
    const std::filesystem::path path = source_ / name_;
    if (std::error_code error; file_size(path, error) == 0 || error) return ChunkRecord{};
    const int slot = slot_of(chunk);
    CAIRN_ASSIGN(std::vector<ChunkRecord> records, named(path, RegionFile(path).read({&slot, 1}, region_)));
    return std::move(records[0]);
  }

  Result<void> write(ChunkPos chunk, Bytes deflated, int data_version) {
    if (!writer_) {
      CAIRN_TRY(draft_.copy_file(source_, name_));
      CAIRN_ASSIGN(writer_, named(draft_.output() / name_, RegionWriter::open(draft_.path() / name_)));
    }
    return writer_ ? named(draft_.output() / name_, writer_->put(chunk, deflated, data_version)) : Result<void>();
  }

  /// Says which chunk an error is about.
  template <typename T>
  Result<T> about(ChunkPos chunk, Result<T> result) const {
    if (result) return result;
    return fail(result.error().code, "{}: chunk ({}, {}) cannot be changed: {}", (source_ / name_).string(), chunk.x,
                chunk.y, result.error().message);
  }

 private:
  const SaveDraft& draft_;
  const std::filesystem::path& source_;
  std::filesystem::path name_;
  ChunkPos region_;
  std::optional<RegionWriter> writer_;
};

/// Returns a chunk's root, or a missing value if there is no such chunk.
Result<NbtValue> root_of(const ChunkRecord& record) {
  if (record.is_absent()) return NbtValue{};
  RecordParser parser;
  CAIRN_ASSIGN(const ChunkNbt chunk, parser.parse(record));
  return NbtValue::of(chunk.root(), kMaxPatchedTags);
}

/// The three files of one region.
class RegionPatch {
 public:
  RegionPatch(const SaveDraft& draft, const DimensionFolders& folders, ChunkPos region)
      : blocks_(draft, folders.source, folders.regions, region) {
    if (const auto folder = folders.beside_regions("entities"))
      entities_.emplace(draft, folders.source, *folder, region);
    if (const auto folder = folders.beside_regions("poi")) poi_.emplace(draft, folders.source, *folder, region);
  }

  /// A chunk's new records, compressed. An empty one stays as it is.
  struct Records {
    ChunkPos place{};
    int data_version = 0;
    Buffer blocks;
    Buffer entities;
    Buffer poi;
    PatchTotals totals;
  };

  /// It is thread-safe.
  Result<Records> prepare(const ChunkEdits& edits, ChunkPatcher& patcher) const {
    Records made{.place = edits.place};
    if (!edits.changes_chunk() && !edits.changes_entities()) return made;
    CAIRN_ASSIGN(const ChunkRecord record, blocks_.read(edits.place));
    CAIRN_ASSIGN(PatchedChunk patched, blocks_.about(edits.place, patcher.patch(edits, record)));
    made.data_version = patched.data_version;
    made.totals = std::move(patched.totals);
    if (patched.root) made.blocks = zlib_compressed(patched.root->bytes());
    CAIRN_TRY(prepare_entities(std::move(patched.entities), edits.removed_entities, made));
    CAIRN_TRY(prepare_poi(patched.poi_sections, made));
    made.totals.changed_chunks = made.blocks.empty() && made.entities.empty() ? 0 : 1;
    return made;
  }

  Result<void> write(const Records& made) {
    if (!made.blocks.empty()) CAIRN_TRY(blocks_.write(made.place, made.blocks, made.data_version));
    if (entities_ && !made.entities.empty()) CAIRN_TRY(entities_->write(made.place, made.entities, made.data_version));
    if (poi_ && !made.poi.empty()) CAIRN_TRY(poi_->write(made.place, made.poi, made.data_version));
    return {};
  }

 private:
  Result<void> prepare_entities(std::vector<NbtValue> added, std::span<const Entity> removed, Records& made) const {
    if (!entities_) add_loss(made.totals.lost, "entities", added.size());
    if (!entities_ || (added.empty() && removed.empty())) return {};
    CAIRN_ASSIGN(NbtValue root, entities_->about(made.place, entities_->read(made.place).and_then(root_of)));
    if (!root.exists()) {
      root = NbtValue::compound();
      root.set("DataVersion", NbtValue::of_integer(NbtType::int32, made.data_version));
      root.set("Position", NbtValue::of_array(NbtType::int_array, {made.place.x, made.place.y}));
    }
    const auto version = static_cast<int>(root["DataVersion"].integer);
    CAIRN_ASSIGN(const bool erased, erase_entities(root, removed, version, made.totals));
    if (append_entities(root, std::move(added)) || erased) made.entities = zlib_compressed(root.bytes());
    return {};
  }

  /// The game searches a section for beds, portals and work places again if its record is missing or not `Valid`.
  Result<void> prepare_poi(const std::set<int>& changed, Records& made) const {
    if (!poi_ || changed.empty()) return {};
    // The game makes a damaged record anew.
    NbtValue root = poi_->read(made.place).and_then(root_of).value_or(NbtValue{});
    NbtValue* sections = (root["Data"].exists() ? *root.find("Data") : root).find("Sections");
    bool is_stale = false;
    for (const int y : changed) {
      NbtValue* section = sections != nullptr ? sections->find(std::to_string(y)) : nullptr;
      if (section == nullptr || section->type != NbtType::compound) continue;
      section->set("Valid", NbtValue::of_integer(NbtType::int8, 0));
      is_stale = true;
    }
    if (is_stale) made.poi = zlib_compressed(root.bytes());
    return {};
  }

  PatchedRegion blocks_;
  std::optional<PatchedRegion> entities_;
  std::optional<PatchedRegion> poi_;
};

}  // namespace

Result<PatchTotals> patch_regions(const WorldEdits& edits, const PatchSettings& settings,
                                  const DimensionFolders& folders, const SaveDraft& draft,
                                  const ProgressRange& progress) {
  constexpr std::size_t kChunksInBatch = 64;
  double total = 0;
  for (const auto& [region, chunks] : edits.chunks_by_region()) total += static_cast<double>(chunks.size());
  double done = 0;
  PatchTotals totals;
  Pool<std::optional<ChunkPatcher>> patchers;
  for (const auto& [region, chunks] : edits.chunks_by_region()) {
    RegionPatch patch(draft, folders, {region.x, region.z});
    const std::vector<Vec3i> places(chunks.begin(), chunks.end());
    for (std::size_t first = 0; first < places.size(); first += kChunksInBatch) {
      std::vector<RegionPatch::Records> batch(std::min(kChunksInBatch, places.size() - first));
      CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
        CAIRN_ASSIGN(const ChunkEdits own, edits.of_chunk({places[first + i].x, places[first + i].z}));
        const auto loan = patchers.borrow_or_make();
        std::optional<ChunkPatcher>& kept = *loan;
        CAIRN_ASSIGN(batch[i], patch.prepare(own, kept ? *kept : kept.emplace(settings)));
        return {};
      }));
      for (const RegionPatch::Records& made : batch) totals.add(made.totals);
      if (totals.conflicts != 0) return totals;
      for (const RegionPatch::Records& made : batch) CAIRN_TRY(patch.write(made));
      CAIRN_TRY(progress.report(done += static_cast<double>(batch.size()), total));
    }
  }
  return totals;
}

}  // namespace cairn::minecraft
