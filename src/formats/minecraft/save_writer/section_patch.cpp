#include "formats/minecraft/save_writer/section_patch.hpp"

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "formats/minecraft/data_translation.hpp"
#include "formats/minecraft/game_version.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/save_writer/chunk_layout.hpp"

namespace cairn::minecraft {

NbtValue packed_longs(std::span<const std::uint16_t> numbers, int bits, Packing packing) {
  std::vector<std::uint64_t> longs(longs_needed(numbers.size(), bits, packing));
  std::size_t at = 0;
  for (const std::uint64_t number : numbers) {
    if (packing == Packing::padded && at % 64 + bits > 64) at += 64 - at % 64;
    longs[at / 64] |= number << at % 64;
    if (at % 64 + bits > 64) longs[at / 64 + 1] |= number >> 1 >> (63 - at % 64);
    at += bits;
  }
  return NbtValue::of_array(NbtType::long_array, {longs.begin(), longs.end()});
}

void SectionPatch::add_entry(NbtValue entry, BlockState state) {
  places_.try_emplace(state.text(), entries_.size());
  entries_.push_back(std::move(entry));
  modernize(state, data_version_);
  states_.push_back(state.is_air() ? "" : state.text());
}

Result<SectionPatch> SectionPatch::of(const Nbt& section, int data_version) {
  SectionPatch patch;
  patch.data_version_ = data_version;
  const Nbt& container = section["block_states"];
  for (const Nbt& entry : container.exists() ? container["palette"] : section["Palette"]) {
    if (patch.entries_.size() == std::size_t{2} * kSectionCells)
      return fail(ErrorCode::damaged, "a palette is far too long");
    CAIRN_ASSIGN(BlockState state, entry_text(entry).and_then(parse_entry));
    CAIRN_ASSIGN(NbtValue tag, NbtValue::of(entry));
    if (tag.type != NbtType::compound) {
      // This is how a list of compounds holds a string.
      NbtValue wrapper = NbtValue::compound();
      wrapper.set("", std::move(tag));
      tag = std::move(wrapper);
    }
    patch.add_entry(std::move(tag), std::move(state));
  }
  if (patch.entries_.empty()) patch.place_of({"minecraft:air", {}});
  if (patch.entries_.size() == 1) return patch;
  CAIRN_TRY(unpack_blocks((container.exists() ? container["data"] : section["BlockStates"]).array(NbtType::long_array),
                          patch.entries_.size(), patch.cells_));
  return patch;
}

std::uint16_t SectionPatch::place_of(const BlockState& state) {
  if (const auto known = places_.find(state.text()); known != places_.end()) return known->second;
  add_entry(block_state_tag(state, data_version_), state);
  return static_cast<std::uint16_t>(entries_.size() - 1);
}

void SectionPatch::write(NbtValue& section) const {
  std::vector<bool> is_used(entries_.size());
  for (const std::uint16_t place : cells_) is_used[place] = true;
  std::vector<NbtValue> palette;
  std::vector<std::uint16_t> renumbered(entries_.size());
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    renumbered[place] = static_cast<std::uint16_t>(palette.size());
    if (is_used[place]) palette.push_back(entries_[place]);
  }
  SectionCells cells;
  std::ranges::transform(cells_, cells.begin(), [&](std::uint16_t place) { return renumbered[place]; });
  const std::size_t size = palette.size();
  NbtValue data = packed_longs(cells, bits_for_blocks(size),
                               data_version_ >= kFirstVersionWithPadding ? Packing::padded : Packing::spanning);
  if (data_version_ < kFirstVersionWithoutLevel && !section["block_states"].exists()) {
    section.set("Palette", NbtValue::of_list(std::move(palette)));
    section.set("BlockStates", std::move(data));
    return;
  }
  NbtValue& container = section.set("block_states", NbtValue::compound());
  container.set("palette", NbtValue::of_list(std::move(palette)));
  if (size > 1) container.set("data", std::move(data));
}

}  // namespace cairn::minecraft
