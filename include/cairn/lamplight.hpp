#pragma once

#include "cairn/world.hpp"

namespace cairn {

/// Returns how many voxels from an edit the light of a world's emitters can change under `Shading::lit`. It is 0 if
/// the world has no such material. Widen `RenderOptions::area` by this much.
int lamplight_reach(const Snapshot& world);

}  // namespace cairn
