#pragma once

// A world's chunks, as the records of its database.

#include "formats/bedrock/chunk_data.hpp"
#include "formats/bedrock/leveldb.hpp"

namespace cairn::bedrock {

enum class Dimension : std::uint8_t { overworld, nether, end };

/// The most chunks from the origin, so that every block and its neighbours have 32-bit coordinates.
inline constexpr int kFarthestChunk = (1 << 27) - 4;

/// The parts of a key that belongs to a chunk.
struct ChunkKey {
  /// Returns nothing for any other key, such as a player's or a map's.
  static std::optional<ChunkKey> parse(std::string_view key);

  /// Whether the record shows that the chunk exists, unlike those that only accompany it.
  bool has_terrain() const;

  Vec3i place{};
  Dimension dimension{};
  std::uint8_t tag = 0;
  int y = 0;  ///< Only a sub-chunk has it.
};

/// Returns a loader for one thread. `database` must outlive it.
ChunkLoader world_chunk_loader(const LevelDb& database, Dimension dimension, std::uint64_t cache_bytes);

}  // namespace cairn::bedrock
