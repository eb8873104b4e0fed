// These hashes were frozen on x86-64 Linux, and every other processor, system and compiler must give the same. A change
// that alters one on purpose takes the new value from the failure on x86-64 Linux.

#include <fmt/format.h>
#include <sqlite3.h>
#include <zstd.h>

#include "support/program.hpp"

namespace cairn {
namespace {

class SameEverywhere : public testing::Test {
 protected:
  /// Runs the program, and returns the FNV-1a hash of the file that it wrote.
  std::string hash_after(const std::string& line, const char* file) const {
    const Outcome outcome = run_line(dir, line);
    EXPECT_EQ(outcome.status, 0) << line << ": " << outcome.err;
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : dir.read(file)) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
  }

  std::string generate_land() const { return hash_after("generate land.cairn --size 128 --seed 7", "land.cairn"); }

  /// Writes a crumpled sheet on both sides of the origin, with more colours than a palette holds.
  void write_sheet() const {
    constexpr int kSide = 9;
    std::string text;
    for (int i = 0; i < kSide * kSide; ++i) {
      text += fmt::format("v {}.3 {}.7 {}.1 0.{:02} 0.{:02} 0.{:02}\n", i % kSide * 3 - 12, i * i % 11 - 5,
                          i / kSide * 3 - 12, i * 37 % 100, i * 59 % 100, i * 83 % 100);
    }
    for (int i = 1; i < kSide * (kSide - 1); ++i) {
      if (i % kSide != 0) text += fmt::format("f {} {} {} {}\n", i, i + kSide, i + kSide + 1, i + 1);
    }
    dir.write("sheet.obj", text);
  }

  const TempDir dir;
};

TEST_F(SameEverywhere, GeneratedTerrainAndItsTiers) {
  generate_land();
  EXPECT_EQ(hash_after("convert land.cairn fine.npy", "fine.npy"), "b5518373a6468e8e");
  EXPECT_EQ(hash_after("convert land.cairn coarse.npy --tier 2", "coarse.npy"), "c5c2e90d74cd76d7");
}

TEST_F(SameEverywhere, TheBytesOfAStoredWorld) {
  if (SQLITE_VERSION_NUMBER != 3'040'001 || ZSTD_VERSION_NUMBER != 1'05'04)
    GTEST_SKIP() << "the bytes were frozen with SQLite 3.40.1 and Zstandard 1.5.4";
  EXPECT_EQ(generate_land(), "71b4979c2ed73602");
  write_sheet();
  EXPECT_EQ(hash_after("convert sheet.obj sheet.cairn --resolution 70", "sheet.cairn"), "14a011ba2c8bf7fb");
}

TEST_F(SameEverywhere, AVoxelizedModelAndItsPalette) {
  write_sheet();
  EXPECT_EQ(hash_after("convert sheet.obj sheet.npy --resolution 70", "sheet.npy"), "355cc3247dd034c1");
  EXPECT_EQ(hash_after("convert sheet.obj sheet.vox --resolution 70", "sheet.vox"), "9ff5c1e9c89f64b9");
}

TEST_F(SameEverywhere, DepthFromNearFromAfarAndWithParallelRays) {
  generate_land();
  const auto depth = [&](const std::string& camera) {
    return hash_after("render land.cairn --backend cpu --size 200x120 --depth depth.pfm " + camera, "depth.pfm");
  };
  EXPECT_EQ(depth("--view stored"), "086b9af18385288a");
  EXPECT_EQ(depth("--eye 330,290,-170 --target 64,40,64 --fov 30"), "51233bc9713e9bb7");
  EXPECT_EQ(depth("--view isometric"), "b181df902f8b34b6");
}

}  // namespace
}  // namespace cairn
