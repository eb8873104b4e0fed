#pragma once

#include <array>

#include "world/chunk.hpp"

namespace cairn {

/// How many cells away, in its own tier, a parent's children can change another parent.
inline constexpr int kParentReach = 2;

/// One of the eight parts of a parent, from 0 to 1 on each axis. The upper four come first.
constexpr Vec3i octant_position(int number) { return {number & 1, 1 - (number >> 2), number >> 1 & 1}; }

/// All that decides one chunk of a tier: its eight children in the tier below, and the chunks around them.
class Family {
 public:
  /// The child chunk at `2 * parent + offset`, where each offset is from -1 to 2. All start as air.
  Chunk& operator[](Vec3i offset) { return chunks_[child_number(offset)]; }
  const Chunk& operator[](Vec3i offset) const { return chunks_[child_number(offset)]; }

 private:
  std::array<Chunk, kChildren> chunks_;
};

/// The bricks of one child chunk, and one brick more on every side. It makes 16x16x16 parents, which are eight bricks.
/// The family must outlive it.
class Tile {
 public:
  Tile(const Family& family, Vec3i octant) {
    for_each_cell({Vec3i(-1), Vec3i(4)}, [&](Vec3i place) {
      const Brick part = family[octant + (place >> 2)].brick(child_number(place));
      // Equal masks share their words.
      has_translucent_ |= part.words(Layer::visible) != part.words(Layer::opaque);
      bricks_[offset(place)] = part;
    });
  }

  /// Each coordinate is from -1 to 4.
  const Brick& brick(Vec3i place) const { return bricks_[offset(place)]; }

  /// Each coordinate is from -8 to 39.
  Voxel at(Vec3i cell) const { return brick(cell >> kBrickShift).at(cell_number(cell)); }

  bool has_translucent() const { return has_translucent_; }

 private:
  static constexpr std::size_t kSide = 6;
  static constexpr std::size_t offset(Vec3i place) {
    return ((place.z + 1) * kSide + place.x + 1) * kSide + place.y + 1;
  }

  std::array<Brick, kSide * kSide * kSide> bricks_;
  bool has_translucent_ = false;
};

}  // namespace cairn
