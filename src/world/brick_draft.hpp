#pragma once

#include <vector>

#include "world/brick.hpp"

namespace cairn {

/// A mutable brick. Filling a mask writes a few words, and only detail cells are held voxel by voxel.
class BrickDraft {
 public:
  explicit BrickDraft(const Brick& brick);

  const BrickMask& present() const { return present_; }

  Voxel at(int cell) const {
    if (detail_.test(cell)) return Voxel::from_bits(values_[cell]);
    return present_.test(cell) ? fill_ : Voxel{};
  }

  void set(int cell, Voxel voxel) {
    if (voxel.is_air()) {
      present_.reset(cell);
      detail_.reset(cell);
      return;
    }
    present_.set(cell);
    detail_.set(cell);
    values_[cell] = voxel.bits();
  }

  /// Puts `voxel`, which may be air, in all of `cells`.
  void fill(const BrickMask& cells, Voxel voxel);

  /// Appends the brick's record to `words`, or nothing if the brick is uniform, and returns its fill.
  Voxel encode(std::vector<std::uint64_t>& words) const;

 private:
  BrickMask present_;
  BrickMask detail_;
  Voxel fill_;
  std::array<std::uint32_t, kBrickCells> values_;  // Set only for detail cells.
};

}  // namespace cairn
