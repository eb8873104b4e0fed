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

/// A row of regions that are copies of one, with `chunks` chunks of mixed ground in each.
void write_row(const TempDir& dir, int regions, int chunks, const std::string& rock = "stone") {
  const Blocks ground = [&](Vec3i cell) {
    const unsigned noise = static_cast<unsigned>((cell.x * 31 + cell.y) * 37 + cell.z) * 2654435761u >> 20;
    return cell.y > 20 + cell.x / 2 ? "air" : std::array<std::string, 4>{rock, "dirt", "water", "granite"}[noise % 4];
  };
  Members root = chunk(0, 0, ground, Era::modern, 0, 1);
  std::map<int, std::string> records;
  for (int slot = 0; slot < chunks; ++slot) {
    root[2].second = integer(slot % 32);
    root[3].second = integer(slot / 32);
    records[slot] = record(root);
  }
  for (int x = 0; x < regions; ++x) write_within(dir, fmt::format("save/region/r.{}.0.mca", x), region(records));
}

TEST(MinecraftSaves, BackupsOfRegionsAndEmptyDimensionsAreLeftOut) {
  const TempDir dir;
  write_within(dir, "save/region/notes.txt", "");
  write_within(dir, "save/DIM-1/region/r.0.0.mca", region({{0, solid_chunk(0, 0, "netherrack")}}));
  write_within(dir, "save/DIM-1/region/r.0.0 - Copy.mca", region({{1, solid_chunk(1, 0, "stone")}}));
  const Outcome run = run_cairn(dir, {"info", "save", "--json"});
  EXPECT_EQ(run.json()["blocks"], json({{"minecraft:netherrack", 4096}}));
  EXPECT_THAT(run.err, HasSubstr("Copy.mca: it is left out"));
  EXPECT_EQ(info_of(dir, {"save/DIM-1", "--dimension", "nether"})["voxels"], 4096);
  EXPECT_THAT(run_cairn(dir, {"convert", "save", "w.cairn", "--scale", "3"}).err, HasSubstr("meshes do not apply"));
}

TEST(MinecraftSaves, DimensionsAreFoundInOldAndNewPlaces) {
  const TempDir dir;
  const auto add = [&](const std::string& folder, const std::string& block) {
    write_within(dir, "Mön de/" + folder + "/r.0.0.mca", region({{0, solid_chunk(0, 0, block)}}));
  };
  add("region", "stone");
  add("DIM-1/region", "netherrack");
  add("dimensions/minecraft/the_end/region", "end_stone");
  add("dimensions/mod/deep/sea/region", "clay");
  dir.write("Mön de/region/r.5.5.mca", "");
  const auto block_in = [&](const char* dimension) {
    return blocks_at(dir, {"Mön de", "--dimension", dimension}, {{1, 2, 3}})[0];
  };
  EXPECT_THAT(blocks_at(dir, {"Mön de/"}, {{1, 2, 3}}), ElementsAre("stone"));
  EXPECT_THAT(blocks_at(dir, {"Mön de/DIM-1/region"}, {{1, 2, 3}}), ElementsAre("netherrack"));
  EXPECT_EQ(block_in("Nether"), "netherrack");
  EXPECT_EQ(block_in("minecraft:the_end"), "end_stone");
  EXPECT_EQ(block_in("mod:deep/sea"), "clay");
  EXPECT_TRUE(
      run_cairn(dir, {"info", "Mön de", "--dimension", "moon"}).refused("it has end, mod:deep/sea, nether, overworld"));
  EXPECT_EQ(info_of(dir, {"Mön de"})["skipped"], json::object());
}

TEST(MinecraftSaves, WhatIsNoJavaSaveIsRefusedByName) {
  const TempDir dir;
  write_within(dir, "bedrock/levelname.txt", "Home");
  write_within(dir, "beta/region/r.0.0.mcr", "");
  write_within(dir, "saves/home/level.dat",
               deflated(nbt_file({{"Data", compound({{"LevelName", text("home")}})}}), true));
  write_within(dir, "entities/r.0.0.mca", region({{0, record({{"Entities", list({})}})}}));
  EXPECT_TRUE(run_cairn(dir, {"info", "bedrock"}).refused("bedrock: this is part of a Minecraft Bedrock save"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "bedrock", "out.cairn"}).refused("Bedrock"));
  EXPECT_TRUE(run_cairn(dir, {"info", "beta"}).refused("McRegion"));
  EXPECT_TRUE(run_cairn(dir, {"info", "saves"}).refused("such as saves/home"));
  EXPECT_TRUE(run_cairn(dir, {"info", "saves/home/level.dat"}).refused("has no region files"));
  dir.write("renamed.dat", dir.read("saves/home/level.dat"));
  EXPECT_TRUE(run_cairn(dir, {"info", "renamed.dat"}).refused("give its folder"));
  EXPECT_TRUE(run_cairn(dir, {"info", "entities"}).refused("holds entities"));
}

TEST(MinecraftSaves, UnfinishedAndDamagedChunksAreCounted) {
  const TempDir dir;
  Members unfinished = chunk(1, 0, [](Vec3i /*cell*/) { return "dirt"; });
  unfinished[0].second = text("minecraft:carvers");
  dir.write("r.0.0.mca", region({{0, solid_chunk(0, 0, "mod:marble")}, {1, record(unfinished)}, {2, "\2junk"}}));
  const Outcome lenient = run_cairn(dir, {"info", "r.0.0.mca", "--json"});
  EXPECT_EQ(lenient.json()["blocks"], json({{"mod:marble", 4096}}));
  EXPECT_EQ(lenient.json()["skipped"], json({{"damaged_chunks", 1}, {"unfinished_chunks", 1}}));
  EXPECT_THAT(lenient.err, HasSubstr("r.0.0.mca: chunk (2, 0) is damaged"));
  EXPECT_THAT(lenient.err, HasSubstr("unknown blocks are kept, and drawn as their names suggest: mod:marble"));
  EXPECT_EQ(info_of(dir, {"r.0.0.mca", "--unfinished"})["voxels"], 8192);
  EXPECT_TRUE(run_cairn(dir, {"info", "r.0.0.mca", "--strict"}).refused("chunk (2, 0)"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "r.0.0.mca", "out.cairn", "--strict"}).refused("chunk (2, 0)"));
  EXPECT_THAT(dir.names(), ElementsAre("r.0.0.mca"));
  EXPECT_EQ(run_cairn(dir, {"convert", "r.0.0.mca", "out.cairn"}).status, 0);
  EXPECT_EQ(info_of(dir, {"out.cairn"})["skipped"], lenient.json()["skipped"]);
  // What lies outside the region is not even read.
  EXPECT_EQ(info_of(dir, {"r.0.0.mca", "--strict", "--region", "0,0,0,3,3,3"})["voxels"], 64);
}

TEST(MinecraftSaves, ChunksLieWhereTheySayWhateverTheFileIsCalled) {
  const TempDir dir;
  const std::string big = solid_chunk(-31, 64, "gold_block");
  dir.write("c.-31.64.mcc", big.substr(1));
  const std::string file = region({{0, solid_chunk(-32, 64, "stone")}, {1, "\x82"}});
  dir.write("r.7.7.mca", file);
  dir.write("download", deflated(file, true));
  for (const char* name : {"r.7.7.mca", "download"}) {
    EXPECT_THAT(blocks_at(dir, {name}, {{-512, 0, 1024}, {-496, 0, 1024}}), ElementsAre("stone", "gold_block"));
  }
  dir.write("loose.mca", region({{0, solid_chunk(5, -3, "stone")}, {1, solid_chunk(90, 0, "dirt")}}));
  EXPECT_THAT(blocks_at(dir, {"loose.mca"}, {{80, 0, -48}, {1440, 0, 0}}), ElementsAre("stone", "dirt"));
}

TEST(MinecraftSaves, StreamingGivesWhatReadingWholeDoesAtAnyThreadCountOrMemory) {
  const TempDir dir;
  write_row(dir, 3, 600);
  const std::string before = dir.read("save/region/r.1.0.mca");
  EXPECT_EQ(run_cairn(dir, {"convert", "save", "a.cairn", "--threads", "1", "--max-memory", "16M", "--json"})
                .json()["chunks"],
            1800);
  EXPECT_EQ(run_cairn(dir, {"convert", "save", "b.cairn", "--threads", "3"}).status, 0);
  EXPECT_TRUE(dir.read("a.cairn") == dir.read("b.cairn"));
  EXPECT_EQ(run_cairn(dir, {"verify", "a.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"diff", "save", "a.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"diff", "save", "a.cairn", "--tier", "3", "--max-memory", "16M"}).status, 0);
  const json whole = info_of(dir, {"save"});
  const json capped = info_of(dir, {"save", "--max-memory", "16M"});
  for (const char* field : {"blocks", "exposed_faces", "max", "tiers", "format"})
    EXPECT_EQ(capped[field], whole[field]);
  EXPECT_LT(capped["memory_bytes"].get<int>() * 10, whole["memory_bytes"].get<int>());
  EXPECT_EQ(whole["max"][0], 3 * 512 - 1);
  EXPECT_TRUE(dir.read("save/region/r.1.0.mca") == before);
  EXPECT_THAT(dir.names(), ElementsAre("a.cairn", "b.cairn", "save"));
}

TEST(MinecraftSaves, ARegionOfASaveIsThatOfTheWholeAtEveryTier) {
  const TempDir dir;
  write_row(dir, 1, 256);
  EXPECT_EQ(run_cairn(dir, {"convert", "save", "all.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"convert", "save", "part.cairn", "--region", "128,3,32,175,25,70"}).status, 0);
  for (const char* tier : {"0", "1", "3"}) {
    EXPECT_EQ(run_cairn(dir, {"diff", "save", "all.cairn", "--region", "128,3,32,175,25,70", "--tier", tier}).status,
              0);
  }
  EXPECT_EQ(info_of(dir, {"part.cairn"})["blocks"],
            info_of(dir, {"all.cairn", "--region", "128,3,32,175,25,70"})["blocks"]);
}

TEST(MinecraftSaves, AnImportResumesAndNoticesWhatChanged) {
  const TempDir dir;
  write_row(dir, 3, 32);
  const auto interrupt = [&] {
    const SaveOptions stopping{.overwrite = true,
                               .progress = [](const Progress& now) { return !now.stage.starts_with("chunk 64"); }};
    with_threads(1, [&] {
      EXPECT_THAT(error_of(import_minecraft(dir / "save", dir / "out.cairn", {}, stopping)), HasSubstr("cancelled"));
    });
  };
  const auto resumed_chunks = [&] {
    const json done = run_cairn(dir, {"convert", "save", "out.cairn", "--force", "--json"}).json();
    EXPECT_EQ(run_cairn(dir, {"convert", "save", "fresh.cairn", "--force"}).status, 0);
    EXPECT_TRUE(dir.read("out.cairn") == dir.read("fresh.cairn"));
    EXPECT_THAT(dir.names(), ElementsAre("fresh.cairn", "out.cairn", "save"));
    return done["resumed_chunks"];
  };
  interrupt();
  EXPECT_THAT(dir.names(), ElementsAre("out.cairn.partial", "save"));
  EXPECT_EQ(resumed_chunks(), 64);

  interrupt();
  write_row(dir, 1, 32, "tuff");
  EXPECT_EQ(resumed_chunks(), 32);

  // A kill in the middle of an entry costs only that entry.
  interrupt();
  std::filesystem::resize_file(dir / "out.cairn.partial", std::filesystem::file_size(dir / "out.cairn.partial") - 9);
  EXPECT_EQ(resumed_chunks(), 56);

  dir.write("other.cairn.partial", "precious");
  EXPECT_TRUE(run_cairn(dir, {"convert", "save", "other.cairn"}).refused("it is in the way"));
  EXPECT_EQ(dir.read("other.cairn.partial"), "precious");
}

TEST(MinecraftSaves, BlocksArePlacedAndComparedByTheirStates) {
  const TempDir dir;
  dir.write("r.0.0.mca", region({{0, solid_chunk(0, 0, "oak_planks")}}));
  EXPECT_EQ(run_cairn(dir, {"convert", "r.0.0.mca", "w.cairn"}).status, 0);
  const auto changed = [&](std::vector<std::string> step) {
    step.insert(step.begin(), {"edit", "--json", "w.cairn"});
    return run_cairn(dir, step).json()["changed"];
  };
  EXPECT_EQ(changed({"add", "--box", "0,15,0,1,16,0", "--block", "Oak_Slab[type=top]"}), 4);
  EXPECT_EQ(changed({"paint", "--box", "5,5,5,5,5,5", "--block", "air"}), 1);
  EXPECT_EQ(
      changed({"replace", "--from-block", "oak_slab[type=top]", "--block", "oak_stairs", "--box", "1,0,0,1,20,0"}), 2);
  EXPECT_THAT(blocks_at(dir, {"w.cairn"}, {{0, 16, 0}, {5, 5, 5}}),
              ElementsAre("oak_slab[type=top,waterlogged=false]", "air"));
  // The three blocks have one colour.
  EXPECT_EQ(run_cairn(dir, {"diff", "r.0.0.mca", "w.cairn"}).out, "2 added, 1 removed, 2 changed\n");
  EXPECT_EQ(info_of(dir, {"w.cairn"})["blocks"],
            json({{"minecraft:oak_planks", 4093}, {"minecraft:oak_slab", 2}, {"minecraft:oak_stairs", 2}}));
}

}  // namespace
}  // namespace cairn::made
