#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

struct WorldState;

/// Chunk (i, j, k) of a tier holds that tier's cells from (i, j, k) * kChunkSize.
inline constexpr int kChunkSize = 32;

/// A summary of one chunk, in cells of its tier.
struct ChunkInfo {
  Box bounds{};    ///< The tight bounds of its solid cells, in world coordinates.
  int voxels = 0;  ///< How many of its cells are not air.
};

/// A maximal vertical span of solid cells, with air above and below. Both ends are included.
struct Run {
  int top = 0;
  int bottom = 0;

  friend constexpr bool operator==(Run, Run) = default;
};

/// Reads a snapshot, which must outlive it. It is one pointer: copy it freely, and use it from any thread.
///
/// A *tier* is a level of detail. Tier 0 is full detail, and a cell of tier N spans 2^N voxels. Positions are in cells
/// of `tier`. Outside the world is air, and solid means not air. A query fails if the world has no such tier, or if
/// data that it needs cannot be loaded. A query that succeeds on data in memory allocates nothing.
class GridView {
 public:
  /// Every world has at least one tier.
  int tier_count() const;

  /// The tight bounds of the solid cells: an empty box if there are none.
  Result<Box> bounds(int tier = 0) const;

  /// Returns nothing if the chunk is all air.
  Result<std::optional<ChunkInfo>> chunk(Vec3i index, int tier = 0) const;

  Result<bool> solid(Vec3i cell, int tier = 0) const;

  /// Returns the whole run that contains `cell`. If the cell is air, it returns the next run down, if there is one.
  Result<std::optional<Run>> run_at_or_below(Vec3i cell, int tier = 0) const;

  /// Calls `visit(Run)` for each run of the column, from top to bottom.
  template <typename Visit>
  Result<void> for_each_run(int x, int z, Visit&& visit, int tier = 0) const;

  /// Returns the y of the top of the run that contains `cell`, or nothing for air.
  Result<std::optional<int>> run_top(Vec3i cell, int tier = 0) const;

  /// Returns the cell's own colour, or its material's. Air and uncoloured solid cells have none.
  Result<std::optional<Color>> stored_color(Vec3i cell, int tier = 0) const;

  /// Returns the stored colour, or else that of the top of the cell's run, so that colour runs down a cliff. It returns
  /// nothing for air, or if neither cell has a colour.
  Result<std::optional<Color>> surface_color(Vec3i cell, int tier = 0) const;

  /// Returns null unless the cell holds a material. The pointer is valid as long as the snapshot lives.
  Result<const Material*> material(Vec3i cell, int tier = 0) const;

 private:
  friend class Snapshot;
  explicit GridView(const WorldState& state) : state_(&state) {}

  const WorldState* state_;
};

template <typename Visit>
Result<void> GridView::for_each_run(int x, int z, Visit&& visit, int tier) const {
  for (int y = std::numeric_limits<int>::max();;) {
    const auto found = run_at_or_below({x, y, z}, tier);
    if (!found) return found.error();
    const std::optional<Run>& run = *found;
    if (!run) return {};
    visit(*run);
    if (run->bottom == std::numeric_limits<int>::min()) return {};
    y = run->bottom - 1;
  }
}

}  // namespace cairn
