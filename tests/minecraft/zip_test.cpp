// Tests zipped saves, as people download them.

#include <gmock/gmock.h>

#include "cairn/io.hpp"
#include "cairn/threads.hpp"
#include "minecraft/made_saves.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

std::string region_of_one(const std::string& block) { return region({{0, solid_chunk(0, 0, block)}}); }

TEST(ZippedSaves, ASaveIsFoundAtAnyDepthAmongOtherFiles) {
  const TempDir dir;
  for (const std::string top : {"", "My World/", R"(download\saves\My World\)"}) {
    const std::string big = solid_chunk(1, 0, "gold_block");
    dir.write("map.bin",
              zip_of({{"readme.txt", "Have fun"},
                      {"__MACOSX/Other/region/._r.0.0.mca", "litter"},
                      {top + "level.dat", ""},
                      {top + "region/r.0.0.mca", region({{0, solid_chunk(0, 0, "stone")}, {1, "\x82"}})},
                      {top + "region/c.1.0.mcc", big.substr(1)},
                      {top + "region/r.1.0.mca", ""},
                      {top + "poi/r.0.0.mca", ""},
                      {top + "backups/old/region/r.0.0.mca", region_of_one("dirt")},
                      {top + "dimensions/mod/deep/sea/region/r.0.0.mca.gz", deflated(region_of_one("clay"), true)}}));
    EXPECT_THAT(blocks_at(dir, {"map.bin", "--strict"}, {{0, 0, 0}, {16, 0, 0}}), ElementsAre("stone", "gold_block"))
        << top;
    EXPECT_THAT(blocks_at(dir, {"map.bin", "--dimension", "mod:deep/sea"}, {{0, 0, 0}}), ElementsAre("clay")) << top;
  }
  EXPECT_THAT(dir.names(), ElementsAre("map.bin"));
}

TEST(ZippedSaves, AServersBackupIsOneSaveAndSeveralAreNamed) {
  std::map<std::string, std::string> files{{"server/world/region/r.0.0.mca", region_of_one("stone")},
                                           {"server/world_nether/level.dat", ""},
                                           {"server/world_nether/DIM-1/region/r.0.0.mca", region_of_one("netherrack")}};
  const TempDir dir;
  dir.write("a.zip", zip_of(files));
  EXPECT_THAT(blocks_at(dir, {"a.zip"}, {{0, 0, 0}}), ElementsAre("stone"));
  EXPECT_THAT(blocks_at(dir, {"a.zip", "--dimension", "nether"}, {{0, 0, 0}}), ElementsAre("netherrack"));

  files["server/world_2/region/r.0.0.mca"] = region_of_one("dirt");
  dir.write("a.zip", zip_of(files));
  EXPECT_TRUE(run_line(dir, "info a.zip")
                  .refused("a.zip: the zip holds several saves: server/world/, server/world_2/; give one, as in "
                           "a.zip/server/world"));
  EXPECT_THAT(blocks_at(dir, {"a.zip/server/world_2/"}, {{0, 0, 0}}), ElementsAre("dirt"));
  EXPECT_TRUE(run_line(dir, "info a.zip/moon").refused("a.zip/moon: the zip has no such folder"));
}

TEST(ZippedSaves, WhatCannotBeReadIsRefusedByName) {
  const TempDir dir;
  dir.write("a.mcworld", zip_of({{"level.dat", "x"}, {"levelname.txt", "Home"}, {"db/CURRENT", "MANIFEST-000002\n"}}));
  dir.write("b.zip", zip_of({{"Home/level.dat", "x"}, {"Home/db/000005.ldb", "x"}}));
  dir.write("c.zip", zip_of({{"region/r.0.0.mca", region_of_one("stone")}}, ZipMethod::encrypted));
  EXPECT_TRUE(run_line(dir, "info a.mcworld").refused("a.mcworld: db/MANIFEST-000002: the file is missing"));
  EXPECT_TRUE(run_line(dir, "convert b.zip out.cairn").refused("b.zip: Home/db/CURRENT: the file is missing"));
  EXPECT_TRUE(run_line(dir, "info c.zip").refused("c.zip: region/r.0.0.mca: it is encrypted"));

  std::string zip =
      zip_of({{"r.0.0.mca", region_of_one("stone")}, {"r.1.0.mca", region({{0, solid_chunk(32, 0, "dirt")}})}},
             ZipMethod::stored);
  zip[5000] ^= 1;
  dir.write("d.zip", zip);
  const Outcome run = run_line(dir, "info d.zip --json");
  EXPECT_EQ(run.json()["blocks"], json({{"minecraft:dirt", 4096}}));
  EXPECT_EQ(run.json()["skipped"], json({{"damaged_regions", 1}}));
  EXPECT_THAT(run.err, HasSubstr("warning: d.zip: r.0.0.mca: its data in the zip is damaged"));
}

TEST(ZippedSaves, AnImportStreamsAndResumesAsThatOfTheFolderDoes) {
  // More regions than stay unpacked at once, and one that is too large to inflate whole under the cap.
  std::map<std::string, std::string> files;
  for (int x = 0; x < 140; ++x) {
    const auto at = [&](int z) { return solid_chunk(32 * x, z, (x + z) % 3 == 0 ? "stone" : "dirt"); };
    files[fmt::format("save/region/r.{}.0.mca", x)] = region({{0, at(0)}, {32 * 9, at(9)}});
  }
  files["save/region/r.7.0.mca"].resize(3 << 20);
  files["save/level.dat"] = "";
  const TempDir dir;
  for (const auto& [name, content] : files) write_within(dir, name, content);
  dir.write("save.zip", zip_of(files));
  EXPECT_EQ(run_line(dir, "convert save/level.dat folder.cairn --json").json()["chunks"], 280);

  const SaveOptions stopping{.progress = [](const Progress& now) { return !now.stage.starts_with("chunk 64"); }};
  with_threads(1, [&] {
    EXPECT_THAT(error_of(import_minecraft(dir / "save.zip", dir / "zip.cairn", {}, stopping)), HasSubstr("cancelled"));
  });
  EXPECT_EQ(run_line(dir, "convert save.zip zip.cairn --max-memory 16M --threads 3 --json").json()["resumed_chunks"],
            64);
  EXPECT_TRUE(dir.read("zip.cairn") == dir.read("folder.cairn"));
  EXPECT_THAT(dir.names(), ElementsAre("folder.cairn", "save", "save.zip", "zip.cairn"));
}

}  // namespace
}  // namespace cairn::made
