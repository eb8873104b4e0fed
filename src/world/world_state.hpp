#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "cairn/world.hpp"
#include "world/index.hpp"
#include "world/material_list.hpp"

namespace cairn {

/// The trees that a world keeps beside its voxels, at full detail only. .cairn files store these numbers.
enum class Metadata : std::uint8_t {
  block_entities,  ///< See world/entities.hpp.
  entities,
  biomes,  ///< See world/biome_column.hpp.
  // For a world that came from a save, these hold each leaf as it was before its first edit.
  imported_block_entities,
  imported_entities,
  imported_biomes,
  imported_blocks,  ///< Chunks of voxels, from full detail.
  /// For a structure file with voids: voxels in the cells that it lists, air included.
  listed_cells,
};

struct WorldState;

/// Makes the coarser tiers of a state that was edited without them. It is thread-safe.
class TierMaker {
 public:
  virtual ~TierMaker() = default;
  virtual Result<std::vector<Index>> tiers_of(const WorldState& state) = 0;
};

/// The data behind a `Snapshot`. A copy is cheap, and shares the voxels.
struct WorldState {
  std::vector<Index> tiers = std::vector<Index>(1);  ///< From full detail up; never empty.
  std::shared_ptr<const MaterialList> material_table = std::make_shared<const MaterialList>();
  Source source;
  LodRule lod_rule = LodRule::silhouette;
  double metres_per_voxel = 1;
  /// The memory cap for all work on this world, in bytes. A file's cache takes at most a third of it.
  std::uint64_t memory_cap = kDefaultMaxMemory;

  /// Whether the coarser tiers were cropped, and so may have cells that stand for voxels outside the crop.
  bool has_cropped_tiers = false;

  std::map<Metadata, Index> metadata{};  ///< None of the trees is empty.

  std::optional<Endless> endless{};

  /// If this is set, `tiers` has only full detail, and this makes the others when they are first needed.
  std::shared_ptr<TierMaker> tier_maker{};

  /// Whether the coarser tiers were stored by an earlier form of the rule: see store/version1.hpp.
  bool has_outdated_tiers = false;

  /// Returns an empty tree if the world has none of that kind.
  const Index& tree(Metadata kind) const;
  void set_tree(Metadata kind, Index index);

  std::span<const Material> materials() const { return *material_table; }

  /// Fails with a message for users if there is no such tier.
  Result<const Index*> tier(int number) const;
};

/// Returns how many tiers a world with these full-detail bounds has. The last is no wider than a chunk, and there are
/// at least four.
int tier_count_for(const Box& bounds);

/// Returns `state` with all its tiers.
Result<WorldState> with_all_tiers(WorldState state);

/// A state that snapshots share, with the coarser tiers that have been made for it.
class SnapshotState {
 public:
  explicit SnapshotState(WorldState state) : given_(std::move(state)) {}

  /// Returns the state as it was given, which may have only full detail.
  const WorldState& full_detail() const { return given_; }

  /// Returns the state with all its tiers, which the first call may have to make. If it cannot, every load from the
  /// coarser tiers fails with that error.
  const WorldState& whole() const {
    if (given_.tier_maker == nullptr) return given_;
    return is_made_.load(std::memory_order_acquire) ? *whole_ : make_whole();
  }

  const WorldState& for_tier(int number) const { return number == 0 ? given_ : whole(); }
  Result<const Index*> tier(int number) const { return for_tier(number).tier(number); }

 private:
  const WorldState& make_whole() const;

  WorldState given_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const WorldState> whole_;
  mutable std::atomic<bool> is_made_ = false;
};

/// Gives the library access to the private parts of its public classes.
struct Internals {
  static const WorldState& state(const Snapshot& snapshot) { return snapshot.state_->whole(); }

  /// Works like `state` for a caller that needs no coarser tier, and so need not wait for them to catch up.
  static const WorldState& full_detail(const Snapshot& snapshot) { return snapshot.state_->full_detail(); }

  /// Returns whichever of those two a reader of `tier` needs.
  static const WorldState& state_for(const Snapshot& snapshot, int tier) { return snapshot.state_->for_tier(tier); }

  static Snapshot snapshot(WorldState state) {
    return Snapshot(std::make_shared<const SnapshotState>(std::move(state)));
  }

  static History& history(World& world) { return *world.history_; }
  static World world(std::unique_ptr<History> history);
};

}  // namespace cairn
