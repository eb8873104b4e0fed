#include "gpu/ray_tree.hpp"

#include "gpu/empty_boxes.hpp"
#include "gpu/ray_chunk.hpp"

namespace cairn::gpu {
namespace {

using Entries = std::array<std::uint32_t, kChildren>;

Result<void> write_node(Entries entries, Block& block, Heap& heap) {
  Occupancy occupied;
  occupied.fill(~std::uint64_t{0});
  const auto bit_of = [](Vec3i child) { return 8 * child.z + child.x; };
  for (int number = 0; number < kChildren; ++number) {
    if (entries[number] == 0) occupied[number / 16] ^= std::uint64_t{1} << bit_of(child_position(number));
  }
  const auto boxes = empty_boxes(occupied, pack_box);
  for (int number = 0; number < kChildren; ++number)
    entries[number] |= boxes[number / 16 * 64 + bit_of(child_position(number))];
  if (block.empty()) {
    CAIRN_ASSIGN(block, heap.allocate(entries.size()));
  }
  return heap.write(block.at, entries);
}

std::uint32_t leaf_entry(const Place& place) {
  if (place.role != Place::Role::leaf) return 0;
  return place.block.empty() ? place.notes[kEntryNote]
                             : make_entry(EntryKind::chunk, place.block.at / FreeList::kGrain);
}

Result<std::uint32_t> entry_for(Place& place, Heap& heap) {
  constexpr std::uint32_t kDouble = 1u << 29;
  if (place.role == Place::Role::split && (place.changed || place.index.empty())) {
    Entries entries{};
    for (int outer = 0; outer < 8; ++outer) {
      Place& child = (*place.children)[outer];
      for (int inner = 0; inner < 8; ++inner) {
        std::uint32_t& entry = entries[child_number(2 * Place::child_offset(outer) + Place::child_offset(inner))];
        if (child.role == Place::Role::split) {
          CAIRN_ASSIGN(entry, entry_for((*child.children)[inner], heap));
        } else if (leaf_entry(child) != 0) {
          entry = leaf_entry(child) | kDouble;
        }
      }
      child.changed = false;
    }
    CAIRN_TRY(write_node(entries, place.index, heap));
  }
  place.changed = false;
  return place.role == Place::Role::split ? make_entry(EntryKind::node, place.index.at / FreeList::kGrain)
                                          : leaf_entry(place);
}

}  // namespace

Result<std::uint32_t> update_ray_tree(ResidentCut& cut, Heap& heap) {
  if (!cut.index.empty() && std::ranges::none_of(cut.roots(), &Place::changed)) return cut.index.at;
  // If this fails half way, the next call must not take the old root to be valid.
  heap.release(cut.index);
  Entries entries{};
  for (int number = 0; number < kChildren; ++number) {
    CAIRN_ASSIGN(entries[number], entry_for(cut.roots()[number], heap));
  }
  CAIRN_TRY(write_node(entries, cut.index, heap));
  return cut.index.at;
}

}  // namespace cairn::gpu
