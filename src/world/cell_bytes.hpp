#pragma once

// A byte for each cell of a brick, and vector kernels for moving them about.

#include <span>

#include "world/mask.hpp"

namespace cairn {

/// By `cell_number`.
using CellBytes = std::array<std::uint8_t, kBrickCells>;

/// The bytes of some cells, one after another. What follows them is room for the kernels.
struct ByteRun {
  std::array<std::uint8_t, kBrickCells + 64> bytes;
  std::size_t size = 0;
};

/// Columns always go in order, but the cells within one may go either way.
enum class ColumnOrder : std::uint8_t { upward, downward };

BrickMask cells_equal_to(const CellBytes& bytes, std::uint8_t value);

/// Adds `value` to the byte of each of `cells`.
void add_to_cells(CellBytes& bytes, const BrickMask& cells, std::uint8_t value);

/// The bytes of `cells`, and the reverse, which leaves the other cells as they are.
void gather(const CellBytes& bytes, const BrickMask& cells, ColumnOrder order, ByteRun& run);
void scatter(const ByteRun& run, const BrickMask& cells, ColumnOrder order, CellBytes& bytes);

/// Replaces each byte, which must be below `entries`, with its entry.
void translate(ByteRun& run, const std::array<std::uint8_t, 256>& table, std::size_t entries);

int count_of(const ByteRun& run, std::uint8_t value);

}  // namespace cairn
