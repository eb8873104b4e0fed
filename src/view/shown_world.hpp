#pragma once

#include "blocks/material_table.hpp"
#include "lod/cut.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Pairs a snapshot with the material table and the slice that a frame draws it with.
struct ShownWorld {
  Snapshot snapshot;
  std::shared_ptr<const MaterialTable> render_materials;
  int top = Box::everywhere().max.y;  ///< Voxels above this are left out.
  bool shows_looks = true;            ///< With false, every coarse cell is a plain cube.

  /// Returns the cells of a tier that the slice keeps.
  Box kept(int tier) const {
    Box cells = Box::everywhere();
    cells.max.y = top >> tier;
    return cells;
  }

  /// Returns how many of a chunk's layers the slice keeps.
  int layers(const TierChunk& place) const {
    const std::int64_t count = std::int64_t{top >> place.tier} + 1 - std::int64_t{place.index.y} * kChunkSize;
    return static_cast<int>(std::clamp<std::int64_t>(count, 0, kChunkSize));
  }

  /// Returns whether the difference of the two worlds' chunks is all that a cache of `other` has to update.
  bool is_version_of(const ShownWorld& other) const;

  /// Loads a chunk as it is drawn: `with_sheer_cells`, and sliced.
  Result<Chunk> chunk(const TierChunk& place) const;

  /// Returns a stored chunk with each sheer cell as a translucent colour, and with no looks unless they are shown.
  Chunk with_sheer_cells(Chunk chunk, int tier) const;
};

Chunk lowest_layers(Chunk chunk, int layers);

}  // namespace cairn
