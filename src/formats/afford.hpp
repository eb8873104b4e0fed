#pragma once

// What a reader pays for the voxels that it makes, and for the coarser tiers that they will need.

#include "base/allowance.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// For each chunk as it is finished.
Result<void> afford_chunk(const Chunk& chunk, Allowance& allowance);

/// As `build_world`, for chunks that have been paid for. It pays for how widely they are scattered.
Result<WorldState> afford_world(std::vector<PlacedChunk> chunks, std::vector<Material> materials, Allowance& allowance);

/// That payment alone.
Result<void> afford_scatter(std::span<const PlacedChunk> chunks, Allowance& allowance);

}  // namespace cairn
