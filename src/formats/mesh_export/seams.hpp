#pragma once

#include <bitset>
#include <unordered_map>

#include "cairn/mesh.hpp"
#include "world/cells.hpp"

namespace cairn {

/// Points of one chunk's lattice, from 0 to 32 on each axis.
class LatticePoints {
 public:
  static constexpr int kSide = kChunkSize + 1;
  static std::uint16_t number_of(Vec3i point) {
    return static_cast<std::uint16_t>(point.x + kSide * (point.y + kSide * point.z));
  }

  void add(std::uint16_t number) { points_.set(number); }
  bool has(Vec3i point) const { return points_[number_of(point)]; }

 private:
  std::bitset<std::size_t{kSide} * kSide * kSide> points_;
};

/// Collects the quad corners on the borders between chunks, to remove T-junctions. A T-junction is a corner within
/// another quad's edge, so an edge that is split at every corner on it has none.
class Seams {
 public:
  /// Records a chunk's corners with the neighbours that they touch.
  void add(Vec3i chunk, const ChunkMesh& mesh);

  /// Every corner that can lie on an edge of `mesh`, once all chunks have been added.
  LatticePoints corners(Vec3i chunk, const ChunkMesh& mesh) const;

 private:
  std::unordered_map<Vec3i, std::vector<std::uint16_t>, CellHash> handed_;
};

/// Triangulates a rectangle whose outline has `count` points, with no degenerate triangles. Points 0 and `opposite` are
/// opposite corners. It appends the triangles' indices, offset by `first`.
void triangulate_outline(int count, int opposite, int first, std::vector<std::uint16_t>& indices);

}  // namespace cairn
