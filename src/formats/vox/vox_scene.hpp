#pragma once

#include <set>
#include <vector>

#include "formats/vox/vox_file.hpp"

namespace cairn {

struct VoxInstance {
  int model;
  AxisMap to_world;  ///< Maps the model's cells to Cairn's.

  friend bool operator==(const VoxInstance&, const VoxInstance&) = default;
};

/// The visible instances of a MagicaVoxel file.
struct VoxScene {
  std::vector<VoxInstance> instances;  ///< Where they overlap, the later one wins.
  Losses skipped;
};

/// Flattens the scene graph into instances, after checking its size against the limits. With no `frame`, each node is
/// at its earliest keyframe. Every frame has the same instances in the same order. Give no `frame` for a file with a
/// `keyframe_fault`.
Result<VoxScene> flatten_vox(const VoxFile& file, std::optional<int> frame = {});

struct VoxAnimationExtent {
  int frames = 1;  ///< They run from 0 to the last keyframe of a visible node.
  Box bounds{};    ///< It holds every frame, but may not be tight.
};

/// `flatten_vox` must have accepted the file. `model_bounds` has the tight bounds of each model's cells.
VoxAnimationExtent measure_vox_animation(const VoxFile& file, std::span<const Box> model_bounds);

/// Returns the box between two cells, which are first moved to within 32-bit coordinates.
Box clamped_box(Vec3l a, Vec3l b);

using VoxPlaces = std::set<Vec3i, CellOrder>;

/// Draws the instances, into `only` those chunks if that is not null. The result has no `source`.
Result<WorldState> paint_vox(const VoxFile& file, const VoxScene& scene, const Reading& reading, const VoxPlaces* only);

}  // namespace cairn
