#include <gmock/gmock.h>

#include <random>

#include "base/bytes.hpp"
#include "cairn/io.hpp"
#include "minecraft/made_saves.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Snapshot read_records(const std::map<int, std::string>& records, const OpenOptions& options = {}) {
  return must(from_file_bytes(as_bytes(region(records)), options)).snapshot();
}

Material material_at(const Snapshot& world, Vec3i cell) {
  const Material* material = must(world.view().material(cell));
  return material != nullptr ? *material : Material{.block = "air"};
}

Members with_section(const Members& states, const Members& more = {}) {
  Members section{{"Y", byte(0)}, {"block_states", compound(states)}};
  section.insert(section.end(), more.begin(), more.end());
  return {
      {"xPos", integer(0)}, {"zPos", integer(0)}, {"Status", text("full")}, {"sections", list({compound(section)})}};
}

/// Returns a pseudo-random block. Part of the chunk is mostly one block, and the rest includes two kinds of air.
std::string scattered_block(Vec3i cell, unsigned kinds) {
  const unsigned noise = static_cast<unsigned>((cell.x * 31 + cell.y) * 37 + cell.z) * 2654435761u >> 8;
  const unsigned kind = cell.z < 8 && noise % 4 != 0 ? 0 : noise / 4 % kinds;
  if (kind == 1 || kind == 2) return kind == 1 ? "air" : "cave_air";
  return fmt::format("mod:b[n={}]", kind);
}

TEST(MinecraftChunks, EveryPackingAndCompressionGivesEachBlockInItsPlace) {
  int turn = 0;
  for (const Era era : {Era::spanning, Era::padded, Era::modern}) {
    for (const unsigned kinds : {1, 3, 17, 40, 100, 255, 700}) {
      const Blocks blocks = [&](Vec3i cell) { return scattered_block(cell, kinds); };
      const Snapshot world = read_records({{31 + 32 * 2, record(chunk(-1, 34, blocks, era, -1, 0), 1 + turn++ % 4)}});
      int wrong = 0;
      for (int i = 0; i < 8192; ++i) {
        const Vec3i cell(i % 16, i / 256 - 16, i / 16 % 16);
        const std::string wanted = blocks(cell).ends_with("air") ? "air" : blocks(cell);
        wrong += material_at(world, cell + Vec3i(-16, 0, 544)).block != wanted ? 1 : 0;
      }
      EXPECT_EQ(wrong, 0) << kinds << " kinds in era " << static_cast<int>(era);
    }
  }
}

TEST(MinecraftChunks, EveryFormOfPaletteEntryIsRead) {
  const auto block_of = [](const Tag& entry) {
    return material_at(read_records({{0, record(with_section({{"palette", list({entry})}}))}}), {3, 4, 5}).block;
  };
  EXPECT_EQ(block_of(text("minecraft:oak_log")), "minecraft:oak_log[axis=y]");
  EXPECT_EQ(block_of(compound({{"", text("minecraft:oak_log")}})), "minecraft:oak_log[axis=y]");
  EXPECT_EQ(block_of(compound({{"id", text("oak_log")}, {"properties", compound({{"axis", text("x")}})}})),
            "minecraft:oak_log[axis=x]");
  EXPECT_EQ(block_of(palette_entry("grass")), "minecraft:short_grass");
}

TEST(MinecraftChunks, WhatIsNotUnderstoodIsDamageAndNeverAir) {
  const Tag two = list({text("stone"), text("dirt")});
  Members unknown = with_section({});
  unknown.back().second = list({compound({{"Y", byte(0)}, {"voxels", bytes("new")}})});
  Tag deep = list({});
  for (int depth = 0; depth < 600; ++depth) deep = list({deep});
  const std::vector<std::pair<std::string, std::string>> cases{
      {record(unknown), "layout of one of its sections is unknown"},
      {record({{"xPos", integer(0)}, {"zPos", integer(0)}, {"DataVersion", integer(9000)}}), "no list of sections"},
      {record(with_section({{"palette", list({compound({{"block", text("stone")}})})}})), "unknown form"},
      {record(with_section({{"palette", two}})), "0 longs for a palette of 2"},
      {record(with_section({{"palette", two}, {"data", packed(std::vector(4096, 2), 4, false)}})), "uses entry 2"},
      {record({{"deep", deep}}), "nested deeper"},
      {record(unknown, 3).substr(0, 40), "cut short"},
      {record(unknown).substr(0, 40), "zlib data is damaged"},
      {record(unknown, 4).substr(0, 60), "LZ4 data is damaged"},
      {"\x7f"
       "custom",
       "unknown type 127"},
      {'\2' + deflated(std::string(65 << 20, 0), false), "limit of 64 MiB"},
  };
  for (const auto& [bad, words] : cases) {
    EXPECT_THAT(error_of(from_file_bytes(as_bytes(region({{0, bad}})), {.minecraft = {.strict = true}})),
                HasSubstr(words));
    EXPECT_EQ(read_records({{0, bad}, {1, solid_chunk(1, 0, "air")}}).source().skipped.at("damaged_chunks"), 1);
  }
}

TEST(MinecraftChunks, AChunkWithChangedBytesIsReadOrLeftOutWhole) {
  const Blocks blocks = [](Vec3i cell) { return cell.x % 3 == 0 ? "grass_block" : "stone"; };
  const std::string valid = record(chunk(0, 0, blocks, Era::modern, 0, 1), 3);
  std::mt19937 random(5);
  int damaged = 0;
  for (int turn = 0; turn < 300; ++turn) {
    std::string bad = valid;
    for (int change = 0; change < 4; ++change) bad[1 + random() % (bad.size() - 1)] = static_cast<char>(random());
    const Snapshot world = read_records({{0, bad}, {1, solid_chunk(1, 0, "air")}});
    if (!world.source().skipped.contains("damaged_chunks")) continue;
    ++damaged;
    EXPECT_EQ(must(world.statistics()).voxels, 0);
  }
  EXPECT_GT(damaged, 100);
}

TEST(MinecraftChunks, GrassAndWaterTakeTheirBiomesTint) {
  constexpr Color kSwampWater{0x61, 0x7B, 0x64};
  constexpr Color kPlainWater{0x3F, 0x76, 0xE4};
  // Each has swamp in the cells of 4 x 4 x 4 whose X is 1 and whose Z is 2.
  std::vector<int> cells(64, 0);
  for (int y = 0; y < 4; ++y) cells[16 * y + 4 * 2 + 1] = 1;
  const Tag biomes = compound(
      {{"palette", list({text("minecraft:plains"), text("minecraft:swamp")})}, {"data", packed(cells, 1, false)}});
  std::vector<std::string> chunks{record(with_section({{"palette", list({text("water")})}}, {{"biomes", biomes}}))};
  for (const int count : {256, 1024}) {
    std::vector<int> ids(count, 1);
    ids[count == 256 ? 16 * 9 + 5 : 16 + 4 * 2 + 1] = 6;
    Members root = with_section({{"palette", list({text("water")})}});
    root.emplace_back("Biomes", integers(ids));
    chunks.push_back(record(root));
  }
  for (const std::string& each : chunks) {
    const Snapshot world = read_records({{0, each}});
    EXPECT_EQ(material_at(world, {5, 6, 9}).tint, kSwampWater);
    EXPECT_EQ(material_at(world, {9, 6, 5}).tint, kPlainWater);
    EXPECT_NE(material_at(world, {5, 6, 9}).color, material_at(world, {9, 6, 5}).color);
  }
}

TEST(MinecraftChunks, NumericBlocksLearnFromTheirNeighboursEvenInTheNextRegion) {
  const auto id = [](int number, int data = 0) { return 16 * number + data; };
  const TempDir dir;
  dir.write("r.0.0.mca", region({{0, record(numeric_chunk(0, 0,
                                                          {{{0, 0, 0}, id(85)},
                                                           {{0, 0, 1}, id(1)},
                                                           {{3, 0, 0}, id(64, 5)},
                                                           {{3, 1, 0}, id(64, 9)},
                                                           {{5, 0, 0}, id(175, 4)},
                                                           {{5, 1, 0}, id(175, 10)},
                                                           {{7, 0, 0}, id(2)},
                                                           {{7, 1, 0}, id(78)},
                                                           {{9, 0, 5}, id(53, 3)},
                                                           {{9, 0, 4}, id(53, 1)},
                                                           {{12, 0, 0}, id(54, 2)},
                                                           {{13, 0, 0}, id(54, 2)},
                                                           {{15, 15, 15}, id(3000, 2)}}))}}));
  dir.write("r.-1.0.mca", region({{31, record(numeric_chunk(-1, 0, {{{15, 0, 0}, id(85)}}))}}));
  EXPECT_THAT(
      blocks_at(dir, {"."},
                {{0, 0, 0}, {3, 1, 0}, {5, 1, 0}, {7, 0, 0}, {9, 0, 5}, {9, 0, 4}, {12, 0, 0}, {15, 15, 15}}),
      ElementsAre("oak_fence[east=false,north=false,south=true,waterlogged=false,west=true]",
                  "oak_door[facing=south,half=upper,hinge=right,open=true,powered=false]", "rose_bush[half=upper]",
                  "grass_block[snowy=true]", HasSubstr("facing=north,half=bottom,shape=outer_left"),
                  HasSubstr("facing=west,half=bottom,shape=straight"), HasSubstr("facing=north,type=left"),
                  "legacy:id_3000[data=2]"));
}

}  // namespace
}  // namespace cairn::made
