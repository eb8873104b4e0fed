#pragma once

#include <optional>

#include "cairn/block_models.hpp"

namespace cairn {

/// How `save` writes a surface: as .glb, .gltf or .obj, or as 3D Tiles, whose extension is .json.
struct MeshExportOptions {
  double scale = 1;            ///< The width of a full-detail voxel in the output's units, from 2^-20 to 2^20.
  bool vertex_colors = false;  ///< Merges by colour and colours the vertices, in place of baking an atlas.
  bool drop_sealed = false;    ///< Leaves out cavities that outside air cannot reach, even through glass or water.
  bool open_sides = false;     ///< Leaves out the world's faces on the sides and the bottom of the region.
  bool watertight = false;     ///< Splits edges so that there are no T-junctions. Blocks are then cubes.
  bool compress = false;       ///< With EXT_meshopt_compression. Not for .obj.
  /// How many tiers to write, the chosen one included. By default 1, and for 3D Tiles all that there are.
  std::optional<int> lods{};
  BlockModels models{};

  friend bool operator==(const MeshExportOptions&, const MeshExportOptions&) = default;
};

}  // namespace cairn
