#pragma once

// The surfaces of water and lava at full detail, where a fluid may stand lower than the top of its cell. Both
// renderers and the mesher take them from here.

#include <functional>

#include "blocks/material_table.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// The faces of one fluid in a chunk that share a normal and a span of heights. `low` and `high` are arguments of
/// `glsl::fluid_height`. A side runs from `low` to `high`, and a top lies at `high`.
struct FluidSheet {
  Fluid fluid = Fluid::none;
  Face face{};
  std::uint32_t low = 0;
  std::uint32_t high = glsl::kFullFluid;
  ChunkMask cells;

  /// Whether these are whole sides of their cells, as a cube has.
  bool is_whole() const { return low == 0 && high == glsl::kFullFluid; }
};

/// The offsets of the chunks that a chunk's fluid faces may depend on: itself, its six neighbours, and those above the
/// four at its sides.
inline constexpr std::array<Vec3i, 11> kFluidNeighbors{{{0, 0, 0},
                                                        {-1, 0, 0},
                                                        {1, 0, 0},
                                                        {0, -1, 0},
                                                        {0, 1, 0},
                                                        {0, 0, -1},
                                                        {0, 0, 1},
                                                        {-1, 1, 0},
                                                        {1, 1, 0},
                                                        {0, 1, -1},
                                                        {0, 1, 1}}};

/// Returns a box of a chunk's bricks that contains all its fluid. It is empty if there is none.
Box fluid_bricks(const Chunk& chunk, const MaterialTable& table);

/// Returns whether the faces of the fluid in `bricks` depend on the chunk at `offset`.
bool fluid_reaches(const Box& bricks, Vec3i offset);

/// Returns how high the fluid in `voxel` stands under `above`, as an argument of `glsl::fluid_height`. A cell is full
/// under the same fluid. So is a source under a solid cube, or every overhang in the sea would trap air.
std::uint32_t fluid_level(const MaterialTable& table, Voxel voxel, Voxel above);

/// Finds the visible faces of the fluids in `chunk`. Where a fluid meets itself, only the part that stands above the
/// neighbour has a face, so a body of fluid is closed and has none inside. `neighbor` loads the chunk at an offset, and
/// is called only for those that the fluid reaches.
Result<std::vector<FluidSheet>> fluid_sheets(const Chunk& chunk, const MaterialTable& table,
                                             const std::function<Result<Chunk>(Vec3i)>& neighbor);

}  // namespace cairn
