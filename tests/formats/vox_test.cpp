#include <gmock/gmock.h>

#include <climits>

#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string dot(int index) { return vox_model({1, 1, 1}, {{{0, 0, 0}, index}}); }

VoxPairs moved_to(Vec3i to) { return {{"_t", fmt::format("{} {} {}", to.x, to.y, to.z)}}; }

/// Multiplies by the matrix that a value of `_r` holds.
Vec3d turned(int bits, Vec3d p) {
  const std::array columns{bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
  Vec3d result{};
  for (int row = 0; row < 3; ++row) result[row] = (bits >> (4 + row) & 1) != 0 ? -p[columns[row]] : p[columns[row]];
  return result;
}

TEST(Vox, ALoneModelOfAnySizeSitsAtItsOwnCoordinates) {
  for (const int side : {1, 255, 256}) {
    EXPECT_EQ(indices_in(vox_file(vox_model(Vec3i(side), {{{side - 1, side / 2, side / 3}, 7}}) + dot(9))),
              (IndexedCells{{{side - 1, side / 3, -1 - side / 2}, 7}}));
  }
}

TEST(Vox, ASolidModelIsNotTakenForAMinecraftRegionWhoseTableItsVoxelsResemble) {
  std::string voxels;
  for (int i = 0; i < 16 * 16 * 16; ++i) voxels += raw(i / 256 | i / 16 % 16 << 8 | i % 16 << 16 | 1 << 24);
  const std::string file = vox_file(vox_chunk("SIZE", raw(16, 16, 16)) + vox_chunk("XYZI", raw(16 * 16 * 16) + voxels));
  const TempDir folder;
  folder.write("whole.vox", file);
  folder.write("cut.vox", file.substr(0, 10'000));
  EXPECT_EQ(run_cairn(folder, {"info", "whole.vox", "--json"}).json()["voxels"], 16 * 16 * 16);
  EXPECT_TRUE(run_cairn(folder, {"info", "cut.vox"}).refused("ends"));
}

TEST(Vox, All48OrientationsInsideATurnedGroupPlaceVoxelsByTheirCentres) {
  std::vector<int> rotations;
  for (int bits = 0; bits < 128; ++bits) {
    if ((bits & 3) != 3 && (bits & 12) != 12 && (bits & 3) != (bits >> 2 & 3)) rotations.push_back(bits);
  }
  ASSERT_EQ(rotations.size(), 48);
  for (const Vec3i size : {Vec3i(3, 5, 37), Vec3i(2, 40, 6)}) {
    const IndexedCells cells{{{0, 0, 0}, 1}, {{1, 0, 0}, 2}, {{0, 3, 1}, 3}, {size - 1, 4}};
    for (int i = 0; i < 48; ++i) {
      const int inner = rotations[i];
      const int outer = rotations[(5 * i + size.x) % 48];
      IndexedCells expected;
      for (const auto& [cell, index] : cells) {
        const Vec3d p = turned(outer, turned(inner, Vec3d(cell - size / 2) + 0.5) + Vec3d(3, -7, 1)) + Vec3d(-30, 2, 5);
        expected[Vec3i(std::floor(p.x), std::floor(p.z), std::floor(-p.y))] = index;
      }
      const std::string graph =
          vox_shape(3, 0) + vox_transform(0, 1, {{{"_r", std::to_string(outer)}, {"_t", "-30 2 5"}}}) +
          vox_group(1, {2}) + vox_transform(2, 3, {{{"_r", std::to_string(inner)}, {"_t", "3 -7 1"}}});
      EXPECT_EQ(indices_in(vox_file(vox_model(size, cells) + graph)), expected) << inner;
    }
  }
}

TEST(Vox, HiddenNodesHiddenLayersAndLaterKeyframesAreLeftOutAndCounted) {
  const std::string file = vox_file(
      vox_model({4, 4, 4}, {}) + dot(1) + dot(2) + vox_transform(0, 1) + vox_group(1, {2, 3, 4}) +
      vox_transform(2, 5, {moved_to({1, 0, 0})}, {{"_hidden", "1"}}) +
      vox_transform(3, 5, {moved_to({2, 0, 0})}, {}, 6) +
      vox_transform(4, 5, {{{"_f", "9"}, {"_t", "9 0 0"}}, {{"_f", "2"}, {"_t", "3 0 0"}}}, {{"_hidden", "0"}}, 0) +
      vox_chunk("nSHP", raw(5, 0, 2, 1) + vox_dict({{"_f", "4"}}) + raw(2, 0)) +
      vox_chunk("LAYR", raw(6) + vox_dict({{"_hidden", "1"}}) + raw(-1)) + vox_chunk("NOTE", "anything"));
  EXPECT_EQ(indices_in(file), (IndexedCells{{{3, 0, -1}, 2}}));
  EXPECT_EQ(snapshot_from(file).source().skipped,
            (Losses{{"hidden_instances", 2}, {"later_frames", 2}, {"layers", 2}}));
}

TEST(Vox, TheVersionDecidesWhichOverlappingInstanceWins) {
  const std::string chunks = dot(1) + dot(2) + vox_transform(0, 1) + vox_group(1, {2, 3}) + vox_transform(2, 4) +
                             vox_transform(3, 5) + vox_shape(4, 0) + vox_shape(5, 1);
  EXPECT_EQ(indices_in(vox_file(chunks, 150)), (IndexedCells{{{0, 0, -1}, 2}}));
  EXPECT_EQ(indices_in(vox_file(chunks, 200)), (IndexedCells{{{0, 0, -1}, 1}}));
}

Material material_of(int index, const std::string& chunks = "") {
  const Snapshot snapshot = snapshot_from(vox_file(dot(index) + chunks));
  return *must(snapshot.view().material({0, 0, -1}));
}

TEST(Vox, ColoursComeFromThePaletteOrTheDefaultOneAndIgnoreImap) {
  const std::map<int, Color> defaults{{1, {255, 255, 255}}, {2, {255, 255, 204}}, {215, {0, 0, 51}},
                                      {216, {238, 0, 0}},   {228, {0, 187, 0}},   {255, {17, 17, 17}}};
  for (const auto& [index, color] : defaults) EXPECT_EQ(material_of(index).color, color);
  std::string palette;
  for (int i = 0; i < 256; ++i) palette += octets({i, 2, 3, 0});
  EXPECT_EQ(material_of(5, vox_chunk("RGBA", palette) + vox_chunk("IMAP", std::string(256, 9))),
            (Material{.color = {4, 2, 3}, .palette_index = 5}));
}

TEST(Vox, OnlyThePropertiesOfAMaterialsTypeCount) {
  const auto of_type = [](const char* type) {
    const VoxPairs all{{"_type", type}, {"_alpha", "0.25"}, {"_emit", "0.5"},
                       {"_flux", "2"},  {"_metal", "1"},    {"_rough", "0.5"}};
    const Material read = material_of(3, vox_chunk("MATL", raw(3) + vox_dict(all)) + vox_chunk("MATL", raw(256, 0)));
    return std::array{read.opacity, read.emission, read.roughness, read.metalness};
  };
  EXPECT_THAT(of_type("_diffuse"), testing::ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(of_type("_glass"), testing::ElementsAre(0.75, 0, 0.5, 0));
  EXPECT_THAT(of_type("_emit"), testing::ElementsAre(1, 2, 1, 0));
  EXPECT_THAT(of_type("_metal"), testing::ElementsAre(1, 0, 0.5, 1));
}

TEST(Vox, AModelMayTouchTheEdgeOfTheCoordinatesButNotCrossIt) {
  const auto bar_at = [](int x) {
    return vox_file(vox_model({3, 1, 1}, {{{0, 0, 0}, 1}, {{2, 0, 0}, 2}}) +
                    vox_transform(0, 1, {moved_to({x, INT_MIN, INT_MIN})}) + vox_shape(1, 0));
  };
  EXPECT_EQ(indices_in(bar_at(INT_MAX - 1)),
            (IndexedCells{{{INT_MAX - 2, INT_MIN, INT_MAX}, 1}, {{INT_MAX, INT_MIN, INT_MAX}, 2}}));
  EXPECT_THAT(error_of(world_from(bar_at(INT_MAX))), testing::HasSubstr("beyond 32-bit"));
}

TEST(Vox, ThousandsOfScatteredInstancesOpenInLittleMemory) {
  std::string chunks = dot(1) + vox_transform(0, 1) + vox_shape(2, 0);
  std::vector<int> children;
  for (int i = 0; i < 4000; ++i) {
    children.push_back(3 + i);
    chunks += vox_transform(3 + i, 2, {moved_to({i % 64 * 100, i / 64 * 100, i % 7 * 50})});
  }
  const TempDir dir;
  dir.write("a.vox", vox_file(chunks + vox_group(1, children)));
  EXPECT_EQ(run_cairn(dir, {"info", "a.vox", "--json", "--threads=1"}, {.memory_bytes = 64 << 20}).json()["voxels"],
            4000);
}

TEST(Vox, GraphsThatAreBrokenOrExplodeAreRefused) {
  const auto levels = [](int count, int copies) {
    std::string chunks = vox_shape(2 * count, 0);
    for (int id = 0; id < 2 * count; id += 2)
      chunks += vox_transform(id, id + 1) + vox_group(id + 1, std::vector(copies, id + 2));
    return chunks;
  };
  const std::vector<std::pair<std::string, std::string>> graphs{
      {vox_transform(0, 1) + vox_group(1, {0}), "cycle"},
      {vox_transform(0, 7), "no node 7"},
      {vox_transform(0, 1) + vox_shape(1, 1), "model 1, which the file does not hold"},
      {vox_transform(0, 1) + vox_shape(0, 0), "two nodes"},
      {vox_transform(0, 1, {{{"_r", "0"}}}) + vox_shape(1, 0), "rotation"},
      {vox_transform(0, 1, {{{"_t", "1 2"}}}) + vox_shape(1, 0), "position"},
      {levels(40, 2), "multiply past the limit"},
      {levels(20000, 1), "nested deeper"},
      {vox_chunk("TDCZ", "data"), "Teardown"},
  };
  for (const auto& [graph, words] : graphs)
    EXPECT_THAT(error_of(world_from(vox_file(dot(1) + graph))), testing::HasSubstr(words));
  EXPECT_EQ(indices_in(vox_file(dot(1) + levels(500, 1))).size(), 1);
}

}  // namespace
}  // namespace cairn
