#pragma once

// Decodes the records that hold a chunk's blocks and biomes.

#include "formats/bedrock/chunk_data.hpp"

namespace cairn::bedrock {

/// A sub-chunk's Y is stored as a signed byte.
constexpr int signed_height(std::uint8_t byte) { return (byte ^ 128) - 128; }

/// Reads a sub-chunk of any version. `y` is the height in its key. `tree` is little-endian scratch space.
Result<void> read_sub_chunk(Bytes record, int y, minecraft::NbtTree& tree, BlockCache& cache, ChunkData& chunk);

/// Reads the one record of blocks and biomes that a chunk had before 1.0.
Result<void> read_legacy_terrain(Bytes record, BlockCache& cache, ChunkData& chunk);

/// These read the biomes for all of `chunk.extent`. `Data3D` has one for each block, and `Data2D` one for each column.
Result<void> read_data_3d(Bytes record, int lowest_y, BlockCache& cache, ChunkData& chunk);
Result<void> read_data_2d(Bytes record, BlockCache& cache, ChunkData& chunk);

}  // namespace cairn::bedrock
