#pragma once

// Bricks of materials as a byte a cell. Nearly every brick of a Minecraft world mixes a handful of materials, and in
// this form they are built, counted, stored and collapsed many cells at a time.

#include <span>
#include <vector>

#include "world/brick.hpp"
#include "world/cell_bytes.hpp"

namespace cairn {

/// A view of a brick's palette. Its values are in no set order, may repeat, and may be followed by air as padding.
class DetailValues {
 public:
  explicit DetailValues(const Brick& brick);

  std::size_t size() const { return bytes_.size() / sizeof(Voxel); }
  Voxel operator[](std::size_t place) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes_[sizeof bits * place], sizeof bits);
    return Voxel::from_bits(bits);
  }

  /// Where the packed indices start.
  const std::uint8_t* end() const { return bytes_.data() + bytes_.size(); }

 private:
  std::span<const std::uint8_t> bytes_;
};

/// A brick of materials, unpacked into its distinct values and a byte index into them for each detail cell.
class MaterialBrick {
 public:
  static constexpr std::uint8_t kAir = 0;
  static constexpr std::uint8_t kFill = 1;

  /// Unpacks `brick`. Returns false early if it holds anything but materials, or too many of them.
  bool read(const Brick& brick);

  std::span<const Voxel> values() const { return {values_.data(), value_count_}; }

  int solid_count() const;

  /// Counts the cells that hold `values()[place]`, which must not be air.
  int count(std::size_t place) const;

  /// Returns each cell's index into `values()`.
  CellBytes cells() const;

 private:
  static constexpr std::size_t kMostValues = 130;

  /// Removes the duplicates from a direct palette, which has an entry for each detail cell.
  void merge_repeats();

  BrickMask present_;
  BrickMask detail_;
  std::array<Voxel, kMostValues> values_;
  std::size_t value_count_ = 0;
  ByteRun places_;
};

/// Works like `BrickDraft::encode` on cells that are given as indices into `palette`.
Voxel encode_brick(const CellBytes& places, std::span<const Voxel> palette, std::vector<std::uint64_t>& words);

}  // namespace cairn
