#include "formats/minecraft/section.hpp"

#include "formats/minecraft/nbt.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint64_t kEachByte = 0x0101010101010101;

/// A brick's places in the palette, by `cell_number`: a word for each column.
using BrickBytes = std::array<std::uint64_t, 64>;

std::uint8_t byte_at(const BrickBytes& bytes, int cell) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data())[cell];
}

BrickBytes brick_bytes(const std::array<std::uint8_t, kSectionCells>& section, Vec3i first) {
  BrickBytes bytes;
  for (std::size_t z = 0; z < kBrickSize; ++z) {
    std::array<std::uint64_t, kBrickSize> rows;
    for (std::size_t y = 0; y < kBrickSize; ++y) {
      std::memcpy(&rows[y], &section[256 * (first.y + y) + 16 * (first.z + z) + first.x], kBrickSize);
    }
    std::ranges::copy(transpose_bytes(rows), &bytes[kBrickSize * z]);
  }
  return bytes;
}

BrickMask cells_equal_to(const BrickBytes& bytes, std::uint8_t value) {
  constexpr std::uint64_t kLowBits = 0x7F * kEachByte;
  BrickMask equal;
  for (std::size_t z = 0; z < kBrickSize; ++z) {
    // Each column's answers go to its own bit of every byte, and are then turned to lie in its own byte.
    std::uint64_t word = 0;
    for (std::size_t x = 0; x < kBrickSize; ++x) {
      const std::uint64_t differ = bytes[kBrickSize * z + x] ^ (value * kEachByte);
      word |= ~(((differ & kLowBits) + kLowBits) | differ | kLowBits) >> (7 - x);
    }
    equal.words[z] = transpose_bits(word);
  }
  return equal;
}

/// The commonest block among cells spread through the brick. A poor choice only costs memory.
std::uint8_t likely_fill(const BrickBytes& bytes, std::span<const Voxel> palette) {
  constexpr int kSamples = 32;
  constexpr int kStride = 83;
  std::array<std::uint8_t, 256> votes{};
  std::uint8_t best = byte_at(bytes, 0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const std::uint8_t place = byte_at(bytes, sample * kStride % kBrickCells);
    votes[place] = static_cast<std::uint8_t>(votes[place] + (palette[place].is_air() ? 0 : 1));
    best = votes[place] > votes[best] ? place : best;
  }
  return best;
}

void put_brick(ChunkDraft& draft, int number, const BrickBytes& bytes, std::span<const Voxel> palette) {
  const std::uint8_t fill = likely_fill(bytes, palette);
  BrickMask done = cells_equal_to(bytes, fill);
  if (!palette[fill].is_air()) draft.fill(number, done, palette[fill]);
  for (std::size_t place = 0; place < palette.size() && done != BrickMask::all(); ++place) {
    if (palette[place].is_air() && place != fill) done |= cells_equal_to(bytes, static_cast<std::uint8_t>(place));
  }
  if (done == BrickMask::all()) return;
  BrickDraft& brick = draft.brick(number);
  (~done).for_each([&](int cell) { brick.set(cell, palette[byte_at(bytes, cell)]); });
}

template <int Bits>
void unpack_padded(const std::uint8_t* longs, std::span<std::uint16_t> out) {
  constexpr std::size_t kPerLong = 64 / Bits;
  const auto spread = [&](std::size_t first, std::size_t count) {
    const auto word = big_endian<std::uint64_t>(longs + first / kPerLong * 8);
    for (std::size_t i = 0; i < count; ++i) out[first + i] = word >> (i * Bits) & ((1u << Bits) - 1);
  };
  std::size_t first = 0;
  for (; first + kPerLong <= out.size(); first += kPerLong) spread(first, kPerLong);
  if (first < out.size()) spread(first, out.size() - first);
}

}  // namespace

std::size_t longs_needed(std::size_t count, int bits, Packing packing) {
  const std::size_t per_long = 64 / bits;
  return packing == Packing::spanning ? (count * bits + 63) / 64 : (count + per_long - 1) / per_long;
}

void unpack(Bytes longs, int bits, Packing packing, std::span<std::uint16_t> out) {
  // Nearly all sections have one of these two.
  if (bits == 4 || (bits == 5 && packing == Packing::padded)) {
    (bits == 4 ? unpack_padded<4> : unpack_padded<5>)(longs.data(), out);
    return;
  }
  const std::uint8_t* next = longs.data();
  std::uint64_t word = 0;
  int left = 0;
  for (std::uint16_t& number : out) {
    std::uint64_t value = word;
    if (left >= bits) {
      word >>= bits;
      left -= bits;
    } else {
      const int carried = packing == Packing::spanning ? left : 0;
      word = big_endian<std::uint64_t>(next);
      next += 8;
      value = (carried != 0 ? value : 0) | word << carried;
      word >>= bits - carried;
      left = 64 - (bits - carried);
    }
    number = static_cast<std::uint16_t>(value & ((1u << bits) - 1));
  }
}

void clear_section(ChunkDraft& draft, Vec3i corner, Voxel voxel) {
  for_each_cell({Vec3i(0), Vec3i(1)},
                [&](Vec3i part) { draft.fill(brick_number(corner + part * kBrickSize), BrickMask::all(), voxel); });
}

void put_section(ChunkDraft& draft, Vec3i corner, const SectionCells& cells, std::span<const Voxel> palette) {
  clear_section(draft, corner, palette.size() == 1 ? palette[0] : Voxel{});
  if (palette.size() == 1) return;
  if (palette.size() > 256) {
    for (int cell = 0; cell < kSectionCells; ++cell) draft.set(corner + section_position(cell), palette[cells[cell]]);
    return;
  }
  std::array<std::uint8_t, kSectionCells> bytes;
  std::ranges::transform(cells, bytes.begin(), [](std::uint16_t place) { return static_cast<std::uint8_t>(place); });
  for_each_cell({Vec3i(0), Vec3i(1)}, [&](Vec3i part) {
    put_brick(draft, brick_number(corner + part * kBrickSize), brick_bytes(bytes, part * kBrickSize), palette);
  });
}

}  // namespace cairn::minecraft
