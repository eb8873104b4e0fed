#pragma once

#include <memory>
#include <optional>

#include "lod/cut.hpp"
#include "query/cell_shapes.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// One tier of a world or a model, as rays meet it. A view's cut is several grids, which share no space.
struct Grid {
  /// The largest aligned cube around a position that is one chunk or uniform.
  struct Leaf {
    Chunk chunk;
    int shift = kChunkShift;  ///< How many bits of a position lie within it.
  };

  Snapshot world;
  int tier = 0;
  std::shared_ptr<const CellShapes> shapes;  ///< Only `walk_grid` can do without them.
  std::optional<Cut> cut;                    ///< If set, the chunks that it shows at another tier count as air.
  Box clip = Box::everywhere();              ///< The cells outside it count as air.
  bool shows_looks = false;  ///< Whether cells have the drops and the face values that they are drawn with.

  Box bounds() const { return index().bounds().clipped(clip); }
  const Index& index() const { return Internals::state_for(world, tier).tiers[tier]; }
  double cell_size() const { return static_cast<double>(std::int64_t{1} << tier); }

  Result<Leaf> leaf(Vec3i chunk) const;

  /// Returns the chunk of `leaf`, without what lies above `clip`.
  Result<Chunk> chunk(Vec3i index) const;
};

/// What a `Hit` leaves out, and a `SurfaceHit` is made from.
struct HitDetail {
  Voxel voxel;
  const ModelQuad* quad = nullptr;  ///< Null for the side of a cube.
  float top = 1;  ///< The height of that cube in its cell, which is less for a fluid or a lowered cell.
};

}  // namespace cairn
