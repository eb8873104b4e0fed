#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cairn/lod.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

static_assert(collapse_occupancy(0b00001111) && !collapse_occupancy(0b10010001));

TEST(Occupancy, AParentIsSolidAtFourChildrenInAll256Arrangements) {
  for (int children = 0; children < 256; ++children) {
    std::vector<bool> cells(8);
    for (int i = 0; i < 8; ++i) cells[i] = (children >> i & 1) != 0;
    const bool expected = std::count(cells.begin(), cells.end(), true) >= 4;
    EXPECT_EQ(collapse_occupancy(static_cast<std::uint8_t>(children)), expected);
    EXPECT_EQ(must(OccupancyGrid::from_cells(2, cells).and_then(&OccupancyGrid::collapse)).get({0, 0, 0}), expected);
  }
}

TEST(OccupancyGrid, CellsRunAlongXThenYThenZ) {
  std::vector<bool> cells(27);
  cells[1 + 3 * 2] = true;
  OccupancyGrid expected = must(OccupancyGrid::empty(3));
  expected.set({1, 2, 0}, true);
  const OccupancyGrid grid = must(OccupancyGrid::from_cells(3, cells));
  EXPECT_TRUE(grid.get({1, 2, 0}));
  EXPECT_FALSE(grid.get({1, 0, 2}));
  EXPECT_EQ(grid, expected);
}

TEST(OccupancyGrid, EachGroupCollapsesInItsOwnPlace) {
  OccupancyGrid grid = must(OccupancyGrid::empty(4));
  for (const Vec3i cell : {Vec3i(2, 0, 2), Vec3i(3, 0, 2), Vec3i(2, 1, 3), Vec3i(3, 1, 3), Vec3i(0, 3, 0)}) {
    grid.set(cell, true);
  }
  OccupancyGrid expected = must(OccupancyGrid::empty(2));
  expected.set({1, 0, 1}, true);
  EXPECT_EQ(must(grid.collapse()), expected);
}

TEST(OccupancyGrid, WrongLengthsAndExtentsAreRefused) {
  using testing::HasSubstr;
  EXPECT_THAT(error_of(OccupancyGrid::from_cells(2, std::vector<bool>(9))), HasSubstr("has 8 cells, not 9"));
  EXPECT_THAT(error_of(OccupancyGrid::empty(-2)), HasSubstr("extent of -2"));
  EXPECT_THAT(error_of(OccupancyGrid::empty(1 << 22)), HasSubstr("over the limit"));
  EXPECT_THAT(error_of(OccupancyGrid().collapse()), HasSubstr("extent 0 cannot collapse"));
  EXPECT_THAT(error_of(must(OccupancyGrid::empty(3)).collapse()), HasSubstr("extent 3 cannot collapse"));
}

TEST(OccupancyGridDeathTest, DebugBuildsCheckBounds) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  OccupancyGrid grid = must(OccupancyGrid::empty(2));
  EXPECT_DEATH(grid.get({2, 0, 0}), "outside the grid");
  EXPECT_DEATH(grid.set({0, -1, 1}, true), "outside the grid");
}

}  // namespace
}  // namespace cairn
