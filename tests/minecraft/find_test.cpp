// Tests `find`, the block summaries behind it, and what `info` and `--view stored` make of a save.

#include "cairn/find.hpp"

#include <gmock/gmock.h>

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "cairn/minecraft_info.hpp"
#include "minecraft/chests.hpp"
#include "store/block_summary.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string quarry_block(int x, Vec3i cell) {
  if (x == 9 && cell == Vec3i(1, 2, 3)) return "minecraft:sponge";
  if (x == 9 && cell == Vec3i(1, 4, 3)) return "minecraft:chest";
  if (x % 5 == 0 && cell == Vec3i(2, 4, 7)) return x < 12 ? "oak_stairs[half=top]" : "birch_stairs[half=bottom]";
  if (x == 1 && cell.y == 9) return "minecraft:oak_leaves";
  if (x == 2 && cell.y == 9) return "minecraft:oak_planks";
  if (x == 3 && cell.y >= 4 && cell.y < 7 && cell.z == 10) return "minecraft:bricks";
  return cell.y < 4 ? "minecraft:stone" : "minecraft:air";
}

/// 24 chunks along X, of stone up to Y 3. Every fifth has stairs, and chunk 9 has a chest and a sponge.
void write_quarry(const TempDir& dir, Vec3i spawn = {0, 64, 0}) {
  std::map<int, std::string> records;
  for (int x = 0; x < 24; ++x) {
    const auto block = [&](Vec3i cell) { return quarry_block(x, cell); };
    Members more;
    if (x == 9) more.emplace_back("block_entities", list({at_cell({145, 4, 3}, chest_with("egg"))}));
    records[x] = record(joined(chunk(x, 0, block), more));
  }
  write_within(dir, "save/region/r.0.0.mca", region(records));
  const Members level{{"DataVersion", integer(3955)},
                      {"SpawnX", integer(spawn.x)},
                      {"SpawnY", integer(spawn.y)},
                      {"SpawnZ", integer(spawn.z)}};
  write_within(dir, "save/level.dat", deflated(nbt_file({{"Data", compound(level)}}), true));
}

json found_at(const std::vector<std::array<int, 3>>& positions, std::optional<int> count = {}) {
  return {{"count", count.value_or(positions.size())}, {"positions", positions}};
}

/// Whether each node of level 1 has a summary, so that no search scans it.
bool is_summarized(const std::filesystem::path& path) {
  const Snapshot world = must(open(path)).snapshot();
  const Index& index = Internals::state(world).tiers[0];
  return std::ranges::all_of(must(index.chunks_in()), [&](Vec3i place) {
    const StoredKey key = std::get<StoredKey>(must(index.slot(place >> 2, 1)).content);
    return !must(load_summarized(*Store::file_of(index), key)).summary.empty();
  });
}

TEST(Find, ListsMatchesInOrderFromASaveAndFromEachKindOfWorld) {
  const TempDir dir;
  write_quarry(dir);
  must_run(dir, "convert save whole.cairn");
  must_run(dir, "convert whole.cairn copy.cairn");
  for (const int part : {0, 1, 2}) must_run(dir, fmt::format("convert save p{0}.cairn --shard {0}/3", part));
  must_run(dir, "merge merged.cairn p0.cairn p1.cairn p2.cairn");
  for (const std::string input : {"save", "whole.cairn", "copy.cairn", "merged.cairn"}) {
    SCOPED_TRACE(input);
    const auto find = [&](const std::string& rest) {
      return must_run(dir, fmt::format("find {} --block {}", input, rest));
    };
    EXPECT_EQ(find("sponge"), found_at({{145, 2, 3}}));
    EXPECT_EQ(find("*_stairs"), found_at({{2, 4, 7}, {82, 4, 7}, {162, 4, 7}, {242, 4, 7}, {322, 4, 7}}));
    EXPECT_EQ(find("*_stairs[half=bottom] --threads 1"), found_at({{242, 4, 7}, {322, 4, 7}}));
    EXPECT_EQ(find("*_stairs --region 82,0,0,242,9,9 --limit 2"), found_at({{82, 4, 7}, {162, 4, 7}}, 3));
    EXPECT_EQ(find("stone --limit 2"), found_at({{0, 0, 0}, {0, 0, 1}}, 24 * 1024 - 1));
    EXPECT_EQ(find("stone --limit 0 --region 30,3,0,33,9,0"), found_at({}, 4));
    EXPECT_EQ(find("diamond_ore"), found_at({}));
    EXPECT_EQ(find("stone --tier 1 --limit 0")["count"],
              info_of(dir, {input, "--tier", "1"})["blocks"]["minecraft:stone"]);
    if (input == "save") continue;
    EXPECT_TRUE(is_summarized(dir / input));
    EXPECT_EQ(must_run(dir, "verify " + input)["damaged"], 0);
  }
  EXPECT_EQ(run_line(dir, "find save --block sponge").out, "145,2,3\nFound 1 block\n");
  EXPECT_TRUE(run_line(dir, "find save --block spong").refused("did you mean sponge"));
  EXPECT_TRUE(run_line(dir, "find save --block air").refused("air"));
}

TEST(Find, FollowsEditsUndoCropsAndCompaction) {
  const TempDir dir;
  write_quarry(dir);
  must_run(dir, "convert save w.cairn");
  const auto expect_sponges = [&](const std::vector<std::array<int, 3>>& positions) {
    EXPECT_EQ(must_run(dir, "find w.cairn --block sponge"), found_at(positions));
    EXPECT_TRUE(is_summarized(dir / "w.cairn"));
    EXPECT_EQ(must_run(dir, "verify w.cairn")["damaged"], 0);
  };
  must_run(dir, "edit w.cairn add --box 200,1,1,200,1,1 --block sponge");
  must_run(dir, "edit w.cairn add --box -900,-70,5,-900,-70,5 --block sponge");
  expect_sponges({{-900, -70, 5}, {145, 2, 3}, {200, 1, 1}});
  must_run(dir, "edit w.cairn remove --box 145,2,3,145,2,3");
  expect_sponges({{-900, -70, 5}, {200, 1, 1}});
  must_run(dir, "undo w.cairn");
  must_run(dir, "compact w.cairn");
  expect_sponges({{-900, -70, 5}, {145, 2, 3}, {200, 1, 1}});
  must_run(dir, "convert w.cairn part.cairn --region 0,0,0,190,9,15");
  std::filesystem::rename(dir / "part.cairn", dir / "w.cairn");
  expect_sponges({{145, 2, 3}});
}

TEST(Find, CountsUniformSpaceAndListsOnlyWhatFitsTheCap) {
  const TempDir dir;
  World world;
  must(world.apply(Add{Box{{-128, 0, 0}, {32, 127, 127}}, must(block_material("stone"))}));
  must(save(world.snapshot(), dir / "w.cairn"));
  const Snapshot stored = must(open(dir / "w.cairn", {.max_memory = kLeastMaxMemory})).snapshot();
  const FoundBlocks found = must(find_blocks(stored, "stone", {.region = Box{{-127, 0, 0}, {99, 999, 999}}}));
  EXPECT_EQ(found.count, 160 * 128 * 128);
  ASSERT_EQ(found.positions.size(), 4 * 128 * 128);
  EXPECT_EQ(found.positions[129], Vec3i(-127, 1, 1));
  EXPECT_EQ(found.positions.back(), Vec3i(-124, 127, 127));
  EXPECT_THAT(run_line(dir, "find w.cairn --block stone --max-memory 16M").err, HasSubstr("--max-memory"));
}

/// Changes the record at one cell of full detail, and gives it a valid checksum.
void rewrite_record(const std::filesystem::path& path, Vec3i cell, int level,
                    const std::function<void(Blob&)>& change) {
  const Snapshot world = must(open(path)).snapshot();
  const Index& index = Internals::state(world).tiers[0];
  const StoredKey key = std::get<StoredKey>(must(index.slot(cell, level)).content);
  WorldFile& file = *Store::file_of(index);
  const Buffer plain = must(file.plain(key));
  Blob changed(plain.begin(), plain.end());
  change(changed);
  const auto number = static_cast<std::uint64_t>(key);
  must(must(Database::open(path))
           ->run("UPDATE records SET data = ? WHERE key = ?",
                 {sealed(number, file.packer().pack({&changed, 1})), number}));
}

TEST(Find, ReadsOnlyChunksThatHoldTheBlockAndAnEditBesideDamageStillWorks) {
  const TempDir dir;
  write_quarry(dir);
  must_run(dir, "convert save w.cairn");
  rewrite_record(dir / "w.cairn", {7, 0, 0}, 0, [](Blob& plain) { plain.resize(3); });
  EXPECT_EQ(must_run(dir, "find w.cairn --block sponge"), found_at({{145, 2, 3}}));
  EXPECT_TRUE(run_line(dir, "find w.cairn --block birch_stairs").refused("w.cairn"));
  must_run(dir, "edit w.cairn add --box 130,1,1,130,1,1 --block sponge");
  EXPECT_EQ(must_run(dir, "find w.cairn --block sponge"), found_at({{130, 1, 1}, {145, 2, 3}}));
}

TEST(Find, AWrongSummaryIsReportedAndRepaired) {
  const TempDir dir;
  write_quarry(dir);
  must_run(dir, "convert save w.cairn");
  rewrite_record(dir / "w.cairn", {1, 0, 0}, 1, [](Blob& plain) { plain.back() ^= 1; });
  const Outcome checked = run_line(dir, "verify w.cairn");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out, HasSubstr("summary of blocks"));
  must_run(dir, "compact w.cairn --repair");
  EXPECT_EQ(must_run(dir, "verify w.cairn")["damaged"], 0);
  EXPECT_EQ(run_line(dir, "diff save w.cairn").status, 0);
}

void expect_every_block_found(const std::filesystem::path& path) {
  const Snapshot world = must(open(path)).snapshot();
  const auto counts = must(count_blocks(world));
  EXPECT_FALSE(counts.empty()) << path;
  for (const auto& [name, count] : counts) {
    if (count > 10000) continue;
    const FoundBlocks found = must(find_blocks(world, name));
    EXPECT_EQ(found.positions.size(), count) << path << ' ' << name;
    for (const Vec3i cell : found.positions)
      ASSERT_THAT(must(world.view().material(cell))->block, testing::StartsWith(name));
  }
}

TEST(Find, ScansFilesThatHaveNoSummaries) {
  for (const char* name : {"version1_save.cairn", "version2.cairn"})
    expect_every_block_found(std::filesystem::path(CAIRN_SOURCE_DIR) / "tests/store" / name);
}

TEST(Find, AgreesWithTheCountsOfARealSave) {
  CAIRN_NEED_CORPUS();
  const TempDir dir;
  run_cairn(dir, {"convert", shared_file("corpus/minecraft/anvil-1.21.1"), "w.cairn", "--json"}).json();
  expect_every_block_found(dir / "w.cairn");
}

TEST(Spawn, InfoGivesItWithTheVersionAndRenderStandsThere) {
  const TempDir dir;
  write_quarry(dir, {5, 64, 6});
  EXPECT_EQ(must_run(dir, "convert save w.cairn")["lost"], json::object());
  for (const std::string input : {"save", "w.cairn"}) {
    const json info = info_of(dir, {input});
    EXPECT_EQ(info["spawn"], json({5, 64, 6}));
    EXPECT_EQ(info["game_version"], "1.21.1");
    EXPECT_EQ(info["data_version"], 3955);
    EXPECT_EQ(info["dimension"], "overworld");
    EXPECT_EQ(info["block_entities"], 1);
    EXPECT_EQ(info["camera"], nullptr);
    EXPECT_THAT(run_line(dir, "info " + input).out, testing::ContainsRegex("Spawn +.?5, ?64, ?6"));
    const auto image = [&](const char* camera) {
      must_run(dir, fmt::format("render {} -o view.png --size 48x32 {}", input, camera));
      return dir.read("view.png");
    };
    EXPECT_EQ(image("--view stored"), image("--eye 5.5,5.62,6.5 --target 5.5,5.62,22.5 --fov 70"));
    EXPECT_NE(image(""), image("--view stored"));
  }
}

TEST(Spawn, ThePlayerStandsOnTheGroundWithRoomToSee) {
  const auto view_from = [](Vec3i spawn) {
    const TempDir dir;
    write_quarry(dir, spawn);
    return must(stored_view(must(open(dir / "save")).snapshot())).value_or(Camera{});
  };
  EXPECT_DOUBLE_EQ(view_from({5, 1, 6}).eye.y, 5.62);     // Buried.
  EXPECT_DOUBLE_EQ(view_from({20, 64, 6}).eye.y, 5.62);   // Above a tree.
  EXPECT_DOUBLE_EQ(view_from({40, 4, 6}).eye.y, 5.62);    // Under a roof.
  EXPECT_DOUBLE_EQ(view_from({40, 64, 6}).eye.y, 11.62);  // Above it.
  EXPECT_DOUBLE_EQ(view_from({-9, 64, 6}).eye.y, 65.62);  // Outside the world.
  const Camera by_a_wall = view_from({52, 4, 8});
  EXPECT_LT(by_a_wall.target.x, by_a_wall.eye.x);
}

}  // namespace
}  // namespace cairn::made
