#pragma once

#include "cairn/world.hpp"

namespace cairn::editor {

/// Returns the cells of the grid under a model: one layer just below `floor`, with room around. It is empty if the
/// model is too wide for one.
Box grid_cells(const Box& model, int floor);

/// Returns the grid as voxels, so that the model hides it and casts shadows on it. It has a square for each voxel, in
/// blocks of eight.
Result<Snapshot> grid_model(const Box& cells, bool is_translucent);

}  // namespace cairn::editor
