#include <gmock/gmock.h>

#include <cstdlib>
#include <glm/geometric.hpp>
#include <set>

#include "base/srgb.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "cairn/blocks.hpp"
#include "formats/minecraft/color_matcher.hpp"
#include "formats/minecraft/game_history.hpp"
#include "formats/minecraft/game_version.hpp"
#include "minecraft/made_saves.hpp"
#include "minecraft/written.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "world/cells.hpp"

namespace cairn::made {
namespace {

using minecraft::NbtValue;
using nlohmann::json;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// The states of a written .schem, but for air, without "minecraft:".
std::vector<std::string> written_states(const TempDir& dir, const std::string& name) {
  const NbtValue root = written_nbt(dir, name);
  std::vector<std::string> states;
  for (const NbtValue& entry : (root["Schematic"].exists() ? root["Schematic"]["Blocks"] : root)["Palette"].children) {
    if (entry.name != "minecraft:air")
      states.push_back(entry.name.substr(entry.name.starts_with("minecraft:") ? 10 : 0));
  }
  return states;
}

json convert_json(const TempDir& dir, const std::string& line) {
  return run_line(dir, fmt::format("convert {} --force --json", line)).json();
}

void write_row(const TempDir& dir, const std::vector<std::string>& states, int data_version, const Members& more = {}) {
  dir.write("in.schem", nbt_file(sponge_row(states, joined({{"DataVersion", integer(data_version)}}, more))));
}

/// Makes w.cairn, a wall of 8 x 8 voxels of one colour.
void make_wall(const TempDir& dir, const std::string& color) {
  dir.write("empty.schem", nbt_file(sponge_row({"air"}, {{"DataVersion", integer(3465)}})));
  convert_json(dir, "empty.schem w.cairn");
  ASSERT_EQ(run_line(dir, fmt::format("edit w.cairn add --box 0,0,0,7,7,0 --color {}", color)).status, 0);
}

TEST(GameVersions, AFileIsWrittenForTheVersionThatItCameFromUnlessAnotherIsAsked) {
  const TempDir dir;
  write_row(dir, {"grass"}, 3465);
  EXPECT_EQ(convert_json(dir, "in.schem a.schem")["game_version"], "1.20.1");
  EXPECT_EQ(written_nbt(dir, "a.schem")["Version"].integer, 2);
  EXPECT_THAT(written_states(dir, "a.schem"), ElementsAre("grass"));
  EXPECT_EQ(convert_json(dir, "in.schem a.schem --game-version 1.21.0")["data_version"], 3953);
  EXPECT_EQ(written_nbt(dir, "a.schem")["Schematic"]["Version"].integer, 3);
  EXPECT_THAT(written_states(dir, "a.schem"), ElementsAre("short_grass"));
  EXPECT_EQ(convert_json(dir, "in.schem a.litematic --game-version 2586")["game_version"], "1.16.5");
  EXPECT_EQ(written_nbt(dir, "a.litematic")["Version"].integer, 5);
  for (const char* bad : {"1.12.2", "1.22", "20", "new"})
    EXPECT_TRUE(run_cairn(dir, {"convert", "in.schem", "b.schem", "--game-version", bad}).refused("from 1.13 to 26.3"));
  EXPECT_TRUE(run_line(dir, "convert in.schem b.vox --dither").refused("for a schematic or a save"));

  write_row(dir, {"future_block[x=1]"}, 9000);
  EXPECT_EQ(convert_json(dir, "in.schem a.nbt")["data_version"], 9000);
  write_row(dir, {"stone"}, 1343);
  EXPECT_EQ(convert_json(dir, "in.schem a.schem")["game_version"], "1.13");
  convert_json(dir, "in.schem old.cairn");
  ASSERT_EQ(run_line(dir, "edit old.cairn add --box 1,0,0,1,0,0 --block cherry_planks").status, 0);
  EXPECT_EQ(convert_json(dir, "old.cairn a.schem")["game_version"], "1.20");
}

TEST(GameVersions, BlocksGetTheirFormerNamesAndProperties) {
  const TempDir dir;
  write_row(dir,
            {"dirt_path", "smooth_stone_slab", "oak_wall_sign", "water_cauldron[level=2]", "cauldron", "oak_leaves",
             "cobblestone_wall[east=tall]", "mod:thing[a=b]"},
            5023);
  EXPECT_EQ(convert_json(dir, "in.schem a.schem --game-version 1.13.2")["lost"], json::object());
  EXPECT_THAT(written_states(dir, "a.schem"),
              ElementsAre("grass_path", "stone_slab[type=bottom,waterlogged=false]",
                          "wall_sign[facing=north,waterlogged=false]", "cauldron[level=2]", "cauldron[level=0]",
                          "oak_leaves[distance=7,persistent=false]",
                          "cobblestone_wall[east=true,north=false,south=false,up=true,waterlogged=false,west=false]",
                          "mod:thing[a=b]"));
  EXPECT_EQ(run_line(dir, "diff in.schem a.schem --region 0,0,0,5,0,0").status, 0);
}

TEST(GameVersions, WhatTheTargetLacksIsReplacedByItsKindAndCounted) {
  const TempDir dir;
  write_row(dir,
            {"mangrove_stairs[facing=east,half=top]", "deepslate_iron_ore", "deepslate_iron_ore",
             "oak_hanging_sign[rotation=3]", "amethyst_block", "rail[waterlogged=true]"},
            5023);
  EXPECT_EQ(convert_json(dir, "in.schem a.schem --game-version 1.16.5")["lost"],
            json({{"newer_blocks", 5}, {"block_properties", 1}}));
  EXPECT_THAT(written_states(dir, "a.schem"),
              ElementsAre(testing::EndsWith("_stairs[facing=east,half=top,shape=straight,waterlogged=false]"),
                          "iron_ore", "oak_sign[rotation=3,waterlogged=false]", testing::_, "rail[shape=north_south]"));
  EXPECT_TRUE(run_line(dir, "convert in.schem b.schem --game-version 1.16.5 --strict").refused("newer_blocks: 5"));
  EXPECT_FALSE(exists(dir / "b.schem"));
}

TEST(GameVersions, EveryBlockBecomesOneThatTheOldestReleaseHas) {
  for (const std::string& name : block_names()) {
    BlockState state{name, {}};
    modernize(state);
    EXPECT_EQ(minecraft::translate_block(state, kNewestDataVersion).state, state) << name;
    BlockState old = minecraft::translate_block(state, minecraft::kOldestTarget).state;
    if (old.path() == "cauldron") continue;  // Today's name for a full one is newer than the block.
    modernize(old, minecraft::kOldestTarget);
    EXPECT_TRUE(is_listed(old) && !minecraft::first_release(minecraft::Registry::block, old.path()))
        << name << " " << old.text();
  }
}

TEST(GameVersions, BiomesGetTheTargetsNamesAndNumbers) {
  EXPECT_EQ(minecraft::translate_biome("minecraft:windswept_hills", 2586).name, "minecraft:mountains");
  EXPECT_EQ(minecraft::translate_biome("minecraft:desert_hills", 2586).name, "minecraft:desert_hills");
  EXPECT_EQ(minecraft::translate_biome("minecraft:desert_hills", 3465).name, "minecraft:desert");
  EXPECT_EQ(minecraft::translate_biome("minecraft:warped_forest", 2230).name, "minecraft:nether");
  EXPECT_TRUE(minecraft::translate_biome("minecraft:cherry_grove", 2975).is_substitute);
  EXPECT_TRUE(minecraft::translate_biome(std::string(65'535, 'a'), 3465).is_substitute);
  EXPECT_EQ(minecraft::target_biome_number("minecraft:jagged_peaks", 1976), 12);
  EXPECT_EQ(minecraft::target_biome_number("mod:marsh", 1976), std::nullopt);
}

TEST(SchematicExport, MarginsOffsetsAndBiomesSurviveBothVersionsOfSponge) {
  const TempDir dir;
  write_row(dir, {"air", "grass_block", "air"}, 3465,
            {{"Offset", integers({100, 64, -7})},
             {"Metadata", compound({{"WEOffsetX", integer(-1)}, {"WEOffsetY", integer(0)}, {"WEOffsetZ", integer(5)}})},
             {"BiomePalette", compound({{"minecraft:desert", integer(0)}, {"minecraft:cherry_grove", integer(1)}})},
             {"BiomeData", bytes(std::string("\0\0\1", 3))}});
  EXPECT_EQ(convert_json(dir, "in.schem new.schem --game-version 1.21.4")["lost"], json::object());
  const NbtValue three = written_nbt(dir, "new.schem")["Schematic"];
  EXPECT_THAT(three["Offset"].elements, ElementsAre(-1, 0, 5));
  EXPECT_THAT(three["Metadata"]["WorldEdit"]["Origin"].elements, ElementsAre(101, 64, -12));
  EXPECT_THAT(three["Biomes"]["Data"].elements, ElementsAre(0, 0, 1));

  EXPECT_EQ(convert_json(dir, "new.schem old.schem --game-version 1.18.2")["lost"], json({{"biomes", 1}}));
  const NbtValue two = written_nbt(dir, "old.schem");
  EXPECT_EQ(two["Width"].integer, 3);
  EXPECT_THAT(two["Offset"].elements, ElementsAre(100, 64, -7));
  EXPECT_EQ(two["Metadata"]["WEOffsetZ"].integer, 5);
  EXPECT_EQ(two["BiomePalette"]["minecraft:flower_forest"].integer, 1);

  convert_json(dir, "in.schem part.schem --region 1,0,0,1,0,0");
  EXPECT_THAT(written_nbt(dir, "part.schem")["Offset"].elements, ElementsAre(101, 64, -7));
  EXPECT_EQ(convert_json(dir, "in.schem a.litematic")["lost"],
            json({{"biomes", 2}, {"biome_tints", 1}, {"offset", 1}}));
  EXPECT_THAT(blocks_at(dir, {"a.litematic"}, {{0, 0, 5}}), ElementsAre("grass_block[snowy=false]"));
}

TEST(SchematicExport, CairnReadsBackEachFormatWithAWidePalette) {
  const TempDir dir;
  dir.write("r.0.0.mca", region({{0, record(chunk(0, 0, [](Vec3i cell) {
                                    return cell.y < 3 && cell.z < 13
                                               ? fmt::format("mod:b[n={}]", (cell.x + 16 * cell.z + 7 * cell.y) % 150)
                                               : "air";
                                  }))}}));
  for (const char* name : {"a.schem", "a.litematic", "a.nbt"}) {
    convert_json(dir, fmt::format("r.0.0.mca {}", name));
    EXPECT_EQ(run_line(dir, fmt::format("diff r.0.0.mca {}", name)).status, 0) << name;
  }
}

TEST(SchematicExport, AStructureListsItsAirUnlessThatIsTooMuch) {
  const TempDir dir;
  write_row(dir, {"stone", "air"}, 3465);
  convert_json(dir, "in.schem a.nbt");
  EXPECT_EQ(written_nbt(dir, "a.nbt")["blocks"].children.size(), 2U);
  EXPECT_EQ(convert_json(dir, "in.schem a.nbt --region 0,0,0,4096,31,31")["lost"]["listed_air"], 4097 * 1024 - 1);
  EXPECT_EQ(written_nbt(dir, "a.nbt")["blocks"].children.size(), 1U);
}

TEST(BlockSets, TheDefaultIsCheapAndANamedSetOrAFileLimitsTheChoice) {
  const TempDir dir;
  make_wall(dir, "f6d040");
  const auto chosen = [&](const std::string& flags) {
    EXPECT_EQ(convert_json(dir, fmt::format("w.cairn a.schem{}", flags))["lost"], json({{"colors", 64}}));
    return written_states(dir, "a.schem");
  };
  EXPECT_THAT(chosen(""), ElementsAre("yellow_wool"));
  EXPECT_THAT(chosen(" --block-set ALL"), ElementsAre("gold_block"));
  EXPECT_THAT(chosen(" --block-set concrete"), ElementsAre("yellow_concrete"));
  dir.write("set.txt",
            "\xEF\xBB\xBF# Mine\r\n\r\n\"Black Wool\", minecraft:STONE; dirt clay\r\nhay_block[axis=x]  # "
            "dry\r\nochre_froglight,\r\n");
  EXPECT_THAT(chosen(" --block-set set.txt --game-version 1.18"), ElementsAre("hay_block[axis=x]"));

  const auto outcome = [&](const std::string& content) {
    dir.write("bad.txt", content);
    return run_line(dir, "convert w.cairn b.schem --block-set bad.txt --game-version 1.16");
  };
  EXPECT_TRUE(outcome("stone\nstoen\n").refused("bad.txt: line 2"));
  EXPECT_TRUE(outcome("# nothing\n").refused("names no blocks"));
  EXPECT_TRUE(outcome("air\n").refused("no colour"));
  EXPECT_TRUE(outcome("mud\n").refused("1.16 has none"));
  EXPECT_TRUE(run_line(dir, "convert w.cairn b.schem --block-set wol").refused("survival, all"));
}

TEST(BlockSets, DitheringGivesTheRightMeanInLinearLight) {
  const TempDir dir;
  make_wall(dir, "a0a0a0");
  dir.write("set.txt", "white_wool\nblack_wool\n");
  convert_json(dir, "w.cairn a.schem --block-set set.txt --dither");
  EXPECT_THAT(written_states(dir, "a.schem"), UnorderedElementsAre("white_wool", "black_wool"));
  const NbtValue file = written_nbt(dir, "a.schem");
  const auto whites = std::ranges::count(file["BlockData"].elements, file["Palette"]["minecraft:white_wool"].integer);
  const auto light = [](const char* name) {
    return static_cast<double>(to_linear(minecraft::block_color({name, {}}).g));
  };
  EXPECT_NEAR(std::lerp(light("minecraft:black_wool"), light("minecraft:white_wool"), static_cast<double>(whites) / 64),
              static_cast<double>(to_linear(0xA0)), 1.0 / 16);
}

TEST(BlockSets, EveryFaceOfABuildHasAllThresholds) {
  for (int normal = 0; normal < 3; ++normal) {
    std::set<int> seen;
    for (int i = 0; i < 16; ++i) {
      Vec3i cell(-7);
      cell[(normal + 1) % 3] = i % 4 - 2;
      cell[(normal + 2) % 3] = i / 4 + 5;
      seen.insert(minecraft::ColorMatcher::threshold(cell));
    }
    EXPECT_EQ(seen.size(), 16U);
  }
}

TEST(BlockSets, TheMatcherFindsWhatASearchOfEveryBlockDoes) {
  using namespace minecraft;
  std::vector<BlockState> blocks = must(chosen_blocks({.block_set = "all"}, 3955));
  std::erase_if(blocks, [](const BlockState& block) { return traits_of(block).opacity < 1; });
  std::vector<Vec3d> colors;
  colors.reserve(blocks.size());
  for (const BlockState& block : blocks) colors.push_back(oklab_of(block_color(block)));
  const ColorMatcher matcher(blocks);
  for_each_cell({Vec3i(0), Vec3i(15)}, [&](Vec3i step) {
    const glm::vec<3, std::uint8_t> bytes(17 * step);
    const Color color{bytes.x, bytes.y, bytes.z};
    const Vec3d wanted = oklab_of(color);
    const auto nearest =
        std::ranges::min_element(colors, {}, [&](Vec3d each) { return glm::dot(each - wanted, each - wanted); });
    EXPECT_EQ(matcher.nearest(color, true), nearest - colors.begin());
  });
}

json read_independently(const TempDir& dir, const std::filesystem::path& file) {
  const std::string command = fmt::format("node '{}/tests/tools/read_schematic.js' '{}' >'{}'", CAIRN_SOURCE_DIR,
                                          file.string(), (dir / "read.json").string());
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
  return json::parse(dir.read("read.json"));
}

TEST(SchematicExport, EachCorpusFileWrittenInItsOwnFormatIsTheSameToAnotherReader) {
  CAIRN_NEED_CORPUS();
  if (!std::filesystem::exists(CAIRN_SOURCE_DIR "/tests/tools/node_modules/@enginehub"))
    GTEST_SKIP() << "scripts/test installs the reader";
  const TempDir dir;
  int compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_file("corpus/minecraft"))) {
    const std::filesystem::path& file = entry.path();
    if (!matches(".schem .litematic .nbt", file.extension().string())) continue;
    ASSERT_EQ(run_cairn(dir, {"convert", file.string(), file.filename().string()}).status, 0) << file;
    const json original = read_independently(dir, file);
    json written = read_independently(dir, dir / file.filename());
    // Some versions of Litematica leave the id out, and Cairn adds it.
    for (const auto& [cell, tags] : original["block_entities"].items()) {
      if (!tags.contains("id")) written["block_entities"][cell].erase("id");
    }
    EXPECT_FALSE(original["blocks"].empty()) << file;
    EXPECT_EQ(json::diff(original, written).dump().substr(0, 500), "[]") << file;
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

}  // namespace
}  // namespace cairn::made
