// Reads and writes Cairn's own .cairn format.

#include "base/error.hpp"
#include "edit/background_history.hpp"
#include "formats/formats.hpp"
#include "formats/vox/vox_file.hpp"
#include "store/stored_history.hpp"
#include "store/streamed_ladder.hpp"
#include "store/version1.hpp"
#include "world/from_tier.hpp"

namespace cairn {
namespace {

bool is_cairn_file(const std::filesystem::path& path, const OpenOptions& /*options*/) {
  return WorldFile::is_database_file(path);
}

Result<Opened> open_in_place(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_TRY(named(path, Store::check_cap(options.max_memory)));
  CAIRN_ASSIGN(auto history,
               named(path, stored_history(path, options.max_memory, options.history_bytes, options.generator)));
  if (options.saving == Saving::background) history = background_history(std::move(history));
  return Opened(Internals::world(std::move(history)));
}

/// Reads a world from bytes that are already in memory.
Result<WorldState> read_cairn(Bytes bytes, const Reading& reading) {
  CAIRN_ASSIGN(auto database, Database::open_copy(bytes));
  const Store store(WorldFile::over(std::move(database)), kLeastMaxMemory);
  CAIRN_ASSIGN(Store::Current current, store.current());
  CAIRN_TRY(store.attach(current.state, reading.options.generator));
  current.state.memory_cap = reading.options.max_memory;
  return with_all_tiers(with_current_tiers(std::move(current.state)));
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
  // A cropped world must not reveal the materials of the rest.
  const NewWorld::Options file{.if_exists = if_exists(options),
                               .memory_cap = state.memory_cap,
                               .drops_unused_materials = options.region.has_value(),
                               .was_coarse = options.tier != 0};
  CAIRN_TRY(save_with_new_ladder(state, path, file, options.progress, 0, options.shard));
  return lost;
}

}  // namespace

Result<Blob> to_file_bytes(const Snapshot& snapshot) {
  WorldState state = Internals::full_detail(snapshot);
  state.tiers.resize(1);
  state.tier_maker = nullptr;
  Blob bytes;
  CAIRN_TRY(save_with_new_ladder(state, "the copy in memory", {.memory_cap = state.memory_cap, .bytes = &bytes}, {}));
  return bytes;
}

Format cairn_format() {
  return {.name = "cairn",
          .recognize = WorldFile::is_database,
          .read = read_cairn,
          .memory_per_byte = 1,
          .extension = ".cairn",
          .write = write_cairn,
          .recognize_path = is_cairn_file,
          .open_path = open_in_place,
          .zipped_extensions = ".cairn",
          .held_metadata = {.block_entities = true, .entities = true, .biomes = true, .offset = true}};
}

}  // namespace cairn
