#pragma once

// Which cells of a chunk have their centres in a map's convex shapes and leaves.

#include "formats/quake/bsp_file.hpp"
#include "voxelize/canvas.hpp"

namespace cairn::quake {

/// Where the cells of one chunk lie in one body of a map.
class ChunkFrame {
 public:
  ChunkFrame(Vec3i chunk, double voxel_size, Vec3d body_origin);

  /// Removes the cells that are outside.
  void keep_inside(const Hull& hull, std::vector<voxelizer::Column>& columns) const;

  /// Those of `cells` that the tree under `head` has as solid.
  ChunkMask solid_among(const ChunkMask& cells, const BspFile& map, std::int32_t head) const;

 private:
  /// A plane's height at the chunk's first cell, and how that grows for each cell along each axis.
  struct Slope {
    double first;
    Vec3d steps;

    /// 1 or -1 if all of `cells` are before the plane or behind it, and else 0.
    int side_of(const Box& cells) const;

    /// The cells of a column that are on the plane or before it.
    std::uint32_t before(int x, int z) const;
  };

  Slope slope_of(const Plane& plane) const;

  /// Takes the columns of `stack` from `first`, which lie within `box`, and adds what is solid to `solid`.
  void descend(const BspFile& map, std::int32_t child, std::vector<voxelizer::Column>& stack, std::size_t first,
               const Box& box, ChunkMask& solid) const;

  Vec3d first_center_;
  double voxel_size_;
};

std::vector<voxelizer::Column> columns_of(const ChunkMask& cells);

}  // namespace cairn::quake
