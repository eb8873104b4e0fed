#pragma once

// Works out the properties that Java stores, and that Bedrock derives from a block's neighbours or its block entity.

#include "cairn/geometry.hpp"
#include "formats/bedrock/block_cache.hpp"

namespace cairn::bedrock {

/// Looks around one cell.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// Returns the block as it is stored, or air where nothing can be read.
  virtual const Block& block(Vec3i step) = 0;

  /// Returns a missing tag if that cell has no block entity. The result is valid until the next call.
  virtual const Nbt& entity(Vec3i step) = 0;
};

/// The steps to a cell's four sides, from north, clockwise.
inline constexpr std::array<Vec3i, 4> kSideSteps{{{0, 0, -1}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}}};
inline constexpr std::array<std::string_view, 4> kSideNames{"north", "east", "south", "west"};
inline constexpr Vec3i kAbove{0, 1, 0};

/// Returns `block` with the properties that its `Context` stands for.
Block& in_context(Block& block, Surroundings& around, BlockCache& cache);

/// The part of `in_context` for the contexts from `Context::door` on.
BlockState with_rare_context(const Block& block, Surroundings& around);

}  // namespace cairn::bedrock
