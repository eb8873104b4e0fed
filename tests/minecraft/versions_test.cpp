// Tests saves as upgrades, map editors, servers, data packs and newer versions of the game leave them.

#include <gmock/gmock.h>

#include "cairn/io.hpp"
#include "minecraft/made_saves.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// A chunk of bricks with these members in place of its status.
std::string marked_chunk(int x, const Members& marks) {
  Members root = chunk(x, 0, [](Vec3i /*cell*/) { return "bricks"; });
  root.erase(root.begin());
  return record(joined(root, marks));
}

/// Returns the members that the game saves for a chunk that it is still generating.
Members being_generated(const char* status) {
  return {{"Status", text(status)},
          {"PostProcessing", list({})},
          {"CarvingMasks", compound({})},
          {"InhabitedTime", integer(0)}};
}

Members grass_with_biomes(int x, const Members& biomes) {
  const Tag section = compound({{"Y", byte(0)},
                                {"block_states", compound({{"palette", list({text("grass_block")})}})},
                                {"biomes", compound(biomes)}});
  return {
      {"xPos", integer(x)}, {"zPos", integer(0)}, {"status", text("minecraft:full")}, {"sections", list({section})}};
}

Color tint_at(const std::filesystem::path& save, Vec3i cell) {
  const Snapshot world = must(open(save)).snapshot();
  return must(world.view().material(cell))->tint;
}

TEST(MinecraftVersions, ABuiltChunkIsReadWhateverItsStatusAndOneThatTheGameHasOnlyBegunIsNot) {
  const TempDir dir;
  const auto is_read = [&](const Members& marks) {
    dir.write("r.0.0.mca", region({{0, solid_chunk(0, 0, "stone")}, {1, marked_chunk(1, marks)}}));
    return info_of(dir, {"r.0.0.mca"})["voxels"] == 8192;
  };
  const auto status = [](const char* name, const Members& more = {}) { return joined({{"Status", text(name)}}, more); };
  const std::vector<Members> built{
      status("mobs_spawned"),
      status("minecraft:spawn"),
      status("features", {{"hasLegacyStructureData", byte(1)}}),
      status("empty", {{"TerrainPopulated", byte(1)}, {"LightPopulated", byte(0)}}),
      status("empty", {{"below_zero_retrogen", compound({{"target_status", text("minecraft:spawn")}})}}),
      status("liquid_carvers"),
      status("minecraft:carvers", {{"isLightOn", byte(1)}}),
      {{"TerrainPopulated", byte(0)}, {"LightPopulated", byte(1)}},
      {{"TerrainPopulated", byte(0)}, {"InhabitedTime", integer(90)}},
  };
  const std::vector<Members> begun{
      being_generated("liquid_carvers"),
      being_generated("minecraft:carvers"),
      being_generated("features"),
      being_generated("minecraft:initialize_light"),
      status("carvers", {{"TerrainPopulated", byte(0)}, {"hasLegacyStructureData", byte(1)}}),
      {{"TerrainPopulated", byte(0)}, {"LightPopulated", byte(0)}},
      {{"status", text("minecraft:terrain")}},
  };
  for (std::size_t i = 0; i < built.size(); ++i) EXPECT_TRUE(is_read(built[i])) << i;
  for (std::size_t i = 0; i < begun.size(); ++i) EXPECT_FALSE(is_read(begun[i])) << i;
}

TEST(MinecraftVersions, APaintedMapIsWholeEvenWhereTheGameHasBegunToDecorateIt) {
  const TempDir dir;
  dir.write("r.0.0.mca", region({{0, solid_chunk(0, 0, "stone")},
                                 {1, marked_chunk(1, being_generated("features"))},
                                 {2, marked_chunk(2, being_generated("biomes"))},
                                 {3, marked_chunk(3, {{"Status", text("liquid_carvers")}})}}));
  EXPECT_THAT(blocks_at(dir, {"r.0.0.mca"}, {{16, 0, 0}, {32, 0, 0}, {48, 0, 0}}),
              ElementsAre("bricks", "air", "bricks"));

  std::map<int, std::string> unpopulated;
  for (int x = 0; x < 9; ++x) unpopulated[x] = marked_chunk(x, {{"TerrainPopulated", byte(0)}});
  dir.write("r.0.0.mca", region(unpopulated));
  EXPECT_EQ(info_of(dir, {"r.0.0.mca"})["voxels"], 9 * 4096);
  // One populated chunk shows that the game made them, and the user is told how to get the rest.
  unpopulated[2] = marked_chunk(2, {{"TerrainPopulated", byte(1)}});
  dir.write("r.0.0.mca", region(unpopulated));
  const Outcome run = run_line(dir, "info r.0.0.mca --json");
  EXPECT_EQ(run.json()["voxels"], 4096);
  EXPECT_THAT(run.err,
              HasSubstr("8 of the 9 chunks with blocks are left out, as the game has not finished them; --unfinished"));
}

TEST(MinecraftVersions, BiomesMayBeByBlockAndANewerVersionGetsOneWarning) {
  std::vector<int> places(4096, 0);
  places[256 * 5 + 16 * 2 + 9] = 1;
  const Members biomes{{"palette", list({text("minecraft:swamp"), text("minecraft:desert")})},
                       {"data", packed(places, 1, false)}};
  const TempDir dir;
  const auto write = [&](int version) {
    const Members stated{{"DataVersion", integer(version)}};
    dir.write("r.0.0.mca", region({{0, record(joined(grass_with_biomes(0, biomes), stated))},
                                   {20, record(joined(grass_with_biomes(20, biomes), stated))}}));
    dir.write("a.schem", nbt_file(sponge_row({"stone"}, stated)));
  };
  write(5023);
  EXPECT_EQ(tint_at(dir / "r.0.0.mca", {9, 5, 2}), (Color{0xBF, 0xB7, 0x55}));
  for (const Vec3i cell : {Vec3i(8, 5, 2), {9, 4, 2}, {9, 5, 3}})
    EXPECT_EQ(tint_at(dir / "r.0.0.mca", cell), (Color{0x6A, 0x70, 0x39}));
  EXPECT_EQ(run_line(dir, "info r.0.0.mca").err + run_line(dir, "info a.schem").err, "");
  write(5131);
  for (const char* line : {"info r.0.0.mca", "convert r.0.0.mca a.cairn", "info a.schem"}) {
    const std::string warnings = run_line(dir, line).err;
    EXPECT_THAT(warnings, HasSubstr("from a newer Minecraft (data version 5131)")) << line;
    EXPECT_EQ(warnings.find("5131"), warnings.rfind("5131")) << line;
  }
}

TEST(MinecraftVersions, AServersDimensionsAreFoundBesideItsWorld) {
  const TempDir dir;
  const auto add = [&](const std::string& folder, const std::string& block) {
    write_within(dir, folder + "/region/r.0.0.mca", region({{0, solid_chunk(0, 0, block)}}));
  };
  add("world", "stone");
  add("world_nether/DIM-1", "netherrack");
  add("world_the_end/DIM1", "end_stone");
  add("world_mod_sea/dimensions/mod/sea", "clay");
  for (const auto& [dimension, block] :
       {std::pair("nether", "netherrack"), {"end", "end_stone"}, {"mod:sea", "clay"}}) {
    for (const char* save : {"world", "world/", "world/region/.."}) {
      EXPECT_THAT(blocks_at(dir, {save, "--dimension", dimension}, {{1, 2, 3}}), ElementsAre(block));
    }
  }
  EXPECT_THAT(run_line(dir, "info world").err,
              HasSubstr("66% of the save is in other dimensions; --dimension chooses end or nether"));
  // With an overworld, the folder is another save.
  add("world_nether", "dirt");
  EXPECT_TRUE(run_line(dir, "info world --dimension nether").refused("it has end, overworld"));
}

TEST(MinecraftVersions, BiomesTakeTheColoursOfTheSavesDataPacks) {
  const std::vector<std::string> names{"demo:heath", "demo:deep/fen", "minecraft:desert",
                                       "demo:dry",   "demo:off",      "demo:new"};
  std::map<int, std::string> records;
  for (int x = 0; x < std::ssize(names); ++x)
    records[x] = record(grass_with_biomes(x, {{"palette", list({text(names[x])})}}));
  const auto grass = [](const std::string& color) { return R"({"effects": {"grass_color": )" + color + "}}"; };
  const Tag packs = compound({{"Enabled", list({text("vanilla"), text("file/z"), text("file/a.zip")})},
                              {"Disabled", list({text("file/off")})}});
  const std::map<std::string, std::string> files{
      {"region/r.0.0.mca", region(records)},
      {"level.dat",
       deflated(nbt_file({{"Data", compound({{"DataVersion", integer(3955)}, {"DataPacks", packs}})}}), true)},
      {"datapacks/z/data/demo/worldgen/biome/heath.json", grass("1")},
      {"datapacks/z/data/demo/worldgen/biome/deep/fen.json", grass(R"("#102030")")},
      {"datapacks/z/data/demo/worldgen/biome/dry.json", R"({"temperature": 2, "downfall": 0, "effects": {}})"},
      {"datapacks/z/data/demo/worldgen/biome/bad.json", "{"},
      {"datapacks/off/data/demo/worldgen/biome/off.json", grass("1")},
      {"datapacks/a.zip",
       zip_of(
           {{"pack.mcmeta",
             R"({"pack": {"pack_format": 15}, "overlays": {"entries": [{"directory": "now", "formats": [41, 48]}, {"directory": "later", "formats": [57, 99]}]}})"},
            {"data/demo/worldgen/biome/heath.json", grass("10502336")},
            {"data/minecraft/worldgen/biome/desert.json", grass("255")},
            {"now/data/demo/worldgen/biome/new.json", grass("2")},
            {"later/data/demo/worldgen/biome/new.json", grass("3")}})},
  };
  const TempDir dir;
  for (const auto& [name, content] : files) write_within(dir, "save/" + name, content);
  for (const std::filesystem::path& save : {dir / "save", dir.write("save.zip", zip_of(files))}) {
    std::vector<Color> tints(names.size());
    for (int x = 0; x < std::ssize(names); ++x) tints[x] = tint_at(save, {16 * x, 0, 0});
    EXPECT_THAT(tints, ElementsAre(Color{160, 64, 192}, Color{16, 32, 48}, Color{0, 0, 255}, Color{0xBF, 0xB7, 0x55},
                                   Color{0x91, 0xBD, 0x59}, Color{0, 0, 2}));
    EXPECT_THAT(run_cairn(dir, {"info", save}).err, HasSubstr("bad.json: it is not a biome"));
  }
}

}  // namespace
}  // namespace cairn::made
