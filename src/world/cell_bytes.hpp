#pragma once

// A byte for each cell of a brick, and SIMD kernels that compare, pack and unpack them.

#include <span>

#include "world/mask.hpp"

namespace cairn {

/// Indexed by `cell_number`.
using CellBytes = std::array<std::uint8_t, kBrickCells>;

/// The bytes of selected cells, packed together. The padding lets kernels read and write whole vectors.
struct ByteRun {
  std::array<std::uint8_t, kBrickCells + 64> bytes;
  std::size_t size = 0;
};

/// The order of the cells within each column. The columns themselves are always in `cell_number` order.
enum class ColumnOrder : std::uint8_t { upward, downward };

BrickMask cells_equal_to(const CellBytes& bytes, std::uint8_t value);

/// Adds `value` to the byte of each of `cells`.
void add_to_cells(CellBytes& bytes, const BrickMask& cells, std::uint8_t value);

/// `gather` packs the bytes of `cells` into `run`. `scatter` does the reverse, and leaves the other cells unchanged.
void gather(const CellBytes& bytes, const BrickMask& cells, ColumnOrder order, ByteRun& run);
void scatter(const ByteRun& run, const BrickMask& cells, ColumnOrder order, CellBytes& bytes);

/// Replaces each byte with its entry in `table`. Every byte must be below `entries`.
void translate(ByteRun& run, const std::array<std::uint8_t, 256>& table, std::size_t entries);

int count_of(const ByteRun& run, std::uint8_t value);

}  // namespace cairn
