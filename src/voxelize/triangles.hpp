#pragma once

#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn::voxelizer {

inline constexpr std::uint64_t kMaxTriangles = 1 << 25;
inline constexpr int kDefaultResolution = 256;

/// Returns the lowest texture alpha that a material treats as solid, or -1 if it keeps alpha as it is. Materials with
/// the same image and the same result share a texture.
int least_solid_alpha(const TriangleMesh::Material& material);

/// Fails if the options are invalid for every mesh.
Result<void> check_mesh_options(const VoxelizeOptions& options);

/// The result has only full detail, unless it spilled to a file.
Result<WorldState> voxelize(TriangleMesh mesh, const OpenOptions& options);

}  // namespace cairn::voxelizer
