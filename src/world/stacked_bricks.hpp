#pragma once

#include <cstring>

#include "world/mask.hpp"

namespace cairn {

/// Joins the masks of a chunk's bricks. `words_of(child_number)` points to the eight words of one.
template <typename WordsOf>
ChunkMask stacked_bricks(const WordsOf& words_of) {
  ChunkMask whole;
  for (int stack = 0; stack < 16; ++stack) {
    // Interleaves the bytes of four stacked bricks, in a form that compilers vectorise.
    std::array<std::array<std::uint8_t, 64>, 4> bytes;
    for (int y = 0; y < 4; ++y) std::memcpy(bytes[y].data(), words_of(16 * y + stack), 64);
    std::array<std::uint8_t, 256> columns;
    for (std::size_t i = 0; i < 64; ++i) {
      for (std::size_t y = 0; y < 4; ++y) columns[4 * i + y] = bytes[y][i];
    }
    const Vec3i corner = child_position(stack) * kBrickSize;
    for (int z = 0; z < kBrickSize; ++z) {
      std::memcpy(&whole.words[column_number(corner.x, corner.z + z)], &columns[std::size_t{32} * z], 32);
    }
  }
  return whole;
}

}  // namespace cairn
