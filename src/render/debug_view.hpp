#pragma once

// Colours the debug views on the CPU. gpu/shaders/debug.glsl does so on the GPU.

#include "cairn/render.hpp"
#include "render/tile.hpp"

namespace cairn {

/// Recolours each ray's hit. `colors` are the colour words of face_color.hpp, and keep their ambient occlusion.
void recolor_for(DebugView view, const TileHits& hits, PerRay<std::uint32_t>& colors);

/// Maps a tile's count of tests to a linear colour, from blue through green and yellow to red.
glm::vec3 heat_of(std::uint32_t tests);

}  // namespace cairn
