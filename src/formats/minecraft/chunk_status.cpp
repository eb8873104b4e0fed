#include "formats/minecraft/chunk_status.hpp"

#include <algorithm>

#include "blocks/block_state.hpp"
#include "formats/minecraft/palette.hpp"

namespace cairn::minecraft {
namespace {

/// An upgrade from before 1.13 gives a finished chunk the status `spawn`. From there on no block changes.
constexpr std::string_view kFinishedStatuses = "full fullchunk postprocessed spawn mobs_spawned heightmaps finalized";
constexpr std::string_view kUndecoratedStatuses =
    "carvers carved liquid_carvers liquid_carved features decorated initialize_light light lighted";

constexpr std::string_view kAirNames = "air *:air *:cave_air *:void_air";

std::string_view status_of(const ChunkNbt& chunk) {
  // A chunk that 1.18 has upgraded has a lower status until the ground under it is made.
  std::string_view status = chunk["below_zero_retrogen"]["target_status"].text();
  if (status.empty()) status = chunk[chunk["Status"].exists() ? "Status" : "status"].text();
  return status.substr(status.find(':') + 1);
}

bool is_set(const Nbt& flag) { return flag.integer().value_or(0) != 0; }

/// Detects a chunk from WorldPainter. The game gives a chunk that it is generating lists of the work that is left, and
/// WorldPainter does not. It marks its chunks `liquid_carvers`, which an upgrade to 1.20 renames, and sets `isLightOn`.
bool is_painted(const ChunkNbt& chunk, std::string_view status) {
  if (chunk["PostProcessing"].exists()) return false;
  const bool tells_light = chunk["isLightOn"].exists();
  if (status == "liquid_carvers") return tells_light || !chunk["CarvingMasks"].exists();
  return status == "carvers" && tells_light;
}

}  // namespace

ChunkStage stage_of(const ChunkNbt& chunk) {
  const std::string_view status = status_of(chunk);
  if (matches(kFinishedStatuses, status) || is_set(chunk["InhabitedTime"])) return ChunkStage::finished;
  // An upgrade keeps these two flags, until the game itself saves the chunk. The game never lights before it populates.
  if (const Nbt& populated = chunk["TerrainPopulated"]; populated.exists()) {
    if (is_set(populated)) return ChunkStage::finished;
    return is_set(chunk["LightPopulated"]) ? ChunkStage::painted : ChunkStage::undecorated;
  }
  if (status.empty() || is_set(chunk["hasLegacyStructureData"])) return ChunkStage::finished;
  if (is_painted(chunk, status)) return ChunkStage::painted;
  return matches(kUndecoratedStatuses, status) ? ChunkStage::undecorated : ChunkStage::begun;
}

bool section_has_blocks(const Nbt& section) {
  if (section["Blocks"].exists() || section["Blocks16"].exists()) return true;
  const Nbt& palette = section["Palette"].exists() ? section["Palette"] : section["block_states"]["palette"];
  return std::ranges::any_of(palette, [](const Nbt& entry) {
    // Most palettes have this form, which needs no text to be built.
    const std::string_view name = entry["Name"].text();
    return !matches(kAirNames, name.empty() ? entry_text(entry).value_or("") : name);
  });
}

bool has_blocks(const ChunkNbt& chunk) { return std::ranges::any_of(chunk.sections(), section_has_blocks); }

}  // namespace cairn::minecraft
