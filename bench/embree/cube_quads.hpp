#pragma once

#include <array>
#include <vector>

#include "world/index.hpp"

namespace cairn::bench {

/// Adds one face of each of `cells`, in the chunk at `place`, merged into rectangles.
void add_merged_faces(Vec3i place, const ChunkMask& cells, Face face, std::vector<std::array<glm::vec3, 4>>& quads);

/// Returns the faces between the cells of `index` and air, merged on occupancy alone into quads of up to 32x32.
std::vector<std::array<glm::vec3, 4>> cube_quads(const Index& index);

}  // namespace cairn::bench
