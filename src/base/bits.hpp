#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>

namespace cairn {

static_assert(std::endian::native == std::endian::little, "masks are read both as words and as bytes");

/// Calls `visit(i)` for each set bit, from the lowest.
template <std::unsigned_integral Word, typename Visit>
constexpr void for_each_bit(Word word, Visit&& visit) {
  for (; word != 0; word &= word - 1) visit(std::countr_zero(word));
}

/// Works like `std::popcount`, which is a function call unless the whole build may use the processor's instruction.
constexpr int count_bits(std::uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return static_cast<int>(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/// Returns a mask of the bits from `first` to `last`, inclusive. Both must be from 0 to 31.
constexpr std::uint32_t bit_range(int first, int last) { return (~0u << first) & (~0u >> (31 - last)); }

/// The OR of a word's eight bytes.
constexpr std::uint8_t fold_bytes(std::uint64_t word) {
  word |= word >> 32;
  word |= word >> 16;
  return static_cast<std::uint8_t>(word | word >> 8);
}

/// Transposes a matrix of 8x8 bits, in which each byte is a row.
constexpr std::uint64_t transpose_bits(std::uint64_t matrix) {
  const auto swap = [&](std::uint64_t which, int distance) {
    const std::uint64_t differ = (matrix ^ matrix >> distance) & which;
    matrix ^= differ | differ << distance;
  };
  swap(0x00AA00AA00AA00AA, 7);
  swap(0x0000CCCC0000CCCC, 14);
  swap(0x00000000F0F0F0F0, 28);
  return matrix;
}

/// Transposes a matrix of 8x8 bytes, in which each word is a row.
constexpr std::array<std::uint64_t, 8> transpose_bytes(std::array<std::uint64_t, 8> rows) {
  const auto swap = [&](std::uint64_t which, int distance) {
    for (int row = 0; row < 8; ++row) {
      if ((row & distance) != 0) continue;
      const std::uint64_t differ = (rows[row] >> (8 * distance) ^ rows[row + distance]) & which;
      rows[row] ^= differ << (8 * distance);
      rows[row + distance] ^= differ;
    }
  };
  swap(0x00FF00FF00FF00FF, 1);
  swap(0x0000FFFF0000FFFF, 2);
  swap(0x00000000FFFFFFFF, 4);
  return rows;
}

}  // namespace cairn
