#include "query/distance_records.hpp"

#include <gtest/gtest.h>

#include <random>

#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

constexpr Vec3i kRecordBlock{4, 2, 4};

/// The scalar reference: grows a cube of blocks until it holds one of `cells`. With a `layer`, it is a square in that.
int empty_side(std::span<const Vec3i> cells, Vec3i block, int octant, std::optional<int> layer) {
  const Vec3i ahead = 1 - 2 * Vec3i(octant & 1, octant >> 1 & 1, octant >> 2);
  int side = layer ? 8 : 15;
  for (const Vec3i cell : cells) {
    const Vec3i steps = (cell / kRecordBlock - block) * ahead;
    if (layer && cell.y != 2 * block.y + *layer) continue;
    if (std::min({steps.x, steps.y, steps.z}) >= 0) side = std::min(side, std::max({steps.x, steps.y, steps.z}));
  }
  return side;
}

TEST(DistanceRecords, HoldTheLargestEmptyCubesAndSquares) {
  std::mt19937 random(1);
  for (const int count : {1, 6, 60, 600}) {
    std::vector<Vec3i> cells(count);
    ChunkDraft draft;
    for (Vec3i& cell : cells) {
      const auto bits = static_cast<int>(random() >> 8);
      cell = Vec3i(bits, bits >> 5, bits >> 10) & 31;
      draft.set(cell, Voxel::uncolored());
    }
    DistanceRecords records(0);
    const std::uint32_t* words = records.words() + records.place_of(draft.finish(), {}, 0).value_or(0);
    for_each_cell({Vec3i(0), 31 / kRecordBlock}, [&](Vec3i block) {
      std::uint32_t expected = 0;
      for (int octant = 0; octant < 8; ++octant) {
        int side = empty_side(cells, block, octant, {});
        if (side == 0) side = std::max(empty_side(cells, block, octant, 0), empty_side(cells, block, octant, 1));
        expected |= static_cast<std::uint32_t>(side) << (4 * octant);
      }
      ASSERT_EQ(words[2 * (64 * block.y + 8 * block.z + block.x) + 1], expected) << count;
    });
  }
}

}  // namespace
}  // namespace cairn
