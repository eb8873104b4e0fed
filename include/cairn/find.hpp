#pragma once

// Searches a world for Minecraft blocks.

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "cairn/progress.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct FindOptions {
  int tier = 0;
  std::optional<Box> region{};  ///< In full-detail voxels. By default, the whole world.
  /// The most positions to list. The world's memory cap also limits them, to one for each 256 bytes of it.
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
  ProgressCallback progress{};
};

struct FoundBlocks {
  std::uint64_t count = 0;         ///< All the cells that match, whether or not they are listed.
  std::vector<Vec3i> positions{};  ///< The first of them, as cells of the tier, in order of X, then Y, then Z.
};

/// Finds the blocks that fit a pattern: a name with * for any text, and any of its properties, as in
/// "*_stairs[half=top]". It fails for air, and for a pattern that no block of the game or of the world could fit.
///
/// In a .cairn world it reads only the chunks that hold such a block.
Result<FoundBlocks> find_blocks(const Snapshot& world, std::string_view pattern, const FindOptions& options = {});

}  // namespace cairn
