#pragma once

// Classifies the centres of a chunk's cells against a map's convex hulls and BSP tree.

#include "formats/quake/bsp_file.hpp"
#include "voxelize/canvas.hpp"

namespace cairn::quake {

/// Maps the cells of one chunk into the space of one body of a map.
class ChunkFrame {
 public:
  ChunkFrame(Vec3i chunk, double voxel_size, Vec3d body_origin);

  /// Removes the cells that are outside `hull`.
  void keep_inside(const Hull& hull, std::vector<voxelizer::Column>& columns) const;

  /// Returns the `cells` that lie in solid leaves of the BSP tree under `head`.
  ChunkMask solid_among(const ChunkMask& cells, const BspFile& map, std::int32_t head) const;

 private:
  /// A plane's signed distance at the chunk's first cell, and its change per cell along each axis.
  struct PlaneEquation {
    double first;
    Vec3d steps;

    /// Returns 1 if all of `cells` are in front of the plane, -1 if all are behind it, and otherwise 0.
    int side_of(const Box& cells) const;

    /// Returns the cells of a column that are on the plane or in front of it.
    std::uint32_t before(int x, int z) const;
  };

  PlaneEquation equation_of(const Plane& plane) const;

  /// Pushes the columns of `stack` from `first` on, which lie within `box`, down the BSP tree. It adds the cells that
  /// reach solid leaves to `solid`.
  void descend(const BspFile& map, std::int32_t child, std::vector<voxelizer::Column>& stack, std::size_t first,
               const Box& box, ChunkMask& solid) const;

  Vec3d first_center_;
  double voxel_size_;
};

std::vector<voxelizer::Column> columns_of(const ChunkMask& cells);

}  // namespace cairn::quake
