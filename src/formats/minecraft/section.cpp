#include "formats/minecraft/section.hpp"

#include "base/error.hpp"
#include "nbt/nbt.hpp"
#include "world/brick_bytes.hpp"

namespace cairn::minecraft {
namespace {

/// The brick of a section that starts at `first`, with X and Y swapped into the order of `cell_number`.
CellBytes brick_bytes(const std::array<std::uint8_t, kSectionCells>& section, Vec3i first) {
  CellBytes bytes;
  for (std::size_t z = 0; z < kBrickSize; ++z) {
    std::array<std::uint64_t, kBrickSize> rows;
    for (std::size_t y = 0; y < kBrickSize; ++y) {
      std::memcpy(&rows[y], &section[256 * (first.y + y) + 16 * (first.z + z) + first.x], kBrickSize);
    }
    std::memcpy(&bytes[64 * z], transpose_bytes(rows).data(), 64);
  }
  return bytes;
}

void unpack_nibbles(const std::uint8_t* longs, std::uint16_t* out) {
  std::array<std::uint64_t, kSectionCells / 16> words;
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = big_endian<std::uint64_t>(longs + 8 * i);
  const auto* pairs = reinterpret_cast<const std::uint8_t*>(words.data());
  for (std::size_t i = 0; i < sizeof words; ++i) {
    out[2 * i] = pairs[i] & 15;
    out[2 * i + 1] = pairs[i] >> 4;
  }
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
  // Nearly all sections use one of these two widths.
  if (bits == 4 && out.size() == kSectionCells) {
    unpack_nibbles(longs.data(), out.data());
    return;
  }
  if (bits == 5 && packing == Packing::padded) {
    unpack_padded<5>(longs.data(), out);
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

Result<void> unpack_blocks(Bytes longs, std::size_t palette_size, SectionCells& cells) {
  if (palette_size > std::size_t{2} * kSectionCells) return fail(ErrorCode::damaged, "a palette is far too long");
  const int bits = bits_for_blocks(palette_size);
  // The length tells the two packings apart wherever they differ.
  const bool is_padded = longs.size() == 8 * longs_needed(kSectionCells, bits, Packing::padded);
  if (!is_padded && longs.size() != 8 * longs_needed(kSectionCells, bits, Packing::spanning)) {
    return fail(ErrorCode::damaged, "a section has {} longs for a palette of {}", longs.size() / 8, palette_size);
  }
  unpack(longs, bits, is_padded ? Packing::padded : Packing::spanning, cells);
  std::int16_t highest = 0;
  for (const std::uint16_t place : cells) highest = std::max(highest, static_cast<std::int16_t>(place));
  if (std::cmp_greater_equal(highest, palette_size)) {
    return fail(ErrorCode::damaged, "a section uses entry {} of a palette of {}", highest, palette_size);
  }
  return {};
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
    draft.assign(brick_number(corner + part * kBrickSize), brick_bytes(bytes, part * kBrickSize), palette);
  });
}

}  // namespace cairn::minecraft
