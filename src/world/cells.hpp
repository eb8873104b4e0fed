#pragma once

// The sizes of the grid's pieces, and how their cells are numbered.

#include <cstddef>
#include <cstdint>
#include <tuple>

#include "cairn/geometry.hpp"
#include "cairn/grid_view.hpp"

namespace cairn {

using Vec3l = glm::vec<3, std::int64_t>;

inline constexpr int kBrickShift = 3;
inline constexpr int kBrickSize = 1 << kBrickShift;
inline constexpr int kBrickCells = kBrickSize * kBrickSize * kBrickSize;
inline constexpr int kChunkShift = 5;
inline constexpr int kChunkCells = kChunkSize * kChunkSize * kChunkSize;
static_assert(kChunkSize == 1 << kChunkShift);

/// A chunk has 4x4x4 bricks, and a node of the index as many children.
inline constexpr int kChildren = 64;

/// Returns a cell's index in its brick, from local or world coordinates. Y runs fastest, so a byte of a mask is a
/// column.
constexpr int cell_number(Vec3i cell) { return (cell.z & 7) << 6 | (cell.x & 7) << 3 | (cell.y & 7); }
constexpr Vec3i cell_position(int number) { return {number >> 3 & 7, number & 7, number >> 6}; }

/// Returns a child's index in its parent. Y runs slowest, so each horizontal layer is 16 consecutive children.
constexpr int child_number(Vec3i child) { return (child.y & 3) << 4 | (child.z & 3) << 2 | (child.x & 3); }
constexpr Vec3i child_position(int number) { return {number & 3, number >> 4, number >> 2 & 3}; }

/// The number, in its chunk, of the brick that holds `cell`.
constexpr int brick_number(Vec3i cell) { return child_number(cell >> kBrickShift); }

constexpr Vec3i chunk_of(Vec3i cell) { return cell >> kChunkShift; }

/// The index of every chunk that 32-bit coordinates reach.
inline constexpr Box kAllChunks = Box::everywhere().at_tier(kChunkShift);

/// The cells of the chunk at `index`, which is within `kAllChunks`.
constexpr Box chunk_box(Vec3i index) { return {index * kChunkSize, index * kChunkSize + (kChunkSize - 1)}; }

constexpr Box moved(const Box& box, Vec3i offset) {
  return box.empty() ? Box{} : Box{box.min + offset, box.max + offset};
}

/// Calls `visit(Vec3i)` for each cell of `box`.
template <typename Visit>
constexpr void for_each_cell(const Box& box, Visit&& visit) {
  for (std::int64_t z = box.min.z; z <= box.max.z; ++z) {
    for (std::int64_t x = box.min.x; x <= box.max.x; ++x) {
      for (std::int64_t y = box.min.y; y <= box.max.y; ++y) visit(Vec3i(x, y, z));
    }
  }
}

/// Orders positions for sorted containers. A column's cells are adjacent in this order.
struct CellOrder {
  constexpr bool operator()(Vec3i a, Vec3i b) const { return std::tie(a.z, a.x, a.y) < std::tie(b.z, b.x, b.y); }
};

/// Hashes positions for unordered containers.
struct CellHash {
  constexpr std::size_t operator()(Vec3i cell) const {
    const auto mix = [](std::uint64_t hash, int value) {
      hash = (hash ^ static_cast<std::uint32_t>(value)) * 0x9E3779B97F4A7C15;
      return hash ^ hash >> 32;
    };
    return static_cast<std::size_t>(mix(mix(mix(0, cell.x), cell.y), cell.z));
  }
};

}  // namespace cairn
