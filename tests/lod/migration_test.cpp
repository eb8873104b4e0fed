#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cairn/cairn.hpp"
#include "lod/ladder.hpp"
#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "store/new_world.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

void expect_current_tiers(const Snapshot& snapshot) {
  const WorldState& state = Internals::state(snapshot);
  const WorldState rebuilt = must(build_ladder(state, LodRule::silhouette));
  ASSERT_EQ(state.tiers.size(), rebuilt.tiers.size());
  for (int tier = 1; tier < std::ssize(state.tiers); ++tier)
    EXPECT_TRUE(TierModel::of(state, tier) == TierModel::of(rebuilt, tier)) << "tier " << tier;
}

bool stores_outdated_tiers(const std::filesystem::path& path) {
  return must(Store(must(WorldFile::open(path)), kLeastMaxMemory).current()).state.has_outdated_tiers;
}

TEST(Migration, EveryStepOfVersionOneGetsNewTiersAndAnEditStoresThem) {
  const TempDir folder;
  const std::string frozen = file_contents(CAIRN_SOURCE_DIR "/tests/store/version1.cairn");
  const auto path = folder.write("w.cairn", frozen);
  {
    World world = must(open(path));
    expect_current_tiers(world.snapshot());
    EXPECT_TRUE(file_contents(path) == frozen);
    while (must(world.undo())) expect_current_tiers(world.snapshot());
    must(world.redo());
    must(world.set({3, 70, 3}, Substance::colored({1, 2, 3})));
    expect_current_tiers(world.snapshot());
    EXPECT_FALSE(stores_outdated_tiers(path));
    must(world.undo());
    expect_current_tiers(world.snapshot());
    must(world.redo());
  }
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
  expect_current_tiers(must(open(path)).snapshot());
}

/// Writes clutter in several blocks of chunks, with tiers that no rule would make of it today.
std::filesystem::path outdated_world(const TempDir& folder) {
  std::mt19937 random(20);
  WorldState state = laddered(random_clutter(random), LodRule::majority);
  state.lod_rule = LodRule::silhouette;
  state.has_outdated_tiers = true;
  const auto path = folder.write("w.cairn", "");
  must(save_world(state, path, {.if_exists = IfExists::replace}, {}));
  return path;
}

TEST(Migration, UnderALowCapTheTiersGoThroughATemporaryFile) {
  const TempDir folder;
  const auto path = outdated_world(folder);
  World world = must(open(path, {.max_memory = kLeastMaxMemory}));
  expect_current_tiers(world.snapshot());
  must(world.set({3, 7, 3}, Substance::colored({1, 2, 3})));
  expect_current_tiers(must(open(path)).snapshot());
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

TEST(Migration, AReadOnlyFileIsDrawnAsCompactWouldStoreIt) {
  const TempDir folder;
  const auto path = outdated_world(folder);
  const auto picture = [&] {
    EXPECT_EQ(run_line(folder, "render w.cairn --tier 2 --size 64x64 --backend cpu -o w.png").status, 0);
    return file_contents(path.parent_path() / "w.png");
  };
  std::filesystem::permissions(path, std::filesystem::perms::owner_read);
  const std::string before = picture();
  EXPECT_TRUE(stores_outdated_tiers(path));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  EXPECT_EQ(run_line(folder, "compact w.cairn").status, 0);
  EXPECT_FALSE(stores_outdated_tiers(path));
  EXPECT_TRUE(picture() == before);
  expect_current_tiers(must(open(path)).snapshot());
}

TEST(Migration, ACoarseTierSavedAsFullDetailHasNoLooks) {
  const TempDir folder;
  const auto path = outdated_world(folder);
  EXPECT_EQ(run_line(folder, "convert w.cairn coarse.cairn --tier 1").status, 0);
  const Snapshot coarse = must(open(path.parent_path() / "coarse.cairn")).snapshot();
  for (const VoxelModel& channel : TierModel::of(Internals::state(coarse), 0).looks)
    EXPECT_TRUE(channel.voxels.empty());
  EXPECT_EQ(run_line(folder, "verify coarse.cairn").status, 0);
}

}  // namespace
}  // namespace cairn
