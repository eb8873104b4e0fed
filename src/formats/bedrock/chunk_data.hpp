#pragma once

// One Minecraft chunk, as a world's database or a structure file supplies it.

#include "base/wire.hpp"
#include "cairn/losses.hpp"
#include "formats/bedrock/block_cache.hpp"
#include "formats/minecraft/section.hpp"
#include "world/cells.hpp"

namespace cairn::bedrock {

using minecraft::kSectionCells;

/// Bedrock orders the 16 x 16 x 16 cells of a sub-chunk with Y fastest, then Z, then X.
constexpr int storage_index(Vec3i cell) { return (cell.x & 15) << 8 | (cell.z & 15) << 4 | (cell.y & 15); }
constexpr Vec3i storage_position(int index) { return {index >> 8, index & 15, index >> 4 & 15}; }

/// The values of a sub-chunk's cells.
template <typename Value>
struct Storage {
  std::vector<Value> palette;
  std::vector<std::uint16_t> cells;  ///< Valid places in `palette`. It is empty if all cells have the first.

  const Value& at(int index) const { return palette[cells.empty() ? 0 : cells[index]]; }
};

using BlockStorage = Storage<Block*>;
using BiomeStorage = Storage<const JavaBiome*>;

/// The first layer has the blocks. The second has the water in them, or a plant that shares a cell with snow.
using SubChunk = std::vector<BlockStorage>;

/// Something that Cairn does not keep.
struct SkippedThing {
  const char* kind;
  std::optional<Vec3i> cell;
};

struct ChunkData {
  Box extent;                          ///< The cells that it covers. It is empty if the chunk does not exist.
  std::map<int, SubChunk> sub_chunks;  ///< By Y. Each has at least one layer.
  std::map<int, std::shared_ptr<const BiomeStorage>> biomes;  ///< The same. A run of equal ones shares one.
  std::map<Vec3i, Blob, CellOrder> block_entities;            ///< Each is a valid little-endian compound.
  std::vector<SkippedThing> skipped;
};

/// The most tags of one block entity or entity.
inline constexpr std::size_t kMaxEntityTags = 1 << 18;

/// Reads the chunk at (X, 0, Z), counted in chunks. Each thread has a loader of its own.
using ChunkLoader = std::function<Result<ChunkData>(Vec3i place, BlockCache&)>;

/// The cells of a chunk at all heights.
constexpr Box cells_of_chunk(Vec3i place) {
  return {{16 * place.x, INT32_MIN, 16 * place.z}, {16 * place.x + 15, INT32_MAX, 16 * place.z + 15}};
}

/// The bytes of a compound with its type and name. It must be a root, or a member of another compound.
inline Bytes bytes_with_header(const Nbt& compound) {
  const std::size_t header = 3 + compound.name().size();
  return as_bytes({compound.raw().data() - header, compound.raw().size() + header});
}

}  // namespace cairn::bedrock
