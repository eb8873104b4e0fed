#pragma once

#include "blocks/fluid_faces.hpp"
#include "view/shown_world.hpp"

namespace cairn::gpu {

/// Finds the visible faces of one chunk, given its six neighbours.
struct VisibleFaces {
  static Result<VisibleFaces> of(const ShownWorld& world, const TierChunk& place);

  Chunk chunk;
  std::array<Chunk, 6> around;
  ChunkMask solid;
  ChunkMask models;
  ChunkMask non_solid;  ///< The models, and the transparent cells that have a face.
  /// For each `Face`, this marks the cells that show it. A solid neighbour hides any face, and a neighbour of the same
  /// medium hides a transparent one.
  std::array<ChunkMask, 6> open;
  std::vector<FluidSheet> partial;  ///< The open faces of fluids that are not whole.
  ChunkMask lowered;                ///< The fluid cells that are not full.
};

/// Converts a bit of a `ChunkMask` to its cell.
constexpr Vec3i mask_cell(int bit) { return {bit >> 5 & 31, bit & 31, bit >> 10}; }
constexpr int mask_bit(Vec3i cell) { return cell.z << 10 | cell.x << 5 | cell.y; }

}  // namespace cairn::gpu
