// Tests arrays as NumPy's users have them, and inputs in zips.

#include <gmock/gmock.h>

#include <glm/gtc/packing.hpp>
#include <set>

#include "formats/files.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// Encodes numbers as one of NumPy's type codes, such as "<f4".
std::string numbers_as(const std::string& type, const std::vector<double>& values) {
  std::string bytes;
  for (const double value : values) {
    std::string item = raw(static_cast<std::int64_t>(value)).substr(0, type[2] - '0');
    if (type.ends_with("f2")) item = raw(glm::packHalf1x16(static_cast<float>(value)));
    if (type.ends_with("f4")) item = raw(static_cast<float>(value));
    if (type.ends_with("f8")) item = raw(value);
    if (type[0] == '>') std::ranges::reverse(item);
    bytes += item;
  }
  return bytes;
}

std::string array_file(const std::string& shape, const std::string& type, const std::vector<double>& values,
                       bool fortran = false) {
  return npy_file(npy_dict(shape, type, fortran), numbers_as(type, values));
}

TEST(Arrays, ColoursOfEveryUsualTypeAndLayoutGiveTheSameVoxels) {
  // Of two cells along Z, the first is air.
  const std::vector<double> bytes{0, 0, 0, 255, 51, 0};
  const std::vector<double> units{0, 0, 0, 1, 0.2, 0};
  for (const std::string& file :
       {array_file("1, 1, 2, 3", "|u1", bytes), array_file("1, 1, 2, 3", "<i8", bytes),
        array_file("1, 1, 2, 3", ">i2", bytes), array_file("1, 1, 2, 3", "<u2", {0, 0, 0, 65535, 13107, 0}),
        array_file("1, 1, 2, 3", "<f4", bytes), array_file("1, 1, 2, 3", "<f2", units),
        array_file("1, 1, 2, 3", ">f8", units), array_file("1, 1, 2, 3", "<f4", {0, 1, 0, 0.2, 0, 0}, true),
        array_file("3, 1, 1, 2", "<f4", {0, 1, 0, 0.2, 0, 0}), array_file("1, 1, 1, 2, 3", "<f8", units),
        array_file("1, 1, 2, 4", "<f8", {9, 9, 9, 0, 255, 51, 0, 1}),
        array_file("1, 1, 2, 4", "<i4", {9, 9, 9, 0, 255, 51, 0, 255})}) {
    const Snapshot world = snapshot_from(file);
    EXPECT_EQ(voxels_of(world).voxels.size(), 1) << file;
    EXPECT_EQ(voxels_of(world).at({0, 0, 1}), Voxel::colored({255, 51, 0})) << file;
    EXPECT_THAT(world.source().skipped, testing::IsEmpty());
  }
}

TEST(Arrays, WhatCannotBeHeldIsCounted) {
  EXPECT_EQ(snapshot_from(array_file("1, 1, 2, 4", "<f4", {1.1, 0, 0, 1, 0, 1, 0, 0.01})).source().skipped,
            (Losses{{"colors_out_of_range", 1}, {"faint_opacity", 1}}));
  EXPECT_EQ(snapshot_from(array_file("1, 1, 1, 4", "|u1", {1, 2, 3, 4})).source().skipped,
            (Losses{{"faint_opacity", 1}}));
  EXPECT_EQ(snapshot_from(array_file("1, 1, 3", "<i4", {-1, 7, 256})).source().skipped, (Losses{{"label_numbers", 2}}));
}

TEST(Arrays, ZeroIsAirAndLabelsStayDistinct) {
  const TempDir dir;
  for (const char* type : {"|b1", "|u1", "<i8", "<f4"}) {
    dir.write("a.npy", array_file("2, 1, 2", type, {0, 1, 1, 0}));
    const auto voxels = run_line(dir, "get a.npy --at 0,0,0 --at 0,0,1 --at 1,0,0 --json").json()["voxels"];
    EXPECT_EQ(voxels[0]["solid"], false) << type;
    EXPECT_EQ(voxels[1]["color"], nlohmann::json({200, 200, 200})) << type;
    EXPECT_EQ(voxels[2], voxels[1]);
  }

  std::vector<double> labels(27'000);
  for (int i = 0; i < std::ssize(labels); ++i) labels[i] = i < 600 ? i - 300 : i * 0x1p33;
  const VoxelModel model = voxels_of(snapshot_from(array_file("30, 30, 30", "<i8", labels)));
  std::set<std::uint32_t> colors;
  for (const auto& [cell, voxel] : model.voxels)
    colors.insert(Voxel::colored(voxel.color(model.materials).value_or(Color{})).bits());
  EXPECT_EQ(colors.size(), labels.size() - 1);
  EXPECT_EQ(model.materials[model.at({0, 10, 7}).material_id()].palette_index, 7);
}

TEST(Arrays, OthersAreRefusedWithTheCause) {
  const auto error = [](const std::string& file) { return error_of(world_from(file)); };
  EXPECT_THAT(error(npy_file(npy_dict("1, 1, 1", "<c8"), "abcdefgh")), testing::HasSubstr("holds complex64"));
  EXPECT_THAT(error(npy_file(npy_dict("1, 1, 1", "|O"), "abcd")), testing::HasSubstr("not numbers"));
  EXPECT_THAT(error(array_file("2, 1", "|u1", {1, 2})), testing::HasSubstr("shape is (2, 1)"));
  EXPECT_THAT(error(array_file("", "|u1", {1})), testing::HasSubstr("shape is ()"));
  EXPECT_THAT(error(array_file("1, 1, 2", "<f4", {1, -0.25})), testing::HasSubstr("density or a distance"));
  EXPECT_THAT(error(array_file("1, 1, 1, 3", "<f4", {1000, 0, 0})), testing::HasSubstr("reach 1000"));
}

TEST(ZippedInputs, AnNpzGivesItsOneArrayOfVoxelsOrTheNamedOne) {
  const TempDir dir;
  const std::string two = array_file("1, 1, 2", "|b1", {1, 1});
  const std::string one = array_file("1, 1, 2", "|b1", {0, 1});
  for (const ZipMethod method : {ZipMethod::stored, ZipMethod::deflated}) {
    dir.write("a.npz", zip_of({{"grid.npy", two}, {"pitch.npy", array_file("", "<f8", {0.5})}}, method));
    const auto info = run_line(dir, "info a.npz --json").json();
    EXPECT_EQ(info["voxels"], 2);
    EXPECT_EQ(info["skipped"], nlohmann::json({{"other_arrays", 1}}));
  }
  dir.write("b.npz", zip_of({{"truth.npy", two}, {"guess.npy", one}}));
  EXPECT_TRUE(run_line(dir, "info b.npz").refused("(guess.npy, truth.npy); choose one with --entry"));
  EXPECT_EQ(run_line(dir, "info b.npz --entry guess --json").json()["voxels"], 1);
  EXPECT_TRUE(run_line(dir, "info b.npz --entry other").refused("holds no other, only guess.npy"));
  dir.write("c.zip", zip_of({{"old/a.npy", one}, {"a.npy", two}}));
  EXPECT_EQ(run_line(dir, "info c.zip --entry a.npy --json").json()["voxels"], 2);
  ASSERT_EQ(run_line(dir, "convert a.npz w.cairn").status, 0);
  EXPECT_EQ(run_line(dir, "edit w.cairn stamp --model c.zip --entry old/a.npy --at 9,9,9 --json").json()["changed"], 1);
}

TEST(ZippedInputs, AModelOpensWithTheFilesThatItNames) {
  const TempDir dir;
  dir.write("kit.zip",
            zip_of({{"Kit/README.txt", "Hello"},
                    {"__MACOSX/Kit/._m.obj", "litter"},
                    {"Kit/Models/M.OBJ", "mtllib m.mtl\nusemtl a\nv 0 0 0.5\nv 1 0 0.5\nv 0 1 0.5\nf 1 2 3\n"},
                    {"Kit/Models/m.mtl", "newmtl a\nKd 0 1 0\n"}}));
  EXPECT_EQ(run_line(dir, "get kit.zip --voxel-size 1 --at 0,0,0 --json").json()["voxels"][0]["color"],
            nlohmann::json({0, 255, 0}));
  dir.write("cut.zip", zip_of({{"a.vox.gz", gzipped(vox_file(vox_model({1, 1, 1}, {{{0, 0, 0}, 1}})).substr(0, 30))}}));
  EXPECT_TRUE(run_line(dir, "info cut.zip").refused("cut.zip: a.vox.gz: "));
  EXPECT_THAT(dir.names(), testing::ElementsAre("cut.zip", "kit.zip"));
}

}  // namespace
}  // namespace cairn
