#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "world/chunk.hpp"

namespace cairn {

/// The two axes that lie in a face, for each axis that a face can look along. U runs fastest in a patch's mask.
inline constexpr std::array<int, 3> kAxisU{1, 0, 1};
inline constexpr std::array<int, 3> kAxisV{2, 2, 0};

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
};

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

  /// A `cell_number`.
  int behind(int bit) const { return first + (bit & 7) * u_step + (bit >> 3) * v_step; }

  int brick;
  int first;
  int u_step;
  int v_step;
};

/// A chunk made ready for rays. Its sides count as exposed, so it depends on no neighbour, an edit rebuilds only the
/// chunks that it changes, and chunks of any two tiers meet without a crack.
struct ChunkSurface {
  /// A brick's patches, in the order of `Face`.
  struct BrickPatches {
    std::uint16_t first = 0;
    std::array<std::uint8_t, 7> starts{};  ///< From `first`, for each face, and then the end.
  };

  explicit ChunkSurface(const Chunk& chunk);

  std::size_t memory_bytes() const { return sizeof *this + patches.capacity() * sizeof(Patch); }

  alignas(64) Planes<std::array<std::uint8_t, kChildren>> brick_planes{};  ///< Around each brick's patches.
  std::uint64_t bricks = 0;                                                ///< Those that have patches.
  std::array<BrickPatches, kChildren> brick_patches{};
  std::vector<Patch> patches;
};

}  // namespace cairn
