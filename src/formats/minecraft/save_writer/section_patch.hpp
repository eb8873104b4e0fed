#pragma once

#include <map>

#include "blocks/block_state.hpp"
#include "formats/minecraft/section.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {

/// Packs numbers into the longs of an NBT array.
NbtValue packed_longs(std::span<const std::uint16_t> numbers, int bits, Packing packing);

/// The blocks of one section of a chunk, unpacked so that they can be changed. The palette's entries keep their tags.
class SectionPatch {
 public:
  /// `section` may be missing, or hold only light, and is then all air.
  static Result<SectionPatch> of(const Nbt& section, int data_version);

  /// Returns the state of a cell under today's name, as a `Material` has it. It is empty for air.
  const std::string& state_at(Vec3i cell) const { return states_[cells_[cell_index(cell)]]; }

  /// Returns the place in the palette of a state that is under the name of the chunk's version. It adds one if need be.
  std::uint16_t place_of(const BlockState& state);
  const std::string& state(std::uint16_t place) const { return states_[place]; }

  void set(Vec3i cell, std::uint16_t place) { cells_[cell_index(cell)] = place; }

  /// Replaces the blocks of `section`, with only the entries that are in use.
  void write(NbtValue& section) const;

 private:
  static int cell_index(Vec3i cell) { return (cell.y & 15) << 8 | (cell.z & 15) << 4 | (cell.x & 15); }

  void add_entry(NbtValue entry, BlockState state);

  int data_version_ = 0;
  SectionCells cells_{};
  std::vector<NbtValue> entries_;
  std::vector<std::string> states_;
  std::map<std::string, std::uint16_t, std::less<>> places_;  // By the text of the state in the chunk's version.
};

}  // namespace cairn::minecraft
