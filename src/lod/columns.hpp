#pragma once

// A tile's cells as a word for each column. Every step on them is a flat loop of word operations, which compilers
// vectorise.

#include "lod/family.hpp"

namespace cairn::lod {

inline constexpr int kTileParents = kChunkSize / 2;
inline constexpr int kRow = kTileParents + 2 * kParentReach;
inline constexpr int kTileColumns = kRow * kRow;
inline constexpr std::uint64_t kLowerChildren = 0x5555555555555555;

/// A word for each column of a tile's parents and of its halo, x fastest. Bit 8 + y is the child at height y, and a set
/// of parents uses the bits of their lower children. Each step that reads neighbours invalidates one more ring of the
/// halo.
using Columns = std::array<std::uint64_t, kTileColumns>;

/// The four columns of children in each column of parents, at 2 * (z & 1) + (x & 1).
using ChildColumns = std::array<Columns, 4>;

/// Returns the children in a layer, as `Tile::words` has it.
ChildColumns children_in(const Tile& tile, Layer layer);

/// Returns the children that have a value in one channel of their looks.
ChildColumns children_with(const Tile& tile, int channel);

/// Returns the column of children through `cell`, with that cell in its lowest bit. Each coordinate is from -4 to 35.
inline std::uint64_t column_from(const ChildColumns& children, Vec3i cell) {
  const int column = ((cell.z >> 1) + kParentReach) * kRow + (cell.x >> 1) + kParentReach;
  return children[(cell.z & 1) << 1 | (cell.x & 1)][column] >> (cell.y + kBrickSize);
}

inline bool has_child(const ChildColumns& children, Vec3i cell) { return (column_from(children, cell) & 1) != 0; }

ChildColumns without(ChildColumns children, const ChildColumns& others);

/// Returns the parents that have any of `children`.
Columns parents_with(const ChildColumns& children);

/// Returns those of `children` that belong to `parents`.
ChildColumns children_of(const Columns& parents, const ChildColumns& children);

/// Returns the parents whose neighbour across `face` is one of `parents`. The halo's outer ring is left out.
Columns beside(const Columns& parents, Face face);

enum class Contact : std::uint8_t { face, face_edge_or_corner };

/// Returns the parents in which one of `children` touches one of `others` that belongs to another parent.
template <Contact Kind>
Columns touching(const ChildColumns& children, const ChildColumns& others) {
  Columns parents{};
  for (int i = kRow + 1; i < kTileColumns - kRow - 1; ++i) {
    const auto above_or_below = [](std::uint64_t column) {
      return (column & kLowerChildren) >> 1 | (column & ~kLowerChildren) << 1;
    };
    const auto touched = [&](int corner, int step_x, int step_z) {
      std::uint64_t beside = others[corner ^ 1][i + step_x] | others[corner ^ 2][i + step_z];
      if constexpr (Kind == Contact::face) {
        return children[corner][i] & (beside | above_or_below(others[corner][i]));
      } else {
        const Columns& across = others[corner ^ 3];
        beside |= across[i + step_x] | across[i + step_z] | across[i + step_x + step_z];
        const std::uint64_t own = others[0][i] | others[1][i] | others[2][i] | others[3][i];
        return children[corner][i] & (beside | beside << 1 | beside >> 1 | above_or_below(own));
      }
    };
    const std::uint64_t any = touched(0, -1, -kRow) | touched(1, 1, -kRow) | touched(2, -1, kRow) | touched(3, 1, kRow);
    parents[i] = (any | any >> 1) & kLowerChildren;
  }
  return parents;
}

/// Whether any of `parents` is in the tile, or within `rim` cells of it.
bool any_within(const Columns& parents, int rim);

/// A set of a tile's parents, as a mask for each of their bricks by `octant_position`.
using ParentBricks = std::array<BrickMask, 8>;

ParentBricks as_bricks(Columns parents);

}  // namespace cairn::lod
