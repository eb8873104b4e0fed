#include "store/new_world.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/staging_folder.hpp"
#include "platform/names.hpp"
#include "store/state_codec.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// SQLite pairs a database with its journal by name alone, so an older file's journal would be rolled back into the
/// new.
Result<void> clear_journals(const fs::path& path) {
  std::error_code error;
  const fs::path target = resolved_so_far(fs::path(".") / path, error);
  for (const char* suffix : {"-journal", "-wal", "-shm"}) {
    const fs::path journal = target.string() + suffix;
    if (!fs::exists(journal, error)) continue;
    // Opening the older file rolls its journal back, so that it is consistent if the new file is never written.
    std::ignore = Database::open(target);
    fs::remove(journal, error);
    if (error) return fail(ErrorCode::io, "cannot remove {}: {}", journal.string(), error.message());
    CAIRN_TRY(sync_folder_of(target));
  }
  return {};
}

struct EmptyDatabase {
  NewWorld::Output output;
  std::optional<LockFile> lock;
  std::unique_ptr<Database> database;
};

Result<EmptyDatabase> database_at(const fs::path& path, const NewWorld::Options& options) {
  std::error_code error;
  const bool exists = fs::exists(path, error);
  if (exists && !fs::is_regular_file(path, error))
    return fail(ErrorCode::io, "cannot write it: a .cairn world must be an ordinary file");
  CAIRN_ASSIGN(OutputFile output, OutputFile::create(path, options.if_exists));
  std::optional<LockFile> lock;
  if (exists && !options.holds_lock) {
    CAIRN_ASSIGN(lock, WorldFile::lock_for_writing(path));
  }
  CAIRN_ASSIGN(auto database, Database::create(output.descriptor()));
  return EmptyDatabase{std::move(output), std::move(lock), std::move(database)};
}

Result<EmptyDatabase> database_in_memory() {
  CAIRN_ASSIGN(auto database, Database::create_in_memory());
  Database* const output = database.get();
  return EmptyDatabase{output, std::nullopt, std::move(database)};
}

Result<void> write_all_tiers(WorldState state, const fs::path& path, const NewWorld::Options& options,
                             const ProgressCallback& progress) {
  CAIRN_TRY(check_metres_per_voxel(state.metres_per_voxel));
  CAIRN_ASSIGN(const auto world, NewWorld::create(path, state.material_table, options));
  double total = 0;
  for (const Index& index : state.tiers) total += static_cast<double>(index.voxel_count());
  double done = 0;
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    const ProgressRange progress_range{progress, fmt::format("tier {}", tier)};
    double within = done;
    world->writer().on_block = [&](const Slot& slot) {
      return progress_range.report(within += slot.is_estimate() ? 0 : static_cast<double>(slot.voxels), total);
    };
    CAIRN_ASSIGN(const Index stored, world->add_tier(state.tiers[tier], tier));
    if (state.endless) {
      state.tiers[tier] = stored;
      continue;
    }
    CAIRN_ASSIGN(TierCounts counts, counts_of(state.tiers[tier]));
    state.tiers[tier] = stored.with_counts(std::move(counts));
    CAIRN_TRY(progress_range.report(done += static_cast<double>(state.tiers[tier].voxel_count()), total));
  }
  return world->finish(state);
}

}  // namespace

Result<void> ProgressRange::report(double done, double total) const {
  const double part = total > 0 ? std::min(done / total, 1.0) : 1;
  if (!callback || callback({stage, std::lerp(first, last, part)})) return {};
  return fail(ErrorCode::cancelled, "cancelled");
}

Result<std::unique_ptr<NewWorld>> NewWorld::create(const fs::path& path, MaterialNames::Table materials,
                                                   const Options& options) {
  CAIRN_TRY(Store::check_cap(options.memory_cap));
  CAIRN_ASSIGN(EmptyDatabase empty, options.bytes != nullptr ? database_in_memory() : database_at(path, options));
  CAIRN_TRY(Tables(*empty.database).create());
  Store store(WorldFile::over(std::move(empty.database)), options.memory_cap);
  if (!options.drops_unused_materials)
    CAIRN_TRY(store.file->write([&](Tables& tables) { return tables.put_materials(*materials); }));
  store.file->add_names(MaterialNames(std::move(materials)));
  return std::make_unique<NewWorld>(path, std::move(empty.output), std::move(empty.lock), std::move(store), options);
}

Result<std::unique_ptr<NewWorld>> NewWorld::create_temporary(MaterialNames::Table materials, std::uint64_t memory_cap) {
  CAIRN_ASSIGN(const fs::path folder, temporary_folder());
  return create(folder / "cairn's temporary world", std::move(materials), {.memory_cap = memory_cap});
}

NewWorld::NewWorld(fs::path path, Output output, std::optional<LockFile> lock, Store store, const Options& options)
    : path_(std::move(path)),
      drops_unused_materials_(options.drops_unused_materials),
      output_(std::move(output)),
      bytes_(options.bytes),
      lock_(std::move(lock)),
      store_(std::move(store)),
      writer_(store_, store_.file->names(), next_serial_, [this](std::span<const Record> records) {
        return store_.file->write([&](Tables& tables) { return tables.put_records(records); });
      }) {}

Result<Index> NewWorld::add_tier(const Index& index, int tier) {
  CAIRN_ASSIGN(Index::Root root, writer_.write(index, last_tier_));
  CAIRN_TRY(writer_.flush());
  last_tier_ = Index(std::move(root), store_.cache, tier);
  return last_tier_.with_counts_of(index);
}

void NewWorld::grow_materials(MaterialNames::Table table) {
  store_.file->add_names(MaterialNames(std::move(table)));
  writer_.use_names(names());
}

Result<void> NewWorld::store_materials(std::span<const Material> materials) {
  return store_.file->write([&](Tables& tables) { return tables.put_materials(materials); });
}

Result<void> NewWorld::store_part_note(Bytes note) {
  return store_.file->write([&](Tables& tables) { return tables.put_part_note(note); });
}

Result<void> NewWorld::add_metadata(WorldState& state) {
  writer_.on_block = nullptr;
  CAIRN_TRY(writer_.write_metadata(state));
  return writer_.flush();
}

Result<void> NewWorld::finish(WorldState state) {
  CAIRN_TRY(add_metadata(state));
  if (drops_unused_materials_) {
    CAIRN_ASSIGN(const std::vector<Material> used, materials_in_use(state, /*with_palette=*/true));
    CAIRN_TRY(store_materials(used));
  }
  const Blob encoded = encode_state(state, *store_.file->names());
  const auto work = [&](Tables& tables) -> Result<void> {
    CAIRN_TRY(tables.put_step(0, encoded, {}));
    return tables.put_header({.loose_serial = next_serial_, .next_serial = next_serial_});
  };
  CAIRN_TRY(store_.file->write(work));
  if (bytes_ != nullptr) {
    CAIRN_ASSIGN(*bytes_, std::get<Database*>(output_)->bytes());
    return {};
  }
  CAIRN_TRY(clear_journals(path_));
  CAIRN_TRY(std::get<OutputFile>(output_).commit());
  return sync_folder_of(path_);
}

WorldState keeping_open(const std::shared_ptr<NewWorld>& world, WorldState state) {
  const std::shared_ptr<ChunkSource> source(world, world->source().get());
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    Index& index = state.tiers[tier];
    index = Index(index.root(), source, tier).with_counts_of(index);
  }
  for (auto& [kind, index] : state.metadata) {
    if (index.source() == source) index = Index(index.root(), source, kMetadataTier);
  }
  return state;
}

Result<void> save_world(const WorldState& state, const fs::path& path, const NewWorld::Options& options,
                        const ProgressCallback& progress) {
  return named_unless_damaged(path, write_all_tiers(state, path, options, progress));
}

Result<void> named_unless_damaged(const fs::path& path, Result<void> saved) {
  return !saved && saved.error().code == ErrorCode::damaged ? saved : named(path, std::move(saved));
}

}  // namespace cairn
