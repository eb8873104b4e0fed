#include <gmock/gmock.h>

#include "cairn/edit.hpp"
#include "lod/ladder.hpp"
#include "store/stored_file.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

class RebuiltFile : public StoredFile {
 protected:
  Snapshot stored(const char* name) const { return must(open(folder / name)).snapshot(); }

  void expect_true_tiers(const char* name) const {
    const Snapshot world = stored(name);
    const WorldState expected = must(build_ladder(Internals::state(world), world.lod_rule()));
    EXPECT_EQ(Internals::state(world).tiers.size(), expected.tiers.size());
    EXPECT_EQ(world_hash(world), world_hash(Internals::snapshot(expected)));
    EXPECT_EQ(run_cairn(folder, {"verify", name}).status, 0);
  }

  void damage(int tier, Vec3i cell, int level) const {
    const Slot slot = must(Internals::state(stored("w.cairn")).tiers[tier].slot(cell, level));
    tamper(fmt::format("UPDATE records SET data = x'0123456789abcdef01' WHERE key = {}",
                       static_cast<std::uint64_t>(std::get<StoredKey>(slot.content))));
  }

  /// Damages one cell of full detail, and expects a repair to cost the voxels of `box` and no others.
  void expect_repair_drops(Vec3i cell, int level, const std::string& box) const {
    folder.write("sound.cairn", folder.read("w.cairn"));
    damage(0, cell, level);
    const std::string damaged = folder.read("w.cairn");
    EXPECT_TRUE(run_cairn(folder, {"edit", "w.cairn", "remove", "--box", box}).refused("cairn verify"));
    EXPECT_THAT(run_cairn(folder, {"verify", "w.cairn"}).out, testing::HasSubstr("cairn compact --repair"));
    EXPECT_TRUE(run_cairn(folder, {"compact", "w.cairn"}).refused("cairn compact --repair"));
    EXPECT_TRUE(folder.read("w.cairn") == damaged);

    const auto dropped = run_cairn(folder, {"compact", "w.cairn", "--repair", "--json"}).json()["dropped"];
    ASSERT_EQ(dropped.size(), 1);
    EXPECT_THAT(dropped[0]["message"].get<std::string>(), testing::HasSubstr(box));
    expect_true_tiers("w.cairn");
    EXPECT_GT(run_cairn(folder, {"edit", "sound.cairn", "remove", "--box", box, "--json"}).json()["changed"], 0);
    EXPECT_THAT(run_cairn(folder, {"diff", "sound.cairn", "w.cairn"}).out, testing::StartsWith("0 added, 0 removed"));
    // Only uncoloured ground under the hole differs: it showed colours that were lost.
    EXPECT_EQ(run_cairn(folder, {"diff", "sound.cairn", "w.cairn", "--region", "-99,0,-99,99,99,99"}).status, 0);
    EXPECT_EQ(run_cairn(folder, {"edit", "w.cairn", "add", "--box", box, "--color", "ff0000"}).status, 0);
  }
};

TEST_F(RebuiltFile, ARegionGetsTheTiersOfItsOwnVoxelsSoEditsCanEmptyThem) {
  run_cairn(folder, {"convert", "w.cairn", "part.cairn", "--region", "-3,1,-9,70,20,4", "--json"}).json();
  expect_true_tiers("part.cairn");
  run_cairn(folder, {"edit", "part.cairn", "remove", "--box", "-3,1,-9,70,20,4", "--json"}).json();
  for (const char* tier : {"0", "1", "2", "3"}) {
    EXPECT_EQ(run_cairn(folder, {"info", "part.cairn", "--tier", tier, "--json"}).json()["voxels"], 0) << tier;
  }
}

TEST_F(RebuiltFile, ACroppedSnapshotIsSavedWithAsManyTiersAsItsOwnSizeNeeds) {
  must(must(open(path)).apply(Add{Box{{-2'000'000'000, 5, 5}, {-1'999'999'990, 9, 9}}, Color{255, 0, 0}}));
  must(save(stored("w.cairn"), folder / "whole.cairn"));
  EXPECT_EQ(world_hash(stored("whole.cairn")), hash_on_disk());
  must(save(must(stored("w.cairn").cropped({{1, 1, 1}, {20, 20, 10}})), folder / "part.cairn"));
  expect_true_tiers("part.cairn");
}

TEST_F(RebuiltFile, ConvertingGivesAWorldAnotherLodRule) {
  run_cairn(folder, {"convert", "w.cairn", "other.cairn", "--lod-rule", "majority", "--json"}).json();
  EXPECT_EQ(stored("other.cairn").lod_rule(), LodRule::majority);
  expect_true_tiers("other.cairn");
  EXPECT_TRUE(run_cairn(folder, {"convert", "w.cairn", "far.cairn", "--lod-rule", "majority", "--tier", "1"})
                  .refused("keeps its LOD rule"));
}

TEST_F(RebuiltFile, RepairTurnsADamagedChunkToAirAndSaysSo) {
  expect_repair_drops({-2, 0, -1}, 0, "-64,0,-32,-33,31,-1");
}

TEST_F(RebuiltFile, RepairTurnsADamagedNodeToAirAndSaysSo) { expect_repair_drops({0, 0, 0}, 1, "0,0,0,127,127,127"); }

TEST_F(RebuiltFile, RepairOfACoarserTierLosesNothing) {
  const std::uint64_t valid = hash_on_disk();
  damage(1, {0, 0, 0}, 0);
  EXPECT_EQ(run_cairn(folder, {"verify", "w.cairn"}).status, 1);
  EXPECT_EQ(run_cairn(folder, {"compact", "w.cairn", "--repair", "--json"}).json()["dropped"].size(), 0);
  EXPECT_EQ(hash_on_disk(), valid);
}

}  // namespace
}  // namespace cairn
