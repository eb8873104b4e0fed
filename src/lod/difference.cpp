#include "lod/difference.hpp"

#include "world/brick_draft.hpp"
#include "world/looks.hpp"

namespace cairn {

bool stored_alike(const Brick& a, const Brick& b) {
  if (a.fill() != b.fill() || a.is_uniform() != b.is_uniform()) return false;
  return a.is_uniform() || std::ranges::equal(a.record(), b.record());
}

BrickMask differing_cells(const Brick& a, const Brick& b) {
  const BrickMask both = a.mask() & b.mask();
  const BrickMask detail = both & (a.detail() | b.detail());
  BrickMask cells = (a.mask() | b.mask()) & ~(a.fill() == b.fill() ? both : detail);
  if (detail.none()) return cells;
  const BrickDraft first(a);
  const BrickDraft second(b);
  detail.for_each([&](int cell) {
    if (first.at(cell) != second.at(cell)) cells.set(cell);
  });
  return cells;
}

Box difference(const Chunk& a, const Chunk& b, BrickSet bricks) {
  Box box;
  if (a.is_same(b)) return box;
  for_each_bit(bricks, [&](int number) {
    const Vec3i corner = child_position(number) * kBrickSize;
    if (box.contains({corner, corner + (kBrickSize - 1)}) || stored_alike(a.brick(number), b.brick(number))) return;
    box = box.joined(moved(bounds_of(differing_cells(a.brick(number), b.brick(number))), corner));
  });
  for (int channel = 0; channel < Looks::kChannels && (a.has_looks() || b.has_looks()); ++channel)
    box = box.joined(difference(a.look(channel), b.look(channel), bricks));
  return box;
}

}  // namespace cairn
