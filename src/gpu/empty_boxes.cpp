#include "gpu/empty_boxes.hpp"

#include "base/bits.hpp"

namespace cairn::gpu {
namespace {

std::uint64_t footprint_of(const Box& box) {
  const std::uint64_t rows = ~std::uint64_t{0} << (8 * box.min.z) & ~std::uint64_t{0} >> (56 - 8 * box.max.z);
  return rows & 0x0101010101010101 * bit_range(box.min.x, box.max.x);
}

bool is_vacant(const Occupancy& occupied, const Box& box) {
  std::uint64_t any = 0;
  for (int y = box.min.y; y <= box.max.y; ++y) any |= occupied[y];
  return (any & footprint_of(box)) == 0;
}

/// Grows a box greedily, one side at a time, until no side can move.
Box grown(const Occupancy& occupied, Vec3i cell) {
  Box box{cell, cell};
  for (unsigned moving = 63; moving != 0;) {
    for_each_bit(moving, [&](int side) {
      Box larger = box;
      int& plane = (side % 2 == 0 ? larger.min : larger.max)[side / 2];
      plane += side % 2 * 2 - 1;
      if (plane >= 0 && plane < 8 && is_vacant(occupied, larger)) {
        box = larger;
      } else {
        moving &= ~(1u << side);
      }
    });
  }
  return box;
}

}  // namespace

std::array<std::uint32_t, 512> empty_boxes(const Occupancy& occupied,
                                           const std::function<std::uint32_t(const Box&)>& describe) {
  std::array<std::uint32_t, 512> entries{};
  std::array<int, 512> volumes{};
  Occupancy done = occupied;
  // The search starts at the top, where a landscape has its largest empty boxes.
  for (int y = 7; y >= 0; --y) {
    while (~done[y] != 0) {
      const int bit = std::countr_one(done[y]);
      const Box box = grown(occupied, {bit % 8, y, bit / 8});
      const Vec3i size = box.max - box.min + 1;
      const int volume = size.x * size.y * size.z;
      const std::uint32_t entry = describe(box);
      for (int layer = box.min.y; layer <= box.max.y; ++layer) {
        done[layer] |= footprint_of(box);
        for_each_bit(footprint_of(box), [&](int within) {
          const int cell = 64 * layer + within;
          entries[cell] = volume > volumes[cell] ? entry : entries[cell];
          volumes[cell] = std::max(volumes[cell], volume);
        });
      }
    }
  }
  return entries;
}

}  // namespace cairn::gpu
