// Tests the counting of what Minecraft's files hold and a world or an output does not keep.

#include <gmock/gmock.h>

#include "cairn/io.hpp"
#include "cairn/threads.hpp"
#include "minecraft/made_saves.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

Members full_chest() {
  return {{"id", text("minecraft:chest")},
          {"Items", list({compound({{"id", text("minecraft:diamond")}, {"Count", byte(64)}})})}};
}

Members empty_chest() { return {{"id", text("minecraft:chest")}, {"Items", list({})}, {"Lock", text("")}}; }

Tag cow_at(double x, const char* key = "Pos") {
  return compound({{"id", text("minecraft:cow")}, {key, reals({x, 0.5, 0.5})}});
}

TEST(MinecraftLosses, EachFormatOfSchematicCountsWhatItPassesOver) {
  const auto sponge_entity = [](int x, const Members& members) {
    return compound(joined({{"Pos", integers({x, 0, 0})}}, members));
  };
  const Members sponge_size{{"Width", short_int(2)}, {"Height", short_int(1)}, {"Length", short_int(1)}};
  const Tag two_biomes =
      compound({{"minecraft:plains", integer(0)}, {"minecraft:desert", integer(1)}, {"minecraft:swamp", integer(2)}});
  const Tag blocks = compound({{"Palette", compound({{"chest", integer(0)}})},
                               {"Data", bytes({0, 0})},
                               {"BlockEntities", list({sponge_entity(0, {{"Data", compound(empty_chest())}}),
                                                       sponge_entity(1, {{"Data", compound(full_chest())}})})}});
  const Tag chests = list({at_cell({0, 0, 0}, empty_chest()), at_cell({1, 0, 0}, full_chest())});
  const Tag ticks = list({at_cell({1, 0, 0}, {})});
  const json within_second{{"block_entities", 1}, {"entities", 1}};
  struct Case {
    Members root;
    json placed;  ///< It is added beside `within_second`, and is also in the second cell.
    json others;
  };
  const std::vector<Case> cases{
      {sponge_row({"chest", "chest"},
                  {{"Offset", integers({100, 0, 0})},
                   {"Entities", list({cow_at(101.5)})},
                   {"BlockEntities", list({sponge_entity(0, empty_chest()), sponge_entity(1, full_chest())})}}),
       json::object(),
       {{"offset", 1}}},
      {joined(sponge_size, {{"Version", integer(3)},
                            {"Blocks", blocks},
                            {"Entities", list({cow_at(1.5)})},
                            {"Biomes", compound({{"Palette", two_biomes}, {"Data", bytes({0, 1})}})}}),
       json::object(),
       {{"biomes", 1}}},
      {joined(sponge_size, {{"Blocks", bytes({54, 54})},
                            {"Data", bytes({2, 2})},
                            {"TileEntities", chests},
                            {"TileTicks", ticks},
                            {"Entities", list({cow_at(-5.5)})},
                            {"WEOriginX", integer(-7)},
                            {"Biomes", bytes({1, 2})}}),
       {{"scheduled_ticks", 1}},
       {{"offset", 1}, {"biomes", 1}}},
      {{{"MinecraftDataVersion", integer(3955)},
        {"Regions", compound({{"a", litematic_row({"chest", "chest"}, {0, 0, 0},
                                                  {{"TileEntities", chests}, {"PendingFluidTicks", ticks}})},
                              {"b", litematic_row({"stone"}, {1, 0, 0}, {{"Entities", list({cow_at(0.5)})}})}})}},
       {{"scheduled_ticks", 1}},
       {{"sub_regions", 2}, {"overlapping_blocks", 1}}},
      {structure({{{0, 0, 0}, "chest", empty_chest()}, {{1, 0, 0}, "chest", full_chest()}},
                 {{"entities", list({cow_at(1.5, "pos")})},
                  {"palettes", list({list({palette_entry("chest"), palette_entry("chest")}),
                                     list({palette_entry("barrel"), palette_entry("barrel")})})}}),
       json::object(),
       {{"other_palettes", 1}}},
  };
  const TempDir dir;
  for (const auto& [root, placed, others] : cases) {
    dir.write("file", nbt_file(root));
    // A .cairn file holds all but the ticks and the schematic's own structure.
    json unread = placed;
    json all = within_second;
    all.update(placed);
    all.update(others);
    for (const char* kind : {"sub_regions", "overlapping_blocks", "other_palettes"}) {
      if (others.contains(kind)) unread[kind] = others[kind];
    }
    EXPECT_EQ(run_line(dir, "convert file a.cairn --force --json").json()["lost"], unread);
    EXPECT_EQ(info_of(dir, {"file", "--region", "1,0,0,1,0,0"})["skipped"], unread);
    const auto lost_in = [&](const std::string& region) {
      json lost = run_line(dir, "convert file a.npy --force --json --region " + region).json()["lost"];
      lost.erase("block_states");
      return lost;
    };
    EXPECT_EQ(lost_in("1,0,0,1,0,0"), all);
    json first = others;
    first.erase("biomes");
    EXPECT_EQ(lost_in("0,0,0,0,0,0"), first);
    EXPECT_EQ(run_line(dir, "convert file b.npy --strict").status, 2);
  }
}

TEST(MinecraftLosses, WhatSaysNothingIsNoLoss) {
  const TempDir dir;
  dir.write("a.schem",
            nbt_file(sponge_row(
                {"chest"}, {{"Offset", integers({0, 0, 0})},
                            {"Entities", list({})},
                            {"Metadata", compound({{"WEOffsetX", integer(0)}})},
                            {"BlockEntities", list({compound(joined(empty_chest(), {{"Pos", integers({0, 0, 0})}}))})},
                            {"BiomePalette", compound({{"minecraft:plains", integer(0)}})},
                            {"BiomeData", bytes({'\0'})}})));
  EXPECT_EQ(run_line(dir, "convert a.schem a.cairn --strict").status, 0);
  const Members idle{
      {"Biomes", bytes(std::string(256, 1))},
      {"HeightMap", integers(std::vector(256, 9))},
      {"Entities", list({})},
      {"Structures", compound({{"Starts", compound({{"Village", compound({{"id", text("INVALID")}})}})}})}};
  dir.write("r.0.0.mca", region({{0, record(numeric_chunk(0, 0, {{{0, 0, 0}, 16}}, idle))}}));
  EXPECT_EQ(run_line(dir, "convert r.0.0.mca b.cairn --strict").status, 0);
}

/// 32 chunks along X, each with a full chest in its first cell, a tick beside that, and `cows` cows at its far end.
void write_farms(const TempDir& dir, int cows) {
  std::map<int, std::string> blocks;
  std::map<int, std::string> entities;
  for (int x = 0; x < 32; ++x) {
    Members more{
        {"block_entities", list({at_cell({16 * x, 0, 0}, full_chest()), at_cell({16 * x, 1, 0}, empty_chest())})},
        {"fluid_ticks", list({at_cell({16 * x + 1, 0, 0}, {})})}};
    if (x == 31) {
      more.emplace_back("Biomes", integers(std::vector(1024, 2)));
      more.emplace_back("structures",
                        compound({{"starts", compound({{"village", compound({{"id", text("village")}})}})}}));
    }
    blocks[x] = record(joined(chunk(x, 0, [](Vec3i /*cell*/) { return "stone"; }), more));
    entities[x] =
        record({{"Position", integers({x, 0})}, {"Entities", list(std::vector(cows, cow_at(16 * x + 15.5)))}});
  }
  write_within(dir, "save/region/r.0.0.mca", region(blocks));
  write_within(dir, "save/entities/r.0.0.mca", region(entities));
}

json farm_losses() { return {{"scheduled_ticks", 32}, {"structure_starts", 1}}; }

/// Returns how many entities a world has, by what an array cannot hold.
json cows_in(const TempDir& dir, const std::string& world) {
  return run_line(dir, "convert " + world + " cows.npy --force --json").json()["lost"]["entities"];
}

TEST(MinecraftLosses, ASaveCountsWhatLiesInThePartThatIsRead) {
  const TempDir dir;
  write_farms(dir, 2);
  EXPECT_EQ(info_of(dir, {"save"})["skipped"], farm_losses());
  EXPECT_EQ(run_line(dir, "convert save a.cairn --region 1,0,0,31,5,5 --json").json()["lost"],
            json({{"scheduled_ticks", 2}}));
  EXPECT_EQ(run_line(dir, "convert a.cairn a.npy --json").json()["lost"],
            json({{"block_entities", 1}, {"entities", 4}, {"position", 1}, {"block_states", 31 * 6 * 6}}));
  EXPECT_TRUE(run_line(dir, "convert save b.cairn --strict --region 1,0,0,1,0,0").refused("scheduled_ticks"));
  EXPECT_EQ(run_line(dir, "convert save c.cairn --strict --region 2,0,0,14,9,9").status, 0);
  EXPECT_THAT(dir.names(), ElementsAre("a.cairn", "a.npy", "c.cairn", "save"));
}

TEST(MinecraftLosses, CountsSurviveResumingAndShards) {
  const TempDir dir;
  const auto resumed = [&](int cows) {
    write_farms(dir, 2);
    const SaveOptions stopping{.overwrite = true,
                               .progress = [](const Progress& now) { return !now.stage.starts_with("chunk 16"); }};
    with_threads(1, [&] { EXPECT_FALSE(import_minecraft(dir / "save", dir / "a.cairn", {}, stopping)); });
    write_farms(dir, cows);
    const json done = run_line(dir, "convert save a.cairn --force --threads 3 --json").json();
    EXPECT_EQ(done["lost"], farm_losses());
    EXPECT_EQ(cows_in(dir, "a.cairn"), 32 * cows);
    return done["resumed_chunks"];
  };
  EXPECT_EQ(resumed(2), 16);
  EXPECT_EQ(resumed(3), 0);
  for (const char* part : {"0", "1"})
    EXPECT_EQ(run_line(dir, fmt::format("convert save p{0}.cairn --shard {0}/2", part)).status, 0);
  EXPECT_EQ(run_line(dir, "merge m.cairn p0.cairn p1.cairn").status, 0);
  EXPECT_EQ(info_of(dir, {"m.cairn"})["skipped"], farm_losses());
  EXPECT_EQ(cows_in(dir, "m.cairn"), 96);
}

TEST(MinecraftLosses, ARegionThatIsCutShortSaysHowManyChunksAreLost) {
  std::map<int, std::string> records;
  for (int x = 0; x < 10; ++x) records[x] = solid_chunk(x, 0, "stone");
  const std::string whole = region(records);
  const TempDir dir;
  // It ends inside the fourth chunk.
  dir.write("r.0.0.mca", whole.substr(0, 8192 + 3 * 4096 + 20));
  const Outcome run = run_line(dir, "info r.0.0.mca --json");
  EXPECT_EQ(run.json()["voxels"], 3 * 4096);
  EXPECT_EQ(run.json()["skipped"], json({{"damaged_chunks", 7}}));
  EXPECT_EQ(run.err, "cairn: warning: r.0.0.mca: the file is cut short, so 7 of its 10 chunks are lost\n");
  EXPECT_TRUE(run_line(dir, "info r.0.0.mca --strict").refused("cut short"));
  EXPECT_EQ(run_line(dir, "info r.0.0.mca --strict --region 0,0,0,40,9,9").status, 0);

  for (const auto& [size, words] :
       {std::pair(8192, "cut short, so 10 of its 10 chunks are lost; no chunk could be read"),
        {6000, "cut short inside its table, so 10 chunks are lost"},
        {20, "so at least 5 chunks are lost"},
        {0, "it was cut short"}}) {
    dir.write("r.0.0.mca", whole.substr(0, size));
    for (const char* line : {"info r.0.0.mca", "convert . a.cairn"}) {
      const Outcome failed = run_line(dir, line);
      EXPECT_EQ(failed.status, 2);
      EXPECT_THAT(failed.err, HasSubstr(words));
    }
  }
  EXPECT_THAT(dir.names(), ElementsAre("r.0.0.mca"));
}

TEST(MinecraftLosses, ASaveOfWhichNothingIsReadIsAnErrorUnlessARegionMissesIt) {
  Members unfinished = chunk(0, 0, [](Vec3i /*cell*/) { return "dirt"; });
  unfinished[0].second = text("minecraft:noise");
  const TempDir dir;
  write_within(dir, "save/region/r.0.0.mca", region({{0, record(unfinished)}}));
  write_within(dir, "save/DIM1/region/r.0.0.mca", region({{0, solid_chunk(0, 0, "air")}}));
  for (const char* line : {"info save", "convert save a.cairn", "render save -o a.png"}) {
    EXPECT_THAT(run_line(dir, line).err,
                HasSubstr("--unfinished reads the 1 that have blocks; --dimension chooses end"));
  }
  EXPECT_THAT(dir.names(), ElementsAre("save"));
  EXPECT_THAT(blocks_at(dir, {"save"}, {{99, 0, 0}}), ElementsAre("air"));
  EXPECT_EQ(info_of(dir, {"save", "--unfinished"})["voxels"], 4096);
  EXPECT_EQ(info_of(dir, {"save", "--dimension", "end"})["voxels"], 0);
}

}  // namespace
}  // namespace cairn::made
