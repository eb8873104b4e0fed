#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"
#include "cairn/substance.hpp"

namespace cairn {

class SnapshotState;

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

struct ReadOptions {
  int tier = 0;
  ArrayOrder order = ArrayOrder::yxz;
  /// Gives each uncoloured cell the colour that `GridView::surface_color` does, if there is one.
  bool surface_colors = false;
};

/// Reads a snapshot, which must outlive it. It is one pointer: copy it freely, and use it from any thread.
///
/// A *tier* is a level of detail. Tier 0 is full detail, and a cell of tier N spans 2^N voxels. Positions are in cells
/// of `tier`. Outside the world is air, and solid means not air. A query fails if the world has no such tier, or if
/// data that it needs cannot be loaded. A query of one cell or column that succeeds on data in memory allocates
/// nothing, except that the first use of a coarser tier after an edit brings those tiers up to date.
class GridView {
 public:
  /// Every world has at least one tier.
  int tier_count() const;

  /// The tight bounds of the solid cells: an empty box if there are none. In an endless world they are not tight.
  Result<Box> bounds(int tier = 0) const;

  /// Returns nothing if the chunk is all air.
  Result<std::optional<ChunkInfo>> chunk(Vec3i index, int tier = 0) const;

  /// For many cells, `read` and an `Accessor` are much faster.
  Result<Substance> at(Vec3i cell, int tier = 0) const;

  /// Fills `values`, which must have `array_size(box)` elements, with the cells of `box`. After a failure its content
  /// is unspecified.
  Result<void> read(const Box& box, std::span<Substance> values, const ReadOptions& options = {}) const;

  /// Returns whether the chunks of `box` are in memory, and starts to load or generate the others on another thread.
  /// Call it each frame for the ground ahead: the oldest requests may be dropped.
  Result<bool> prefetch(const Box& box, int tier = 0) const;

  /// Calls `visit(Vec3i, Substance)` on this thread for each solid cell in `box`, chunk by chunk, and skips empty
  /// space. If `visit` returns a `bool`, false ends the walk.
  template <typename Visit>
  Result<void> for_each_solid(const Box& box, Visit&& visit, int tier = 0) const;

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
  explicit GridView(const SnapshotState& state) : state_(&state) {}

  Result<void> for_each_batch(const Box& box, int tier,
                              const std::function<bool(std::span<const CellValue>)>& visit) const;

  const SnapshotState* state_;
};

template <typename Visit>
Result<void> GridView::for_each_solid(const Box& box, Visit&& visit, int tier) const {
  return for_each_batch(box, tier, [&](std::span<const CellValue> batch) {
    // NOLINTNEXTLINE(readability-use-anyofallof): one kind of visitor returns nothing.
    for (const CellValue& each : batch) {
      if constexpr (std::is_void_v<std::invoke_result_t<Visit&, Vec3i, Substance>>) {
        visit(each.cell, each.value);
      } else if (!visit(each.cell, each.value)) {
        return false;
      }
    }
    return true;
  });
}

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
