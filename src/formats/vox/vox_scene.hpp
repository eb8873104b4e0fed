#pragma once

#include <vector>

#include "formats/vox/vox_file.hpp"

namespace cairn {

struct VoxInstance {
  int model;
  AxisMap to_world;  ///< From the model's cells to Cairn's.
};

/// What a MagicaVoxel file shows.
struct VoxScene {
  std::vector<VoxInstance> instances;  ///< Where they overlap, the later one wins.
  Losses skipped;
};

/// Follows every path of the scene graph, once it has been measured against the limits.
Result<VoxScene> flatten_vox(const VoxFile& file);

}  // namespace cairn
