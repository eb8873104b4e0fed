#pragma once

#include "cairn/lod.hpp"
#include "lod/family.hpp"
#include "world/index.hpp"

namespace cairn {

/// A set of a chunk's bricks, a bit for each `child_number`.
using BrickSet = std::uint64_t;
inline constexpr BrickSet kAllBricks = ~BrickSet{0};

/// The bricks that hold any of `cells`, which are in a chunk's own coordinates.
BrickSet bricks_in(const Box& cells);

/// Loads, from the tier `below`, what `bricks` of the chunk at `parent` depend on.
Result<Family> family_of(const Index& below, Vec3i parent, BrickSet bricks = kAllBricks);

/// Computes the parent chunk of a family, and depends on nothing else. Bricks outside `bricks` are copied from `rest`.
Chunk collapse(const Family& family, LodRule rule, BrickSet bricks = kAllBricks, const Chunk& rest = {});

}  // namespace cairn
