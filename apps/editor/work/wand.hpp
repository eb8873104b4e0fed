#pragma once

// Finds voxels by colour or connection. A result is a *mask*: a world that has those cells, in the colour that marks a
// selection.

#include "work/aim.hpp"

namespace cairn::editor {

/// Returns the voxels in `within` that have exactly this ink. A block matches in any of its states.
Result<Snapshot> mask_of_ink(const Snapshot& world, const Ink& ink, const Shape& within);

/// Returns what a click on `cell` selects. In a world that is not a model, it reaches only so far from there.
Result<Snapshot> mask_from(const Snapshot& world, Vec3i cell, SelectMode mode);

Result<Snapshot> joined_masks(const Snapshot& first, const Snapshot& second);

/// Returns the solid voxels in a shape.
Result<Snapshot> mask_of_shape(const Snapshot& world, const Shape& shape);

/// Returns the part of `world` that a mask covers, with the data of its blocks.
Result<Snapshot> masked(const Snapshot& world, const Snapshot& mask);

}  // namespace cairn::editor
