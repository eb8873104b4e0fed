#pragma once

// Bricks of materials as a byte a cell. Nearly every brick of a Minecraft world mixes a handful of materials, and in
// this form they are built, counted, stored and collapsed many cells at a time.

#include <span>
#include <vector>

#include "world/brick.hpp"
#include "world/cell_bytes.hpp"

namespace cairn {

/// What a brick's detail cells hold, in no set order, perhaps more than once, and perhaps with air after it.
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

/// A brick's values, each once, and the place among them of each detail cell.
class MaterialBrick {
 public:
  static constexpr std::uint8_t kAir = 0;
  static constexpr std::uint8_t kFill = 1;

  /// False, and quickly, unless the brick has only materials, and not very many.
  bool read(const Brick& brick);

  std::span<const Voxel> values() const { return {values_.data(), value_count_}; }

  int solid_count() const;

  /// How many cells hold the value at `place`, which is not air.
  int count(std::size_t place) const;

  /// The place of every cell's value.
  CellBytes cells() const;

 private:
  static constexpr std::size_t kMostValues = 130;

  /// For a palette that lists each cell in turn.
  void merge_repeats();

  BrickMask present_;
  BrickMask detail_;
  std::array<Voxel, kMostValues> values_;
  std::size_t value_count_ = 0;
  ByteRun places_;
};

/// As `BrickDraft::encode`, for the cells whose values have these places in `palette`.
Voxel encode_brick(const CellBytes& places, std::span<const Voxel> palette, std::vector<std::uint64_t>& words);

}  // namespace cairn
