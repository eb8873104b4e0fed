#include "mesh_options.hpp"

namespace cairn::cli {

void declare_mesh_options(Options& options, MeshExportOptions& mesh) {
  options.add("--scale", mesh.scale, real_value("UNITS"), "Meshes: the size of a voxel; the default is 1");
  options.add_flag("--vertex-colors,--vertex-colours", mesh.vertex_colors,
                   "Meshes: colour the vertices, in place of baking a texture");
  options.add_flag("--drop-sealed", mesh.drop_sealed, "Meshes: leave out cavities that outside air cannot reach");
  options.add_flag("--open-sides", mesh.open_sides, "Meshes: leave out the cut faces at the region's sides and bottom");
  options.add_flag("--watertight", mesh.watertight, "Meshes: split edges so that there are no T-junctions");
  options.add("--lods", mesh.lods, int_value(1),
              "glTF and tiles: how many levels of detail to write, the finest included");
  options.add_flag("--compress", mesh.compress, "glTF and tiles: compress with meshoptimizer");
}

}  // namespace cairn::cli
