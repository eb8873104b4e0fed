#include <csignal>
#include <random>

#include "web/published_site.hpp"

namespace cairn {
namespace {

TEST_F(Publish, AnUpdateReadsAndWritesOnlyWhatChanged) {
  MadeLand land(12, 4);
  land.write(folder, "save/region");
  const nlohmann::json first = published("save", "site");
  EXPECT_EQ(first["chunks_read"], 48);
  const nlohmann::json idle = published("save", "site");
  EXPECT_EQ(idle["chunks_read"], 0);
  EXPECT_EQ(idle["bytes_written"], 0);

  land.put({{70, 5, 5}, {72, 7, 7}}, "diamond_ore").write(folder, "save/region");
  const nlohmann::json buried = published("save", "site");
  EXPECT_EQ(buried["chunks_read"], 4);
  EXPECT_EQ(buried["bytes_written"], 0);

  const SiteFiles before = files_in("site");
  const std::uint64_t old_hash = world_hash(world_in("site"));
  land.put({{70, 41, 5}, {72, 45, 7}}, "gold_block").write(folder, "save/region");
  const nlohmann::json built = published("save", "site");
  EXPECT_EQ(built["chunks_read"], 4);
  EXPECT_THAT(blocks_in("site"), testing::Contains("gold_block"));
  std::size_t bytes = 0;
  for (const auto& [name, content] : files_in("site")) {
    if (!before.contains(name) || before.at(name) != content) bytes += content.size();
    EXPECT_TRUE(!before.contains(name) || before.at(name) == content || name == "world-root/manifest.json") << name;
  }
  EXPECT_EQ(built["bytes_written"], bytes);
  EXPECT_LT(built["files_written"], first["files_written"]);
  EXPECT_EQ(world_hash(scene_in("site", 0, 1).world()), old_hash);
}

TEST_F(Publish, UpdatesEndInTheBytesOfAFreshRunAndTheTiersOfAnyWorld) {
  MadeLand land(9, 5);
  land.put({{3, 30, 20}, {140, 32, 21}}, "air").put({{20, 20, 10}, {100, 24, 70}}, "air");
  std::mt19937 random(5);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const Box pit{{1, 28, 18}, {4, 40, 23}};
  for (int round = 0; round < 5; ++round) {
    land.put(pit, round % 2 == 0 ? "air" : "dirt");
    for (const char* block : {"air", "air", "glass", "bricks"}) {
      const Vec3i corner(below(140), 18 + below(20), below(76));
      land.put({corner, corner + Vec3i(below(12), below(24), below(12))}, block);
    }
    if (round == 2) land.replace(4, 1, std::nullopt);
    if (round == 3) land.replace(31, 31, "");
    land.write(folder, "save/region");
    // The least memory holds so few columns that many are read again.
    published("save", "site", {"--grace=0", "--max-memory=16M"});
    const std::string fresh = fmt::format("fresh{}", round);
    published("save", fresh);
    EXPECT_TRUE(files_in("site") == files_in(fresh)) << round;
  }
  const Snapshot shown = world_in("site");
  must(save(shown, folder / "rebuilt.cairn", {.lod_rule = LodRule::majority}));
  must(
      save(must(open(folder / "rebuilt.cairn")).snapshot(), folder / "again.cairn", {.lod_rule = LodRule::silhouette}));
  EXPECT_EQ(world_hash(shown), world_hash(must(open(folder / "again.cairn")).snapshot()));
}

TEST_F(Publish, ReplacedFilesGoAfterTheirGraceOrAtOnceIfLessIsPublished) {
  MadeLand land(5, 1);
  land.write(folder, "save/region");
  published("save", "site", {"--keep-hidden"});
  const auto matches_fresh = [&](std::vector<std::string> options) {
    std::filesystem::remove_all(folder / "fresh");
    published("save", "fresh", options);
    published("save", "site", std::move(options));
    return files_in("site") == files_in("fresh");
  };
  EXPECT_TRUE(matches_fresh({}));

  land.put({{3, 41, 3}, {9, 44, 9}}, "bricks").write(folder, "save/region");
  EXPECT_FALSE(matches_fresh({}));
  nlohmann::json manifest = manifest_of("site");
  manifest["versions"][1]["until"] = manifest["versions"][1]["until"].get<std::int64_t>() - 901;
  folder.write("site/world-root/manifest.json", manifest.dump());
  EXPECT_TRUE(matches_fresh({}));

  land.replace(4, 0, std::nullopt);
  land.write(folder, "save/region");
  EXPECT_TRUE(matches_fresh({}));
  EXPECT_TRUE(matches_fresh({"--region=0,0,0,63,42,15"}));
  EXPECT_FALSE(matches_fresh({}));
  EXPECT_TRUE(matches_fresh({"--tier=1"}));
}

TEST_F(Publish, AChunkThatIsBeingWrittenKeepsItsOldBlocks) {
  MadeLand land(3, 1);
  land.write(folder, "save/region");
  published("save", "site");
  const SiteFiles whole = files_in("site");
  land.replace(1, 0, "\2torn");
  land.write(folder, "save/region");
  EXPECT_TRUE(cairn({"save", "site", "--force", "--strict"}).refused("chunk (1, 0) is damaged"));
  EXPECT_THAT(cairn({"save", "site", "--force", "--title=Map"}).err, testing::HasSubstr("chunk (1, 0) is damaged"));
  EXPECT_TRUE(files_in("site") == whole);
  // It is still so, and therefore not just a moment's state.
  EXPECT_EQ(published("save", "site")["lost"], nlohmann::json({{"damaged_chunks", 1}}));
  EXPECT_EQ(must(world_in("site").statistics()).voxels, 2 * 16 * 16 * 41);
}

TEST_F(Publish, ADamagedSiteOrCacheIsMended) {
  MadeLand land(3, 3);
  land.write(folder, "save/region");
  published("save", "site");
  const SiteFiles whole = files_in("site");
  const auto pack = whole.lower_bound("world-packs/tier0/0.0/");
  folder.write("site/" + pack->first, "");
  EXPECT_EQ(published("save", "site")["files_written"], 1);
  EXPECT_TRUE(files_in("site") == whole);

  for (const auto& entry : std::filesystem::recursive_directory_iterator(prefix / "cache")) {
    if (entry.path().filename().string().starts_with("area")) prefix.write(entry.path(), "spoilt");
  }
  land.write(folder, "save/region");
  EXPECT_EQ(published("save", "site")["bytes_written"], 0);
}

TEST_F(Publish, AnUpdateThatIsKilledOrFillsTheDiskLeavesAWholeSite) {
  MadeLand land(4, 2);
  land.write(folder, "save/region");
  const auto start = std::chrono::steady_clock::now();
  published("save", "site");
  const auto duration = std::chrono::steady_clock::now() - start;
  const std::vector<std::string> update{"save", "site", "--title=Map", "--force", "--grace=0"};
  std::mt19937 random(3);
  for (int round = 0; round < 5; ++round) {
    const std::uint64_t older = world_hash(world_in("site"));
    land.put({{12 * round, 41, 3}, {12 * round + 5, 45, 20}}, "bricks").write(folder, "save/region");
    if (round == 0) {
      // The packs fit, and the manifest with this title does not.
      const std::string title = "--title=" + std::string(5000, 'a');
      EXPECT_TRUE(cairn({"save", "site", title, "--force"}, {.disk_bytes = 4096}).refused("File too large"));
    } else {
      cairn(update, {.signal = kill_after(duration * static_cast<int>(random() % 100) / 100)});
    }
    const std::uint64_t left = world_hash(world_in("site"));
    ASSERT_EQ(cairn(update).status, 0);
    EXPECT_THAT(left, testing::AnyOf(older, world_hash(world_in("site")))) << round;
  }
  published("save", "fresh");
  // A kill between the link and the rename that replace a file leaves the new one under a hidden name.
  SiteFiles updated = files_in("site");
  std::erase_if(updated, [](const auto& file) { return file.first.starts_with("world-root/.cairn-"); });
  EXPECT_TRUE(updated == files_in("fresh"));
}

TEST_F(Publish, WatchingFollowsTheSaveAndOnlyOneRunWritesAtATime) {
  MadeLand land(1, 1);
  land.write(folder, "save/region");
  bool has_built = false;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  const auto steer = [&] {
    if (!exists(folder / "site")) return 0;
    if (!std::exchange(has_built, true)) land.put({{3, 41, 3}, {3, 41, 3}}, "beacon").write(folder, "save/region");
    return blocks_in("site").contains("beacon") || std::chrono::steady_clock::now() > deadline ? SIGTERM : 0;
  };
  const Outcome watched = cairn({"save", "site", "--watch", "--interval=0.02"}, {.signal = steer});
  EXPECT_EQ(watched.status, 128 + SIGTERM);
  EXPECT_THAT(watched.out, testing::StartsWith("Wrote site"));
  EXPECT_THAT(blocks_in("site"), testing::Contains("beacon"));

  const auto intrude = [&](const Progress& /*now*/) {
    EXPECT_TRUE(cairn({"w.cairn", "site", "--force"}).refused("another program is publishing there"));
    return false;
  };
  EXPECT_FALSE(publish(must(open(path)).snapshot(), folder / "site",
                       {.viewer = viewer, .overwrite = true, .progress = intrude}));
}

}  // namespace
}  // namespace cairn
