#pragma once

#include "store/material_names.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Encodes a state's settings and the roots of its tiers, whose children must all be uniform or keys.
Blob encode_state(const WorldState& state, const MaterialNames& names);

Result<WorldState> decode_state(Bytes bytes, const MaterialNames& names, const std::shared_ptr<ChunkSource>& source);

/// `counts` may be null.
void put_counts(Blob& out, const TierCounts* counts, const MaterialNames& names);

/// Returns nothing if no counts are stored, or if they name a missing material. They can be recomputed.
std::optional<TierCounts> read_counts(Cursor& input, const MaterialNames& names);

/// Fails unless a file can hold this size of voxel.
Result<void> check_metres_per_voxel(double metres);

}  // namespace cairn
