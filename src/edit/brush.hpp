#pragma once

// Turns edits into work on chunks. To add one, give `Edit` an alternative, and add a `check` and a `brush_for` here.

#include "edit/selection.hpp"

namespace cairn {

struct ChunkEdit {
  Chunk chunk;      ///< Valid only if `changed` is above 0.
  int changed = 0;  ///< The number of voxels that changed.
};

/// An edit that has been prepared for one world. Its functions are thread-safe.
struct Brush {
  Box bounds;                                 ///< Encloses every cell that it may change.
  std::function<bool(const Box&)> may_touch;  ///< False only if it changes nothing in these cells.
  bool fills_air = false;
  bool uncovers = false;  ///< Whether it may remove an opaque voxel or make one non-opaque.
  std::function<Result<ChunkEdit>(Vec3i place, const Chunk& before)> edit;
  /// If set, it is called once all the chunks are edited, to change the metadata. It returns how many changes it made
  /// besides those of voxels.
  std::function<Result<std::uint64_t>(const WorldState& before, WorldState& after)> finish{};
};

Result<void> check(const Add& add);
Result<void> check(const Remove& remove);
Result<void> check(const Paint& paint);
Result<void> check(const Replace& replace);
Result<void> check(const ReplaceBlocks& replace);
Result<void> check(const Stamp& stamp);
Result<void> check(const Extrude& extrude);
Result<void> check(const Smooth& smooth);

// Each edit must have passed its `check`. The world gains the materials that the brush needs.
Result<Brush> brush_for(const Add& add, WorldState& world);
Result<Brush> brush_for(const Remove& remove, WorldState& world);
Result<Brush> brush_for(const Paint& paint, WorldState& world);
Result<Brush> brush_for(const Replace& replace, WorldState& world);
Result<Brush> brush_for(const ReplaceBlocks& replace, WorldState& world);
Result<Brush> brush_for(const Stamp& stamp, WorldState& world);
Result<Brush> brush_for(const Extrude& extrude, WorldState& world);
Result<Brush> brush_for(const Smooth& smooth, WorldState& world);

/// Calls the `brush_for` of whichever edit it is.
Result<Brush> prepare_brush(const Edit& edit, WorldState& world);

/// Returns a brush that writes an array, which must outlive it and fit the box.
Brush array_brush(const Box& box, std::span<const Substance> values, ArrayOrder order, const WorldState& world);

/// Returns how many chunks may be worked on at once under the world's memory cap.
std::size_t batch_size_for(const WorldState& world);

/// Calls `work` with the chunks that the brush may change, in batches of neighbours.
Result<void> for_each_batch(const Brush& brush, const WorldState& world,
                            const std::function<Result<void>(std::span<const Vec3i>)>& work);

}  // namespace cairn
