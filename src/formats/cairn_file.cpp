// Cairn's own worlds. A file is opened in place by `open`; this is for bytes that are already in memory, and for
// saving.

#include <cmath>

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "lod/ladder.hpp"
#include "store/new_world.hpp"

namespace cairn {
namespace {

Result<WorldState> read_cairn(Bytes bytes) {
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
  // The chosen tier becomes full detail, and those above it are already its ladder.
  WorldState state = Internals::state(part);
  state.tiers.erase(state.tiers.begin(), state.tiers.begin() + options.tier);
  if (std::ssize(state.tiers) < tier_count_for(state.tiers[0].bounds())) {
    CAIRN_ASSIGN(state, update_ladder(state, state.tiers[0], {}));
  }
  const double scale = std::ldexp(1.0, options.tier);
  state.metres_per_voxel = options.metres_per_voxel.value_or(state.metres_per_voxel * scale);
  if (auto& camera = state.source.camera) {
    camera->eye /= scale;
    camera->target /= scale;
    camera->height /= scale;
  }
  CAIRN_TRY(save_world(state, path, {options.overwrite ? IfExists::replace : IfExists::refuse, state.memory_cap},
                       options.progress));
  return Losses{};
}

}  // namespace

Format cairn_format() {
  return {.name = "cairn",
          .recognize = WorldFile::is_database,
          .read = read_cairn,
          .extension = ".cairn",
          .write = write_cairn};
}

}  // namespace cairn
