// Cairn's own worlds. A file is opened in place by `open`; this is for bytes that are already in memory, and for
// saving.

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "formats/vox/vox_file.hpp"
#include "store/streamed_ladder.hpp"
#include "world/from_tier.hpp"

namespace cairn {
namespace {

Result<WorldState> read_cairn(Bytes bytes, const Reading& /*reading*/) {
  CAIRN_ASSIGN(auto database, Database::open_copy(bytes));
  CAIRN_ASSIGN(Store::Current current, Store(WorldFile::over(std::move(database)), kLeastMaxMemory).current());
  return std::move(current.state);
}

Result<Losses> write_cairn(const WorldState& whole, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_TRY(whole.tier(options.tier));
  Snapshot part = Internals::snapshot(whole);
  if (options.region) {
    CAIRN_ASSIGN(part, part.cropped(*options.region));
  }
  // The chosen tier becomes full detail. Those above it may have been cropped, and then hold cells that nothing below
  // accounts for and that no edit could remove, so they are never copied.
  WorldState state = from_tier(Internals::state(part), options.tier);
  state.tiers = {state.tiers.front()};
  state.lod_rule = options.lod_rule.value_or(state.lod_rule);
  state.metres_per_voxel = options.metres_per_voxel.value_or(state.metres_per_voxel);
  Losses lost;
  if (vox_swatch_order(state)) lost["palette_order"] = 1;
  CAIRN_TRY(check_losses(lost, path, options));
  CAIRN_TRY(
      save_with_new_ladder(state, path, {if_exists(options), state.memory_cap}, options.progress, 0, options.shard));
  return lost;
}

}  // namespace

Format cairn_format() {
  return {.name = "cairn",
          .recognize = WorldFile::is_database,
          .read = read_cairn,
          .memory_per_byte = 1,
          .extension = ".cairn",
          .write = write_cairn};
}

}  // namespace cairn
