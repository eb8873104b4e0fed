#pragma once

#include "path/materials.hpp"
#include "query/grid.hpp"

namespace cairn::paths {

/// An emissive cell that can be seen from somewhere.
struct EmissiveCell {
  Vec3i cell{};
  uint sides = 0;  ///< A bit for each `Face` of its box that light can leave by.
  float top = 1;   ///< The height of its fluid.
  const Emitter* emitter = nullptr;
};

Result<std::vector<EmissiveCell>> emissive_cells(const Grid& grid, const WorldMaterials& materials, Vec3i chunk);

}  // namespace cairn::paths
