// Tests worlds and schematics from before 1.13, with and without mods.

#include <gmock/gmock.h>

#include "minecraft/made_saves.hpp"
#include "support/program.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<Vec3i> along_x(int count, int stride = 1) {
  std::vector<Vec3i> cells(count);
  for (int i = 0; i < count; ++i) cells[i] = {i * stride, 0, 0};
  return cells;
}

/// An MCEdit schematic of one row.
Members numeric_row(const std::string& ids, const std::string& data, const Members& more) {
  return joined({{"Width", short_int(static_cast<int>(ids.size()))},
                 {"Height", short_int(1)},
                 {"Length", short_int(1)},
                 {"Materials", text("Alpha")},
                 {"Blocks", bytes(ids)},
                 {"Data", bytes(data)}},
                more);
}

/// A chunk with one section of these arrays.
std::string region_with_arrays(const Members& arrays) {
  const Tag sections = list({compound(joined({{"Y", byte(0)}}, arrays))});
  return region({{0, record({{"Level", compound({{"xPos", integer(0)},
                                                 {"zPos", integer(0)},
                                                 {"TerrainPopulated", byte(1)},
                                                 {"Sections", sections}})}})}});
}

Tag padded_bytes(std::string start, std::size_t size) {
  start.resize(size);
  return bytes(start);
}

TEST(LegacyBlocks, AStructureFileHasTheNamesAndPropertiesOfItsOwnVersion) {
  const std::vector<std::pair<std::string, std::string>> blocks{
      {"grass[snowy=false]", "grass_block[snowy=false]"},
      {"planks[variant=spruce]", "spruce_planks"},
      {"wool[color=silver]", "light_gray_wool"},
      {"stone[variant=smooth_granite]", "polished_granite"},
      {"snow", "snow_block"},
      {"snow_layer[layers=3]", "snow[layers=3]"},
      {"stone_slab[half=top,variant=brick]", "brick_slab[type=top,waterlogged=false]"},
      {"stone_slab[half=bottom,variant=stone]", "smooth_stone_slab[type=bottom,waterlogged=false]"},
      {"double_stone_slab[seamless=true,variant=sandstone]", "smooth_sandstone"},
      {"double_wooden_slab[variant=birch]", "birch_slab[type=double,waterlogged=false]"},
      {"log2[axis=z,variant=dark_oak]", "dark_oak_log[axis=z]"},
      {"log[axis=none,variant=oak]", "oak_wood[axis=y]"},
      {"leaves[check_decay=false,decayable=false,variant=jungle]",
       "jungle_leaves[distance=1,persistent=true,waterlogged=false]"},
      {"stone_stairs[facing=west,half=top,shape=inner_left]",
       "cobblestone_stairs[facing=west,half=top,shape=inner_left,waterlogged=false]"},
      {"torch[facing=south]", "wall_torch[facing=south]"},
      {"unlit_redstone_torch[facing=up]", "redstone_torch[lit=false]"},
      {"lever[facing=down_x,powered=true]", "lever[face=ceiling,facing=west,powered=true]"},
      {"wooden_button[facing=east,powered=false]", "oak_button[face=wall,facing=east,powered=false]"},
      {"pumpkin[facing=east]", "carved_pumpkin[facing=east]"},
      {"lit_furnace[facing=west]", "furnace[facing=west,lit=true]"},
      {"anvil[damage=2,facing=east]", "damaged_anvil[facing=east]"},
      {"quartz_block[variant=lines_z]", "quartz_pillar[axis=z]"},
      {"flower_pot[contents=houstonia,legacy_data=0]", "potted_azure_bluet"},
      {"melon_stem[age=7,facing=north]", "attached_melon_stem[facing=north]"},
      {"cauldron[level=2]", "water_cauldron[level=2]"},
      {"tallgrass[type=tall_grass]", "short_grass"},
      {"silver_glazed_terracotta[facing=south]", "light_gray_glazed_terracotta[facing=south]"},
      {"mod:marble[variant=black]", "mod:marble[variant=black]"},
  };
  std::vector<StructureCell> cells;
  std::vector<std::string> wanted;
  for (const auto& [was, is] : blocks) {
    cells.push_back({{2 * cells.size(), 0, 0}, was});
    wanted.push_back(is);
  }
  const TempDir dir;
  // The first structure files state no version.
  for (const Members& version : {Members{{"DataVersion", integer(1343)}}, Members{}}) {
    dir.write("old.nbt", nbt_file(structure(cells, version)));
    EXPECT_THAT(blocks_at(dir, {"old.nbt"}, along_x(static_cast<int>(cells.size()), 2)), ElementsAreArray(wanted));
  }
}

TEST(LegacyBlocks, AStructureFilesBlocksLearnFromTheirNeighbours) {
  const TempDir dir;
  dir.write("old.nbt", nbt_file(structure(
                           {{{0, 0, 0}, "fence[east=false,north=false,south=false,west=false]"},
                            {{1, 0, 0}, "cobblestone"},
                            {{3, 0, 0}, "wooden_door[facing=west,half=lower,hinge=left,open=true,powered=false]"},
                            {{3, 1, 0}, "wooden_door[facing=north,half=upper,hinge=right,open=false,powered=false]"},
                            {{5, 0, 0}, "double_plant[half=lower,variant=double_rose]"},
                            {{5, 1, 0}, "double_plant[half=upper,variant=sunflower]"},
                            {{7, 0, 0}, "cobblestone_wall[east=false,up=false,variant=mossy_cobblestone]"}},
                           {{"DataVersion", integer(922)}})));
  EXPECT_THAT(
      blocks_at(dir, {"old.nbt"}, {{0, 0, 0}, {3, 0, 0}, {3, 1, 0}, {5, 1, 0}, {7, 0, 0}}),
      ElementsAre(StartsWith("oak_fence[east=true,north=false"),
                  "oak_door[facing=west,half=lower,hinge=right,open=true,powered=false]",
                  "oak_door[facing=west,half=upper,hinge=right,open=true,powered=false]", "rose_bush[half=upper]",
                  StartsWith("mossy_cobblestone_wall[east=none,north=none,south=none,up=true")));
}

TEST(LegacyBlocks, APalettesNamesDecideItsEraWhereItsVersionIsWrongOrMissing) {
  const TempDir dir;
  const auto read = [&](const std::vector<std::string>& states, const Members& version) {
    dir.write("a.schem", nbt_file(sponge_row(states, version)));
    return blocks_at(dir, {"a.schem"}, along_x(2));
  };
  const Members old{{"DataVersion", integer(1343)}};
  EXPECT_THAT(read({"snow", "dirt"}, old), ElementsAre("snow_block", "dirt"));
  EXPECT_THAT(read({"grass", "oak_planks"}, old), ElementsAre("short_grass", "oak_planks"));
  EXPECT_THAT(read({"grass", "dirt"}, {}), ElementsAre("short_grass", "dirt"));
  EXPECT_THAT(read({"snow", "wool[color=red]"}, {}), ElementsAre("snow_block", "red_wool"));

  const Tag bed = compound(
      {{"id", text("minecraft:bed")}, {"x", integer(1)}, {"y", integer(0)}, {"z", integer(0)}, {"color", integer(5)}});
  dir.write(
      "a.litematic",
      nbt_file({{"MinecraftDataVersion", integer(1343)},
                {"Regions", compound({{"a", litematic_row({"planks[variant=acacia]", "bed[facing=east,part=head]"},
                                                          {0, 0, 0}, {{"TileEntities", list({bed})}})}})}}));
  EXPECT_THAT(blocks_at(dir, {"a.litematic"}, along_x(2)),
              ElementsAre("acacia_planks", "lime_bed[facing=east,occupied=false,part=head]"));
}

TEST(LegacyBlocks, BlockEntitiesCompleteTheirBlocksInEveryFormat) {
  struct Case {
    int id;
    int data;
    std::string named;
    Members entity;
    std::string wanted;
  };
  const std::vector<Case> cases{
      {176,
       3,
       "standing_banner[rotation=3]",
       {{"id", text("Banner")}, {"Base", integer(14)}},
       "orange_banner[rotation=3]"},
      {177,
       4,
       "wall_banner[facing=west]",
       {{"id", text("minecraft:banner")}, {"Base", integer(0)}},
       "black_wall_banner[facing=west]"},
      {140, 0, "flower_pot", {{"id", text("FlowerPot")}, {"Item", integer(38)}, {"Data", integer(2)}}, "potted_allium"},
      {140,
       0,
       "flower_pot",
       {{"id", text("minecraft:flower_pot")}, {"Item", text("minecraft:sapling")}, {"Data", integer(1)}},
       "potted_spruce_sapling"},
      {140, 0, "flower_pot", {{"id", text("minecraft:flower_pot")}, {"Item", text("minecraft:air")}}, "flower_pot"},
      {26,
       9,
       "bed[facing=west,part=head]",
       {{"id", text("minecraft:bed")}, {"color", integer(11)}},
       "blue_bed[facing=west,occupied=false,part=head]"},
      {144,
       1,
       "skull[facing=up]",
       {{"id", text("Skull")}, {"SkullType", byte(4)}, {"Rot", byte(7)}},
       "creeper_head[powered=false,rotation=7]"},
      {144,
       5,
       "skull[facing=east]",
       {{"id", text("minecraft:skull")}, {"SkullType", byte(1)}},
       "wither_skeleton_wall_skull[facing=east,powered=false]"},
      {25,
       0,
       "noteblock",
       {{"id", text("Music")}, {"note", byte(17)}},
       "note_block[instrument=harp,note=17,powered=false]"},
  };
  std::string ids;
  std::string data;
  std::vector<std::pair<Vec3i, int>> numbered;
  std::vector<StructureCell> named;
  std::vector<Tag> entities;
  std::vector<std::string> wanted;
  for (const Case& each : cases) {
    const Vec3i cell(ids.size(), 0, 0);
    ids += static_cast<char>(each.id);
    data += static_cast<char>(each.data);
    numbered.emplace_back(cell, 16 * each.id + each.data);
    named.push_back({cell, each.named, each.entity});
    entities.push_back(at_cell(cell, each.entity));
    wanted.push_back(each.wanted);
  }
  const TempDir dir;
  dir.write("a.schematic", nbt_file(numeric_row(ids, data, {{"TileEntities", list(entities)}})));
  dir.write("a.nbt", nbt_file(structure(named, {{"DataVersion", integer(1343)}})));
  dir.write("r.0.0.mca", region({{0, record(numeric_chunk(0, 0, numbered, {{"TileEntities", list(entities)}}))}}));
  for (const char* file : {"a.schematic", "a.nbt", "r.0.0.mca"}) {
    EXPECT_THAT(blocks_at(dir, {file}, along_x(static_cast<int>(cases.size()))), ElementsAreArray(wanted)) << file;
    EXPECT_EQ(info_of(dir, {file})["skipped"], json::object()) << file;
  }
}

TEST(LegacyBlocks, ASchematicsOwnTableNamesItsIds) {
  const Tag by_name =
      compound({{"minecraft:wool", short_int(1)}, {"Some Mod:marble", short_int(253)}, {"mod:far", short_int(0x9005)}});
  const Tag by_id =
      compound({{"1", text("minecraft:wool")}, {"253", text("some_mod:marble")}, {"36869", text("mod:far")}});
  const std::string high_halves("\0\0", 2);
  const std::vector<Members> tables{
      {{"SchematicaMapping", by_name}, {"Add", bytes({0, 0, '\x90', 0})}},
      {{"SchematicaMapping", by_name}, {"AddBlocks", bytes({0, 0, '\x90', 0})}},
      {{"BlockMapping", by_name},
       {"WEOffsetX", integer(0)},
       {"AddBlocks", bytes(high_halves)},
       {"AddBlocks2", bytes({0, 9})}},
      {{"BlockIDs", by_id}, {"AddBlocks2", bytes({0, '\x90'})}},
  };
  const TempDir dir;
  for (const Members& table : tables) {
    dir.write("a.schematic", nbt_file(numeric_row({1, '\xFD', 5, 4}, {14, 0, 3, 0}, table)));
    EXPECT_THAT(blocks_at(dir, {"a.schematic"}, along_x(4)),
                ElementsAre("red_wool", "some_mod:marble", "mod:far[data=3]", "cobblestone"));
  }
}

TEST(LegacyBlocks, ForgesRegistryNamesTheIdsOfASave) {
  const auto entry = [](const std::string& name, int id) { return compound({{"K", text(name)}, {"V", integer(id)}}); };
  const Tag ids = compound({{"ids", list({entry("mod:marble", 165), entry("minecraft:slime", 900)})}});
  const TempDir dir;
  write_within(dir, "save/DIM7/region/r.0.0.mca",
               region({{0, record(numeric_chunk(0, 0, {{{0, 0, 0}, 16 * 165 + 2}, {{1, 0, 0}, 16 * 900}}))}}));
  for (const Members& forge : {Members{{"Registries", compound({{"minecraft:blocks", ids}})}},
                               Members{{"Registries", compound({{"fml:blocks", ids}})}},
                               Members{{"ItemData", list({entry("\1mod:marble", 165), entry("\2mod:item", 165),
                                                          entry("\1minecraft:slime", 900)})}}}) {
    dir.write("save/level.dat", deflated(nbt_file({{"FML", compound(forge)}}), true));
    for (const char* input : {"save", "save/DIM7", "save/DIM7/region/r.0.0.mca"}) {
      EXPECT_THAT(blocks_at(dir, {input}, along_x(2)), ElementsAre("mod:marble[data=2]", "slime_block")) << input;
    }
  }
  dir.write("save/level.dat_old", dir.read("save/level.dat"));
  dir.write("save/level.dat", "junk");
  EXPECT_THAT(blocks_at(dir, {"save"}, along_x(1)), ElementsAre("mod:marble[data=2]"));
  std::filesystem::remove(dir / "save/level.dat_old");
  EXPECT_THAT(run_line(dir, "info save").err, HasSubstr("modded blocks have no names"));
}

TEST(LegacyBlocks, TheLayoutsOfModsForMoreIdsAreRead) {
  const TempDir dir;
  const auto read = [&](const Members& arrays) {
    dir.write("r.0.0.mca", region_with_arrays(arrays));
    return blocks_at(dir, {"r.0.0.mca", "--strict"}, along_x(3));
  };
  // JustEnoughIDs, whose second cell has the place 17.
  std::vector<int> palette(18, 0);
  palette[1] = 16 * 35 + 14;
  palette[17] = 16 * 70000 + 2;
  EXPECT_THAT(read({{"Palette", integers(palette)},
                    {"Blocks", padded_bytes({0, 1}, 4096)},
                    {"Data", padded_bytes("\x11", 2048)}}),
              ElementsAre("red_wool", "legacy:id_70000[data=2]", "air"));
  // NotEnoughIDs for 1.7, before and after it had wide data values, and for 1.12.
  const Tag wide_ids = padded_bytes({0, 35, 0x75, 0x30}, 8192);
  EXPECT_THAT(read({{"Blocks16", wide_ids}, {"Data", padded_bytes({0x2E}, 2048)}}),
              ElementsAre("red_wool", "legacy:id_30000[data=2]", "air"));
  EXPECT_THAT(read({{"Blocks", padded_bytes({35}, 4096)},
                    {"Blocks16", wide_ids},
                    {"Data16", padded_bytes({0, 14, 1, 0}, 8192)}}),
              ElementsAre("red_wool", "legacy:id_30000[data=256]", "air"));
  const Members low{{"Blocks", padded_bytes({35, 0x30}, 4096)},
                    {"Add", padded_bytes({0x50}, 2048)},
                    {"Data", padded_bytes({0x2E}, 2048)}};
  EXPECT_THAT(read(joined(low, {{"Add2", padded_bytes({0x70}, 2048)}})),
              ElementsAre("red_wool", "legacy:id_30000[data=2]", "air"));
  // EndlessIDs.
  EXPECT_THAT(read(joined(low, {{"BlocksB2Hi", padded_bytes({0x70}, 2048)},
                                {"BlocksB3", padded_bytes({0, 1}, 4096)},
                                {"Data1High", padded_bytes("\x10", 2048)},
                                {"Data2", padded_bytes({0, 1}, 4096)}})),
              ElementsAre("red_wool", "legacy:id_95536[data=274]", "air"));

  dir.write("r.0.0.mca", region_with_arrays(joined(low, {{"Palette", integers({0})}})));
  EXPECT_TRUE(run_line(dir, "info r.0.0.mca --strict").refused("of a palette of 1"));
}

}  // namespace
}  // namespace cairn::made
