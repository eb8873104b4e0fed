#pragma once

#include "voxelize/chunk_jobs.hpp"

namespace cairn::voxelizer {

/// Finds a model's interior: the cells that a flood fill from outside cannot reach through the faces of cells.
///
/// It keeps a byte for each chunk of the bounds, and the six sides of each chunk that has a wall. Walls are recomputed
/// whenever they are needed.
class Inside {
 public:
  /// Returns the cells of a chunk that stop the flood fill. It is called from many threads.
  using Walls = std::function<ChunkMask(Vec3i)>;

  /// The walls must lie within `cells`, and only in the chunks of `bins`.
  static Result<Inside> find(const Box& cells, const Bins& bins, const Walls& walls);

  /// Whether a chunk with no walls is inside.
  bool holds(Vec3i chunk) const { return chunks_.contains(chunk) && states_[place_of(chunk)] == State::unreached; }

  /// Returns the interior cells of a chunk in the bins, given its walls. The walls are not included.
  ChunkMask cells_in(Vec3i chunk, const ChunkMask& walls) const;

  /// Returns the cells of the index's level 1 that may hold interior cells.
  std::vector<Vec3i> blocks() const;

  /// The cells on one side of a chunk.
  using Side = Mask<std::uint32_t, kChunkSize>;
  using Sides = std::array<Side, 6>;

 private:
  enum class State : std::uint8_t { unreached, outside, walled, queued };

  std::size_t place_of(Vec3i chunk) const;
  void enter(Vec3i chunk, int face, const Side& cells);
  void leave(Vec3i chunk, const Sides& reached);
  Result<void> flood_queued(const Walls& walls);

  Box chunks_;
  std::vector<State> states_;
  std::unordered_map<Vec3i, Sides, CellHash> settled_;  // The cells that are known to be outside or walls.
  std::vector<Vec3i> open_;                             // Chunks with no walls, from which the fill has yet to spread.
  std::vector<Vec3i> queued_;                           // Chunks with walls, from which the fill has yet to spread.
};

}  // namespace cairn::voxelizer
