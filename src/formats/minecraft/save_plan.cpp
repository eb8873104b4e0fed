#include "formats/minecraft/save_plan.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/minecraft/save_folder.hpp"

namespace cairn::minecraft {
namespace {

ChunkPos slot_position(int slot) { return {slot % 32, slot / 32}; }

/// What a few chunks of a file tell.
struct Survey {
  std::vector<int> slots;
  std::map<int, ChunkPos> stated;  ///< By slot.
  std::optional<ChunkPos> region;  ///< If they all agree with the table and each other.
  bool has_numeric_ids = false;
  bool blockless = false;
  std::string fault;
  std::uint64_t stamp = 0;

  void add_to_stamp(Bytes bytes) { stamp = XXH3_64bits_withSeed(bytes.data(), bytes.size(), stamp); }

  Result<void> look_at(const RegionFile& file, int slot, RecordParser& parser, Allowance& allowance) {
    CAIRN_ASSIGN(const auto records, file.read({&slot, 1}, region));
    add_to_stamp(records[0].bytes);
    const Result<ChunkNbt> chunk = parser.parse(records[0]);
    CAIRN_TRY(allowance.work(parser.take_steps() + records[0].bytes.size()));
    if (!chunk) return {};
    blockless = blockless || chunk->is_blockless();
    has_numeric_ids = has_numeric_ids || (*chunk)["TerrainPopulated"].exists() || chunk->data_version() == 0;
    const auto place = chunk->position();
    if (!place) return {};
    if (stated.empty()) region = *place >> 5;
    if (region && *place != 32 * *region + slot_position(slot)) region.reset();
    stated[slot] = *place;
    return {};
  }
};

Result<Survey> survey_file(const RegionFile& file, Allowance& allowance) {
  Survey survey;
  auto slots = file.used_slots();
  if (!slots && slots.error().code == ErrorCode::damaged) return Survey{.fault = slots.error().message};
  CAIRN_ASSIGN(survey.slots, std::move(slots));
  if (survey.slots.empty()) return survey;
  CAIRN_ASSIGN(const Buffer table, file.table());
  survey.add_to_stamp(table);
  RecordParser parser;
  for (const int slot : {survey.slots.front(), survey.slots[survey.slots.size() / 2], survey.slots.back()}) {
    CAIRN_TRY(survey.look_at(file, slot, parser, allowance));
  }
  if (survey.blockless && survey.stated.empty()) {
    return fail(ErrorCode::unsupported,
                "{} holds entities or points of interest; the blocks are in the folder \"region\"",
                file.path().filename().string());
  }
  if (survey.region) return survey;
  for (const int slot : survey.slots) CAIRN_TRY(survey.look_at(file, slot, parser, allowance));
  return survey;
}

/// Sends files by their names until no two that have different names lie in one place.
void part_copies(std::vector<SavePlan::File>& files) {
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

Result<SavePlan> SavePlan::of(std::vector<RegionFile> regions, Allowance& allowance) {
  // Of two files for one place, the one that the game would read comes first.
  std::ranges::stable_partition(regions, [](const RegionFile& file) { return file.named_region().has_value(); });
  std::vector<Survey> surveys(regions.size());
  CAIRN_TRY(parallel_for(regions.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(surveys[i], survey_file(regions[i], allowance));
    return {};
  }));

  SavePlan plan{&allowance};
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (!surveys[i].fault.empty()) {
      plan.omissions.add_damage("damaged_regions", fmt::format("{}: {}", regions[i].path().string(), surveys[i].fault));
    }
    plan.files.push_back({std::move(regions[i]), surveys[i].region, surveys[i].has_numeric_ids, surveys[i].stamp});
  }
  part_copies(plan.files);
  for (std::uint32_t i = 0; i < surveys.size(); ++i) add_chunks(plan, i, surveys[i]);
  return plan;
}

Result<SavePlan> SavePlan::of(const std::filesystem::path& path, const OpenOptions& options, Allowance& allowance) {
  CAIRN_ASSIGN(const auto paths, region_paths(path, options));
  std::vector<RegionFile> regions;
  Omissions unread;
  for (const auto& each : paths) {
    auto region = RegionFile::at(each, allowance);
    if (!region && (region.error().code == ErrorCode::io || each == path)) return tl::unexpected(region.error());
    if (region) regions.push_back(std::move(*region));
    if (!region) unread.add_damage("damaged_regions", fmt::format("{}: {}", each.string(), region.error().message));
  }
  CAIRN_ASSIGN(SavePlan plan, of(std::move(regions), allowance));
  for (std::string& message : unread.damage) plan.omissions.add_damage("damaged_regions", std::move(message));
  return plan;
}

}  // namespace cairn::minecraft
