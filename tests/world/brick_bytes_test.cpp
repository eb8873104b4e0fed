// Bricks of materials have fast paths for building, counting, storing and collapsing. Each must give the same result as
// the general path.

#include "world/brick_bytes.hpp"

#include <gtest/gtest.h>

#include <random>

#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "render/reference_caster.hpp"
#include "store/chunk_codec.hpp"
#include "support/results.hpp"
#include "world/chunk_draft.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// The first few materials cover every form and opacity.
std::vector<Material> numbered_materials(std::size_t count) {
  std::vector<Material> all(count);
  for (std::size_t i = 0; i < count; ++i) {
    all[i].block = std::to_string(i);
    all[i].opacity = std::array{1.0f, 1.0f, 0.5f, 1.0f, 1.0f, 0.7f, 0.0f}[i % 7];
    all[i].form = std::array{Form::cube, Form::cube, Form::cube, Form::shaped, Form::slight}[i % 5];
  }
  return all;
}

/// Each brick has a random most common index, a random share of that, and a random number of others.
CellBytes random_places(std::mt19937& random, std::size_t entries) {
  const std::size_t common = random() % entries;
  const std::size_t share = std::array{0, 50, 80, 99, 100}[random() % 5];
  const std::size_t kinds = 1 + random() % entries;
  CellBytes places;
  for (std::uint8_t& place : places)
    place = static_cast<std::uint8_t>(random() % 100 < share ? common : random() % kinds);
  return places;
}

Blob joined_sections(const Sections& sections) {
  Blob all;
  for (const Blob& section : sections) put_bytes(all, section);
  return all;
}

void expect_same_voxels(const Chunk& a, const Chunk& b) {
  int wrong = 0;
  for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) { wrong += a.at(cell) != b.at(cell) ? 1 : 0; });
  EXPECT_EQ(wrong, 0);
  for (const Layer layer : {Layer::present, Layer::visible, Layer::opaque}) EXPECT_TRUE(a.mask(layer) == b.mask(layer));
}

void check_ways(std::mt19937& random, std::size_t count) {
  const MaterialNames names(std::make_shared<const MaterialList>(numbered_materials(count)));
  std::vector<Voxel> palette(2);  // Air twice, and the first material twice.
  for (std::uint32_t id = 0; id < count; ++id) palette.push_back(Voxel::of_material(id, (*names.table())[id]));
  palette.push_back(palette[2]);
  ChunkDraft assigned;
  ChunkDraft plain;
  TierCounts counts;
  for (int number = 0; number < kChildren; ++number) {
    const CellBytes places = random_places(random, palette.size());
    assigned.assign(number, places, palette);
    for (int cell = 0; cell < kBrickCells; ++cell) {
      plain.brick(number).set(cell, palette[places[cell]]);
      if (!palette[places[cell]].is_air()) ++counts.materials[palette[places[cell]].material_id()];
    }
  }
  const Chunk wanted = plain.finish();
  const Blob bytes = joined_sections(encode_chunk(wanted, names));
  for (const Chunk& chunk : {assigned.finish(), wanted}) {
    expect_same_voxels(chunk, wanted);
    EXPECT_EQ(must(counts_of(must(Index{}.with({{{0, 0, 0}, chunk}})))).materials, counts.materials);
    const auto fast = encode_material_chunk(chunk, names);
    EXPECT_TRUE(fast ? joined_sections(*fast) == bytes : count > 100);
  }
  expect_same_voxels(must(decode_chunk(bytes, names)), wanted);
}

TEST(BrickBytes, BuildingCountingAndStoringEqualTheGeneralWaysOnEveryInstructionSet) {
  std::mt19937 random(3);
  for_each_simd_target([&] {
    for (const std::size_t count : {1, 3, 12, 40, 253}) check_ways(random, count);
  });
}

TEST(BrickBytes, ParentsOfMaterialsAreThoseOfTheReferenceLadder) {
  std::mt19937 random(4);
  VoxelModel model{.materials = numbered_materials(9)};
  for_each_cell({{-2, -1, -1}, {1, 1, 1}}, [&](Vec3i brick) {
    const CellBytes places = random_places(random, 1 + model.materials.size());
    for (int cell = 0; cell < kBrickCells; ++cell) {
      const std::uint32_t id = places[cell];
      if (id < model.materials.size())
        model.set(brick * kBrickSize + cell_position(cell), Voxel::of_material(id, model.materials[id]));
    }
  });
  for_each_simd_target([&] {
    const WorldState state = laddered(model);
    for (int tier = 1; tier < std::ssize(state.tiers); ++tier) {
      EXPECT_TRUE(VoxelModel::of(state, tier).voxels ==
                  reference_collapse(TierModel::of(state, tier - 1), state.lod_rule).cells.voxels)
          << tier;
    }
  });
}

}  // namespace
}  // namespace cairn
