#pragma once

// Compares the content of two worlds, whatever their materials' ids and their chunks' layouts.

#include <array>
#include <optional>

#include "store/material_names.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// The metadata that is part of a world's content. The other trees describe where it came from.
inline constexpr std::array kContentTrees{Metadata::block_entities, Metadata::entities, Metadata::biomes};

/// A number for each `cell_number` of a brick, which is equal in any world exactly when the voxels are.
using CellCodes = std::array<std::uint64_t, kBrickCells>;

/// Full detail and metadata, with the names of the materials.
struct WorldContent {
  /// Only the materials that `known` lacks are hashed.
  static WorldContent of(const WorldState& world, const MaterialNames& known = MaterialNames());

  const Index& voxels() const { return state.tiers[0]; }

  std::uint64_t code(Voxel voxel) const;
  CellCodes codes(const Brick& brick) const;

  WorldState state;
  MaterialNames names;  ///< It may have more materials than `state`.
};

/// Both worlds must outlive it.
class Comparison {
 public:
  Comparison(const WorldContent& before, const WorldContent& after);

  const WorldContent& before() const { return *before_; }
  const WorldContent& after() const { return *after_; }

  /// Whether an id that both worlds have means the same material in both.
  bool shares_ids() const { return shares_ids_; }

  /// Lists in `CellOrder` the chunks whose voxels may differ.
  Result<std::vector<Vec3i>> suspect_chunks() const;

  /// Lists in `CellOrder` the leaves of one of `kContentTrees` that differ.
  Result<std::vector<Vec3i>> changed_leaves(Metadata kind) const;

  /// A quick test, which may miss equal bricks that were built differently.
  bool are_copies(const Brick& old, const Brick& now) const;

  BrickMask changed_cells(const Brick& old, const Brick& now) const;
  bool differ(const Chunk& old, const Chunk& now) const;

 private:
  const WorldContent* before_;
  const WorldContent* after_;
  bool shares_ids_;
};

}  // namespace cairn
