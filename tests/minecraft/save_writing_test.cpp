// Tests `convert --to save`.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "cairn/cairn.hpp"
#include "cairn/minecraft_save.hpp"
#include "formats/minecraft/level_file.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_writer/region_writer.hpp"
#include "minecraft/chests.hpp"
#include "nbt/nbt_value.hpp"
#include "support/corpus.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/cells.hpp"

namespace cairn::made {
namespace {

namespace fs = std::filesystem;
using minecraft::NbtValue;
using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

using SaveFiles = std::map<std::string, std::string>;

SaveFiles files_under(const fs::path& folder) {
  SaveFiles files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = file_contents(entry.path());
  }
  return files;
}

minecraft::ChunkRecord record_in(const fs::path& region, int slot) {
  return must(minecraft::RegionFile(region).read({&slot, 1}, glm::ivec2(0)))[0];
}

NbtValue chunk_in(const fs::path& region, int slot) {
  const minecraft::ChunkRecord record = record_in(region, slot);
  minecraft::RecordParser parser;
  return must(NbtValue::of(must(parser.parse(record)).root()));
}

/// What the player has done to the save.
struct Play {
  std::map<int, std::string> blocks;  ///< By X within the first chunk, at Y 8 and Z 0.
  std::string item = "egg";
  int seed = 1;
};

/// A save of 1.21.1 with four chunks along X, of stone up to Y 7. The first has a chest at (1, 8, 3).
void write_home(const TempDir& dir, const Play& play = {}) {
  std::map<int, std::string> records;
  for (int x = 0; x < 4; ++x) {
    const auto block = [&](Vec3i cell) -> std::string {
      if (x == 0 && cell == Vec3i(1, 8, 3)) return "minecraft:chest[facing=north]";
      if (x == 0 && cell.y == 8 && cell.z == 0 && play.blocks.contains(cell.x)) return play.blocks.at(cell.x);
      return cell.y < 8 ? "minecraft:stone" : "minecraft:air";
    };
    Members more{{"isLightOn", byte(1)},
                 {"starlight.light_version", integer(9)},
                 {"Heightmaps", compound({{"WORLD_SURFACE", packed(std::vector(256, 9), 9, false)}})},
                 {"mod:data", compound({{"kept", integers({x, 2})}})}};
    if (x == 0) more.emplace_back("block_entities", list({at_cell({1, 8, 3}, chest_with(play.item))}));
    records[x] = record(joined(chunk(x, 0, block), more), x == 3 ? 1 : 2);
  }
  write_within(dir, "home/region/r.0.0.mca", region(records));
  write_within(
      dir, "home/level.dat",
      deflated(nbt_file({{"Data", compound({{"DataVersion", integer(3955)}, {"RandomSeed", integer(play.seed)}})}}),
               true));
  write_within(dir, "home/poi/r.0.0.mca",
               region({{0, record({{"Sections", compound({{"0", compound({{"Valid", byte(1)}})}})}})}}));
  write_within(dir, "home/stats/someone.json", "{}");
  write_within(dir, "home/session.lock", "");
}

constexpr const char* kWriteBack = "convert w.cairn copy --to save --base home";

TEST(SaveWriting, OnlyEditedChunksChangeAndTheyKeepOtherTags) {
  const TempDir dir;
  write_home(dir);
  const SaveFiles before = files_under(dir / "home");
  must_run(dir, "convert home w.cairn");
  EXPECT_EQ(must_run(dir, kWriteBack)["changed_chunks"], 0);
  EXPECT_EQ(files_under(dir / "copy"), before);

  must_run(dir, "edit w.cairn remove --box 17,2,2,40,3,3");
  must_run(dir, "edit w.cairn add --box 18,100,2,18,100,2 --block oak_sign");
  must_run(dir, "compact w.cairn");
  const json done = must_run(dir, fmt::format("{} --force --strict", kWriteBack));
  EXPECT_EQ(done["changed_chunks"], 2);
  EXPECT_EQ(files_under(dir / "home"), before);
  EXPECT_EQ(run_line(dir, "diff w.cairn copy").status, 0);
  SaveFiles after = files_under(dir / "copy");
  after["region/r.0.0.mca"] = before.at("region/r.0.0.mca");
  EXPECT_EQ(after, before);
  for (const int slot : {0, 3})
    EXPECT_EQ(record_in(dir / "copy/region/r.0.0.mca", slot).bytes,
              record_in(dir / "home/region/r.0.0.mca", slot).bytes);

  const NbtValue changed = chunk_in(dir / "copy/region/r.0.0.mca", 1);
  EXPECT_EQ(changed["mod:data"].snbt(), "{kept:[I;1,2]}");
  EXPECT_EQ(changed["isLightOn"].snbt(), "0b");
  EXPECT_EQ(changed["Heightmaps"].snbt(), "{}");
  EXPECT_THAT(changed.snbt(), Not(testing::ContainsRegex("starlight|SkyLight")));
  EXPECT_EQ(changed["block_entities"].snbt(), R"([{id:"minecraft:sign",x:18,y:100,z:2}])");
  EXPECT_THAT(dir.names(), ElementsAre("copy", "home", "w.cairn"));
}

TEST(SaveWriting, WhatThePlayerHasBuiltSinceStaysAndACropErasesNothing) {
  const TempDir dir;
  write_home(dir);
  must_run(dir, "convert home w.cairn --region 0,4,0,5,9,5");
  must_run(dir, "edit w.cairn add --box 0,8,0,1,8,0 --block glass");
  must_run(dir, "edit w.cairn add --box 1,8,3,1,8,3 --block chest[facing=south]");
  must_run(dir, "edit w.cairn remove --box 3,0,3,3,7,3");
  write_home(dir, {.blocks = {{1, "minecraft:glass"}, {2, "minecraft:dirt"}}, .item = "diamond"});
  must_run(dir, kWriteBack);
  EXPECT_THAT(blocks_at(dir, {"copy"}, {{0, 8, 0}, {1, 8, 0}, {2, 8, 0}, {3, 4, 3}, {3, 3, 3}, {9, 7, 9}, {1, 8, 3}}),
              ElementsAre("glass", "glass", "dirt", "air", "stone", "stone", HasSubstr("facing=south")));
  EXPECT_EQ(data_at(dir, "copy", {1, 8, 3}), snbt_of_chest_with("diamond"));

  must_run(dir, "edit w.cairn add --box 9,7,9,9,7,9 --block glass");
  EXPECT_THAT(run_line(dir, fmt::format("{} --force", kWriteBack)).err,
              HasSubstr("1 of the blocks that were replaced lie outside"));
}

TEST(SaveWriting, ABlockThatBothHaveChangedIsRefusedWithItsPlace) {
  const TempDir dir;
  write_home(dir);
  must_run(dir, "convert home w.cairn");
  must_run(dir, "edit w.cairn add --box 2,8,0,2,8,0 --block glass");
  must_run(dir, "edit w.cairn remove --box 1,8,3,1,8,3");
  write_home(dir, {.blocks = {{2, "minecraft:dirt"}}});
  EXPECT_TRUE(
      run_line(dir, kWriteBack).refused("2,8,0 was air when it was imported, and is now dirt in the save and glass"));
  write_home(dir, {.item = "diamond"});
  EXPECT_TRUE(run_line(dir, kWriteBack).refused("1,8,3 is a chest whose contents have changed"));
  EXPECT_THAT(dir.names(), ElementsAre("home", "w.cairn"));
  write_home(dir);
  must_run(dir, kWriteBack);
  EXPECT_EQ(data_at(dir, "copy", {1, 8, 3}), nullptr);
}

TEST(SaveWriting, ALockedSaveIsRefusedAndNothingElseIsEverReplaced) {
  const TempDir dir;
  write_home(dir);
  must_run(dir, "convert home w.cairn");
  const int file = ::open((dir / "home/session.lock").c_str(), O_WRONLY | O_CLOEXEC);
  ASSERT_EQ(::lockf(file, F_TLOCK, 0), 0);  // As the game does.
  EXPECT_TRUE(run_line(dir, kWriteBack).refused("the game has this save open"));
  EXPECT_TRUE(run_line(dir, "convert w.cairn home --to save --force").refused("the game has this save open"));
  ::close(file);

  const SaveFiles before = files_under(dir / "home");
  write_within(dir, "notes/a.txt", "a");
  for (const auto& [line, words] :
       {std::pair("convert w.cairn home --to save --base home --force", "never changed"),
        {"convert w.cairn home/in --to save --base home/level.dat", "never changed"},
        {"convert w.cairn home --to save", "already exists"},
        {"convert home home/ --to save --force", "holds the input"},
        {"convert w.cairn notes --to save --force", "is not a save"},
        {"convert w.cairn copy --base home", "--to save"},
        {"convert w.cairn copy --to save --base notes", "notes"},
        {"convert w.cairn copy --to save --base home --game-version 1.16.5", "is of 1.21.1"}}) {
    EXPECT_TRUE(run_line(dir, line).refused(words)) << line;
  }
  const Scene world(must(open(dir / "w.cairn")).snapshot());
  const SaveOptions stopping{.progress = [](const Progress& now) { return now.stage != "copying"; }};
  EXPECT_EQ(write_minecraft_save(world, dir / "deep/copy", {dir / "home"}, stopping).error().code,
            ErrorCode::cancelled);
  EXPECT_THAT(dir.names(), ElementsAre("home", "notes", "w.cairn"));
  EXPECT_EQ(files_under(dir / "home"), before);
}

TEST(SaveWriting, ALinkedOrZippedBaseIsCopiedAndLeftAlone) {
  const TempDir dir;
  write_home(dir);
  const SaveFiles before = files_under(dir / "home");
  must_run(dir, "convert home w.cairn");
  must_run(dir, "edit w.cairn remove --box 0,0,0,3,3,3");
  must_run(dir, kWriteBack);
  SaveFiles entries;
  for (const auto& [name, bytes] : before) entries["My World/" + name] = bytes;
  dir.write("home.zip", zip_of(entries));
  must_run(dir, "convert w.cairn unzipped --to save --base home.zip");
  EXPECT_EQ(files_under(dir / "unzipped"), files_under(dir / "copy"));
  for (const auto& [name, words] : {std::pair("a/../level.dat", "would replace another"), {"../a", "leads out"}}) {
    SaveFiles more = entries;
    more[std::string("My World/") + name] = "";
    dir.write("odd.zip", zip_of(more));
    EXPECT_THAT(run_line(dir, "convert w.cairn odd --to save --base odd.zip").err, testing::HasSubstr(words));
    EXPECT_FALSE(exists(dir / "odd"));
  }

  fs::rename(dir / "home/region", dir / "elsewhere");
  fs::create_directory_symlink(dir / "elsewhere", dir / "home/region");
  must_run(dir, "convert w.cairn linked --to save --base home/level.dat");
  EXPECT_EQ(files_under(dir / "linked"), files_under(dir / "copy"));
  EXPECT_EQ(dir.read("elsewhere/r.0.0.mca"), before.at("region/r.0.0.mca"));
}

TEST(SaveWriting, AStampBringsItsDataEntitiesAndBiomes) {
  const TempDir dir;
  write_home(dir);
  const Tag frame =
      compound({{"Id", text("minecraft:item_frame")}, {"Pos", reals({0.5, 0.5, 1.03125})}, {"TileX", integer(0)}});
  dir.write(
      "hut.schem",
      nbt_file(sponge_row(
          {"minecraft:barrel"},
          {{"DataVersion", integer(3955)},
           {"Entities", list({frame})},
           {"BlockEntities",
            list({compound({{"Id", text("minecraft:barrel")}, {"Lock", text("key")}, {"Pos", integers({0, 0, 0})}})})},
           {"BiomePalette", compound({{"minecraft:desert", integer(0)}})},
           {"BiomeData", bytes({'\0'})}})));
  must_run(dir, "convert home w.cairn");
  must_run(dir, "edit w.cairn stamp --model hut.schem --at 5,9,5");
  must_run(dir, "edit w.cairn add --box 100,0,0,100,400,0 --block stone");
  const Outcome run = run_line(dir, fmt::format("{} --json", kWriteBack));
  EXPECT_EQ(run.json()["lost"], json({{"blocks_out_of_height", 81}}));
  EXPECT_THAT(run.err, HasSubstr("1 of the chunks had not been generated"));
  EXPECT_EQ(data_at(dir, "copy", {5, 9, 5}), R"({id:"minecraft:barrel",Lock:"key"})");
  EXPECT_EQ(field_at(dir, "copy", {5, 9, 5}, "biome"), "minecraft:desert");
  EXPECT_EQ(field_at(dir, "copy", {100, 319, 0}, "block"), "minecraft:stone");
  EXPECT_EQ(chunk_in(dir / "copy/entities/r.0.0.mca", 0)["Entities"].snbt(),
            R"([{id:"minecraft:item_frame",TileX:5,Pos:[5.5d,9.5d,6.03125d]}])");
  EXPECT_EQ(chunk_in(dir / "copy/poi/r.0.0.mca", 0).snbt(), "{Sections:{0:{Valid:0b}}}");
  EXPECT_EQ(must_run(dir, "convert w.cairn again --to save --base copy")["changed_chunks"], 0);
}

TEST(SaveWriting, ARemovedEntityLeavesASaveThatWasUpgradedSince) {
  const TempDir dir;
  const auto write_with_pig = [&](int data_version, const char* key, const Members& uuid) {
    const Tag pig = compound(joined({{"id", text("minecraft:pig")}, {"Pos", reals({2.5, 3, 2.5})}}, uuid));
    Members root = chunk(0, 0, [](Vec3i /*cell*/) { return std::string("minecraft:stone"); });
    root.back() = {"DataVersion", integer(data_version)};
    root.emplace_back(key, list({pig}));
    write_within(dir, "home/region/r.0.0.mca", region({{0, record(root)}}));
  };
  write_with_pig(2230, "Entities", {{"UUIDMost", integer(-7)}, {"UUIDLeast", integer(9)}});
  World world = must(open(dir / "home"));
  must(world.apply(Remove{.shape = Box{{2, 3, 2}, {2, 3, 2}}, .with_entities = true}));
  write_with_pig(3955, "entities", {{"UUID", integers({-1, -7, 0, 9})}});
  must(write_minecraft_save(Scene(world.snapshot()), dir / "copy", SaveBase{.path = dir / "home"}));
  EXPECT_EQ(chunk_in(dir / "copy/region/r.0.0.mca", 0)["entities"].snbt(), "[]");
}

TEST(SaveWriting, AWorldFromElsewhereHasAllItsBlocksWritten) {
  const TempDir dir;
  write_home(dir, {.blocks = {{2, "minecraft:dirt"}}, .seed = 2});
  must_run(dir, "convert home w.cairn --region 0,8,0,5,8,0");
  write_home(dir, {.blocks = {{2, "minecraft:glass"}, {3, "minecraft:glass"}}});
  EXPECT_THAT(run_line(dir, kWriteBack).err, HasSubstr("imported from another save"));
  EXPECT_THAT(blocks_at(dir, {"copy"}, {{2, 8, 0}, {3, 8, 0}}), ElementsAre("dirt", "glass"));
}

TEST(SaveWriting, ACoarserTierIsRefusedByItsOwnSaveAndAWorldWithNoEditsIsPointedOut) {
  const TempDir dir;
  write_home(dir);
  must_run(dir, "convert home w.cairn");
  EXPECT_THAT(run_line(dir, fmt::format("{} --tier 1", kWriteBack)).err, HasSubstr("leave out --tier"));
  EXPECT_FALSE(exists(dir / "copy"));
  EXPECT_THAT(run_line(dir, kWriteBack).err, HasSubstr("no chunk changed"));
}

TEST(SaveWriting, AWorldOfVersion1WritesTheEditsInItsHistory) {
  // It is of one section of stone, with a hole at the origin and a block of gold above.
  const TempDir dir;
  dir.write("w.cairn", file_contents(CAIRN_SOURCE_DIR "/tests/store/version1_save.cairn"));
  write_within(dir, "home/region/r.0.0.mca", region({{0, record(chunk(0, 0, [](Vec3i cell) {
                                                        return cell.x == 9 ? "minecraft:dirt" : "minecraft:stone";
                                                      }))}}));
  const auto written = [&] {
    must_run(dir, fmt::format("{} --force", kWriteBack));
    return blocks_at(dir, {"copy"}, {{0, 0, 0}, {5, 40, 5}, {9, 0, 0}, {7, 7, 7}});
  };
  EXPECT_THAT(written(), ElementsAre("air", "gold_block", "dirt", "stone"));
  must_run(dir, "undo w.cairn");
  EXPECT_THAT(written(), ElementsAre("air", "air", "dirt", "stone"));
  {
    World world = must(open(dir / "w.cairn", {.history_bytes = 1}));
    must(world.redo());
    for (const int size : {7, 8, 9})
      must(world.apply(Add{Box{{7, 7, 7}, {7, 7, size}}, must(block_material("glass"))}));
  }
  EXPECT_EQ(must_run(dir, "verify w.cairn")["damaged"], 0);
  EXPECT_THAT(written(), ElementsAre("air", "gold_block", "dirt", "glass"));
}

TEST(SaveWriting, AnOversizedChunkGoesIntoAFileOfItsOwn) {
  std::mt19937 random(1);
  std::string noise(1100 << 10, 0);
  for (char& letter : noise) letter = static_cast<char>(random());
  const TempDir dir;
  dir.write("a.nbt", nbt_file(structure({{{0, 0, 0}, "mod:disk", {{"id", text("mod:disk")}, {"bytes", bytes(noise)}}}},
                                        {{"DataVersion", integer(3955)}})));
  must_run(dir, "convert a.nbt new --to save");
  EXPECT_TRUE(fs::exists(dir / "new/region/c.0.0.mcc"));
  EXPECT_EQ(run_line(dir, "diff a.nbt new").status, 0);
}

TEST(SaveWriting, AChunkThatClaimsTheSectorOfAnotherDoesNotOverwriteIt) {
  std::string file = region({{0, solid_chunk(0, 0, "minecraft:stone")}, {1, solid_chunk(1, 0, "minecraft:dirt")}});
  ++file[3];
  const TempDir dir;
  const fs::path path = dir.write("r.0.0.mca", file);
  const minecraft::ChunkRecord before = record_in(path, 1);
  must(must(minecraft::RegionWriter::open(path)).put({0, 0}, as_bytes(std::string(5000, 'a')), 3955));
  EXPECT_EQ(record_in(path, 0).bytes.size(), 5000);
  EXPECT_EQ(record_in(path, 1).bytes, before.bytes);
}

/// Returns the names of blocks as prismarine-provider-anvil reads them.
json names_by_prismarine(const TempDir& dir, const std::string& save, const std::string& version, const json& cells) {
  const std::string command = fmt::format(R"(cd '{}/tests/tools' && node -e '
      const anvil = new (require("prismarine-provider-anvil").Anvil("{}"))("{}");
      (async () => {{
        const names = [];
        for (const [x, y, z] of {}) names.push((await anvil.load(x >> 4, z >> 4)).getBlock({{x: x & 15, y, z: z & 15}}).name);
        console.log(JSON.stringify(names));
      }})();' >'{}')",
                                          CAIRN_SOURCE_DIR, version, (dir / save / "region").string(), cells.dump(),
                                          (dir / "read.json").string());
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
  return json::parse(dir.read("read.json"), nullptr, false);
}

/// Makes w.cairn: more than 16 kinds of block in one section, so that the two packings differ, around the origin.
void write_tower(const TempDir& dir, int bottom) {
  World world;
  int row = 0;
  for (const char* color : {"red", "blue", "lime", "pink", "cyan"}) {
    for (const char* kind : {"wool", "concrete", "terracotta", "stained_glass"}) {
      const Vec3i first(-2, bottom + row / 2, row % 2);
      must(world.apply(
          Add{Box{first, first + Vec3i(3, 0, 0)}, must(block_material(fmt::format("{}_{}", color, kind)))}));
      ++row;
    }
  }
  must(save(world.snapshot(), dir / "w.cairn", {.overwrite = true}));
}

TEST(SaveWriting, ANewSaveOfEachLayoutIsReadByPrismarine) {
  const TempDir dir;
  write_tower(dir, 0);
  for (const std::string version : {"1.13.2", "1.15.2", "1.17.1", "1.18.2", "1.21.4", "26.3"}) {
    const json done = must_run(dir, fmt::format("convert w.cairn v{0} --to save --strict --game-version {0}", version));
    EXPECT_EQ(done["changed_chunks"], 2) << version;
    EXPECT_EQ(run_line(dir, "diff w.cairn v" + version).status, 0) << version;
    const MinecraftSource source = must(open(dir / ("v" + version))).snapshot().source().minecraft;
    EXPECT_EQ(source.spawn, Vec3i(-1, 10, 4)) << version;
    EXPECT_NE(source.seed_hash, 0) << version;
    if (version == "26.3") continue;
    EXPECT_EQ(names_by_prismarine(dir, "v" + version, version, {{-2, 0, 0}, {1, 9, 1}, {1, 10, 1}}),
              json({"red_wool", "cyan_stained_glass", "air"}))
        << version;
  }
  EXPECT_TRUE(fs::exists(dir / "v26.3/dimensions/minecraft/overworld/region/r.-1.0.mca"));
}

TEST(SaveWriting, ANewSaveMovesAWorldIntoTheGamesHeightAndIsTheSameAtAnyThreadCount) {
  const TempDir dir;
  write_tower(dir, -100);
  EXPECT_EQ(must_run(dir, "convert w.cairn a/new --to save --threads 1")["lost"], json({{"position", 1}}));
  EXPECT_THAT(blocks_at(dir, {"a/new"}, {{-2, -64, 0}, {1, -55, 1}}), ElementsAre("red_wool", "cyan_stained_glass"));
  must_run(dir, "convert w.cairn b/new --to save --threads 3");
  EXPECT_EQ(files_under(dir / "a/new/region"), files_under(dir / "b/new/region"));
  must_run(dir, "edit w.cairn add --box 0,300,0,0,300,0 --color ffffff");
  EXPECT_TRUE(run_line(dir, "convert w.cairn c --to save").refused("384 high"));
  must_run(dir, "edit w.cairn add --box 40000000,0,0,40000000,0,0 --color ffffff");
  EXPECT_TRUE(run_line(dir, "convert w.cairn c --to save").refused(" wide"));
}

TEST(SaveWriting, RealChunksOfEachEraTakeATunnel) {
  CAIRN_NEED_CORPUS();
  for (const std::string version : {"1.13.2", "1.15.2", "1.16", "1.17.1", "1.18.2", "1.20.6-lz4", "1.21.1"}) {
    const TempDir dir;
    fs::create_directories(dir / "home");
    fs::copy(shared_file("corpus/minecraft") / ("anvil-" + version), dir / "home/region");
    must_run(dir, "convert home w.cairn");
    const Snapshot world = must(open(dir / "w.cairn")).snapshot();
    const Box bounds = must(world.view().bounds());
    Vec3i at(0);
    for_each_cell({{bounds.min.x >> 4, 0, bounds.min.z >> 4}, {bounds.max.x >> 4, 0, bounds.max.z >> 4}},
                  [&](Vec3i chunk) {
                    if (const Vec3i cell = 16 * chunk + Vec3i(8, 1, 8); must(world.view().solid(cell))) at = cell;
                  });
    must_run(dir, fmt::format("edit w.cairn remove --box={0},1,{1},{2},3,{1}", at.x - 4, at.z, at.x + 4));
    must_run(dir, fmt::format("edit w.cairn add --box={0},1,{1},{0},1,{1} --block oak_stairs", at.x, at.z));
    EXPECT_EQ(must_run(dir, fmt::format("{} --strict", kWriteBack))["changed_chunks"], 1) << version;
    EXPECT_EQ(run_line(dir, "diff w.cairn copy").status, 0) << version;
    EXPECT_EQ(
        names_by_prismarine(dir, "copy", version.substr(0, version.find('-')), {{at.x, 1, at.z}, {at.x, 2, at.z}}),
        json({"oak_stairs", "air"}))
        << version;
  }
}

}  // namespace
}  // namespace cairn::made
