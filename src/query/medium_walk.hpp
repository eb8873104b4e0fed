#pragma once

#include <array>
#include <memory>
#include <span>

#include "query/surface_hit.hpp"

namespace cairn {

/// Returns the transparent cube that fills a voxel, or null. A plain colour has none, unless it is `Terrain`'s water.
const RenderMaterial* filling_of(const Grid& grid, Voxel voxel);

/// Returns a number that transparent cells share if there is no surface between them, or 0 for any other cell. Lava
/// is not transparent.
std::uint32_t medium_of(const Grid& grid, Voxel voxel);

/// Returns the hit on a block model's quad that lies in the side of its cell through which the ray has just entered.
/// If there is no such quad, it returns `entry`.
Result<SceneHit> with_flush_quad(const SceneHit& entry, const Ray& ray);

/// Follows rays that start inside water or glass to the end of that medium, with a DDA over bit masks. It
/// caches those for some chunks, so each thread needs its own.
class MediumWalker {
 public:
  /// `inside` is the ray's hit at distance 0, in one of `grids`: the world's, or the one of an object. The ray is in
  /// their space. The result is the hit on what lies beyond the medium, whose voxel is air if that is nothing or only a
  /// part of its cell, or on a block model within the medium. It is a miss if the medium reaches past `max_distance`.
  Result<SceneHit> leave(std::span<const Grid> grids, const SceneHit& inside, const Ray& ray, double max_distance);

 private:
  class Walk;

  /// A chunk, and its *plain* cells: those that one medium fills to the top, with no block model in them.
  struct Remembered {
    const BrickMask& plain_cells(int brick) {
      if ((known >> brick & 1) == 0) make_mask(brick);
      return masks[brick];
    }
    void make_mask(int brick);

    const Grid* grid = nullptr;
    Vec3i index{};
    std::uint32_t medium = 0;
    Chunk chunk;
    std::uint64_t known = 0;  ///< A bit for each brick whose mask has been made.
    std::array<BrickMask, kChildren> masks;
  };

  Result<Remembered*> remember(const Grid& grid, Vec3i index, std::uint32_t medium);

  std::array<std::unique_ptr<Remembered>, 256> chunks_;
};

}  // namespace cairn
