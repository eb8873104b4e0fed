// The ways that a save is read: from a folder, a zip or one region file, into memory or into a .cairn file.

#include "base/error.hpp"
#include "formats/bedrock/world_import.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "formats/minecraft/save_stream.hpp"
#include "store/state_codec.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace minecraft {
namespace {

namespace fs = std::filesystem;

/// A save may be of any size, so this is only the base budget. Its plan adds more work for each chunk that it finds.
constexpr std::uint64_t kStepsForAnySave = 1 << 30;

WorldState empty_save(const OpenOptions& options) {
  return {.source = {.format = "anvil"},
          .lod_rule = options.lod_rule.value_or(LodRule::silhouette),
          .memory_cap = options.max_memory};
}

/// Returns nothing as soon as the save proves to take more than a third of the cap. Omissions are reported only once it
/// is known to fit.
Result<std::optional<WorldState>> read_into_memory(SaveReader& reader, const OpenOptions& options) {
  constexpr std::uint64_t kModestChunkBytes = 4 << 10;
  const std::uint64_t most_bytes = options.max_memory / 3;
  const std::span<const Vec3i> tiles = reader.tiles();
  if (reader.chunk_count(tiles) * kModestChunkBytes > most_bytes) return std::nullopt;

  std::vector<TileContent> contents(tiles.size());
  std::uint64_t bytes = 0;
  for (std::size_t first = 0; first < tiles.size();) {
    const std::size_t count = std::min(tiles.size() - first, SaveReader::batch_size(options.max_memory));
    CAIRN_TRY(parallel_for(count, [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(const TileRecords records, reader.records(tiles[first + i]));
      CAIRN_ASSIGN(contents[first + i], reader.content(records));
      return {};
    }));
    for (const TileContent& content : std::span(contents).subspan(first, count)) {
      for (const PlacedChunk& placed : content.chunks) bytes += sizeof(Slot) + placed.chunk.memory_bytes();
      for (const auto& [tree, leaves] : content.metadata) {
        for (const PlacedChunk& placed : leaves) bytes += sizeof(Slot) + placed.chunk.memory_bytes();
      }
    }
    first += count;
    // Extrapolate the total size from the part that has been read.
    if (bytes > most_bytes / 8 && bytes / first * tiles.size() > most_bytes) return std::nullopt;
    CAIRN_TRY(ProgressRange{options.progress, "chunks"}.report(static_cast<double>(first),
                                                               static_cast<double>(tiles.size())));
  }

  WorldState state = empty_save(options);
  std::vector<PlacedChunk> chunks;
  CAIRN_TRY(reader.report(reader.plan().omissions, state.source));
  for (TileContent& content : contents) {
    CAIRN_TRY(reader.report(content.omissions, state.source));
    std::ranges::move(content.chunks, std::back_inserter(chunks));
    CAIRN_TRY(import_metadata(state, std::move(content.metadata)));
  }
  CAIRN_TRY(reader.conclude(state.source));
  CAIRN_ASSIGN(state.material_table, reader.materials().table());
  CAIRN_ASSIGN(state.tiers[0], Index{}.with(std::move(chunks)));
  return state;
}

Result<WorldState> read_through_file(SaveReader& reader, const OpenOptions& options) {
  WorldState state = empty_save(options);
  CAIRN_ASSIGN(const std::shared_ptr<NewWorld> world,
               NewWorld::create_temporary(state.material_table, options.max_memory));
  CAIRN_ASSIGN(state,
               SaveStream(reader, *world, nullptr).run(std::move(state), options.progress, options.full_detail_only));
  return keeping_open(world, std::move(state));
}

/// Returns `options` with a progress that never decreases, even if reading starts again.
OpenOptions with_steady_progress(OpenOptions options) {
  if (!options.progress) return options;
  options.progress = [tell = options.progress, most = std::make_shared<double>()](const Progress& now) {
    *most = std::max(*most, now.fraction);
    return tell({now.stage, *most});
  };
  return options;
}

Result<WorldState> read_planned(SavePlan plan, const OpenOptions& given) {
  CAIRN_TRY(Store::check_cap(given.max_memory));
  const OpenOptions options = with_steady_progress(given);
  SaveReader reader(std::move(plan), options);
  CAIRN_ASSIGN(std::optional<WorldState> state, read_into_memory(reader, options));
  return state ? std::move(*state) : read_through_file(reader, options);
}

/// Returns only the materials that some voxel has. Palettes and journals also list others.
Result<std::vector<Material>> used_materials(const WorldState& state) {
  CAIRN_ASSIGN(const TierCounts counts, counts_of(state.tiers[0]));
  std::vector<Material> used;
  used.reserve(counts.materials.size());
  for (const auto& [id, cells] : counts.materials) used.push_back(state.materials()[id]);
  return used;
}

Result<MinecraftImport> stream_to_file(SaveReader& reader, NewWorld& world, Journal& journal, WorldState state,
                                       const fs::path& path, const SaveOptions& to) {
  const std::optional<Share> share = to.shard ? std::optional(reader.take_share(state, *to.shard)) : std::nullopt;
  SaveStream stream(reader, world, &journal);
  CAIRN_ASSIGN(state, stream.run(std::move(state), to.progress ? to.progress : reader.options().progress));
  CAIRN_TRY(check_losses(state.source.skipped, path, to));
  CAIRN_ASSIGN(const std::vector<Material> used, used_materials(state));
  CAIRN_TRY(world.store_materials(used));
  if (share) CAIRN_TRY(write_part_note(world, state, *share));
  CAIRN_TRY(world.finish(state));
  if (const std::string unknown = describe_unknown_blocks(used); !unknown.empty() && reader.options().warn) {
    reader.options().warn(unknown);
  }
  return MinecraftImport{reader.chunk_count(reader.tiles()), stream.resumed_chunks(), state.source.skipped};
}

/// Works like `named`, unless the message already starts with `path` or with a file within it.
template <typename T>
Result<T> within(const fs::path& path, Result<T> result) {
  return !result && result.error().message.starts_with(path.string()) ? result : named(path, std::move(result));
}

Result<SavePlan> plan_save(const fs::path& path, const OpenOptions& options, ResourceBudget& budget) {
  CAIRN_ASSIGN(const SaveLayout layout, SaveLayout::of(path, options));
  return SavePlan::of(layout, options, budget);
}

/// The game leaves region files that are empty or have an empty table, and a download may end inside the table.
bool is_short_region(const fs::path& path, Bytes start) {
  std::error_code error;
  if (!has_region_name(path) || !fs::is_regular_file(path, error)) return false;
  // No other format's signature starts with a byte as low as a table's first.
  return start.size() < kRegionHeaderBytes ? start.empty() || start[0] < 4
                                           : std::ranges::all_of(start, [](std::uint8_t byte) { return byte == 0; });
}

/// A region file has no signature, and its table may be what is damaged.
bool may_be_region(Bytes bytes, const Reading& reading, const Error& failure) {
  const bool named_so = failure.code == ErrorCode::unsupported && has_region_name(reading.path) &&
                        bytes.size() >= kRegionHeaderBytes && std::ranges::count(bytes, 0) > 0;
  return named_so || is_region(bytes);
}

/// It reads into memory if the save fits under the cap, and otherwise through a temporary file.
Result<Opened> open_save(const fs::path& path, const OpenOptions& options) {
  const auto read = [&](SavePlan plan) { return read_planned(std::move(plan), options); };
  ResourceBudget budget(options.max_memory, kStepsForAnySave);
  CAIRN_ASSIGN(WorldState state, within(path, plan_save(path, options, budget).and_then(read)));
  return Opened(std::move(state));
}

Result<WorldState> read_zipped_save(const std::shared_ptr<const FileTree>& zip, const OpenOptions& options) {
  ResourceBudget budget(options.max_memory, kStepsForAnySave);
  CAIRN_ASSIGN(const SaveLayout layout, SaveLayout::of_zip(zip, options));
  CAIRN_ASSIGN(SavePlan plan, SavePlan::of(layout, options, budget));
  return read_planned(std::move(plan), options);
}

Result<WorldState> read_region(Bytes bytes, const Reading& reading) {
  ResourceBudget budget(reading.options.max_memory, kStepsForAnySave);
  CAIRN_ASSIGN(SavePlan plan, SavePlan::of({RegionFile(reading.path, bytes)}, budget));
  return read_planned(std::move(plan), reading.options);
}

}  // namespace
}  // namespace minecraft

Format anvil_format() {
  return {.name = "anvil",
          .read = minecraft::read_region,
          .recognize_path = [](const std::filesystem::path& path,
                               const OpenOptions& options) { return options.entry.empty() && is_minecraft_save(path); },
          .open_path = minecraft::open_save,
          .recognize_zip = minecraft::holds_save,
          .read_zip = minecraft::read_zipped_save,
          .recognize_last = minecraft::may_be_region};
}

bool is_minecraft_save(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error) || minecraft::is_level_file(path)) return true;
  const Buffer start = peek_file(path, minecraft::kRegionHeaderBytes);
  return minecraft::is_region(start) || minecraft::is_short_region(path, start) || minecraft::is_zipped_save(path);
}

Result<MinecraftImport> import_minecraft(const std::filesystem::path& save, const std::filesystem::path& path,
                                         const OpenOptions& from, const SaveOptions& to) {
  using namespace minecraft;
  if (to.tier != 0) return fail(ErrorCode::invalid_argument, "an import keeps full detail; open and save for a tier");
  CAIRN_TRY(named(path, check_shard(to.shard)));
  if (bedrock::is_world(save)) return bedrock::import_world(save, path, from, to);
  ResourceBudget budget(from.max_memory, kStepsForAnySave);
  CAIRN_ASSIGN(SavePlan plan, within(save, plan_save(save, from, budget)));
  SaveReader reader(std::move(plan), from, to.region.value_or(Box::everywhere()));
  WorldState state = empty_save(from);
  state.lod_rule = to.lod_rule.value_or(state.lod_rule);
  state.metres_per_voxel = to.metres_per_voxel.value_or(1);
  CAIRN_TRY(named(path, check_metres_per_voxel(state.metres_per_voxel)));
  CAIRN_ASSIGN(const auto world,
               named(path, NewWorld::create(path, state.material_table, {if_exists(to), from.max_memory})));
  CAIRN_ASSIGN(Journal journal, Journal::open(path.string() + ".partial"));

  auto done = stream_to_file(reader, *world, journal, std::move(state), path, to);
  // The same call would fail in the same way again, so there is nothing to resume.
  if (done || done.error().code == ErrorCode::damaged || done.error().code == ErrorCode::unsupported) journal.remove();
  if (done || done.error().message.starts_with(save.string()) || done.error().message.starts_with(reader.plan().path))
    return done;
  return within(path, std::move(done));
}

Result<std::map<std::string, std::uint64_t>> count_blocks(const Snapshot& snapshot, int tier) {
  CAIRN_ASSIGN(const Index* index, Internals::state(snapshot).tier(tier));
  const auto materials = snapshot.materials();
  std::map<std::string, std::uint64_t> blocks;
  if (std::ranges::all_of(materials, &std::string::empty, &Material::block)) return blocks;
  CAIRN_ASSIGN(const TierCounts counts, counts_of(*index));
  for (const auto& [id, cells] : counts.materials) {
    if (!materials[id].block.empty()) blocks[std::string(block_name(materials[id].block))] += cells;
  }
  return blocks;
}

}  // namespace cairn
