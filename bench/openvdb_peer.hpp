#pragma once

// OpenVDB, as the peer of the brushes and the voxelizer. Its headers are very slow to compile, so only openvdb_peer.cpp
// includes them.

#include <cstdint>
#include <memory>

#include "cairn/voxelize.hpp"
#include "cairn/world.hpp"

namespace cairn::bench {

/// A world in two of OpenVDB's grids. Neither keeps tiers, a history or anything for a renderer.
class OpenVdbPeer {
 public:
  explicit OpenVdbPeer(const Snapshot& world);
  ~OpenVdbPeer();

  /// OpenVDB's own way to sculpt: the union or the difference of a level set and a sphere, with a band of two voxels
  /// on each side, where three is usual. It holds no colours.
  void sculpt(Vec3i center, int radius, bool add);

  /// Sets a sphere in a grid of colours, with a tile for each leaf that is covered. OpenVDB has no such tool, so this
  /// is written by hand on its fastest calls.
  void fill(Vec3i center, int radius, bool add);

  /// Counts the voxels in the grid of colours.
  std::uint64_t voxel_count() const;

 private:
  struct Grids;
  std::unique_ptr<Grids> grids_;
};

struct PeerVolume {
  double milliseconds = 0;
  std::uint64_t voxels = 0;
};

/// OpenVDB's `meshToVolume` on a mesh whose positions are in voxels, at its cheapest: unsigned, with the narrowest
/// band, and none of the passes that refine it. It makes no colours. Only that call is timed.
PeerVolume openvdb_mesh_to_volume(const TriangleMesh& mesh);

}  // namespace cairn::bench
