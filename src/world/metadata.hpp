#pragma once

// Operations on the trees that a world keeps beside its voxels. `Metadata` lists them.

#include "world/world_state.hpp"

namespace cairn {

/// New leaves for some of the trees. An air chunk removes a leaf.
using MetadataLeaves = std::map<Metadata, std::vector<PlacedChunk>>;

/// The tree that keeps what was imported for `block_entities`, `entities` or `biomes`.
constexpr Metadata imported_tree(Metadata tree) {
  return static_cast<Metadata>(static_cast<int>(tree) + static_cast<int>(Metadata::imported_block_entities));
}

/// In an `imported_*` tree, a missing leaf means "never edited", so this value fills a leaf that was imported empty.
inline constexpr Voxel kImportedEmpty = Voxel::uncolored();

/// Returns what a leaf of an `imported_*` tree stands for.
inline Chunk as_imported(Chunk leaf) { return leaf.is_same(Chunk(kImportedEmpty)) ? Chunk() : std::move(leaf); }

/// If the world came from a save, copies the leaves of `before` at `places` to the tree `imported`, unless an earlier
/// edit has done so. Call it for every chunk that an edit changes. Returns the bytes that were added.
Result<std::uint64_t> remember_imported(WorldState& world, Metadata imported, const Index& before,
                                        std::span<const Vec3i> places);

/// Replaces leaves as part of an edit, so it calls `remember_imported`.
Result<void> edit_metadata(WorldState& world, MetadataLeaves leaves);

/// Replaces leaves as part of an import.
Result<void> import_metadata(WorldState& world, MetadataLeaves leaves);

/// Calls `visit(before, after)` for each tree that either world has. A missing tree is passed as an empty one.
Result<void> for_each_metadata_pair(const WorldState& before, const WorldState& after,
                                    const std::function<Result<void>(Metadata, const Index&, const Index&)>& visit);

/// Loads a leaf and checks that it holds what its tree should. `kind` is none for a tier of voxels.
Result<void> check_leaf(const Index& tree, const Slot& slot, Vec3i place, std::optional<Metadata> kind);

/// Calls `visit(place, leaf)` for each leaf of a tree whose bounds touch `region`.
Result<void> for_each_leaf(const Index& tree, const Box& region,
                           const std::function<Result<void>(Vec3i, const Chunk&)>& visit);

}  // namespace cairn
