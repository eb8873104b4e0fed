// Writes a few cells of a chunk. The bricks that they miss are copied in runs, and the summary is updated in place.

#include <vector>

#include "world/brick_draft.hpp"
#include "world/chunk.hpp"

namespace cairn {

Chunk Chunk::patched(std::span<Write> writes) const {
  constexpr std::size_t kUsualGrowth = 24;
  std::vector<std::uint64_t> words;
  words.reserve(kFirstRecord + memory_bytes() / sizeof(std::uint64_t) +
                kUsualGrowth * std::min<std::size_t>(writes.size(), kChildren));
  words.resize(kFirstRecord);

  // Records lie in the order of their bricks, so those between two written bricks are contiguous.
  int copied = 0;
  const auto copy_until = [&](int end) {
    std::uint64_t first = 0;
    int last = 0;
    for (; copied < end; ++copied) {
      const std::uint64_t entry = is_uniform() ? uniform_.bits() : words_[copied];
      words[copied] = entry;
      if (entry >> 32 == 0) continue;
      if (first == 0) first = entry >> 32;
      words[copied] += (words.size() - first) << 32;
      last = copied;
    }
    if (first == 0) return;
    const auto record = brick(last).record();
    words.insert(words.end(), words_.get() + first, record.data() + record.size());
  };

  Box box = bounds();
  int voxels = voxel_count();
  bool may_shrink = false;
  bool is_changed = false;
  bool any_uncolored = has_uncolored();
  for (auto write = writes.begin(); write != writes.end();) {
    const auto number = static_cast<int>(write->number / kBrickCells);
    BrickDraft draft(brick(number));
    bool is_brick_changed = false;
    for (; write != writes.end() && std::cmp_equal(write->number / kBrickCells, number); ++write) {
      const auto cell = static_cast<int>(write->number % kBrickCells);
      const Voxel voxel = write->voxel;
      const Voxel old = draft.at(cell);
      if (old == voxel || (old.is_derived() && voxel.is_uncolored())) continue;
      draft.set(cell, voxel);
      write->voxel = old;
      is_brick_changed = true;
      any_uncolored |= voxel.is_uncolored();
      voxels += (old.is_air() ? 1 : 0) - (voxel.is_air() ? 1 : 0);
      const Vec3i position = child_position(number) * kBrickSize + cell_position(cell);
      if (old.is_air()) box = box.joined({position, position});
      if (voxel.is_air()) may_shrink |= !Box{box.min + 1, box.max - 1}.contains(position);
    }
    if (!is_brick_changed) continue;
    is_changed = true;
    copy_until(number);
    const std::uint64_t offset = words.size();
    const Voxel fill = draft.encode(words);
    words[copied++] = (words.size() > offset ? offset << 32 : 0) | fill.bits();
  }
  if (!is_changed) return *this;
  copy_until(kChildren);

  // A side of the bounds can only move if fewer voxels are left than would fill the bounds without it.
  const Vec3i size = box.max - box.min + 1;
  const int volume = size.x * size.y * size.z;
  if (may_shrink && voxels <= volume - volume / std::max({size.x, size.y, size.z})) return of_words(words);
  Summary totals{.voxels = static_cast<std::uint16_t>(voxels), .has_uncolored = any_uncolored};
  for (int axis = 0; axis < 3; ++axis) {
    totals.min[axis] = static_cast<std::uint8_t>(box.min[axis]);
    totals.max[axis] = static_cast<std::uint8_t>(box.max[axis]);
  }
  return of_words(words, totals);
}

}  // namespace cairn
