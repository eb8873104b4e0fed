#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "blocks/fluid_faces.hpp"
#include "view/bodies.hpp"

namespace cairn {

/// Holds a box as its low x, y and z planes, and then its high ones.
template <typename T>
using Planes = std::array<T, 6>;

/// Returns the planes around some cells of a chunk.
inline Planes<std::uint8_t> planes_of(const Box& cells) {
  const glm::vec<3, std::uint8_t> low(cells.min);
  const glm::vec<3, std::uint8_t> high(cells.max + 1);
  return {low.x, low.y, low.z, high.x, high.y, high.z};
}

/// A bit mask of the visible faces of one brick that share a plane and a normal. It is the primitive that rays
/// intersect.
struct Patch {
  std::uint64_t faces;  ///< Bit 8 v + u, counted from the brick's corner along `kAxisU` and `kAxisV`.
  /// The faces' tight bounds, relative to the chunk. They are flat on the normal's axis.
  Planes<std::uint8_t> planes;
  Face face;

  /// Makes the patch of `faces`, which belong to the cells in one `slice` of the brick at `corner`.
  static Patch of(std::uint64_t faces, Face face, Vec3i corner, int slice);

  int axis() const { return static_cast<int>(face) / 2; }

  /// Returns where the brick starts along the patch's U or V axis.
  int brick_start(int along) const { return planes[along] & ~(kBrickSize - 1); }

  bool is_on_chunk_side() const { return planes[axis()] == static_cast<int>(face) % 2 * kChunkSize; }

  /// Returns the index in a `SideMask` of a patch that lies on a side of its chunk.
  int place_on_side() const { return planes[kAxisV[axis()]] / kBrickSize * 4 + planes[kAxisU[axis()]] / kBrickSize; }
};

/// Holds the cells on one side of a chunk, as a word for each brick in the bit order of a patch.
using SideMask = std::array<std::uint64_t, 16>;

/// Finds the solid cells behind a patch's faces.
struct PatchCells {
  explicit PatchCells(const Patch& patch) : u_step(patch.axis() == 1 ? 8 : 1), v_step(patch.axis() == 2 ? 8 : 64) {
    const auto along = [&](int axis) {
      return axis == patch.axis() ? patch.planes[axis] - static_cast<int>(patch.face) % 2 : patch.brick_start(axis);
    };
    const Vec3i cell(along(0), along(1), along(2));
    brick = brick_number(cell);
    first = cell_number(cell);
  }

  /// Returns the `cell_number` of the cell behind the face with this bit.
  int behind(int bit) const { return first + (bit & 7) * u_step + (bit >> 3) * v_step; }

  int brick;
  int first;
  int u_step;
  int v_step;
};

/// Holds a chunk's patches, grouped by brick.
struct PatchList {
  /// Locates one brick's patches, which are sorted by `Face`.
  struct OfBrick {
    std::uint16_t first = 0;
    /// The start of each face's patches relative to `first`, and then the end.
    std::array<std::uint8_t, 7> starts{};
  };

  std::span<const Patch> of(int brick) const {
    return std::span(all).subspan(by_brick[brick].first, by_brick[brick].starts.back());
  }

  std::uint64_t bricks = 0;  ///< A bit for each brick that has patches.
  std::array<OfBrick, kChildren> by_brick{};
  std::vector<Patch> all;
};

/// A patch of cells that end below the tops of their cubes. Its planes are those of whole cells. The cells of a top all
/// have the same drop.
struct LoweredPatch : Patch {
  std::array<std::uint64_t, 3> drops{};  ///< Mask N holds bit N of each face's drop.
  float top_drop = 0;                    ///< For a top, that drop as a share of a cell.
};

/// Holds the tops and sides of a chunk's lowered cells, which no `PatchList` has.
struct LoweredFaces {
  std::span<const LoweredPatch> of(int brick) const {
    return std::span(patches).subspan(starts[brick], starts[brick + 1] - starts[brick]);
  }

  std::uint64_t bricks = 0;  ///< A bit for each brick that has patches.
  std::array<std::uint32_t, kChildren + 1> starts{};
  std::vector<LoweredPatch> patches;
};

/// Points to the mask of each brick's `Body::solid` cells.
using SolidMasks = std::array<const std::uint64_t*, kChildren>;

/// Holds the bounds of what is visible in each brick.
using BrickPlanes = Planes<std::array<std::uint8_t, kChildren>>;

/// The patches of one chunk's solid cells. Its sides count as visible, so it depends on no neighbour, an edit rebuilds
/// only the chunks that it changes, and chunks of any two tiers meet without a crack.
struct ChunkSurface {
  ChunkSurface(const Chunk& chunk, const SolidMasks& solid_cells);

  std::size_t memory_bytes() const;

  alignas(64) BrickPlanes brick_planes{};
  std::uint64_t bricks = 0;  ///< A bit for each brick that has patches of either kind.
  PatchList solid;
  std::unique_ptr<const LoweredFaces> lowered;  ///< This is null if the chunk has no drops.
};

/// Holds a chunk's transparent faces and block models. The faces of its fluids are in a `FluidSurface`, and its sheer
/// cells in `SheerGroup`s.
struct NonSolids {
  /// Records where one transparent medium touches the chunk's sides.
  struct Medium {
    std::uint32_t kind = 0;  ///< The value of `MaterialTable::medium`.
    std::array<SideMask, 6> sides{};
  };

  NonSolids(const Chunk& chunk, const SolidMasks& solid_cells, const Bodies& bodies);

  const BrickMask& models_in(int brick) const {
    return models[std::popcount(model_bricks & ((std::uint64_t{1} << brick) - 1))];
  }
  std::size_t memory_bytes() const;

  alignas(64) BrickPlanes brick_planes{};
  PatchList clear;
  std::unique_ptr<const LoweredFaces> lowered;  ///< This is null if the chunk has no drops.
  Box fluids;                                   ///< The result of `fluid_bricks`.
  std::vector<Medium> media;                    ///< These are sorted by kind.
  std::uint64_t model_bricks = 0;
  std::vector<BrickMask> models;  ///< The cells that have a model, for each brick in `model_bricks`.
};

/// One brick's part of a `FluidSheet`. Its planes are those of whole cells.
struct FluidPatch : Patch {
  float low = 0;  ///< The span of heights in a cell.
  float high = 1;
  bool is_opaque = false;
};

/// The faces of a chunk's water and lava at full detail. Unlike a `ChunkSurface`, they depend on its neighbours.
struct FluidSurface {
  FluidSurface(std::span<const FluidSheet> sheets, const NonSolids& rest);

  std::span<const FluidPatch> of(int brick) const {
    return std::span(patches).subspan(starts[brick], starts[brick + 1] - starts[brick]);
  }
  std::size_t memory_bytes() const { return sizeof *this + patches.capacity() * sizeof(FluidPatch); }

  alignas(64) BrickPlanes brick_planes;  ///< These contain the rest of the chunk's `NonSolids` too.
  std::uint64_t bricks = 0;              ///< A bit for each brick that has patches.
  std::array<std::uint32_t, kChildren + 1> starts{};
  std::vector<FluidPatch> patches;
};

}  // namespace cairn
