#pragma once

#include <memory>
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

  /// Returns an empty tree if the world has none of that kind.
  const Index& tree(Metadata kind) const;
  void set_tree(Metadata kind, Index index);

  std::span<const Material> materials() const { return *material_table; }

  /// Fails with a message for users if there is no such tier.
  Result<const Index*> tier(int number) const;
};

/// Gives the library access to the private parts of its public classes.
struct Internals {
  static const WorldState& state(const Snapshot& snapshot) { return *snapshot.state_; }

  static Snapshot snapshot(WorldState state) {
    Snapshot made;
    made.state_ = std::make_shared<const WorldState>(std::move(state));
    return made;
  }

  static History& history(World& world) { return *world.history_; }
  static World world(std::unique_ptr<History> history);
};

}  // namespace cairn
