#pragma once

#include <deque>
#include <unordered_map>

#include "mesh/kernels.hpp"
#include "world/index.hpp"

namespace cairn {

/// A flood fill of one tier from outside, through the faces of cells that are not opaque. Such a cell that it cannot
/// reach is *sealed*. Memory is proportional to the chunks that it touches, and it crosses empty space a column of
/// chunks at a time.
class Outside {
 public:
  /// `index` must outlive it.
  static Result<Outside> of(const Index& index);

  /// Removes the faces and models of a chunk that are sealed, or that face a sealed cell. It is thread-safe.
  Result<void> trim(Vec3i place, FaceColumns& faces, Columns& models) const;

 private:
  /// A set of a chunk's cells, as a list of its non-empty columns.
  using SparseCells = std::vector<std::pair<std::uint16_t, std::uint32_t>>;

  /// The cells on one side of a chunk: a word for each z, or for a side across Z, for each x.
  using SideCells = std::array<std::uint32_t, kChunkSize>;

  /// The chunks of one column that are not air, from the lowest.
  struct Stack {
    std::vector<int> heights;
    std::vector<bool> gap_reached;  ///< For the air below each chunk, and for that above the last.

    /// Returns the index of the first chunk at `y` or higher.
    std::size_t place_of(int y) const { return std::ranges::lower_bound(heights, y) - heights.begin(); }
  };

  /// A pending step of the fill, which enters the chunks of one stack from `place` up to `top`, towards `heading`.
  struct Inflow {
    Vec3i place;
    int top;
    Face heading;
    SideCells cells;
  };

  explicit Outside(const Index& index) : index_(&index) {}

  void open_gap(Vec3i foot, Stack& stack, std::size_t gap);
  Result<void> flow(const Inflow& inflow);
  Result<void> fill_chunk(Vec3i place, Face heading, const SideCells& cells);
  Result<ChunkMask> sealed(Vec3i place) const;

  const Index* index_;
  std::unordered_map<Vec3i, Stack, CellHash> stacks_;           // Keyed by the position of the chunk at height 0.
  std::unordered_map<Vec3i, SparseCells, CellHash> unreached_;  // For each chunk that the fill has touched.
  std::deque<Inflow> pending_;
};

}  // namespace cairn
