#pragma once

// Decides which of a tile's parents are solid. Only visible children count. docs/lod.md states the rules.

#include "cairn/lod.hpp"
#include "lod/columns.hpp"

namespace cairn::lod {

ParentBricks majority_parents(const Tile& tile);

/// What the silhouette rule makes of a tile. A solid cell is either *firm* or *sheer*.
struct Silhouette {
  explicit Silhouette(const Tile& tile);

  ChildColumns firm_children;
  ChildColumns firm_opaque_children;

  ParentBricks solid;
  ParentBricks sheer;
  ParentBricks stay_opaque;          ///< The seals of opaque surfaces, which no translucent child may take over.
  ParentBricks may_drop;             ///< The firm parents with no firm one above.
  ParentBricks may_flood;            ///< Those of `may_drop` that have a translucent child, and need not stay opaque.
  std::array<ParentBricks, 6> open;  ///< For each `Face`, the firm parents in which it may be seen.
};

}  // namespace cairn::lod
