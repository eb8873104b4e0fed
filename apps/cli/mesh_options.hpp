#pragma once

#include "cairn/mesh_export.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options for writing .glb, .gltf, .obj and 3D Tiles, all but --pack.
void declare_mesh_options(Options& options, MeshExportOptions& mesh);

}  // namespace cairn::cli
