#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "world/chunk.hpp"

namespace cairn {

/// The two axes that lie in a face, for each axis that a face can look along. U runs fastest in a patch's mask.
inline constexpr std::array<int, 3> kAxisU{1, 0, 1};
inline constexpr std::array<int, 3> kAxisV{2, 2, 0};

/// How much a step along U, and one along V, add to a `cell_number`.
inline constexpr std::array<std::array<int, 2>, 3> kCellSteps{{{1, 64}, {8, 64}, {1, 8}}};

/// A box as its low x, y and z planes and then its high ones.
template <typename T>
using Planes = std::array<T, 6>;

/// The visible faces of one brick that lie in one plane and look one way: what rays are tested against.
struct Patch {
  std::uint64_t faces;          ///< Bit 8 v + u, counted from the brick's corner.
  Planes<std::uint8_t> planes;  ///< Tight around them, from the chunk's corner. Flat on its own axis.
  Face face;

  int axis() const { return static_cast<int>(face) / 2; }

  /// Where the brick starts along one of the patch's U and V axes.
  int brick_start(int along) const { return planes[along] & ~(kBrickSize - 1); }

  /// The cell behind bit 0, as its `brick_number` times 512 plus its `cell_number`.
  int first_cell() const {
    const auto along = [&](int a) { return a == axis() ? planes[a] - static_cast<int>(face) % 2 : brick_start(a); };
    const Vec3i cell(along(0), along(1), along(2));
    return brick_number(cell) * kBrickCells + cell_number(cell);
  }
};

/// A chunk made ready for rays. Its sides count as exposed, so it depends on no neighbour, an edit rebuilds only the
/// chunks that it changes, and chunks of any two tiers meet without a crack.
struct ChunkSurface {
  /// A brick's patches, in the order of `Face`.
  struct BrickPatches {
    std::uint16_t first = 0;
    std::array<std::uint8_t, 7> starts{};  ///< From `first`, for each face, and then the end.
  };

  explicit ChunkSurface(Chunk source);

  std::size_t memory_bytes() const { return sizeof *this + patches.capacity() * sizeof(Patch) + chunk.memory_bytes(); }

  alignas(64) Planes<std::array<std::uint8_t, kChildren>> brick_planes{};  ///< Around each brick's patches.
  std::uint64_t bricks = 0;                                                ///< Those that have patches.
  std::array<BrickPatches, kChildren> brick_patches{};
  std::vector<Patch> patches;

  Chunk chunk;
  std::array<const std::uint64_t*, kChildren> opaque{};  ///< Each brick's mask of that layer, for ambient occlusion.
};

}  // namespace cairn
