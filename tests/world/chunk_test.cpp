#include <gtest/gtest.h>

#include <random>

#include "support/results.hpp"
#include "support/voxel_model.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

/// Air, each kind of solid, or one of `colors` colours.
Voxel random_voxel(std::mt19937& random, std::uint32_t colors) {
  switch (random() % 10) {
    case 0: return {};
    case 1: return Voxel::uncolored();
    case 2: return Voxel::of_material(1, {.opacity = 0});
    case 3: return Voxel::of_material(2, {.opacity = 0.5});
    case 4: return Voxel::colored({1, 2, 3}, 100);
    default: return Voxel::from_bits(0xFF000000 | static_cast<std::uint32_t>(random() % colors));
  }
}

Box random_box_in_chunk(std::mt19937& random) {
  const auto corner = [&] { return Vec3i(random() % 32, random() % 32, random() % 32); };
  return Box::between(corner(), corner());
}

void expect_chunk_holds(const Chunk& chunk, const VoxelModel& model) {
  const std::array masks{chunk.mask(Layer::present), chunk.mask(Layer::visible), chunk.mask(Layer::opaque)};
  Box bounds;
  int wrong = 0;
  for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) {
    const Voxel expected = model.at(cell);
    if (chunk.at(cell) != expected) ++wrong;
    if (!expected.is_air()) bounds = bounds.joined({cell, cell});
    for (const Layer layer : {Layer::present, Layer::visible, Layer::opaque}) {
      const std::uint32_t column = masks[static_cast<int>(layer)].words[column_number(cell.x, cell.z)];
      if (((column >> cell.y & 1) != 0) != expected.in(layer)) ++wrong;
      if (cell.y == 0 && column != chunk.column(cell.x, cell.z, layer)) ++wrong;
    }
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(chunk.bounds(), bounds);
  EXPECT_EQ(chunk.voxel_count(), std::ssize(model.voxels));
}

TEST(Chunk, RandomFillsAndSetsEqualAPlainModelAtEveryPaletteSize) {
  std::mt19937 random(1);
  for (const std::uint32_t colors : {1u, 3u, 40u, 300u, 1u << 24}) {
    VoxelModel model;
    Chunk chunk;
    for (int round = 0; round < 6; ++round) {
      ChunkDraft draft(chunk);
      const Box filled = random_box_in_chunk(random);
      const Voxel fill = random_voxel(random, colors);
      draft.fill(box_mask(filled), fill);
      model.fill(filled, fill);
      for_each_cell(random_box_in_chunk(random), [&](Vec3i cell) {
        const Voxel voxel = random_voxel(random, colors);
        draft.set(cell, voxel);
        model.set(cell, voxel);
      });
      chunk = draft.finish();
      expect_chunk_holds(chunk, model);
    }
  }
}

TEST(Chunk, OneValueThroughoutTakesNoMemory) {
  const Voxel black = Voxel::colored({0, 0, 0});
  ChunkDraft draft;
  for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) { draft.set(cell, black); });
  const Chunk chunk = draft.finish();
  EXPECT_TRUE(chunk.is_uniform());
  EXPECT_EQ(chunk.uniform(), black);
  EXPECT_EQ(chunk.memory_bytes(), 0);
}

TEST(Chunk, ChangingADraftLeavesItsBaseAlone) {
  ChunkDraft first;
  first.set({1, 2, 3}, Voxel::uncolored());
  const Chunk base = first.finish();
  ChunkDraft second(base);
  second.set({1, 2, 3}, {});
  EXPECT_TRUE(second.finish().is_air());
  EXPECT_EQ(base.at({1, 2, 3}), Voxel::uncolored());
}

}  // namespace
}  // namespace cairn
