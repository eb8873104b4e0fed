#include "formats/minecraft/save_plan.hpp"

#include <xxhash.h>

#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/minecraft/chunk_status.hpp"
#include "formats/minecraft/save_registries.hpp"

namespace cairn::minecraft {
namespace {

ChunkPos slot_position(int slot) { return {slot % 32, slot / 32}; }

/// This is about thirty times what an ordinary chunk takes.
constexpr std::uint64_t kStepsForAChunk = 1 << 22;

/// How many different records a region's table points at. A damaged one can point at one record from every slot.
std::size_t count_records(Bytes table, std::span<const int> slots) {
  std::set<std::string_view> first_sectors;
  for (const std::size_t slot : slots) {
    if (4 * slot + 4 <= table.size()) first_sectors.insert(as_text(table.subspan(4 * slot, 3)));
  }
  return first_sectors.size();
}

/// What a sample of a file's chunks reveals.
struct Survey {
  std::vector<int> slots;
  std::vector<int> cut_off;
  std::map<int, ChunkPos> stated;  ///< The position that each sampled slot's chunk states.
  std::optional<ChunkPos> region;  ///< Set if they all agree with the table and with each other.
  bool has_numeric_ids = false;
  bool blockless = false;
  bool has_painted = false;
  /// Whether all sampled chunks are from before 1.13, and still lack their trees and ores.
  bool has_only_unpopulated = true;
  std::string fault;
  std::uint64_t stamp = 0;

  void add_to_stamp(Bytes bytes) { stamp = XXH3_64bits_withSeed(bytes.data(), bytes.size(), stamp); }

  Result<void> look_at(const RegionFile& file, int slot, RecordParser& parser, ResourceBudget& budget) {
    CAIRN_ASSIGN(const auto records, file.read({&slot, 1}, region));
    add_to_stamp(records[0].bytes);
    const Result<ChunkNbt> chunk = parser.parse(records[0]);
    CAIRN_TRY(budget.work(parser.take_steps() + records[0].bytes.size()));
    if (!chunk) return {};
    blockless = blockless || chunk->is_blockless();
    has_numeric_ids = has_numeric_ids || (*chunk)["TerrainPopulated"].exists() || chunk->data_version() == 0;
    const ChunkStage stage = stage_of(*chunk);
    has_painted = has_painted || (stage == ChunkStage::painted && !(*chunk)["TerrainPopulated"].exists());
    has_only_unpopulated =
        has_only_unpopulated && stage != ChunkStage::finished && (*chunk)["TerrainPopulated"].exists();
    const auto place = chunk->position();
    if (!place) return {};
    if (stated.empty()) region = *place >> 5;
    if (region && *place != 32 * *region + slot_position(slot)) region.reset();
    stated[slot] = *place;
    return {};
  }
};

Result<Survey> survey_file(const RegionFile& file, ResourceBudget& budget) {
  Survey survey;
  auto slots = file.used_slots();
  if (!slots && slots.error().code == ErrorCode::damaged) return Survey{.fault = slots.error().message};
  CAIRN_ASSIGN(survey.slots, std::move(slots));
  if (survey.slots.empty()) return survey;
  CAIRN_ASSIGN(const Buffer table, file.table());
  survey.add_to_stamp(table);
  budget.allow_more_steps(kStepsForAChunk * count_records(table, survey.slots));
  CAIRN_ASSIGN(survey.cut_off, file.cut_off(survey.slots));
  RecordParser parser;
  for (const int slot : {survey.slots.front(), survey.slots[survey.slots.size() / 2], survey.slots.back()}) {
    CAIRN_TRY(survey.look_at(file, slot, parser, budget));
  }
  if (survey.blockless && survey.stated.empty()) {
    return fail(ErrorCode::unsupported,
                "{} holds entities or points of interest; the blocks are in the folder \"region\"", file.name());
  }
  if (survey.region) return survey;
  for (const int slot : survey.slots) CAIRN_TRY(survey.look_at(file, slot, parser, budget));
  return survey;
}

/// Editors before 1.13 mark a whole map as unpopulated, which the game does only at the edge of explored land.
Result<bool> is_all_unpopulated(std::span<const RegionFile> regions, std::span<const Survey> surveys,
                                ResourceBudget& budget) {
  if (!std::ranges::all_of(surveys, &Survey::has_only_unpopulated)) return false;
  // A save that the game generated has a populated chunk well within this many.
  int left = 4 * kRegionSlots;
  RecordParser parser;
  for (std::size_t i = 0; i < regions.size() && left > 0; ++i) {
    left -= static_cast<int>(surveys[i].slots.size());
    Survey rest;
    for (const int slot : surveys[i].slots) {
      CAIRN_TRY(rest.look_at(regions[i], slot, parser, budget));
      if (!rest.has_only_unpopulated) return false;
    }
  }
  return true;
}

/// Opens the region files of one save, on disk or in its zip.
class RegionOpener {
 public:
  RegionOpener(const SaveLayout& layout, const OpenOptions& options, ResourceBudget& budget)
      : layout_(layout), budget_(budget) {
    if (layout.entities) {
      for (FileTree::Entry& file : layout.entities->files(kRegionNames)) {
        if (file.size != 0) entities_.emplace(leaf_name(file.name), std::move(file));
      }
    }
    if (!layout.folder || !layout.folder->tree->is_zipped()) return;
    std::uint64_t bytes = 0;
    for (const FileTree::Entry& file : layout.regions) bytes += file.size;
    for (const auto& [name, file] : entities_) bytes += file.size;
    zip_ = std::make_shared<ZippedRegions>(layout.folder->tree, bytes, options.max_memory);
  }

  std::string path_of(const FileTree::Entry& file) const {
    return layout_.folder ? layout_.folder->tree->path_of(file.name) : file.name;
  }

  Result<RegionFile> blocks(const FileTree::Entry& file) const { return open(file, path_of(file)); }

  Result<std::optional<RegionFile>> entities_of(const RegionFile& blocks) const {
    const auto found = entities_.find(blocks.name());
    if (found == entities_.end() || !layout_.entities) return std::nullopt;
    CAIRN_ASSIGN(RegionFile file, open(found->second, layout_.entities->tree->path_of(found->second.name)));
    return file;
  }

 private:
  Result<RegionFile> open(const FileTree::Entry& file, const std::string& path) const {
    return zip_ != nullptr ? RegionFile::in_zip(zip_, file, budget_) : RegionFile::at(path, budget_);
  }

  const SaveLayout& layout_;
  ResourceBudget& budget_;
  std::map<std::string, FileTree::Entry> entities_;
  std::shared_ptr<ZippedRegions> zip_;
};

/// Places files by their names until no two with different names have the same position.
void separate_copies(std::vector<SavePlan::File>& files) {
  for (bool moved = true; moved;) {
    moved = false;
    std::map<std::pair<int, int>, int> claims;
    for (const SavePlan::File& file : files) {
      if (file.place) ++claims[{file.place->x, file.place->y}];
    }
    for (SavePlan::File& file : files) {
      const auto named = file.region.named_region();
      if (!file.place || !named || file.place == named || claims[{file.place->x, file.place->y}] == 1) continue;
      file.place = named;
      moved = true;
    }
  }
}

void add_chunks(SavePlan& plan, std::uint32_t number, const Survey& survey) {
  const SavePlan::File& file = plan.files[number];
  const ChunkPos corner = 32 * file.place.value_or(file.region.named_region().value_or(ChunkPos(0)));
  for (const int slot : survey.slots) {
    const auto stated = file.place ? survey.stated.end() : survey.stated.find(slot);
    const ChunkPos place = stated != survey.stated.end() ? stated->second : corner + slot_position(slot);
    auto& tile = plan.tiles[tile_of(place)];
    if (std::ranges::find(tile, place, &PlannedChunk::place) == tile.end()) {
      tile.push_back({place, number, slot});
    } else {
      ++plan.omissions.counts["duplicate_chunks"];
    }
  }
}

}  // namespace

void Omissions::add(const Omissions& more) {
  for (const auto& [reason, count] : more.counts) counts[reason] += count;
  damage.insert(damage.end(), more.damage.begin(), more.damage.end());
  unfinished_with_blocks += more.unfinished_with_blocks;
  newest_version = std::max(newest_version, more.newest_version);
}

Result<SavePlan> SavePlan::of(std::vector<RegionFile> regions, ResourceBudget& budget) {
  // Of two files for one place, the one that the game would read comes first.
  std::ranges::stable_partition(regions, [](const RegionFile& file) { return file.named_region().has_value(); });
  std::vector<Survey> surveys(regions.size());
  CAIRN_TRY(parallel_for(regions.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(surveys[i], survey_file(regions[i], budget));
    return {};
  }));

  SavePlan plan{&budget};
  CAIRN_ASSIGN(plan.is_painted, is_all_unpopulated(regions, surveys, budget));
  plan.is_painted = plan.is_painted || std::ranges::any_of(surveys, &Survey::has_painted);
  if (regions.size() == 1) plan.path = regions[0].path().string();
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (!surveys[i].fault.empty()) {
      plan.omissions.add_damage("damaged_regions", about_file(regions[i].path().string(), surveys[i].fault));
    }
    plan.files.push_back({std::move(regions[i]), surveys[i].region, surveys[i].has_numeric_ids, surveys[i].stamp,
                          surveys[i].slots.size(), surveys[i].cut_off});
  }
  separate_copies(plan.files);
  for (std::uint32_t i = 0; i < surveys.size(); ++i) add_chunks(plan, i, surveys[i]);
  return plan;
}

Result<SavePlan> SavePlan::of(const SaveLayout& layout, const OpenOptions& options, ResourceBudget& budget) {
  const RegionOpener opener(layout, options, budget);
  std::vector<RegionFile> regions;
  Omissions unread;
  for (const FileTree::Entry& file : layout.regions) {
    auto region = opener.blocks(file);
    if (!region && (region.error().code == ErrorCode::io || !layout.folder)) return tl::unexpected(region.error());
    if (region) regions.push_back(std::move(*region));
    if (!region) unread.add_damage("damaged_regions", about_file(opener.path_of(file), region.error().message));
  }
  CAIRN_ASSIGN(SavePlan plan, of(std::move(regions), budget));
  plan.omissions.add(unread);
  for (File& file : plan.files) {
    CAIRN_ASSIGN(file.entities, opener.entities_of(file.region));
  }
  if (layout.folder) plan.path = layout.folder->path();
  plan.other_dimensions = layout.other_dimensions;
  plan.source.dimension = layout.dimension;
  if (layout.home) {
    const Result<LevelFile> level = LevelFile::read(*layout.home);
    plan.registries =
        read_registries(*layout.home, level, std::ranges::any_of(plan.files, &File::has_numeric_ids), options);
    if (level) {
      plan.source.data_version = level->data_version();
      plan.source.spawn = level->spawn(layout.dimension);
      plan.source.seed_hash = level->seed_hash(*layout.home);
    }
  }
  return plan;
}

}  // namespace cairn::minecraft
