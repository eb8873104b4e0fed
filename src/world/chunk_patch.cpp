// Writes a few cells of a chunk. The bricks that they miss are copied in runs, and the summary is updated in place.

#include <vector>

#include <utility>
#include "world/brick_draft.hpp"
#include "world/chunk.hpp"

namespace cairn {
namespace {

/// What a chunk's summary has become, as far as the writes tell.
struct PatchTally {
  Box box;  ///< It only grows.
  int voxels = 0;
  bool has_uncolored = false;
  bool touched_side = false;

  /// Makes the writes to one brick, and returns whether any changed it.
  bool write(std::span<Chunk::Write> writes, BrickDraft& draft) {
    bool is_changed = false;
    for (Chunk::Write& each : writes) {
      const auto cell = static_cast<int>(each.number % kBrickCells);
      const Voxel voxel = each.voxel;
      const Voxel old = draft.at(cell);
      if (old == voxel || (old.is_derived() && voxel.is_uncolored())) continue;
      draft.set(cell, voxel);
      each.voxel = old;
      is_changed = true;
      has_uncolored |= voxel.is_uncolored();
      voxels += (old.is_air() ? 1 : 0) - (voxel.is_air() ? 1 : 0);
      const Vec3i position =
          child_position(static_cast<int>(each.number / kBrickCells)) * kBrickSize + cell_position(cell);
      if (old.is_air()) box = box.joined({position, position});
      if (voxel.is_air()) touched_side |= !Box{box.min + 1, box.max - 1}.contains(position);
    }
    return is_changed;
  }

  /// A side of the bounds can only move if fewer voxels are left than would fill the bounds without it.
  bool may_shrink() const {
    const Vec3i size = box.max - box.min + 1;
    const int volume = size.x * size.y * size.z;
    return touched_side && voxels <= volume - volume / std::max({size.x, size.y, size.z});
  }
};

}  // namespace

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

  PatchTally tally{bounds(), voxel_count(), has_uncolored()};
  bool is_changed = false;
  while (!writes.empty()) {
    const auto number = static_cast<int>(writes.front().number / kBrickCells);
    std::size_t count = 1;
    while (count < writes.size() && std::cmp_equal(writes[count].number / kBrickCells, number)) ++count;
    BrickDraft draft(brick(number));
    if (!tally.write(std::exchange(writes, writes.subspan(count)).first(count), draft)) continue;
    is_changed = true;
    copy_until(number);
    const std::uint64_t offset = words.size();
    const Voxel fill = draft.encode(words);
    words[copied++] = (words.size() > offset ? offset << 32 : 0) | fill.bits();
  }
  if (!is_changed) return *this;
  copy_until(kChildren);

  if (tally.may_shrink()) return of_words(words);
  Summary totals{.voxels = static_cast<std::uint16_t>(tally.voxels), .has_uncolored = tally.has_uncolored};
  for (int axis = 0; axis < 3; ++axis) {
    totals.min[axis] = static_cast<std::uint8_t>(tally.box.min[axis]);
    totals.max[axis] = static_cast<std::uint8_t>(tally.box.max[axis]);
  }
  return of_words(words, totals);
}

}  // namespace cairn
