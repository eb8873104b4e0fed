#pragma once

// The mesher's SIMD kernels, which work on bit masks of whole chunks. Their scalar reference is
// tests/mesh/reference_mesher.cpp.

#include "cairn/mesh.hpp"
#include "world/chunk.hpp"

namespace cairn {

inline constexpr int kChunkColumns = kChunkSize * kChunkSize;

/// Returns a cell's index in its chunk, which is also the low 15 bits of `Quad::place`.
constexpr int chunk_cell_number(Vec3i cell) { return (cell.z & 31) << 10 | (cell.y & 31) << 5 | (cell.x & 31); }
constexpr int cell_in_column(int column, int y) { return chunk_cell_number({column, y, column >> kChunkShift}); }

/// What a step along each axis adds to that number, and to a `column_number`.
inline constexpr std::array kChunkCellStrides{1, kChunkSize, kChunkColumns};
inline constexpr std::array kColumnStrides{1, 0, kChunkSize};

inline constexpr std::array kEveryFace{Face::negative_x, Face::positive_x, Face::negative_y,
                                       Face::positive_y, Face::negative_z, Face::positive_z};

/// Returns a bit, by `child_number`, for each brick of the neighbour across `side` that touches this chunk.
constexpr std::uint64_t bricks_touching(Face side) {
  constexpr std::array<std::uint64_t, 3> kLowest{0x1111111111111111, 0xFFFF, 0x000F000F000F000F};
  return kLowest[static_cast<int>(side) / 2] << (static_cast<int>(side) % 2 == 1 ? 0 : child_number(normal(side)));
}

/// A chunk in the middle of the 26 around it.
struct Neighborhood {
  std::array<Chunk, 27> chunks;

  Chunk& at(Vec3i step) { return chunks[13 + step.x + 3 * step.y + 9 * step.z]; }
  const Chunk& at(Vec3i step) const { return chunks[13 + step.x + 3 * step.y + 9 * step.z]; }
};

/// The words of a `ChunkMask`, aligned for vectors, between two rows of zeros that a step along Z may read.
class alignas(64) Columns {
 public:
  std::uint32_t* data() { return &words_[kChunkSize]; }
  const std::uint32_t* data() const { return &words_[kChunkSize]; }
  std::uint32_t& operator[](int column) { return words_[kChunkSize + column]; }
  std::uint32_t operator[](int column) const { return words_[kChunkSize + column]; }

  bool test(Vec3i cell) const { return ((*this)[column_number(cell.x, cell.z)] >> (cell.y & 31) & 1) != 0; }
  void reset(Vec3i cell) { (*this)[column_number(cell.x, cell.z)] &= ~(1u << (cell.y & 31)); }
  void clear() { words_.fill(0); }

 private:
  std::array<std::uint32_t, kChunkColumns + 2 * kChunkSize> words_{};
};

/// For each `Face`, the cells in which it is visible.
using FaceColumns = std::array<Columns, 6>;

/// For each axis, the cells that may merge with the next cell along it.
using AxisColumns = std::array<Columns, 3>;

/// A `Voxel`'s bits for each `chunk_cell_number`, with room for a step past the end.
struct alignas(64) CellValues {
  std::array<std::uint32_t, kChunkCells + kChunkColumns> bits{};

  Voxel operator[](int cell) const { return Voxel::from_bits(bits[cell]); }
};

/// The cells of each brick, by `child_number`. Only the masks of the bricks in `bricks` are valid.
struct alignas(64) BrickCells {
  std::array<BrickMask, kChildren> masks;
  std::uint64_t bricks = 0;
};

struct MergeScratch {
  Columns faces, along, across;  ///< Transposed, so that the bits run along Z.
  /// The masks that `along` and `across` were transposed from. Whoever changes those must clear this.
  const AxisColumns* transposed_from = nullptr;
  Columns repeats;
  Columns rows, starts, ends, going_on;  ///< Lists, with an entry for each row that has quads left to start.
  std::array<std::uint32_t, kChunkCells + kBrickSize> places, tall;
};

/// Reads one layer of a chunk into `cells`. Returns whether any visible cell of the chunk is not opaque.
bool read_layer(const Chunk& chunk, Layer layer, Columns& cells);

/// Finds the faces of `drawn` that touch no cell of `opaque`. Beyond the chunk's sides counts as air.
void find_faces(const Columns& drawn, const Columns& opaque, FaceColumns& faces);

/// Removes the faces on one side of the chunk that touch opaque cells of `beyond`. Returns a bit, by `child_number`,
/// for each of its bricks on that side that has other visible cells.
std::uint64_t hide_side(Columns& faces, Face side, const Chunk& beyond);

/// Splits the union of `sets` into a mask for each brick.
void gather_bricks(std::span<const Columns> sets, BrickCells& cells);

/// Unpacks the values of `cells`, with derived colours as plain ones. Returns the bricks in which one may be
/// uncoloured.
std::uint64_t read_values(const Chunk& chunk, const BrickCells& cells, CellValues& values);

/// Finds which cells equal the next one along each axis. A bit is valid only if both cells are in `cells`.
void compare_values(const CellValues& values, const BrickCells& cells, AxisColumns& equal);

/// Merges `faces` into quads, and returns their `Quad::place` words. If `mergeable` is not null, two faces merge only
/// where it allows.
std::span<const std::uint32_t> merge_faces(const Columns& faces, Face face, const AxisColumns* mergeable,
                                           MergeScratch& scratch);

/// Writes a quad for each place, with the value of its first cell as `Coloring::per_quad` has it.
void paint_quads(std::span<const std::uint32_t> places, const CellValues& values, bool translucent, Quad* quads);

}  // namespace cairn
