#pragma once

// A *sheer* cell of a coarser tier stands for something thin, and is drawn as a translucent cube.

#include <span>
#include <vector>

#include "blocks/material_table.hpp"
#include "cairn/image.hpp"
#include "world/looks.hpp"

namespace cairn {

/// Returns what `voxel` shows in `cell` if only `coverage` of it is covered, out of 255: a translucent colour, or air
/// where it is dithered out. It returns `voxel` itself if that glows or would be opaque, or if `coverage` is 0.
Voxel sheer_voxel(Voxel voxel, int coverage, Vec3i cell, const MaterialTable& materials);

struct SheerCell {
  Vec3i cell;
  Voxel shown;  ///< The result of `sheer_voxel`.
};

/// Lists the cells of the chunk that `sheer_voxel` changes, brick by brick.
std::vector<SheerCell> sheer_cells(const Chunk& chunk, const MaterialTable& materials);

ChunkMask sheer_mask(std::span<const SheerCell> cells);

/// Holds up to 16 sheer cells as a structure of arrays, for SIMD tests. They are too scattered to form patches.
struct SheerGroup {
  static constexpr int kCells = 16;

  Vec3i cell(int number) const { return {coordinates[0][number], coordinates[1][number], coordinates[2][number]}; }

  alignas(kCells) std::array<std::array<std::uint8_t, kCells>, 3> coordinates{};
  std::array<Pixel, kCells> colors{};
  /// A bit for each `Face` that is not against a solid cell of the chunk, or a sheer one of the same opacity.
  std::array<std::uint8_t, kCells> open_faces{};
  int count = 0;
};

/// Groups those of the chunk's `sheer_cells` that are not dithered out. `solid` has its solid cells.
std::vector<SheerGroup> sheer_groups(const Chunk& chunk, std::span<const SheerCell> cells, const ChunkMask& solid,
                                     const MaterialTable& materials);

}  // namespace cairn
