#include <gmock/gmock.h>

#include <climits>
#include <random>

#include "base/bytes.hpp"
#include "formats/common/dense.hpp"
#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string random_rgba(int cells) {
  std::mt19937 random(3);
  std::string rgba;
  for (int i = 0; i < cells; ++i) {
    const auto color = static_cast<int>(random() >> 8);
    rgba += random() % 3 == 0 ? raw(0) : octets({color, color >> 8, color >> 16, i % 5 == 0 ? 100 : 255});
  }
  return rgba;
}

TEST(Npy, EveryVersionAndOrderPutsAVoxelInTheSamePlace) {
  // Cell (1, 0, 2) of 2 x 3 x 4.
  const std::string c_order = patched(std::string(96, 0), 56, octets({0, 20, 30, 255}));
  const std::string fortran =
      patched(patched(patched(std::string(96, 0), 37, octets({20})), 61, octets({30})), 85, "\xff");
  for (const std::string& file :
       {npy_file(npy_dict("2, 3, 4, 4"), c_order), npy_file(npy_dict("2L, 3L, 4L, 4L", "<u1"), c_order, 2),
        npy_file(npy_dict("2, 3, 4, 4", "|u1", true), fortran, 3),
        npy_file(R"({"shape":(2,3,4,4),"fortran_order":False,"descr":"u1"})", c_order)}) {
    const VoxelModel model = voxels_of(snapshot_from(file));
    EXPECT_EQ(model.voxels.size(), 1);
    EXPECT_EQ(model.at({1, 0, 2}), Voxel::colored({0, 20, 30}));
  }
}

TEST(Npy, ThousandsOfColoursComeBackByteForByteAtAnyThreadCount) {
  const std::string rgba = random_rgba(35 * 3 * 40);
  const TempDir dir;
  dir.write("in.npy", npy_file(npy_dict("35, 3, 40, 4"), rgba));
  for (const char* threads : {"1", "3"}) {
    const auto report =
        run_cairn(dir, {"convert", "in.npy", "out.npy", "--force", "--json", "--threads", threads}).json();
    EXPECT_EQ(report["lost"], nlohmann::json::object());
    EXPECT_TRUE(dir.read("out.npy") == npy_file(fmt::format("{:117}", npy_dict("35, 3, 40, 4")), rgba));
  }
}

TEST(Npy, AnArrayInMemoryKeepsItsOriginAndIsWrittenAlikeInPiecesOfAnySize) {
  const std::string rgba = random_rgba(5 * 6 * 7);
  const Box box{{-2, INT_MAX - 5, INT_MIN}, {2, INT_MAX, INT_MIN + 6}};
  const Snapshot snapshot = must(from_rgba(as_bytes(rgba), {5, 6, 7}, box.min)).snapshot();
  for (const int cells : {1, 4, 15, 100, 1000}) {
    std::string written;
    const auto append = [&](Bytes piece) -> Result<void> {
      EXPECT_LE(piece.size(), 4 * cells);
      written += as_text(piece);
      return {};
    };
    must(write_dense(Internals::state(snapshot).tiers[0], {}, box, append, cells));
    EXPECT_EQ(written, rgba) << cells;
  }
  EXPECT_THAT(error_of(from_rgba(as_bytes(rgba), {5, 6, 7}, box.min + 1)), testing::HasSubstr("32-bit"));
  EXPECT_THAT(error_of(from_rgba(as_bytes(rgba), {5, 6, 8})), testing::HasSubstr("not 4 for each"));
}

TEST(Npy, BuriedVoxelsTakeTheColourOfTheirRunsTopOrElseOfEarth) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {2, 40, 2}}, Voxel::uncolored());
  model.set({1, 40, 1}, Voxel::colored({1, 2, 3}));
  model.set({1, 3, 1}, Voxel::colored({9, 9, 9}));
  model.set({1, 1, 1}, {});
  const TempDir dir;
  must(save(model.snapshot(), dir / "a.NPY", {.region = Box{{1, -1, 1}, {1, 4, 1}}}));
  EXPECT_EQ(dir.read("a.NPY").substr(128),
            octets({0, 0, 0, 0, 103, 64, 40, 255, 0, 0, 0, 0, 1, 2, 3, 255, 9, 9, 9, 255, 1, 2, 3, 255}));
}

}  // namespace
}  // namespace cairn
