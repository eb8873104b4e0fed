#pragma once

// The definitions that the chunk encoder and decoder share. docs/cairn-file.md specifies the format.

#include <array>

#include "world/mask.hpp"
#include "world/voxel.hpp"

namespace cairn {

/// Says which cells of an 8x8x8 block are solid, and which of those are *listed* with a value of their own. The others
/// hold the block's default value, its *ground*.
enum class BlockKind : std::uint8_t { air, all_ground, only_ground, only_listed, mixed };

/// The kind of a value. From `Voxel::kFaintest` up, it is a colour with that opacity.
enum ValueKind : std::uint8_t {  // NOLINT(performance-enum-size)
  uncolored_kind = 1,
  derived_kind = 2,
  material_kind = 3,
  echo_kind = 4,  ///< Derived, with the colour of the value before it in its column.
};

enum class PayloadMode : std::uint8_t { palette, differences };
inline constexpr std::size_t kMaxPalette = 256;

using BlockMasks = std::array<BrickMask, kChildren>;

/// Returns the number of the block at position `turn` of the coding order: stack by stack, each from the top down.
constexpr int block_in_turn(int turn) { return (3 - turn % 4) * 16 + turn / 4; }

/// Calls `visit(cell)` for each member, column by column, and in each from the top down.
template <typename Visit>
void for_each_downward(const BrickMask& cells, Visit&& visit) {
  BrickMask flipped = cells;
  for (std::uint64_t& word : flipped.words) {
    word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
  }
  flipped.for_each([&](int cell) { visit(cell ^ 7); });
}

/// Returns a block's solid cells that touch air within the chunk. They predict the listed cells, because in most worlds
/// only the surface has colours.
inline BrickMask open_cells(const BlockMasks& solid, int number) {
  constexpr std::uint64_t kLowest = 0x0101010101010101;
  constexpr BrickMask kOutside = BrickMask::all();
  const auto beside = [&](Face face) -> const auto& {
    const Vec3i place = child_position(number) + normal(face);
    return Box{Vec3i(0), Vec3i(3)}.contains(place) ? solid[child_number(place)].words : kOutside.words;
  };
  const auto& own = solid[number].words;
  const auto& left = beside(Face::negative_x);
  const auto& right = beside(Face::positive_x);
  const auto& under = beside(Face::negative_y);
  const auto& over = beside(Face::positive_y);
  BrickMask open;
  for (int z = 0; z < kBrickSize; ++z) {
    const std::uint64_t word = own[z];
    std::uint64_t buried = (word << 8 | left[z] >> 56) & (word >> 8 | right[z] << 56);
    buried &= (word << 1 & ~kLowest) | (under[z] >> 7 & kLowest);
    buried &= (word >> 1 & ~(kLowest << 7)) | (over[z] & kLowest) << 7;
    buried &= z > 0 ? own[z - 1] : beside(Face::negative_z)[7];
    buried &= z < 7 ? own[z + 1] : beside(Face::positive_z)[0];
    open.words[z] = word & ~buried;
  }
  return open;
}

constexpr BrickMask toggled(const BrickMask& mask, const BrickMask& by) { return (mask | by) & ~(mask & by); }

/// Whether the low 24 bits of a voxel are its colour.
constexpr bool has_own_color(Voxel voxel) { return voxel.is_colored() || voxel.is_derived(); }

constexpr std::uint32_t payload_of(Color color) { return color.r | color.g << 8 | color.b << 16; }

constexpr Color color_of_payload(std::uint32_t payload) {
  return {static_cast<std::uint8_t>(payload), static_cast<std::uint8_t>(payload >> 8),
          static_cast<std::uint8_t>(payload >> 16)};
}

/// The latest value in each of the 64 columns of a stack of blocks, for `echo_kind`.
using Echoes = std::array<Voxel, 64>;

constexpr Voxel echo_of(Voxel before) {
  return has_own_color(before) ? Voxel::derived(color_of_payload(before.bits())) : Voxel{};
}

}  // namespace cairn
