#pragma once

#include <array>

#include "world/index.hpp"

namespace cairn {

/// A chunk's six neighbours, by `Face`.
using Neighbors = std::array<Chunk, 6>;

Result<Neighbors> neighbors_of(const Index& index, Vec3i chunk);

/// Returns the cells of a chunk whose neighbour across `face` is in `layer`. `own` is the chunk's mask of that layer,
/// and `beyond` is the chunk on that side.
ChunkMask covered(const ChunkMask& own, const Chunk& beyond, Face face, Layer layer);

}  // namespace cairn
