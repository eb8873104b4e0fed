#pragma once

#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn::voxelizer {

inline constexpr std::uint64_t kMaxTriangles = 1 << 25;

/// Fails for options that no mesh could be voxelized with.
Result<void> check_mesh_options(const VoxelizeOptions& options);

/// Full detail alone, unless it had to go through a file.
Result<WorldState> voxelize(TriangleMesh mesh, const OpenOptions& options);

}  // namespace cairn::voxelizer
