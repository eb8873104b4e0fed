#include <gmock/gmock.h>

#include <cstdlib>

#include "minecraft/made_saves.hpp"
#include "support/program.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::ElementsAre;

/// Each of the files holds stone and dirt at these cells, and air elsewhere in 2 x 3 x 4.
const std::vector<Vec3i> marked_cells{{1, 0, 0}, {0, 2, 3}, {0, 0, 0}};

Members with_size(Members members) {
  members.insert(members.end(), {{"Width", short_int(2)}, {"Height", short_int(3)}, {"Length", short_int(4)}});
  return members;
}

std::string marked(const std::string& stone, const std::string& dirt) {
  return '\0' + stone + std::string(20, 0) + dirt + '\0';
}

Tag xyz(int x, int y, int z) { return compound({{"x", integer(x)}, {"y", integer(y)}, {"z", integer(z)}}); }

Tag litematic_region(const Tag& position, const Tag& size, const std::string& cells) {
  std::vector<Tag> palette;
  for (const char* block : {"air", "stone", "dirt", "sand", "clay"}) palette.push_back(palette_entry(block));
  return compound({{"Position", position},
                   {"Size", size},
                   {"BlockStatePalette", list(palette)},
                   {"BlockStates", packed({cells.begin(), cells.end()}, 3, true)}});
}

TEST(Schematics, EachFormatIsKnownByItsKeysAndIsNotMirrored) {
  const Tag palette =
      compound({{"minecraft:air", integer(0)}, {"minecraft:dirt", integer(300)}, {"stone", integer(5)}});
  const Tag data = bytes(marked("\5", "\xAC\2"));
  const auto placed = [](int x, int y, int z, int state) {
    return compound({{"pos", list({integer(x), integer(y), integer(z)})}, {"state", integer(state)}});
  };
  const std::vector<std::pair<const char*, Members>> files{
      {"sponge", with_size({{"Version", integer(1)}, {"Palette", palette}, {"BlockData", data}})},
      {"sponge",
       {{"Schematic", compound(with_size({{"Version", integer(3)},
                                          {"Offset", integers({9, 9, 9})},
                                          {"Blocks", compound({{"Data", data}, {"Palette", palette}})}}))}}},
      {"mcedit",
       with_size(
           {{"Materials", text("Alpha")}, {"Blocks", bytes(marked("\1", "\3"))}, {"Data", bytes(std::string(24, 0))}})},
      // One region runs backwards, and another lies over it with air alone.
      {"litematic",
       {{"Regions", compound({{"a", litematic_region(xyz(1, 0, 3), xyz(-2, 3, -4), marked("\1", "\2"))},
                              {"b", litematic_region(xyz(0, 0, 0), xyz(2, 3, 4), std::string(24, 0))}})}}},
      {"structure",
       {{"size", list({integer(2), integer(3), integer(4)})},
        {"blocks", list({placed(0, 2, 3, 1), placed(1, 0, 0, 0)})},
        {"palettes", list({list({palette_entry("stone"), palette_entry("dirt")})})}}},
  };
  const TempDir dir;
  for (const auto& [format, root] : files) {
    dir.write("file", deflated(nbt_file(root), true));
    dir.write("cut", nbt_file(root).substr(0, 70));
    const json info = run_cairn(dir, {"info", "file", "--json"}).json();
    EXPECT_EQ(info["format"], format);
    EXPECT_EQ(info["voxels"], 2);
    EXPECT_THAT(blocks_at(dir, {"file"}, marked_cells), ElementsAre("stone", "dirt", "air")) << format;
    EXPECT_TRUE(run_cairn(dir, {"info", "cut"}).refused("cut short")) << format;
  }
}

TEST(Schematics, SizesAndNumbersThatDoNotFitAreRefused) {
  const TempDir dir;
  const auto outcome = [&](const Members& root) { return run_cairn(dir, {"info", dir.write("file", nbt_file(root))}); };
  const Tag palette = compound({{"air", integer(0)}});
  EXPECT_TRUE(outcome(with_size({{"Palette", palette}, {"BlockData", bytes(marked("\1", "\1"))}}))
                  .refused("its palette lacks"));
  EXPECT_TRUE(outcome(with_size({{"Palette", palette}, {"BlockData", bytes("")}})).refused("2 x 3 x 4"));
  EXPECT_TRUE(outcome(with_size({{"Version", integer(4)}})).refused("version 4"));
  const Tag huge = litematic_region(xyz(0, 0, 0), xyz(1 << 29, 1 << 29, 1 << 29), "\1");
  EXPECT_TRUE(outcome({{"Regions", compound({{"a", huge}})}}).refused("do not fit"));
}

/// A world from (-1, 0, 0) with two colours and 150 block states, written as out.schem.
json write_mixed_schematic(const TempDir& dir) {
  dir.write("r.0.0.mca", region({{0, record(chunk(0, 0, [](Vec3i cell) {
                                    return cell.y == 1 && cell.z < 10 && cell.x < 15
                                               ? fmt::format("mod:b[x={},z={}]", cell.x, cell.z)
                                               : "air";
                                  }))}}));
  dir.write("steps", "add --box=-1,0,0,-1,0,0 --color 8e2121\nadd --box 3,0,2,3,0,2 --color 090b10\n");
  EXPECT_EQ(run_cairn(dir, {"convert", "r.0.0.mca", "w.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"edit", "w.cairn", "--script", "steps"}).status, 0);
  return run_cairn(dir, {"convert", "w.cairn", "out.schem", "--json"}).json();
}

TEST(Schematics, AWrittenOneKeepsBlocksAndGivesColoursTheirNearest) {
  const TempDir dir;
  EXPECT_EQ(write_mixed_schematic(dir)["lost"], json({{"colors", 2}, {"position", 1}}));
  EXPECT_THAT(blocks_at(dir, {"out.schem"}, {{0, 0, 0}, {4, 0, 2}, {15, 1, 9}}),
              ElementsAre("red_concrete", "black_concrete", "mod:b[x=14,z=9]"));
  EXPECT_TRUE(run_cairn(dir, {"convert", "w.cairn", "strict.schem", "--strict"}).refused("colors: 2"));
  EXPECT_FALSE(std::filesystem::exists(dir / "strict.schem"));
  EXPECT_EQ(run_cairn(dir, {"convert", "out.schem", "again.schem", "--strict"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"diff", "out.schem", "again.schem"}).status, 0);
  EXPECT_TRUE(
      run_cairn(dir, {"convert", "w.cairn", "wide.schem", "--region", "0,0,0,70000,0,0"}).refused("65535 a side"));
}

TEST(Schematics, WorldEditsOwnReaderAcceptsAWrittenOne) {
  const std::filesystem::path tools = CAIRN_SOURCE_DIR "/tests/tools";
  if (!exists(tools / "node_modules/@enginehub/schematicjs")) GTEST_SKIP() << "scripts/test installs the reader";
  const TempDir dir;
  write_mixed_schematic(dir);
  const std::string command = fmt::format(R"(cd '{0}' && node -e '
      const plain = require("zlib").gunzipSync(require("fs").readFileSync(0));
      const file = require("@enginehub/schematicjs").loadSchematic(require("@enginehub/nbt-ts").decode(plain, {{useMaps: true}}).value);
      const blocks = [[0, 0, 0], [15, 1, 9], [1, 0, 0]].map(([x, y, z]) => file.getBlock({{x, y, z}}) ?? null);
      console.log(JSON.stringify({{size: [file.width, file.height, file.length], blocks}}));
      ' <'{1}/out.schem' >'{1}/read.json')",
                                          tools.string(), dir.path().string());
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
  const json read = json::parse(dir.read("read.json"));
  EXPECT_EQ(read["size"], json({16, 2, 10}));
  EXPECT_THAT(read["blocks"][0]["type"].get<std::string>(), testing::EndsWith("red_concrete"));
  EXPECT_EQ(read["blocks"][1]["properties"], json({{"x", "14"}, {"z", "9"}}));
}

}  // namespace
}  // namespace cairn::made
