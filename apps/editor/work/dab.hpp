#pragma once

// The edits that a brush makes where it touches the world.

#include <vector>

#include "work/aim.hpp"

namespace cairn::editor {

using Edits = std::vector<Edit>;

/// Returns one dab of the brush at `to`, with its mirror images. A sphere or a line sweeps there from `from`.
Result<Edits> dab(const Snapshot& world, const Pointer& pointer, const Target& from, const Target& to);

/// Returns the pointer's tool applied to `shape`, with the mirror images. Blocks are turned as for a click `on`.
Result<Edits> tool_over(const Snapshot& world, const Pointer& pointer, const Shape& shape, const Target& on);

/// Returns the edits that pull the face `on` out by `distance`, or push it in, with their mirror images.
Result<Edits> extrusion(const Snapshot& world, const Pointer& pointer, const Target& on, int distance);

/// Returns the cell that the pointer's tool changes first: the one in front of the face if it adds.
Vec3i first_cell(const Pointer& pointer, const Target& on);

/// Returns `stamp`, moved to stand centred on the target's face.
Stamp placed_on(Stamp stamp, const Target& target);

/// Returns the edits that a click would make: placing `floating` if there is one, or else a dab of the brush.
Result<Edits> edits_under(const Snapshot& world, const Pointer& pointer, const std::optional<Stamp>& floating);

/// Returns a box around all that the edit may change.
Box bounds_of(const Edit& edit);

}  // namespace cairn::editor
