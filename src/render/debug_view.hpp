#pragma once

// The colours of each `DebugView`. gpu/shaders/debug.glsl has the same.

#include "cairn/render.hpp"
#include "render/tile.hpp"

namespace cairn {

/// Recolours what each ray met. `colors` are as face_color.hpp has them, and keep their shades.
void recolor_for(DebugView view, const TileHits& hits, PerRay<std::uint32_t>& colors);

/// In linear light: blue for a tile that took next to no tests, through green and yellow to red.
glm::vec3 heat_of(std::uint32_t tests);

}  // namespace cairn
