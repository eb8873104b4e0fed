#include "edit/history.hpp"

#include <gmock/gmock.h>

#include <random>

#include "lod/ladder.hpp"
#include "store/stored_file.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// A plain array of voxels around the origin.
struct DenseWorld {
  static constexpr Box kCells{Vec3i(-36), Vec3i(35)};
  std::vector<Voxel> voxels = std::vector<Voxel>(std::size_t{72} * 72 * 72);

  static std::size_t offset(Vec3i cell) { return ((cell.z + 36) * 72 + cell.x + 36) * 72 + cell.y + 36; }
  Voxel at(Vec3i cell) const { return kCells.contains(cell) ? voxels[offset(cell)] : Voxel{}; }
  void fill(const Box& box, Voxel voxel) {
    for_each_cell(box, [&](Vec3i cell) { voxels[offset(cell)] = voxel; });
  }
};

void expect_same_as(const DenseWorld& dense, const Snapshot& snapshot) {
  const Index& index = Internals::state(snapshot).tiers[0];
  TierCounts counts;
  std::uint64_t solid = 0;
  int wrong = 0;
  for_each_cell(DenseWorld::kCells.at_tier(kChunkShift), [&](Vec3i place) {
    const Chunk chunk = must(index.chunk(place));
    for_each_cell(chunk_box(place).clipped(DenseWorld::kCells), [&](Vec3i cell) {
      const Voxel voxel = dense.voxels[DenseWorld::offset(cell)];
      wrong += chunk.at(cell) != voxel ? 1 : 0;
      if (voxel.is_air()) return;
      ++solid;
      if (voxel.is_material()) ++counts.materials[voxel.material_id()];
      for (int face = 0; face < 6; ++face)
        counts.exposed_faces += dense.at(cell + normal(static_cast<Face>(face))).is_air() ? 1 : 0;
    });
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(index.voxel_count(), solid);
  ASSERT_NE(index.counts(), nullptr);
  EXPECT_EQ(*index.counts(), counts);
}

class RandomSteps : public testing::TestWithParam<unsigned> {
 protected:
  int below(int count) { return static_cast<int>(random_() % count); }

  /// Fills one to three boxes, spilling some of them, and then commits or abandons the stroke.
  void stroke(World& world) {
    History& history = Internals::history(world);
    DenseWorld dense = steps[current];
    for (int boxes = 1 + below(3); boxes > 0; --boxes) {
      const Vec3i corner{below(72) - 36, below(72) - 36, below(72) - 36};
      const Box box = below(8) == 0 ? chunk_box({0, -1, 0})
                                    : Box{corner - below(20), corner + below(20)}.clipped(DenseWorld::kCells);
      const Voxel voxel =
          std::array{Voxel{}, kRedPaint, Voxel::uncolored(), Voxel::of_material(0, Hills::ore())}[below(4)];
      dense.fill(box, voxel);
      const WorldState state = with_filled(Internals::state(must(history.begin())), box, voxel);
      history.show(below(2) == 0 ? must(history.spill(state)) : state);
    }
    if (below(5) == 0) {
      history.abandon();
      return;
    }
    must(history.commit(Internals::state(world.snapshot())));
    steps.resize(++current);
    steps.push_back(std::move(dense));
  }

  std::vector<DenseWorld> steps{1};
  std::size_t current = 0;

 private:
  std::mt19937 random_{GetParam()};
};

TEST_P(RandomSteps, EditUndoRedoSaveAndReopenEqualADenseModel) {
  const TempDir folder;
  const auto path = folder / "w.cairn";
  VoxelModel empty;
  empty.add(Hills::ore());
  must(save(empty.snapshot(), path));
  World world = must(open(path));
  for (int turn = 0; turn < 40; ++turn) {
    const int action = below(12);
    if (action < 6) {
      stroke(world);
    } else if (action < 8) {
      ASSERT_EQ(must(world.undo()), current > 0);
      current -= current > 0 ? 1 : 0;
    } else if (action == 8) {
      ASSERT_EQ(must(world.redo()), current + 1 < steps.size());
      current = std::min(current + 1, steps.size() - 1);
    } else if (action == 9) {
      must(save(world.snapshot(), folder / "copy.cairn", {.overwrite = true}));
      expect_same_as(steps[current], must(open(folder / "copy.cairn")).snapshot());
    } else {
      world = must(open(path, {.max_memory = kLeastMaxMemory}));  // With nothing in its cache.
    }
    expect_same_as(steps[current], world.snapshot());
  }
  const WorldState rebuilt = must(build_ladder(Internals::state(world.snapshot()), LodRule::silhouette));
  EXPECT_EQ(world_hash(world.snapshot()), world_hash(Internals::snapshot(rebuilt)));
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSteps, testing::Values(1, 2, 3));

constexpr Box kPatch{{0, 0, 0}, {9, 30, 9}};
Voxel shade(int number) { return Voxel::colored({static_cast<std::uint8_t>(number), 0, 0}); }

TEST_F(StoredFile, TheHistoryIsBoundedInBytesAndALargerStepStillCommits) {
  for (const bool in_file : {false, true}) {
    World world = in_file ? must(open(path, {.history_bytes = 1})) : World(must(open(path)).snapshot(), 1);
    for (int i = 0; i < 4; ++i) must(fill_step(world, kPatch, shade(i)));
    EXPECT_TRUE(must(world.undo()));
    EXPECT_FALSE(must(world.undo()));
    EXPECT_TRUE(must(world.redo()));
    EXPECT_FALSE(must(world.redo()));
  }
}

TEST_F(StoredFile, RecordsAreFreedOnlyOnceNoReaderCanReachThem) {
  const std::uint64_t first = hash_on_disk();
  std::optional<Snapshot> reader = must(open(path)).snapshot();
  World world = must(open(path, {.history_bytes = 1}));
  for (int i = 0; i < 3; ++i) must(fill_step(world, kPatch, shade(i)));
  const std::uint64_t early = ask("SELECT count(*) FROM records");
  for (int i = 3; i < 12; ++i) must(fill_step(world, kPatch, shade(i)));
  EXPECT_EQ(world_hash(*reader), first);
  reader.reset();
  for (int i = 12; i < 18; ++i) must(fill_step(world, kPatch, shade(i)));
  EXPECT_LE(ask("SELECT count(*) FROM records"), early);
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

TEST_F(StoredFile, AnOldSnapshotCanBeCommittedAgainAndOutlivesItsStep) {
  const std::uint64_t first = hash_on_disk();
  World world = must(open(path, {.history_bytes = 1}));
  {
    const Snapshot old = world.snapshot();
    must(fill_step(world, {{2000, 0, 0}, {2001, 1, 1}}, kRedPaint));
    must(fill_step(world, kPatch, kRedPaint));
    must(Internals::history(world).commit(Internals::state(old)));
  }
  for (int i = 0; i < 4; ++i) must(Internals::history(world).commit(Internals::state(world.snapshot())));
  EXPECT_EQ(hash_on_disk(), first);
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

TEST_F(StoredFile, ASecondWriterIsRefusedAndCatchesUpOnceTheFirstHasGone) {
  World second = must(open(path));
  {
    World first = must(open(path));
    must(fill_step(first, kPatch, kRedPaint));
    folder.read("w.cairn");  // Closing any descriptor would drop a classic POSIX lock.
    EXPECT_THAT(error_of(fill_step(second, kPatch, {})), testing::HasSubstr("w.cairn: another writer"));
    EXPECT_THAT(error_of(compact(path)), testing::HasSubstr("another writer"));
    EXPECT_THAT(error_of(create_world(path, hills, {.overwrite = true})), testing::HasSubstr("another writer"));
    EXPECT_THAT(folder.names(), testing::ElementsAre("w.cairn"));
  }
  must(fill_step(second, {{50, 0, 0}, {50, 0, 0}}, {}));
  const Snapshot both = second.snapshot();
  EXPECT_EQ(must(both.view().stored_color(kPatch.min)), (Color{255, 0, 0}));
}

TEST_F(StoredFile, CompactingDropsTheHistoryAndLeavesReadersWhole) {
  {
    World world = must(open(path));
    for (int i = 0; i < 20; ++i) must(fill_step(world, kPatch, shade(i)));
  }
  const std::uint64_t last = hash_on_disk();
  World reader = must(open(path));
  const Compaction done = must(compact(path));
  EXPECT_EQ(done.steps_dropped, 20);
  EXPECT_LT(done.bytes_after, done.bytes_before);
  EXPECT_EQ(hash_on_disk(), last);
  EXPECT_FALSE(must(must(open(path)).undo()));
  EXPECT_EQ(world_hash(reader.snapshot()), last);
  EXPECT_THAT(error_of(reader.undo()), testing::HasSubstr("replaced"));
}

TEST_F(StoredFile, MaterialsKeepTheirMeaningThroughUndoAndReopening) {
  World world = must(open(path));
  for (const Material& material : {Material{.color = {1, 1, 1}}, Material{.color = {2, 2, 2}}}) {
    WorldState state = Internals::state(must(Internals::history(world).begin()));
    std::vector<Material> table(state.materials().begin(), state.materials().end());
    const Voxel voxel = Voxel::of_material(static_cast<std::uint32_t>(table.size()), material);
    table.push_back(material);
    state.material_table = std::make_shared<const MaterialList>(table);
    must(Internals::history(world).commit(with_filled(state, kPatch, voxel)));
    for (const Snapshot& seen : {world.snapshot(), must(open(path)).snapshot()}) {
      EXPECT_EQ(*must(seen.view().material(kPatch.min)), material);
    }
    must(world.undo());
  }
}

}  // namespace
}  // namespace cairn
