#pragma once

// The input to publishing a Minecraft world: columns of 32 x 32 blocks, which are 2 x 2 of the game's chunks.

#include <climits>
#include <memory>

#include "cairn/result.hpp"
#include "store/material_names.hpp"
#include "world/chunk.hpp"

namespace cairn::published {

/// The cells that one of the game's chunks has in any layer of a column. `part` is 2 z + x.
constexpr Box cells_of_part(std::size_t part) {
  const Vec3i corner(part % 2 * 16, 0, part / 2 * 16);
  return {corner, corner + Vec3i(15, kChunkSize - 1, 15)};
}

/// Counts the game's chunks.
struct ChunkCounts {
  std::uint64_t unfinished = 0;
  std::uint64_t unfinished_with_blocks = 0;
  std::uint64_t damaged = 0;

  ChunkCounts& operator+=(const ChunkCounts& more) {
    unfinished += more.unfinished;
    unfinished_with_blocks += more.unfinished_with_blocks;
    damaged += more.damaged;
    return *this;
  }
};

class BlockColumn {
 public:
  virtual ~BlockColumn() = default;

  /// Returns the chunk at this height. It is for one thread at a time.
  virtual Result<Chunk> layer(int y) = 0;

  /// What each of the game's chunks is known to hold. Nothing can be seen through one that is missing.
  struct Part {
    bool exists = false;
    int floor = INT_MAX;  ///< The bottom of its lowest section with any blocks.
  };
  std::array<Part, 4> parts{};
  int highest_layer = INT_MIN;  ///< No layer above it has blocks.

  std::uint64_t stamp = 0;         ///< A hash of its bytes in the save.
  std::uint64_t damage_stamp = 0;  ///< The same for its damaged chunks, or 0.
  std::uint64_t chunks_read = 0;
  ChunkCounts counts{};
  std::vector<std::string> damage{};  ///< Messages for the user.
  int newest_version = 0;
};

/// All of its functions but `materials` are thread-safe. A column's place is that of its chunks, with a Y of 0.
class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  virtual bool has(Vec3i place) const = 0;
  virtual Result<std::unique_ptr<BlockColumn>> read(Vec3i place) = 0;

  /// The table grows as columns are read.
  virtual Result<MaterialNames::Table> materials() = 0;
  virtual Material material(std::uint32_t id) const = 0;

  /// Returns the block that stands in for all that is hidden.
  virtual Voxel filler() const = 0;
  virtual const std::string& dimension() const = 0;
};

/// The rock of a dimension.
Material filler_of(std::string_view dimension);

}  // namespace cairn::published
