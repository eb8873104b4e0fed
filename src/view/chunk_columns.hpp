#pragma once

#include "view/surface.hpp"

namespace cairn {

/// A chunk's solid cells, column by column, under a height field that bounds them. Rays march through it where the
/// cells are about as small as pixels. Like a `ChunkSurface`, it depends on no neighbour.
struct ChunkColumns {
  /// A *block* is the 8x8 columns of one stack of bricks.
  static constexpr int kBlocks = 16;
  /// Vector loads may read this many bytes before and after the rows of `tops`.
  static constexpr int kPadding = 32;

  ChunkColumns(const Chunk& chunk, const SolidMasks& solid_cells);

  /// Returns the height field as 32 rows across the axis `along`, which is X or Z. Each byte is one less than the top
  /// of a column in eighths of a cell, or 0 if the column is empty.
  const std::uint8_t* tops_across(int along) const { return &tops[kPadding + along / 2 * kChunkSize * kChunkSize]; }

  std::size_t memory_bytes() const { return sizeof *this; }

  alignas(64) Planes<std::array<std::uint8_t, kBlocks>> block_planes{};  ///< The bounds of each block's cells.
  Planes<std::uint8_t> bounds{};
  std::uint16_t blocks = 0;  ///< A bit for each block that has cells.
  bool has_drops = false;
  /// This is false if a lowered cell has a solid one right above it. Only patches can show that gap.
  bool is_regular = true;
  std::array<std::uint8_t, 2 * kPadding + 2 * kChunkSize * kChunkSize> tops{};
  /// A word for each column at its `column_number`, with a bit for each y. Vector loads may read the three after them.
  std::array<std::uint32_t, kChunkSize * kChunkSize + 3> solid{};
};

}  // namespace cairn
