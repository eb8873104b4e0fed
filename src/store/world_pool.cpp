#include "store/world_pool.hpp"

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/state_codec.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// An open file takes nine descriptors and up to 4 MiB. So only large files, which are slow to copy, may stay open
/// beyond the first limit.
constexpr int kMostSmallFiles = 4;
constexpr int kMostLargeFiles = 32;
constexpr std::uint64_t kLargeFileBytes = 64 << 20;

constexpr std::size_t kPaletteMaterials = 256;

/// A tier with fewer voxels is counted again when its counts are wanted.
constexpr std::uint64_t kLeastCountedVoxels = 1 << 20;

/// Loads one world's records from the pool's file. Records refer to materials by hash, so each world has its own ids.
class PooledSource final : public ChunkSource {
 public:
  PooledSource(std::shared_ptr<NewWorld> pool, const MaterialNames& names)
      : pool_(std::move(pool)), table_(names.table()) {
    if (table_->size() > kPaletteMaterials) names_ = names;
  }

  Result<Chunk> load_chunk(StoredKey key) override { return pool_->file().load_chunk(key, names()); }

  Result<NodePtr> load_node(StoredKey key) override {
    CAIRN_ASSIGN(const Buffer bytes, pool_->file().plain(key));
    return decode_node_record(bytes, key, names());
  }

 private:
  MaterialNames names() const { return names_ ? *names_ : MaterialNames(table_); }

  std::shared_ptr<NewWorld> pool_;
  MaterialNames::Table table_;
  std::optional<MaterialNames> names_;  // A short list is hashed again for each load, to save memory.
};

std::uint64_t hash_of_list(const MaterialNames& names) {
  std::uint64_t hash = 0;
  for (std::uint32_t id = 0; id < names.table()->size(); ++id)
    hash = std::rotl(hash, 7) * 0x9E3779B97F4A7C15 + static_cast<std::uint64_t>(names.name(id));
  return hash;
}

}  // namespace

WorldPool::WorldPool(std::uint64_t memory_cap)
    : memory_cap_(memory_cap), cache_(std::make_shared<ChunkCache>(memory_cap / 4)) {}

Result<bool> WorldPool::may_stay(const Snapshot& world) {
  // A renderer needs about three times as much again for each material.
  const std::uint64_t bytes = world.memory_bytes() + 4 * world.materials().size_bytes();
  WorldFile* file = Store::file_of(Internals::state(world).tiers[0]);
  if (file == nullptr) {
    if (held_bytes_ + bytes > memory_cap_ / 8) return false;
    held_bytes_ += bytes;
    return true;
  }
  std::uint64_t file_bytes = 0;
  CAIRN_TRY(file->read([&](Tables& tables) -> Result<void> {
    CAIRN_ASSIGN(file_bytes, tables.file_bytes());
    return {};
  }));
  if (open_files_ >= (file_bytes >= kLargeFileBytes ? kMostLargeFiles : kMostSmallFiles)) return false;
  ++open_files_;
  return true;
}

Result<Snapshot> WorldPool::adopt(const Snapshot& world) {
  const WorldState& state = Internals::state(world);
  CAIRN_ASSIGN(const bool stays, may_stay(world));
  if (!stays) return move_to_file(state);
  if (auto* cached = dynamic_cast<CachedSource*>(state.tiers[0].source().get())) cached->move_to(cache_);
  return world;
}

Result<Snapshot> WorldPool::move_to_file(WorldState state) {
  if (overflow_ == nullptr) {
    CAIRN_ASSIGN(overflow_, NewWorld::create_temporary(std::make_shared<const MaterialList>(), kLeastMaxMemory));
  }
  const auto all_names = std::make_shared<const MaterialNames>(state.material_table);
  overflow_->writer().use_names(all_names);
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    CAIRN_ASSIGN(TierCounts counts, counts_of(state.tiers[tier]));
    CAIRN_ASSIGN(state.tiers[tier], overflow_->add_tier(state.tiers[tier].with_counts(std::move(counts)), tier));
  }

  // Models often have one palette, so a list that comes a second time is shared. Any other keeps only what is in use.
  const auto [known, is_new] = lists_.try_emplace(hash_of_list(*all_names));
  if (!is_new && known->second == nullptr) known->second = state.material_table;
  MaterialNames::Table table = known->second;
  if (is_new || !std::ranges::equal(*table, state.materials())) {
    CAIRN_ASSIGN(std::vector<Material> used, materials_in_use(state));
    used.shrink_to_fit();
    table = std::make_shared<const MaterialList>(std::move(used));
  }
  CAIRN_TRY(overflow_->add_metadata(state));
  for (Index& index : state.tiers) {
    if (index.voxel_count() < kLeastCountedVoxels) index = index.with_root(index.root());
  }

  // Decoding the state gives its materials the ids of `table`.
  const MaterialNames names(table);
  const auto source = std::make_shared<CachedSource>(std::make_shared<PooledSource>(overflow_, names), cache_);
  CAIRN_ASSIGN(WorldState moved, decode_state(encode_state(state, *all_names), names, source));
  moved.source = state.source;
  moved.memory_cap = memory_cap_;
  return Internals::snapshot(std::move(moved));
}

}  // namespace cairn
