#pragma once

// The colours of each `DebugView`. gpu/shaders/debug.glsl has the same.

#include "cairn/render.hpp"
#include "trace/tile.hpp"

namespace cairn {

/// Recolours what each ray met. `looks` are as face_look.hpp has them, and keep their shades.
void recolor_for(DebugView view, const TileHits& hits, PerRay<std::uint32_t>& looks);

/// In linear light: blue for a tile that took next to no tests, through green and yellow to red.
glm::vec3 heat_of(std::uint32_t tests);

}  // namespace cairn
