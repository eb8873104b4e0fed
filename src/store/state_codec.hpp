#pragma once

#include "store/material_names.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// A state's settings and the roots of its tiers, whose children must all be uniform or keys.
Blob encode_state(const WorldState& state, const MaterialNames& names);

Result<WorldState> decode_state(Bytes bytes, const MaterialNames& names, const std::shared_ptr<ChunkSource>& source);

/// Fails unless a file can hold this size of voxel.
Result<void> check_metres_per_voxel(double metres);

}  // namespace cairn
