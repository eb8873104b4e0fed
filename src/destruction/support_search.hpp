#pragma once

#include <vector>

#include "cairn/destruction.hpp"
#include "world/world_state.hpp"

namespace cairn::destruction {

/// Some cells of the brick at `place`, which is in bricks.
struct BrickCells {
  Vec3i place{};
  BrickMask cells;
};

struct LoosePart {
  std::vector<BrickCells> bricks;  ///< A brick may be listed more than once, with other cells.
  Box bounds;
  std::uint64_t voxels = 0;
};

/// Returns the parts of `after` that `SupportRules` calls loose, largest first.
Result<std::vector<LoosePart>> find_loose_parts(const WorldState& before, const WorldState& after,
                                                const SupportRules& rules);

}  // namespace cairn::destruction
