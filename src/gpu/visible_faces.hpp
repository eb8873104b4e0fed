#pragma once

#include "view/shown_world.hpp"

namespace cairn::gpu {

/// What can be seen of one chunk, given the six around it.
struct VisibleFaces {
  static Result<VisibleFaces> of(const ShownWorld& world, const TierChunk& place);

  Chunk chunk;
  std::array<Chunk, 6> around;
  ChunkMask solid;
  ChunkMask models;
  ChunkMask trimmed;  ///< Models, and clear cells with a face.
  /// For each `Face`: the solid cells that have nothing solid there, and the clear ones with neither that nor their
  /// like.
  std::array<ChunkMask, 6> open;
};

/// The cell of a `ChunkMask`'s bit.
constexpr Vec3i mask_cell(int bit) { return {bit >> 5 & 31, bit & 31, bit >> 10}; }
constexpr int mask_bit(Vec3i cell) { return cell.z << 10 | cell.x << 5 | cell.y; }

}  // namespace cairn::gpu
