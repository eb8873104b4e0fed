#pragma once

// The *looks* of a coarser tier's cells say what one value for a whole cube cannot. docs/lod.md describes them.

#include "world/chunk.hpp"

namespace cairn {

/// A chunk's looks. The first six channels are for each `Face`. A cell is air in a channel that has nothing to add.
struct Looks {
  static constexpr int kDrop = 6;
  static constexpr int kCoverage = 7;
  static constexpr int kChannels = 8;

  /// A drop is counted in this many steps to a cell.
  static constexpr int kDropSteps = 8;

  Looks() = default;
  explicit Looks(const Chunk& chunk) {
    for (int i = 0; i < kChannels && chunk.has_looks(); ++i) channels[i] = chunk.look(i);
  }

  /// The last two channels hold a number from 1 to 255 as a colour's red.
  static constexpr Voxel of_number(int number) { return Voxel::colored({static_cast<std::uint8_t>(number), 0, 0}); }
  static constexpr int drop_in(Voxel voxel) { return static_cast<int>(voxel.bits() % kDropSteps); }
  static constexpr int coverage_in(Voxel voxel) { return static_cast<int>(voxel.bits() & 255); }

  /// Returns the value that one face of a cell shows, where the cell's own is `own`.
  Voxel face(Vec3i cell, Face side, Voxel own) const {
    const Voxel shown = channels[static_cast<int>(side)].at(cell);
    return shown.is_air() ? own : shown;
  }

  /// Returns how many steps below the top of its cube a cell ends.
  int drop(Vec3i cell) const { return drop_in(channels[kDrop].at(cell)); }

  /// Whether the point at `height` in a full-detail voxel lies above the lowered top of its cell in `tier`.
  bool is_above_top(Vec3i voxel, float height, int tier) const;

  /// Returns how much of a *sheer* cell is covered, out of 255, or 0 for any other cell.
  int coverage(Vec3i cell) const { return coverage_in(channels[kCoverage].at(cell)); }

  std::array<Chunk, kChannels> channels;
};

/// Returns the chunk without `cells`, and without their looks.
Chunk without_cells(const Chunk& chunk, const ChunkMask& cells);

/// The drops of a chunk's cells, as masks.
struct Drops {
  explicit Drops(const Chunk& chunk);

  /// Returns the cells that have this drop.
  ChunkMask equal_to(int drop) const;

  /// Returns the cells whose neighbour across `side` has a greater drop, and so uncovers a part of that side. `beyond`
  /// is the next chunk that way.
  ChunkMask risers(Face side, const Chunk& beyond) const;

  ChunkMask lowered;                ///< The cells whose drop is not 0.
  std::array<ChunkMask, 3> digits;  ///< Mask N holds bit N of each drop.
};

}  // namespace cairn
