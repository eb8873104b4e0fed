#pragma once

// Connectivity through faces, on the masks of bricks.

#include "world/mask.hpp"

namespace cairn {

/// These mark the lowest and the highest cell of each column in a word of a `BrickMask`.
inline constexpr std::uint64_t kBottomCells = 0x0101010101010101;
inline constexpr std::uint64_t kTopCells = kBottomCells << 7;

/// Returns `cells` and their neighbours in the same brick.
constexpr BrickMask dilated(const BrickMask& cells) {
  BrickMask wider;
  for (int z = 0; z < kBrickSize; ++z) {
    const std::uint64_t own = cells.words[z];
    wider.words[z] = own | own << 8 | own >> 8 | (own & ~kTopCells) << 1 | (own & ~kBottomCells) >> 1;
    if (z > 0) wider.words[z] |= cells.words[z - 1];
    if (z + 1 < kBrickSize) wider.words[z] |= cells.words[z + 1];
  }
  return wider;
}

/// Returns the cells of `open` that are connected to `seeds`, which must be some of them.
constexpr BrickMask flooded(BrickMask seeds, const BrickMask& open) {
  if (open == BrickMask::all()) return open;
  for (BrickMask last; last != seeds;) {
    last = seeds;
    seeds = dilated(seeds) & open;
  }
  return seeds;
}

/// Returns the first of `cells`, which must not be empty.
constexpr BrickMask first_cell_of(const BrickMask& cells) {
  int z = 0;
  while (cells.words[z] == 0) ++z;
  BrickMask first;
  first.words[z] = cells.words[z] & (0 - cells.words[z]);
  return first;
}

/// Returns the cells of the brick beyond `face` that touch `cells`.
constexpr BrickMask touched_across(const BrickMask& cells, Face face) {
  BrickMask touched;
  if (face == Face::negative_z) touched.words.back() = cells.words.front();
  if (face == Face::positive_z) touched.words.front() = cells.words.back();
  for (int z = 0; z < kBrickSize; ++z) {
    if (face == Face::negative_x) touched.words[z] = cells.words[z] << 56;
    if (face == Face::positive_x) touched.words[z] = cells.words[z] >> 56;
    if (face == Face::negative_y) touched.words[z] = (cells.words[z] & kBottomCells) << 7;
    if (face == Face::positive_y) touched.words[z] = (cells.words[z] & kTopCells) >> 7;
  }
  return touched;
}

}  // namespace cairn
