#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "view/bodies.hpp"

namespace cairn {

/// A box as its low x, y and z planes and then its high ones.
template <typename T>
using Planes = std::array<T, 6>;

/// The visible faces of one brick that lie in one plane and look one way: what rays are tested against.
struct Patch {
  std::uint64_t faces;          ///< Bit 8 v + u, counted from the brick's corner along `kAxisU` and `kAxisV`.
  Planes<std::uint8_t> planes;  ///< Tight around them, from the chunk's corner. Flat on its own axis.
  Face face;

  int axis() const { return static_cast<int>(face) / 2; }

  /// Where the brick starts along one of the patch's U and V axes.
  int brick_start(int along) const { return planes[along] & ~(kBrickSize - 1); }

  bool is_on_chunk_side() const { return planes[axis()] == static_cast<int>(face) % 2 * kChunkSize; }

  /// For a patch on a side of its chunk: its place in a `SideMask`.
  int place_on_side() const { return planes[kAxisV[axis()]] / kBrickSize * 4 + planes[kAxisU[axis()]] / kBrickSize; }
};

/// The cells along one side of a chunk: a word for each brick, in the bit order of a patch.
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

  /// A `cell_number`.
  int behind(int bit) const { return first + (bit & 7) * u_step + (bit >> 3) * v_step; }

  int brick;
  int first;
  int u_step;
  int v_step;
};

/// Patches, brick by brick.
struct PatchList {
  /// A brick's patches, in the order of `Face`.
  struct OfBrick {
    std::uint16_t first = 0;
    std::array<std::uint8_t, 7> starts{};  ///< From `first`, for each face, and then the end.
  };

  std::span<const Patch> of(int brick) const {
    return std::span(all).subspan(by_brick[brick].first, by_brick[brick].starts.back());
  }

  std::uint64_t bricks = 0;  ///< Those that have any.
  std::array<OfBrick, kChildren> by_brick{};
  std::vector<Patch> all;
};

/// What a chunk shows besides solid cubes.
struct NonSolids {
  /// Where one kind of clear thing meets the chunk's sides.
  struct Medium {
    std::uint32_t kind = 0;  ///< As `MaterialTable::medium` gives it.
    std::array<SideMask, 6> sides{};
  };

  const BrickMask& models_in(int brick) const {
    return models[std::popcount(model_bricks & ((std::uint64_t{1} << brick) - 1))];
  }

  PatchList clear;
  std::vector<Medium> media;  ///< In order of kind.
  std::uint64_t model_bricks = 0;
  std::vector<BrickMask> models;  ///< The cells that have one, for each of those bricks.
};

/// Each brick's cells that are `Body::solid`.
using SolidMasks = std::array<const std::uint64_t*, kChildren>;

/// A chunk made ready for rays. Its sides count as exposed, so it depends on no neighbour, an edit rebuilds only the
/// chunks that it changes, and chunks of any two tiers meet without a crack.
struct ChunkSurface {
  ChunkSurface(const Chunk& chunk, const SolidMasks& solid_cells, const Bodies& bodies);

  std::size_t memory_bytes() const;

  alignas(64) Planes<std::array<std::uint8_t, kChildren>> brick_planes{};  ///< Around all that each brick shows.
  PatchList solid;
  std::unique_ptr<const NonSolids> non_solids;  ///< Null if there are none.
};

}  // namespace cairn
