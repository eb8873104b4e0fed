#pragma once

#include "voxelize/chunk_jobs.hpp"

namespace cairn::voxelizer {

/// The cells that air cannot reach from outside a model, going through the faces of cells.
///
/// It keeps a byte for each chunk of the bounds, and the six sides of each chunk that has a wall. Walls are made again
/// whenever they are needed.
class Inside {
 public:
  /// The cells of a chunk that stop air. It is called from many threads.
  using Walls = std::function<ChunkMask(Vec3i)>;

  /// The walls lie within `cells`, and only in the chunks of `bins`.
  static Result<Inside> find(const Box& cells, const Bins& bins, const Walls& walls);

  /// Whether a chunk with no walls is inside.
  bool holds(Vec3i chunk) const { return chunks_.contains(chunk) && states_[place_of(chunk)] == State::unreached; }

  /// For a chunk of the bins, with its walls, which are not among the result.
  ChunkMask cells_in(Vec3i chunk, const ChunkMask& walls) const;

  /// The cells of the index's level 1 that may hold any of it.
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
  std::vector<Vec3i> open_;                             // Chunks with no walls, from which air has yet to go on.
  std::vector<Vec3i> queued_;                           // The same for those with walls.
};

}  // namespace cairn::voxelizer
