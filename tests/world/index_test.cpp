#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "support/fake_source.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"
#include "world/chunk_draft.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

/// Picks a coordinate near the origin, at any distance from it, or at the end of the range.
int pick_chunk_coordinate() {
  const int reach = 1 << *rc::gen::element(0, 0, 1, 1, 3, 7, 26);
  const int anywhere = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(-reach, reach));
  return *rc::gen::element(anywhere, anywhere, -reach, reach - 1);
}

/// Changes a few chunks, in `model` too.
std::vector<PlacedChunk> pick_changes(const Index& index, VoxelModel& model) {
  std::vector<PlacedChunk> changes;
  const std::vector<Vec3i> existing = must(index.chunks_in());
  for (int left = *rc::gen::element(1, 2, 5); left > 0; --left) {
    const bool reuse = !existing.empty() && *rc::gen::arbitrary<bool>();
    const Vec3i place = reuse ? existing[*rc::gen::inRange<std::size_t>(0, existing.size())]
                              : Vec3i{pick_chunk_coordinate(), pick_chunk_coordinate(), pick_chunk_coordinate()};
    std::erase_if(model.voxels, [&](const auto& entry) { return chunk_of(entry.first) == place; });
    ChunkDraft draft;
    for (int voxels = *rc::gen::element(0, 1, 3); voxels > 0; --voxels) {
      const auto bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
      const Vec3i cell = place * kChunkSize + Vec3i(bits & 31, bits >> 5 & 31, bits >> 10 & 31);
      draft.set(cell, Voxel::from_bits(bits | 0xFF000000));
      model.set(cell, Voxel::from_bits(bits | 0xFF000000));
    }
    changes.push_back({place, draft.finish()});
  }
  return changes;
}

bool index_holds(const Index& index, const VoxelModel& model) {
  Box bounds;
  for (const auto& [cell, voxel] : model.voxels) bounds = bounds.joined({cell, cell});
  return VoxelModel::of({.tiers = {index}}).voxels == model.voxels && index.bounds() == bounds &&
         index.voxel_count() == model.voxels.size();
}

TEST(Index, RandomChangesEqualAPlainModelAndLeaveOldTreesAndOtherChunksAlone) {
  const auto property = [] {
    std::vector<std::pair<Index, VoxelModel>> history(1);
    for (int step = 0; step < 8; ++step) {
      auto [before, model] = history.back();
      const std::vector<PlacedChunk> changes = pick_changes(before, model);
      const Index after = must(before.with(changes));
      for (const Vec3i place : must(before.chunks_in())) {
        if (std::ranges::count(changes, place, &PlacedChunk::index) != 0) continue;
        RC_ASSERT(must(after.chunk(place)).is_same(must(before.chunk(place))));
      }
      history.emplace_back(after, model);
    }
    for (const auto& [index, model] : history) RC_ASSERT(index_holds(index, model));
  };
  rc::detail::TestListenerAdapter quiet;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{},
                                                rc::detail::TestParams{.seed = 3, .maxSuccess = 60}, quiet,
                                                std::unordered_map<std::string, rc::detail::Reproduce>{});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// Returns a cube of 512 voxels a side, from -256.
Index uniform_cube() {
  std::vector<PlacedChunk> chunks;
  for_each_cell({Vec3i(-8), Vec3i(7)}, [&](Vec3i place) { chunks.push_back({place, Chunk(Voxel::uncolored())}); });
  return must(Index{}.with(chunks));
}

TEST(Index, UniformChunksMergeIntoUniformNodes) {
  const Index cube = uniform_cube();
  EXPECT_EQ(cube.voxel_count(), 512 * 512 * 512);
  EXPECT_EQ(cube.bounds(), (Box{Vec3i(-256), Vec3i(255)}));
  EXPECT_EQ(must(cube.leaf({-3, 2, 7})).level, 1);
  EXPECT_LT(cube.memory_bytes(), 8192);
  EXPECT_EQ(must(ColumnReader(cube).run_top({0, -256, 0})), 255);
}

TEST(Index, AUniformNodeSplitsForAChangeAndMergesWhenItIsUndone) {
  const Index cube = uniform_cube();
  const Index dug = must(cube.with({{{-3, 2, 7}, Chunk()}}));
  EXPECT_EQ(dug.voxel_count(), cube.voxel_count() - kChunkCells);
  EXPECT_TRUE(must(dug.chunk({-3, 2, 7})).is_air());
  EXPECT_EQ(must(dug.chunk({-3, 2, 6})).uniform(), Voxel::uncolored());
  EXPECT_EQ(must(must(dug.with({{{-3, 2, 7}, Chunk(Voxel::uncolored())}})).leaf({-3, 2, 7})).level, 1);
}

/// Two towers far apart, none of which is in memory.
class StoredWorld : public testing::Test {
 protected:
  StoredWorld() {
    model.fill({{0, 0, 0}, {1, 70, 1}}, Voxel::colored({1, 2, 3}));
    model.fill({{3000, -5, 0}, {3001, 5, 1}}, Voxel::colored({4, 5, 6}));
    state = source->stored(model.state());
    snapshot = Internals::snapshot(state);
  }

  VoxelModel model;
  std::shared_ptr<FakeSource> source = std::make_shared<FakeSource>();
  WorldState state;
  Snapshot snapshot;
};

TEST_F(StoredWorld, ReadsAsIfItWereInMemory) { EXPECT_EQ(VoxelModel::of(state).voxels, model.voxels); }

TEST_F(StoredWorld, LoadsOnlyWhatAQueryNeeds) {
  EXPECT_EQ(must(snapshot.view().bounds()), (Box{{0, -5, 0}, {3001, 70, 1}}));
  EXPECT_EQ(source->node_loads, 0);
  EXPECT_TRUE(must(snapshot.view().chunk({0, 1, 0})));
  EXPECT_EQ(source->chunk_loads, 0);
  EXPECT_TRUE(must(snapshot.view().solid({0, 40, 0})));
  EXPECT_EQ(source->chunk_loads, 1);
}

TEST_F(StoredWorld, WhatCannotBeLoadedIsAnErrorAndNeverAir) {
  const GridView view = snapshot.view();
  const Vec3i cell(0, 40, 0);
  for (const bool nodes : {false, true}) {
    source->fail_nodes = nodes;
    source->fail_chunks = !nodes;
    for (const std::string& error :
         {error_of(view.solid(cell)), error_of(view.run_top(cell)), error_of(view.run_at_or_below(cell)),
          error_of(view.stored_color(cell)), error_of(view.surface_color(cell)), error_of(snapshot.statistics()),
          error_of(snapshot.cropped({cell, cell}))}) {
      EXPECT_THAT(error, testing::EndsWith(FakeSource::kFailure));
    }
  }
  EXPECT_THAT(error_of(state.tiers[0].with({{{0, 0, 0}, Chunk()}})), testing::EndsWith(FakeSource::kFailure));
}

TEST_F(StoredWorld, AChangeKeepsTheRestUnloaded) {
  state.tiers[0] = must(state.tiers[0].with({{{0, 2, 0}, Chunk()}, {{-900, 0, 0}, Chunk()}}));
  EXPECT_EQ(source->chunk_loads, 0);
  model.fill({{0, 64, 0}, {1, 70, 1}}, {});
  EXPECT_EQ(VoxelModel::of(state).voxels, model.voxels);
}

}  // namespace
}  // namespace cairn
