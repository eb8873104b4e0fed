#include <gmock/gmock.h>

#include "cairn/threads.hpp"
#include "lod/difference.hpp"
#include "lod/ladder.hpp"
#include "store/stored_file.hpp"
#include "support/program.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

TEST_F(StoredFile, AGeneratedWorldEqualsOneBuiltInMemoryAtAnyCapAndThreadCount) {
  const WorldState expected = must(build_ladder(hills.model().state(), LodRule::silhouette));
  EXPECT_EQ(hash_on_disk(), world_hash(Internals::snapshot(expected)));
  must(create_world(folder / "tight.cairn", hills, {.max_memory = kLeastMaxMemory}));
  EXPECT_EQ(world_hash(must(open(folder / "tight.cairn")).snapshot()), hash_on_disk());
  for (const int threads : {1, 5}) {
    with_threads(threads, [&] { must(create_world(folder / "again.cairn", hills, {.overwrite = true})); });
    EXPECT_TRUE(folder.read("again.cairn") == folder.read("w.cairn"));
  }
}

/// Small boxes of uncoloured ground across the corners where blocks meet, at several heights, with gaps between them.
class Cairns : public Generator {
 public:
  Box bounds() const override { return {{-300, -140, -140}, {2200, 260, 900}}; }

  Result<void> generate(ColumnWriter& column) const override {
    const Vec3i corner = (column.bounds().min + 64) >> 7;
    const std::size_t hash = CellHash{}(corner);
    if (hash % 3 == 0) return {};
    const Vec3i middle = 128 * Vec3i(corner.x, static_cast<int>(hash / 3 % 4) - 1, corner.z);
    column.fill({middle - Vec3i(3, 4, 1), middle + Vec3i(2, 1, 4)}, Substance::uncolored());
    column.fill({middle - Vec3i(3, -2, 1), middle + Vec3i(2, 2, 4)},
                Substance::colored({static_cast<std::uint8_t>(hash >> 8), 90, 40}));
    return {};
  }
};

TEST(StreamedTiers, OfAWideWorldAreThoseBuiltInMemoryAndTheFileIgnoresCapAndThreads) {
  const TempDir folder;
  with_threads(1, [&] { must(create_world(folder / "w.cairn", Cairns(), {.max_memory = kLeastMaxMemory})); });
  with_threads(16, [&] { must(create_world(folder / "again.cairn", Cairns())); });
  EXPECT_TRUE(folder.read("again.cairn") == folder.read("w.cairn"));
  run_line(folder, "convert w.cairn a.cairn --threads 1 --max-memory 16M --json").json();
  run_line(folder, "convert w.cairn b.cairn --threads 16 --json").json();
  EXPECT_TRUE(folder.read("a.cairn") == folder.read("b.cairn"));

  for (const char* name : {"w.cairn", "b.cairn"}) {
    const WorldState stored = Internals::state(must(open(folder / name)).snapshot());
    const WorldState expected = must(build_ladder(stored, LodRule::silhouette));
    ASSERT_EQ(stored.tiers.size(), expected.tiers.size());
    for (std::size_t tier = 0; tier < stored.tiers.size(); ++tier) {
      const Index& index = stored.tiers[tier];
      const std::vector<Vec3i> places = must(index.chunks_in());
      EXPECT_EQ(places.size(), must(expected.tiers[tier].chunks_in()).size());
      for (const Vec3i place : places)
        EXPECT_TRUE(difference(must(index.chunk(place)), must(expected.tiers[tier].chunk(place))).empty());
      EXPECT_EQ(*index.counts(), must(recount({}, index)));
    }
  }
}

TEST_F(StoredFile, ProgressNeverFallsAndCancellingLeavesTheOldWorld) {
  const std::string original = folder.read("w.cairn");
  std::vector<double> fractions;
  const auto made = create_world(
      path, hills, {.lod_rule = LodRule::majority, .overwrite = true, .progress = [&](const Progress& now) {
                      fractions.push_back(now.fraction);
                      return now.stage != "tier 2";
                    }});
  ASSERT_FALSE(made);
  EXPECT_EQ(made.error().code, ErrorCode::cancelled);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_THAT(folder.names(), testing::ElementsAre("w.cairn"));
  EXPECT_TRUE(folder.read("w.cairn") == original);
}

TEST_F(StoredFile, OpeningAndCountingReadNoChunk) {
  const auto expected = run_cairn(folder, {"info", "w.cairn", "--json"}).json();
  tamper("DELETE FROM records");
  EXPECT_EQ(run_cairn(folder, {"info", "w.cairn", "--json"}).json(), expected);
}

TEST_F(StoredFile, ADamagedChunkIsReportedWithItsPlaceAndTheRestStaysUsable) {
  const Slot slot = must(Internals::state(must(open(path)).snapshot()).tiers[0].slot({-2, 0, -1}));
  const auto key = static_cast<std::uint64_t>(std::get<StoredKey>(slot.content));
  // Valid bytes, but another chunk's.
  tamper(
      fmt::format("UPDATE records SET data = (SELECT data FROM records WHERE key = {}) WHERE key = {}", key + 16, key));
  const std::string place = "the chunk at -64,0,-32,-33,31,-1 in tier 0 is damaged";
  EXPECT_TRUE(run_cairn(folder, {"get", "w.cairn", "--at", "-35,1,-3"}).refused("w.cairn: " + place));
  EXPECT_TRUE(run_cairn(folder, {"convert", "w.cairn", "out.cairn"}).refused("w.cairn: " + place));
  EXPECT_EQ(run_cairn(folder, {"get", "w.cairn", "--at", "70,-8,3", "--json"}).json()["voxels"][0]["solid"], true);

  const Outcome checked = run_cairn(folder, {"verify", "w.cairn", "--json"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(nlohmann::json::parse(checked.out)["damaged"], 1);
  EXPECT_THAT(checked.out, HasSubstr(place));
  World world = must(open(path));
  EXPECT_TRUE(fill_step(world, {{90, 0, 10}, {92, 2, 12}}, kRedPaint));
}

TEST_F(StoredFile, OtherDatabasesNewerVersionsAndCutFilesAreRefusedByName) {
  const std::string original = folder.read("w.cairn");
  for (const auto& [sql, words] : std::vector<std::pair<std::string, std::string>>{
           {"PRAGMA user_version = 3", "version 3, and this Cairn reads versions 1 to 2; open it with a newer Cairn"},
           {"PRAGMA application_id = 0", "another program's SQLite database"},
           {"UPDATE header SET data = x'00'", "header is damaged"},
           {"ALTER TABLE records ADD COLUMN more AS (hex(data))", "tables are not those of a world"},
           {"DROP TABLE records; CREATE TABLE records (key, data)", "tables are not those of a world"},
           {"DELETE FROM steps", "step 0 is damaged"},
           {"DROP TABLE header; CREATE VIEW header AS SELECT 0 AS id, x'00' AS data", "database is damaged"}}) {
    tamper(sql);
    EXPECT_TRUE(run_cairn(folder, {"info", "w.cairn"}).refused(words));
    folder.write("w.cairn", original);
  }
  folder.write("w.cairn", original.substr(0, original.size() / 2));
  EXPECT_TRUE(run_cairn(folder, {"info", "w.cairn"}).refused("cut short"));
  EXPECT_EQ(run_cairn(folder, {"verify", "w.cairn"}).status, 1);
}

TEST_F(StoredFile, ItsBytesInMemoryGiveTheSameWorld) {
  const World world = must(from_file_bytes(as_bytes(folder.read("w.cairn"))));
  EXPECT_FALSE(world.is_stored());
  EXPECT_EQ(world_hash(world.snapshot()), hash_on_disk());
}

TEST_F(StoredFile, TheCommandsKeepSettingsAndRegionsAndWalkTheHistory) {
  const auto info = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"info", "--json"});
    return run_cairn(folder, words).json();
  };
  run_cairn(folder, {"convert", "w.cairn", "w.npy", "--json"}).json();
  run_cairn(folder, {"convert", "w.npy", "m.CAIRN", "--lod-rule", "majority", "--metres-per-voxel", "0.25", "--json"})
      .json();
  const auto made = info({"m.CAIRN", "--max-memory", "0.5 GiB"});
  EXPECT_EQ(made["format"], "cairn");
  EXPECT_EQ(made["converted_from"], "npy");
  EXPECT_EQ(made["lod_rule"], "majority");
  EXPECT_EQ(made["metres_per_voxel"], 0.25);
  EXPECT_EQ(made["exposed_faces"], info({"w.npy"})["exposed_faces"]);
  EXPECT_TRUE(run_cairn(folder, {"info", "m.CAIRN", "--lod-rule", "silhouette"}).refused("keeps its LOD rule"));
  EXPECT_TRUE(run_cairn(folder, {"info", "m.CAIRN", "--max-memory", "512"}).refused("the least is 16M"));
  EXPECT_TRUE(run_cairn(folder, {"convert", "w.npy", "m.CAIRN"}).refused("--force"));
  EXPECT_TRUE(run_cairn(folder, {"undo", "w.npy"}).refused("cairn convert"));
  EXPECT_TRUE(run_cairn(folder, {"verify", "w.npy"}).refused("not a .cairn world"));

  run_cairn(folder, {"convert", "w.cairn", "part.cairn", "--region", "-3,0,-9,70,30,5", "--tier", "1", "--json"})
      .json();
  for (const char* field : {"min", "max", "voxels", "exposed_faces"}) {
    EXPECT_EQ(info({"part.cairn"})[field], info({"w.cairn", "--region", "-3,0,-9,70,30,5", "--tier", "1"})[field]);
  }
  EXPECT_EQ(info({"part.cairn"})["metres_per_voxel"], 2);

  {
    World world = must(open(path));
    must(fill_step(world, {{0, 0, 0}, {9, 9, 9}}, {}));
  }
  for (const auto& [verb, status] : std::vector<std::pair<std::string, int>>{
           {"redo", 1}, {"undo", 0}, {"undo", 1}, {"redo", 0}, {"verify", 0}, {"compact", 0}, {"undo", 1}}) {
    EXPECT_EQ(run_cairn(folder, {verb, "w.cairn"}).status, status) << verb;
  }
}

/// A slab in which every voxel has a different colour, so that each takes four bytes of memory.
class Confetti : public Generator {
 public:
  Box bounds() const override { return {{0, 0, 0}, {1279, 31, 1055}}; }
  Result<void> generate(ColumnWriter& column) const override {
    for_each_cell(column.bounds(), [&](Vec3i cell) {
      const Vec3i rgb = cell & 7;
      column.set(cell, Substance::colored(std::bit_cast<Color>(glm::vec<3, std::uint8_t>(rgb))));
    });
    return {};
  }
};

TEST(LargeWorld, TenTimesTheCapGivesExactCountsWithinIt) {
  const TempDir folder;
  must(create_world(folder / "w.cairn", Confetti(), {.max_memory = kLeastMaxMemory}));
  const ProgramLimits limits{.memory_bytes = kLeastMaxMemory + (48 << 20)};
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--max-memory", "16M", "--threads", "2", "--json"});
    return run_cairn(folder, words, limits).json();
  };
  const auto whole = run({"info", "w.cairn"});
  EXPECT_GT(4 * whole["voxels"].get<std::uint64_t>(), 10 * kLeastMaxMemory);
  EXPECT_EQ(whole["exposed_faces"], 2 * (1280 * 1056 + 32 * (1280 + 1056)));
  const auto part = run({"info", "w.cairn", "--region", "5,0,0,2000,40,2000"});
  EXPECT_EQ(part["voxels"], 1275 * 32 * 1056);
  EXPECT_EQ(part["exposed_faces"], 2 * (1275 * 1056 + 32 * (1275 + 1056)));
  EXPECT_EQ(run({"convert", "w.cairn", "copy.cairn"})["lost"].size(), 0);
  EXPECT_EQ(run({"compact", "copy.cairn", "--repair"})["dropped"].size(), 0);
}

// The sample is a world of `Hills` with three steps, of which the last is undone. It must never be made again.
TEST(FrozenSample, VersionOneStillReadsWithItsHistory) {
  const TempDir folder;
  const auto path = folder.write("w.cairn", file_contents(CAIRN_SOURCE_DIR "/tests/store/version1.cairn"));
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
  World world = must(open(path));
  const Snapshot now = world.snapshot();
  EXPECT_EQ(now.metres_per_voxel(), 0.5);
  EXPECT_EQ(now.source().camera, Camera{.eye = Vec3d(1, 2, 3)});
  EXPECT_EQ(must(now.view().stored_color({150, 40, 0})), (Color{255, 0, 0}));
  EXPECT_FALSE(must(now.view().solid({0, 0, 0})));
  EXPECT_TRUE(must(world.redo()));
  const Snapshot redone = world.snapshot();
  EXPECT_EQ(must(redone.view().stored_color({0, 0, 0})), (Color{255, 0, 0}));
  for (int step = 0; step < 3; ++step) EXPECT_TRUE(must(world.undo()));
  WorldState first = Internals::state(world.snapshot());
  first.tiers.resize(1);
  EXPECT_EQ(world_hash(Internals::snapshot(first)), world_hash(Hills({{-20, -8, -4}, {49, 50, 9}}).model().snapshot()));
}

}  // namespace
}  // namespace cairn
