#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/bits.hpp"
#include "world/cells.hpp"

namespace cairn {

/// A set of cells, a bit each.
template <typename Word, int WordCount>
struct Mask {
  static constexpr int kWordBits = 8 * sizeof(Word);

  std::array<Word, WordCount> words{};

  static constexpr Mask all() { return ~Mask{}; }

  constexpr bool test(int bit) const { return (words[bit / kWordBits] >> (bit % kWordBits) & 1) != 0; }
  constexpr void set(int bit) { words[bit / kWordBits] |= Word{1} << (bit % kWordBits); }
  constexpr void reset(int bit) { words[bit / kWordBits] &= ~(Word{1} << (bit % kWordBits)); }

  constexpr bool none() const {
    Word any = 0;
    for (const Word word : words) any |= word;
    return any == 0;
  }

  constexpr int count() const {
    int total = 0;
    for (const Word word : words) total += word != 0 ? count_bits(word) : 0;
    return total;
  }

  /// Calls `visit(bit)` for each member, in order.
  template <typename Visit>
  constexpr void for_each(Visit&& visit) const {
    for (int i = 0; i < WordCount; ++i) for_each_bit(words[i], [&](int bit) { visit(i * kWordBits + bit); });
  }

  constexpr Mask& operator&=(const Mask& other) {
    for (int i = 0; i < WordCount; ++i) words[i] &= other.words[i];
    return *this;
  }
  constexpr Mask& operator|=(const Mask& other) {
    for (int i = 0; i < WordCount; ++i) words[i] |= other.words[i];
    return *this;
  }
  friend constexpr Mask operator&(Mask a, const Mask& b) { return a &= b; }
  friend constexpr Mask operator|(Mask a, const Mask& b) { return a |= b; }
  friend constexpr Mask operator~(Mask mask) {
    for (Word& word : mask.words) word = ~word;
    return mask;
  }
  friend constexpr bool operator==(const Mask&, const Mask&) = default;
};

/// Cells of a brick, by `cell_number`: a word for each z, a byte for each x, a bit for each y.
using BrickMask = Mask<std::uint64_t, kBrickSize>;

/// Cells of a chunk: a word for each column, at `column_number`, and a bit for each y.
using ChunkMask = Mask<std::uint32_t, kChunkSize * kChunkSize>;

constexpr int column_number(int x, int z) { return (z & 31) * kChunkSize + (x & 31); }

/// Extracts the part of a chunk's mask that lies in one of its bricks.
constexpr BrickMask brick_part(const ChunkMask& mask, int brick) {
  const Vec3i corner = child_position(brick) * kBrickSize;
  BrickMask part;
  for (int z = 0; z < kBrickSize; ++z) {
    for (int x = 0; x < kBrickSize; ++x) {
      const std::uint64_t column = mask.words[column_number(corner.x + x, corner.z + z)] >> corner.y & 0xFF;
      part.words[z] |= column << (8 * x);
    }
  }
  return part;
}

/// Adds a brick's cells to a chunk's mask. It is the reverse of `brick_part`.
constexpr void add_brick_part(ChunkMask& mask, int brick, const BrickMask& part) {
  const Vec3i corner = child_position(brick) * kBrickSize;
  for (int z = 0; z < kBrickSize; ++z) {
    for (int x = 0; x < kBrickSize && part.words[z] != 0; ++x) {
      const auto column = static_cast<std::uint32_t>(part.words[z] >> (8 * x) & 0xFF);
      mask.words[column_number(corner.x + x, corner.z + z)] |= column << corner.y;
    }
  }
}

/// The cells of `box`, which is in a chunk's own coordinates and not empty.
constexpr ChunkMask box_mask(const Box& box) {
  ChunkMask mask;
  for (int z = box.min.z; z <= box.max.z; ++z) {
    for (int x = box.min.x; x <= box.max.x; ++x) mask.words[column_number(x, z)] = bit_range(box.min.y, box.max.y);
  }
  return mask;
}

/// The tight bounds of a brick's cells, in its own coordinates.
constexpr Box bounds_of(const BrickMask& mask) {
  std::uint64_t any = 0;
  std::uint8_t zs = 0;
  for (int z = 0; z < kBrickSize; ++z) {
    any |= mask.words[z];
    if (mask.words[z] != 0) zs |= static_cast<std::uint8_t>(1 << z);
  }
  if (any == 0) return {};
  const std::uint8_t ys = fold_bytes(any);
  return {{std::countr_zero(any) / 8, std::countr_zero(ys), std::countr_zero(zs)},
          {7 - std::countl_zero(any) / 8, 7 - std::countl_zero(ys), 7 - std::countl_zero(zs)}};
}

}  // namespace cairn
