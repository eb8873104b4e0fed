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

/// What a chunk holds, in cells of its tier.
struct ChunkInfo {
  Box bounds{};    ///< Tight, in the world's coordinates.
  int voxels = 0;  ///< Those that are not air.
};

/// Solid cells of one column, with air above and below. Both ends are included.
struct Run {
  int top = 0;
  int bottom = 0;

  friend constexpr bool operator==(Run, Run) = default;
};

/// Reads a snapshot, which must outlive it. It is one pointer: copy it freely, and use it from any thread.
///
/// Positions are in cells of `tier`, where a cell of tier N spans 2^N voxels. Outside the world is air, and solid means
/// not air. A query fails if the world has no such tier, or if data that it needs cannot be loaded. One that succeeds
/// on data in memory allocates nothing.
class GridView {
 public:
  /// At least 1.
  int tier_count() const;

  /// The tight bounds of the solid cells: an empty box if there are none.
  Result<Box> bounds(int tier = 0) const;

  /// None if the chunk is all air.
  Result<std::optional<ChunkInfo>> chunk(Vec3i index, int tier = 0) const;

  Result<bool> solid(Vec3i cell, int tier = 0) const;

  /// The whole run that holds `cell`; for air, the next one down, if any.
  Result<std::optional<Run>> run_at_or_below(Vec3i cell, int tier = 0) const;

  /// Calls `visit(Run)` for each run of the column, from top to bottom.
  template <typename Visit>
  Result<void> for_each_run(int x, int z, Visit&& visit, int tier = 0) const;

  /// The y of the top of the run that holds `cell`. None for air.
  Result<std::optional<int>> run_top(Vec3i cell, int tier = 0) const;

  /// The cell's own colour, or its material's. None for air, and for solid that was given no colour.
  Result<std::optional<Color>> stored_color(Vec3i cell, int tier = 0) const;

  /// The stored colour, or else that of the top of the cell's run, so that colour runs down a cliff. None for air, and
  /// in a run whose top has no colour.
  Result<std::optional<Color>> surface_color(Vec3i cell, int tier = 0) const;

  /// Null unless the cell holds a material. It lives as long as the snapshot.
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
