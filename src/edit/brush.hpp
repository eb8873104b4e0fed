#pragma once

// Edits as work on chunks. A new one is an alternative of `Edit`, with a `check` and a `brush_for` here.

#include "edit/selection.hpp"

namespace cairn {

struct ChunkEdit {
  Chunk chunk;      ///< Has no meaning if nothing changed.
  int changed = 0;  ///< How many voxels.
};

/// An edit, made ready for one world. Its functions may be called from any thread.
struct Brush {
  Box bounds;                                 ///< Of all that it may change.
  std::function<bool(const Box&)> may_touch;  ///< False only if it changes nothing in these cells.
  bool fills_air = false;
  bool uncovers = false;  ///< Whether an opaque voxel may stop being so.
  std::function<Result<ChunkEdit>(Vec3i place, const Chunk& before)> edit;
};

Result<void> check(const Add& add);
Result<void> check(const Remove& remove);
Result<void> check(const Paint& paint);
Result<void> check(const Replace& replace);
Result<void> check(const ReplaceBlocks& replace);
Result<void> check(const Stamp& stamp);

// Each edit must have passed its `check`. The world gains the materials that the brush needs.
Result<Brush> brush_for(const Add& add, WorldState& world);
Result<Brush> brush_for(const Remove& remove, WorldState& world);
Result<Brush> brush_for(const Paint& paint, WorldState& world);
Result<Brush> brush_for(const Replace& replace, WorldState& world);
Result<Brush> brush_for(const ReplaceBlocks& replace, WorldState& world);
Result<Brush> brush_for(const Stamp& stamp, WorldState& world);

}  // namespace cairn
