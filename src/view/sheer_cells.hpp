#pragma once

// A *sheer* cell of a coarser tier stands for something thin, and is drawn as a translucent cube.

#include <vector>

#include "blocks/material_table.hpp"
#include "cairn/image.hpp"
#include "world/looks.hpp"

namespace cairn {

/// Returns what `voxel` shows in `cell` if only `coverage` of it is covered, out of 255: a translucent colour, or air
/// where it is dithered out. It returns `voxel` itself if that glows or would be opaque, or if `coverage` is 0.
Voxel sheer_voxel(Voxel voxel, int coverage, Vec3i cell, const MaterialTable& materials);

/// Calls `visit(Vec3i, Voxel)` for each cell of the chunk that `sheer_voxel` changes, brick by brick.
template <typename Visit>
void for_each_sheer_cell(const Chunk& chunk, const MaterialTable& materials, const Visit& visit) {
  const Chunk coverages = chunk.look(Looks::kCoverage);
  for (int number = 0; number < kChildren && !coverages.is_air(); ++number) {
    if (coverages.brick(number).is_air()) continue;
    coverages.brick(number).for_each_voxel([&](int cell, Voxel coverage) {
      const Vec3i at = child_position(number) * kBrickSize + cell_position(cell);
      const Voxel own = chunk.at(at);
      if (const Voxel shown = sheer_voxel(own, Looks::coverage_in(coverage), at, materials); shown != own)
        visit(at, shown);
    });
  }
}

/// Returns those cells as a mask.
ChunkMask sheer_mask(const Chunk& chunk, const MaterialTable& materials);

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

/// Lists the sheer cells that are not dithered out. `solid` has the chunk's solid cells.
std::vector<SheerGroup> sheer_groups(const Chunk& chunk, const ChunkMask& solid, const MaterialTable& materials);

}  // namespace cairn
