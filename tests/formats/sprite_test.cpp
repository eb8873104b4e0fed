#include <gmock/gmock.h>

#include <random>

#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// The walls of a cube of 5, in a grid of 7.
IndexedCells hollow_cube() {
  IndexedCells cells;
  for_each_cell({Vec3i(1), Vec3i(5)}, [&](Vec3i cell) {
    if (!Box{Vec3i(2), Vec3i(4)}.contains(cell)) cells[cell] = 9;
  });
  return cells;
}

std::uint64_t voxel_count(const std::string& file) { return must(snapshot_from(file).statistics()).voxels; }

TEST(Sprites, AreNotMirroredAndKeepTheirColoursAndIndices) {
  const IndexedCells cells{{{0, 0, 0}, 0}, {{1, 0, 3}, 255}, {{0, 2, 1}, 96}};
  const TempDir dir;
  dir.write("a.kv6", kv6_file({2, 3, 4}, cells, [](Vec3i) { return 63; }));
  dir.write("a.kvx", kvx_file({2, 3, 4}, cells, 5));
  const auto get = [&](const char* file) {
    return run_cairn(dir, {"get", file, "--at=0,3,0", "--at=1,0,0", "--at=0,2,2"}).out;
  };
  EXPECT_EQ(get("a.kv6"), "0,3,0: solid, #0000c8\n1,0,0: solid, #ff00c8\n0,2,2: solid, #6000c8\n");
  EXPECT_EQ(get("a.kvx"),
            "0,3,0: solid, #0000ff, palette index 0\n1,0,0: solid, #ff0cff, palette index 255\n"
            "0,2,2: solid, #8204ff, palette index 96\n");
}

TEST(Sprites, FaceBitsDecideTheInsideAndAFloodTakesOverWhenTheyAreWrong) {
  const auto cube = [](const std::function<int(Vec3i)>& faces) {
    return voxel_count(kv6_file(Vec3i(7), hollow_cube(), faces));
  };
  const IndexedCells walls = hollow_cube();
  const auto air = [&](Vec3i cell) { return walls.contains(cell) ? 0 : 1; };
  EXPECT_EQ(cube([](Vec3i cell) { return (cell.z == 1 ? 16 : 0) | (cell.z == 5 ? 32 : 0); }), 125);
  EXPECT_EQ(cube([&](Vec3i cell) { return 16 * air(cell - Vec3i(0, 0, 1)) + 32 * air(cell + Vec3i(0, 0, 1)); }), 98);
  EXPECT_EQ(cube([](Vec3i) { return 0; }), 125);
  EXPECT_EQ(cube([](Vec3i) { return 255; }), 125);
}

TEST(Sprites, TheFloodEqualsOneThatGoesCellByCell) {
  std::mt19937 random(2);
  const Vec3i size(9, 7, 40);
  const Box grid{Vec3i(0), size - 1};
  for (int percent = 40; percent < 90; percent += 5) {
    IndexedCells cells;
    for_each_cell(grid, [&](Vec3i cell) {
      if (std::cmp_less(random() % 100, percent)) cells[cell] = 1;
    });
    IndexedCells outside;
    for (std::vector<Vec3i> pending{size}; !pending.empty();) {
      const Vec3i cell = pending.back();
      pending.pop_back();
      if (!Box{Vec3i(-1), size}.contains(cell) || cells.contains(cell) || !outside.emplace(cell, 0).second) continue;
      for (int face = 0; face < 6; ++face) pending.push_back(cell + normal(static_cast<Face>(face)));
    }
    IndexedCells expected;
    for_each_cell(grid, [&](Vec3i cell) {
      if (!outside.contains(cell)) expected[{cell.x, size.z - 1 - cell.z, cell.y}] = cells.contains(cell) ? 1 : -1;
    });
    EXPECT_TRUE(indices_in(kvx_file(size, cells)) == expected) << percent;
  }
}

TEST(Sprites, ThousandsOfColoursSurviveInAModelTallerThan256) {
  IndexedCells cells;
  for_each_cell({Vec3i(0), {1, 1, 299}}, [&](Vec3i cell) { cells.emplace(cell, cells.size()); });
  const VoxelModel model = voxels_of(snapshot_from(kv6_file({2, 2, 300}, cells, [](Vec3i) { return 0; })));
  for (const auto& [cell, index] : cells)
    ASSERT_EQ(model.at({cell.x, 299 - cell.z, cell.y}), Voxel::colored(shade(index)));
}

}  // namespace
}  // namespace cairn
