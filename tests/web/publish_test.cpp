#include "web/published_site.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Publish, WritesTheViewerAndTheWorldAlikeAtAnyThreadCount) {
  const auto report = cairn({"w.cairn", "new/my sité/", "--json", "--threads", "3"}).json();
  const auto files = files_in("new/my sité");
  EXPECT_THAT(files.at("index.html"), HasSubstr("<title>w.cairn</title>"));
  EXPECT_THAT(files.at("index.html"), HasSubstr("\"viewer.js?v="));
  EXPECT_EQ(files.at("viewer.js"), "// The viewer.");
  // A program that copies in the order of names takes the manifest last.
  EXPECT_EQ(files.rbegin()->first, "world-root/manifest.json");
  EXPECT_EQ(report["files"], files.size());
  EXPECT_EQ(report["bytes_written"], report["bytes"]);
  EXPECT_EQ(world_hash(world_in("new/my sité")), hash_on_disk());
  ASSERT_EQ(cairn({"w.cairn", "one", "--threads", "1"}).status, 0);
  EXPECT_TRUE(files_in("one") == files);
}

TEST_F(Publish, TakesARegionAndATier) {
  ASSERT_EQ(cairn({"w.cairn", "site", "--tier", "1", "--region", "0,-8,0,39,50,19"}).status, 0);
  const Snapshot shown = world_in("site");
  const Snapshot part = must(must(open(path)).snapshot().cropped({{0, -8, 0}, {39, 50, 19}}));
  EXPECT_EQ(must(shown.view().bounds(0)), must(part.view().bounds(1)));
  EXPECT_EQ(must(shown.statistics(0)).exposed_faces, must(part.statistics(1)).exposed_faces);
  EXPECT_EQ(shown.metres_per_voxel(), 2);
}

TEST_F(Publish, ATitleStaysText) {
  ASSERT_EQ(cairn({"w.cairn", "site", "--title", "</title><b>R&D {}"}).status, 0);
  EXPECT_THAT(folder.read("site/index.html"), HasSubstr("<title>&lt;/title>&lt;b>R&amp;D {}</title>"));
}

TEST_F(Publish, ReplacesAPageOnlyByForceAndLeavesOtherFilesAlone) {
  fs::create_directories(folder / "site/world-notes");
  folder.write("site/world-notes/mine.txt", "mine");
  ASSERT_EQ(cairn({"w.cairn", "site"}).status, 0);
  const auto before = files_in("site");
  EXPECT_TRUE(
      cairn({"w.cairn", "site", "--tier", "1"}).refused("site/index.html: the file already exists; use --force"));
  ASSERT_EQ(cairn({"w.cairn", "site", "--force"}).status, 0);
  EXPECT_TRUE(files_in("site") == before);

  ASSERT_EQ(cairn({"w.cairn", "site", "--tier", "1", "--force"}).status, 0);
  EXPECT_EQ(world_in("site").metres_per_voxel(), 2);
  EXPECT_LT(files_in("site").size(), before.size());
  EXPECT_EQ(folder.read("site/world-notes/mine.txt"), "mine");
}

TEST_F(Publish, AFailureLeavesNoPageOrTheOldOne) {
  const auto stop = [](const Progress&) { return false; };
  EXPECT_EQ(error_of(publish(must(open(path)).snapshot(), folder / "site", {.viewer = viewer, .progress = stop})),
            "cancelled");
  EXPECT_TRUE(cairn({"w.cairn", "w.cairn"}).refused("w.cairn: this is a file, not a folder"));
  EXPECT_TRUE(cairn({"w.cairn", "w.cairn/site"}).refused("w.cairn/site: cannot write it"));
  EXPECT_THAT(folder.names(), ElementsAre("w.cairn"));

  EXPECT_GT(cairn({"w.cairn", "site"}, {.file_bytes = 1000}).status, 128);
  EXPECT_FALSE(fs::exists(folder / "site"));

  ASSERT_EQ(cairn({"w.cairn", "site"}).status, 0);
  const auto before = files_in("site");
  tamper("UPDATE records SET data = x'00' WHERE key % 16 = 0");
  EXPECT_TRUE(cairn({"w.cairn", "site", "--force"}).refused("checksum"));
  EXPECT_TRUE(files_in("site") == before);
}

TEST_F(Publish, NothingOutsideARegionStaysInTheFolder) {
  // The region's voxels are the same in both worlds, but not those in the same coarse cells.
  must(save(must(open(path)).snapshot(), folder / "other.cairn"));
  must(must(open(folder / "other.cairn")).apply(Add{Box{{3, -8, -20}, {20, 50, 19}}, Color{255, 0, 255}}));
  const std::string region = "--region=-8,-8,-20,2,50,19";
  ASSERT_EQ(cairn({"other.cairn", "clean", "--title=a", region}).status, 0);

  ASSERT_EQ(cairn({"w.cairn", "site"}).status, 0);
  EXPECT_GT(cairn({"other.cairn", "site", "--force"}, {.file_bytes = 1000}).status, 128);
  fs::create_directory(folder / "site/world-0123456789abcdef");
  folder.write("site/world-0123456789abcdef/0.bin", "The first release published this.");
  ASSERT_EQ(cairn({"w.cairn", "site", "--title=a", "--force", region}).status, 0);
  EXPECT_TRUE(files_in("site") == files_in("clean"));
}

TEST_F(Publish, ASiteOfTheFirstReleaseIsReplaced) {
  made::write_within(folder, "site/world-0123456789abcdef/0.bin", "CairnPk1");
  folder.write("site/index.html", R"(<meta name="cairn-world" content="world-0123456789abcdef">)");
  folder.write("site/viewer.js", "// The old viewer.");
  EXPECT_EQ(published("w.cairn", "site")["files_removed"], 1);
  published("w.cairn", "fresh");
  EXPECT_TRUE(files_in("site") == files_in("fresh"));
}

TEST_F(Publish, WithoutTheViewerItNamesTheScriptThatMakesIt) {
  fs::remove_all(viewer);
  EXPECT_TRUE(cairn({"w.cairn", "site"}).refused("scripts/web"));
  EXPECT_THAT(folder.names(), ElementsAre("w.cairn"));
}

TEST_F(Publish, ARegionDoesNotNameTheBlocksOutsideIt) {
  World blocks;
  must(blocks.apply(Add{Box{{0, 0, 0}, {1, 1, 1}}, Material{.block = "mod:wall"}}));
  must(blocks.apply(Add{Box{{50, 0, 0}, {51, 1, 1}}, Material{.block = "mod:vault"}}));
  must(save(blocks.snapshot(), folder / "blocks.cairn"));
  ASSERT_EQ(cairn({"blocks.cairn", "site", "--region", "0,0,0,9,9,9"}).status, 0);
  const Snapshot published = world_in("site");
  ASSERT_EQ(published.materials().size(), 1);
  EXPECT_EQ(published.materials()[0].block, "mod:wall");
}

}  // namespace
}  // namespace cairn
