#pragma once

#include "cairn/mesh.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// The mesher's scalar reference: it looks at one cell at a time, and makes the same quads in another order. It draws
/// no block models.
ChunkMesh reference_mesh(const WorldState& world, const TierChunk& chunk, const MeshOptions& options, Sides capped = 0);

/// Returns the same quads and paints, sorted by position alone.
ChunkMesh in_order(const ChunkMesh& mesh);

}  // namespace cairn
