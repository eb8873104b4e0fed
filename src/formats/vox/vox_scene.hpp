#pragma once

#include <vector>

#include "formats/vox/vox_file.hpp"

namespace cairn {

struct VoxInstance {
  int model;
  AxisMap to_world;  ///< Maps the model's cells to Cairn's.
};

/// The visible instances of a MagicaVoxel file.
struct VoxScene {
  std::vector<VoxInstance> instances;  ///< Where they overlap, the later one wins.
  Losses skipped;
};

/// Flattens the scene graph into instances, after checking its size against the limits.
Result<VoxScene> flatten_vox(const VoxFile& file);

}  // namespace cairn
