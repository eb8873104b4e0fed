#pragma once

#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn::voxelizer {

inline constexpr std::uint64_t kMaxTriangles = 1 << 25;
inline constexpr int kDefaultResolution = 256;

/// The least alpha of its picture that a material takes for solid, or -1 if it keeps alpha as it is. Materials that
/// agree in this share a texture.
int least_solid_alpha(const TriangleMesh::Material& material);

/// Fails for options that no mesh could be voxelized with.
Result<void> check_mesh_options(const VoxelizeOptions& options);

/// Full detail alone, unless it had to go through a file.
Result<WorldState> voxelize(TriangleMesh mesh, const OpenOptions& options);

}  // namespace cairn::voxelizer
