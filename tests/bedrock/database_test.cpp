#include <gmock/gmock.h>

#include "bedrock/made_bedrock.hpp"
#include "formats/bedrock/leveldb_block.hpp"
#include "minecraft/made_saves.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made_bedrock {
namespace {

using made::blocks_at;
using made::info_of;
using testing::ElementsAre;
using testing::HasSubstr;

/// A record that puts one block in the corner of chunk (x, 0).
Records::value_type corner(int x, const std::string& state, int dimension = 0) {
  return {chunk_key(x, 0, kSubChunk, 0, dimension), sub_chunk({{{{0, 0, 0}, state}}})};
}

Records::value_type deleted(int x) { return {chunk_key(x, 0, kSubChunk), std::nullopt}; }

std::vector<std::string> corners(const TempDir& dir, const std::string& input, int count) {
  std::vector<Vec3i> cells(count);
  for (int x = 0; x < count; ++x) cells[x] = {16 * x, 0, 0};
  return blocks_at(dir, {input}, cells);
}

TEST(BedrockDatabases, TheNewestRecordWinsAndDeletedOnesStayDeleted) {
  Database database;
  database.add_table({corner(0, "stone"), corner(1, "stone"), corner(2, "stone")}, 2, Compression::none);
  database.add_table({corner(3, "stone"), corner(4, "stone"), corner(5, "stone")}, 2, Compression::snappy, 1);
  database.add_table({corner(1, "clay"), deleted(2), deleted(5)}, 0, Compression::zlib);
  database.add_table({corner(1, "glass")});
  database.add_to_log({corner(3, "clay"), deleted(4), corner(5, "clay"), {"player", std::string(70'000, 'x')}});
  database.add_to_log({corner(3, "gravel")});
  const TempDir dir;
  write_files(dir / "w", database.files());
  EXPECT_THAT(corners(dir, "w", 6), ElementsAre("stone", "glass", "air", "gravel", "air", "clay"));
  EXPECT_EQ(run_line(dir, "convert w a.cairn --json --strict").json()["chunks"], 4);
  EXPECT_EQ(corners(dir, "a.cairn", 6), corners(dir, "w", 6));
}

TEST(BedrockDatabases, FilesThatTheManifestDoesNotListAreIgnoredAndNothingIsWritten) {
  Database database;
  database.add_table({corner(0, "stone")}, 1);
  database.add_table({corner(0, "clay"), corner(1, "clay")});
  database.drop_last_table();
  Files files = database.files();
  files["db/000007.log"] = log_file({write_batch({corner(2, "clay")}, 50)});
  files["db/009001.log"] = log_file({write_batch({corner(3, "glass")}, 60)});
  files["db/000008.ldb"] = "left over";
  const TempDir dir;
  write_files(dir / "w", files);
  EXPECT_THAT(corners(dir, "w", 4), ElementsAre("stone", "air", "air", "glass"));
  EXPECT_EQ(info_of(dir, {"w", "--strict"})["voxels"], 2);
  for (const auto& [name, bytes] : files) EXPECT_EQ(file_contents(dir / "w" / name), bytes);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(dir / "w/db")) + 1, std::ssize(files));
}

TEST(BedrockDatabases, ATornLastRecordIsNoDamageButAnEarlierOneIs) {
  Database database;
  database.add_table({corner(0, "stone")});
  database.add_to_log({corner(1, "clay")});
  database.add_to_log({corner(2, "clay")});
  const TempDir dir;
  Files files = database.files();
  std::string& log = files[Database::kLog];
  log.resize(log.size() - 30);
  for (const std::size_t size : {log.size(), std::size_t{1} << 17}) {
    log.resize(size);
    write_files(dir / "w", files);
    EXPECT_EQ(info_of(dir, {"w", "--strict"})["voxels"], 2);
  }
  log[40] ^= 1;
  write_files(dir / "w", files);
  const Outcome outcome = run_line(dir, "info w --json");
  EXPECT_THAT(outcome.err, HasSubstr("009000.log: the log is damaged"));
  EXPECT_EQ(outcome.json()["skipped"]["damaged_records"], 1);
  EXPECT_TRUE(run_line(dir, "info w --strict").refused("the log is damaged"));
}

TEST(BedrockDatabases, ADamagedBlockCostsItsChunksAndRevivesNoOlderOnes) {
  Database database;
  database.add_table({corner(0, "stone"), corner(1, "stone")}, 1);
  const std::string newer = database.add_table({corner(0, "clay"), corner(1, "clay")}, 0, Compression::none, 1);
  database.add_to_log({{chunk_key(2, 0, kSubChunk), "\x08\x01\x0e"}});
  Files files = database.files();
  files[newer][100] ^= 1;
  const TempDir dir;
  write_files(dir / "w", files);
  EXPECT_THAT(corners(dir, "w", 2), ElementsAre("air", "clay"));
  const Outcome outcome = run_line(dir, "info w --json");
  EXPECT_THAT(outcome.err,
              HasSubstr("chunk (0, 0) is damaged: w/db/007999.ldb: at byte 0, a block has the wrong checksum"));
  EXPECT_EQ(outcome.json()["skipped"], nlohmann::json({{"damaged_chunks", 2}, {"damaged_records", 1}}));
  EXPECT_TRUE(run_line(dir, "convert w a.cairn --strict").refused("wrong checksum"));
  EXPECT_FALSE(exists(dir / "a.cairn"));
  // A lookup reads only the blocks that it needs.
  EXPECT_THAT(blocks_at(dir, {"w", "--strict"}, {{16, 0, 0}}), ElementsAre("clay"));
  remove(dir / "w" / newer);
  EXPECT_THAT(run_line(dir, "info w").err, HasSubstr("007999.ldb: the file is missing; no chunk could be read"));
}

TEST(BedrockDatabases, WhatCannotBeReadIsRefusedWithItsCause) {
  const TempDir dir;
  const auto info_with = [&](const std::string& name, const std::string& bytes) {
    Files files = world_of({corner(0, "stone")});
    files[name] = bytes;
    write_files(dir / "w", files);
    return run_line(dir, "info w");
  };
  const std::string encrypted = little_endian(0) + little_endian(0x9BCFB9FC) + std::string(300, 'x');
  for (const char* name : {"db/CURRENT", Database::kManifest, "db/008000.ldb"})
    EXPECT_TRUE(info_with(name, encrypted).refused("this world is encrypted"));
  EXPECT_TRUE(info_with("db/CURRENT", "MANIFEST-1/../../x\n").refused("w/db/CURRENT: it does not name a manifest"));
  EXPECT_TRUE(info_with(Database::kManifest, "").refused("MANIFEST-000001: the manifest is damaged"));
  EXPECT_TRUE(info_with(Database::kManifest, log_file(Database().edits())).refused("the world has no chunks"));
}

TEST(BedrockDatabases, WhatPassesALimitIsRefused) {
  const TempDir dir;
  const auto errors_of = [&](const Files& files) {
    write_files(dir / "w", files);
    return run_line(dir, "info w").err;
  };
  const Tag many_tags(9, little_endian(10, 1) + little_endian(1 << 18) + std::string(1 << 18, 0));
  Files files = world_of({corner(0, "stone"), {chunk_key(0, 0, kBlockEntities), root({{"a", many_tags}})}});
  EXPECT_THAT(errors_of(files), HasSubstr("limit of 262144 tags"));
  resize_file(dir / "w/db/008000.ldb", (std::uint64_t{2} << 30) + 1);
  EXPECT_TRUE(run_line(dir, "info w").refused("limit of 2 GiB"));
  std::string new_tables;
  for (int i = 0; i <= 1 << 18; ++i) new_tables += little_endian(7, 6);
  files[Database::kManifest] = log_file({new_tables});
  EXPECT_THAT(errors_of(files), HasSubstr("limit of 262144 tables"));
  // Snappy data starts with its length as a varint, which here is 2^26 + 1.
  const std::string stored = with_checksum(little_endian(0x20808081), Compression::snappy);
  EXPECT_THAT(error_of(bedrock::BlockInflater().inflate(as_bytes(stored))), HasSubstr("limit of 64 MiB"));
}

TEST(BedrockWorlds, OpenAsAFolderALevelFileOrAZip) {
  const Files files = world_of({corner(0, "stone"), corner(1, "clay")});
  Files nested;
  for (const auto& [name, bytes] : files) nested[fmt::format("saves/a/{}", name)] = bytes;
  const TempDir dir;
  write_files(dir / "w", files);
  dir.write("a.mcworld", zip_of(files));
  dir.write("a.mctemplate", zip_of(nested));
  dir.write("a.zip.gz", made::deflated(zip_of(files), true));
  for (const auto& [name, bytes] : world_of({corner(0, "glass")})) nested[fmt::format("saves/b/{}", name)] = bytes;
  dir.write("two.zip", zip_of(nested));
  for (const char* input :
       {"w", "w/", "w/db", "w/level.dat", "a.mcworld", "a.mctemplate", "a.zip.gz", "two.zip/saves/a"})
    EXPECT_THAT(corners(dir, input, 2), ElementsAre("stone", "clay")) << input;
  EXPECT_EQ(info_of(dir, {"a.mcworld"})["format"], "bedrock");
  EXPECT_TRUE(run_line(dir, "info two.zip").refused("several saves: saves/a/, saves/b/"));
}

TEST(BedrockWorlds, EachDimensionIsReadByItself) {
  const TempDir dir;
  write_files(dir / "w", world_of({corner(0, "stone"),
                                   corner(0, "netherrack", 1),
                                   corner(0, "end_stone", 2),
                                   corner(1, "end_stone", 2),
                                   {"map_-1234/", "x"},
                                   {"Overworld", "x"}}));
  EXPECT_EQ(info_of(dir, {"w", "--strict"})["voxels"], 1);
  EXPECT_THAT(blocks_at(dir, {"w", "--dimension", "nether"}, {{0, 0, 0}, {16, 0, 0}}),
              ElementsAre("netherrack", "air"));
  const Outcome end = run_line(dir, "info w --dimension the_end --json");
  EXPECT_EQ(end.json()["voxels"], 2);
  EXPECT_EQ(end.err, "");
  EXPECT_TRUE(run_line(dir, "info w --dimension moon").refused("no dimension \"moon\""));
  write_files(dir / "v", world_of({corner(0, "end_stone", 2)}));
  EXPECT_TRUE(run_line(dir, "info v").refused("no chunks in the overworld; --dimension chooses end"));
}

TEST(BedrockWorlds, ConvertTheSameAtAnyThreadCountCapOrShardCount) {
  Records records;
  for (int i = 0; i < 120; ++i) {
    const std::string blocks = sub_chunk({{{{i % 16, 1, 2}, fmt::format("wool:{}", i % 16)}, {{0, 0, 0}, "fence"}}});
    records[chunk_key(i % 12 * 5 - 30, i / 12 * 67 - 300, kSubChunk, i % 3)] = blocks;
  }
  const TempDir dir;
  dir.write("w.mcworld", zip_of(world_of(records)));
  for (const char* rest :
       {"a.cairn --threads 1", "b.cairn --threads 3 --max-memory 16M", "0.cairn --shard 0/2", "1.cairn --shard 1/2"})
    ASSERT_EQ(run_line(dir, fmt::format("convert w.mcworld {}", rest)).status, 0) << rest;
  EXPECT_EQ(info_of(dir, {"a.cairn"})["voxels"], 240);
  EXPECT_TRUE(dir.read("a.cairn") == dir.read("b.cairn"));
  ASSERT_EQ(run_line(dir, "merge m.cairn 0.cairn 1.cairn").err, "");
  EXPECT_EQ(run_line(dir, "diff a.cairn m.cairn").status, 0);
  EXPECT_EQ(run_line(dir, "convert w.mcworld c.cairn --json --region -480,0,-4800,-470,9,-4790").json()["chunks"], 1);
}

}  // namespace
}  // namespace cairn::made_bedrock
