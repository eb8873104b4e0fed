// Tests inputs far larger than the memory cap, and inputs that compress far better than most.

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "cairn/cairn.hpp"
#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

Outcome run_capped(const TempDir& dir, const std::string& line) {
  return run_line(dir, line + " --threads 1 --max-memory 16M", {.memory_bytes = 64 << 20});
}

TEST(LargeInputs, CairnReadsWhatItWritesUnderTheLeastCap) {
  const TempDir dir;
  ASSERT_EQ(run_line(dir, "generate land.cairn --size 512").status, 0);
  const auto voxels = run_line(dir, "info land.cairn --json").json()["voxels"];
  for (const std::string name : {"land.kv6", "land.vox", "land.npy", "land.schem"}) {
    const std::string line = "convert land.cairn " + name;
    const Outcome written = name == "land.schem" ? run_line(dir, line) : run_capped(dir, line);
    ASSERT_EQ(written.status, 0) << name << written.err;
    EXPECT_EQ(run_capped(dir, "info --json " + name).json()["voxels"], voxels) << name;
    std::filesystem::remove(dir / name);
  }
}

TEST(LargeInputs, NoiseIsConvertedWithinTheCapOnManyThreads) {
  const TempDir dir;
  {
    std::ofstream file(dir / "noise.npy", std::ios::binary);
    file << npy_file(npy_dict("512, 128, 640, 4"), "");
    std::mt19937 random(1);
    for (int x = 0; x < 512; ++x) {
      std::vector<std::uint32_t> plane(std::size_t{128} * 640);
      for (std::uint32_t& cell : plane) cell = static_cast<std::uint32_t>(random()) | 0xFF000000;
      file.write(reinterpret_cast<const char*>(plane.data()), 4 * std::ssize(plane));
    }
  }
  constexpr std::uint64_t kIdleProgram = 12 << 20;
  for (const std::string files : {"noise.npy a.cairn", "a.cairn b.cairn"}) {
    const Outcome run =
        run_line(dir, "convert --threads 16 --max-memory 128M " + files, {.memory_bytes = std::uint64_t{4} << 30});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_LT(run.peak_bytes, (128 << 20) + kIdleProgram) << files;
  }
}

TEST(LargeInputs, TheVoxelsAreTheSameUnderAnyCap) {
  const TempDir dir;
  ASSERT_EQ(run_line(dir, "generate land.cairn --size 256").status, 0);
  for (const std::string name : {"land.kv6", "land.vox", "land.npy", "land.schem"}) {
    ASSERT_EQ(run_line(dir, "convert land.cairn " + name).status, 0);
    const Snapshot held = must(open(dir / name)).snapshot();
    double last = 0;
    const auto progress = [&](const Progress& now) { return now.fraction >= std::exchange(last, now.fraction); };
    const Snapshot streamed = must(open(dir / name, {.max_memory = kLeastMaxMemory, .progress = progress})).snapshot();
    EXPECT_GT(last, 0.5) << name;
    for (const int tier : {0, 2}) EXPECT_EQ(must(diff(held, streamed, tier)), Difference{}) << name;
  }
}

TEST(LargeInputs, AGzippedArrayOfMostlyAirIsStreamed) {
  const TempDir dir;
  const std::string plane(std::size_t{512} * 640 * 4, 0);
  dir.write("a.npy.gz", gzipped(npy_file(npy_dict("640, 512, 640, 4"), "")) + repeated(gzipped(plane), 639) +
                            gzipped(patched(plane, plane.size() - 4, "abc\xff")));
  EXPECT_EQ(run_capped(dir, "info a.npy.gz --json").json()["min"], nlohmann::json({639, 511, 639}));
}

TEST(LargeInputs, ASceneOfManyInstancesOpensAndLaterOnesStillWin) {
  IndexedCells cube;
  for_each_cell({Vec3i(0), Vec3i(31)}, [&](Vec3i cell) { cube[cell] = 1 + (cell.x ^ cell.y ^ cell.z); });
  std::string chunks = vox_model(Vec3i(32), cube) + vox_model({1, 1, 1}, {{{0, 0, 0}, 99}});
  constexpr int kAcross = 40;
  std::vector<int> children;
  for (int i = 0; i <= kAcross * kAcross; ++i) {
    const bool is_last = i == kAcross * kAcross;
    children.push_back(3 + i);
    const std::string place = is_last ? "0 0 0" : fmt::format("{} {} 0", i % kAcross * 32, i / kAcross * 32);
    chunks += vox_transform(3 + i, is_last ? 2 : 1, {{{"_t", place}}});
  }
  const TempDir dir;
  dir.write("city.vox", vox_file(chunks + vox_group(0, children) + vox_shape(1, 0) + vox_shape(2, 1)));
  ASSERT_EQ(run_capped(dir, "convert city.vox city.cairn").status, 0);
  EXPECT_EQ(run_line(dir, "info city.cairn --json").json()["voxels"], kAcross * kAcross * 32768);
  EXPECT_EQ(run_line(dir, "get city.cairn --at 0,0,-1 --json").json()["voxels"][0]["palette_index"], 99);
}

TEST(LargeInputs, ABombIsRefusedAsSoonAsItPassesWhatItsStartAllows) {
  const TempDir dir;
  const std::string zeros = gzipped(repeated(gzipped(std::string(1 << 20, 0)), 1 << 15));
  dir.write("zeros.gz", zeros);
  dir.write("a.npy.gz", gzipped(gzipped(npy_file(npy_dict("2, 2, 2, 4"), ""))) + zeros);
  for (const std::string name : {"zeros.gz", "a.npy.gz"})
    EXPECT_TRUE(run_capped(dir, "info " + name).refused("limit of 256 MiB")) << name;
}

TEST(LargeInputs, OneSolidModelOfTheGreatestSizeIsReadUnderTheLeastCap) {
  const TempDir dir;
  World world;
  must(world.apply(Add{Box{Vec3i(0), Vec3i(255)}, Color{1, 2, 3}}));
  must(save(world.snapshot(), dir / "solid.vox"));
  EXPECT_EQ(run_capped(dir, "info solid.vox --json").json()["voxels"], 1 << 24);
}

}  // namespace
}  // namespace cairn
