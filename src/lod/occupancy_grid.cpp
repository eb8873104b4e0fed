#include "base/error.hpp"
#include "cairn/lod.hpp"
#include "world/cells.hpp"

namespace cairn {
namespace {

Result<std::uint64_t> cells_in_grid(int extent) {
  if (extent < 0) return fail(ErrorCode::invalid_argument, "a grid cannot have an extent of {}", extent);
  if (extent > OccupancyGrid::kMaxExtent) {
    return fail(ErrorCode::too_large, "a grid's extent of {} is over the limit of {}", extent,
                OccupancyGrid::kMaxExtent);
  }
  const auto side = static_cast<std::uint64_t>(extent);
  return side * side * side;
}

}  // namespace

Result<OccupancyGrid> OccupancyGrid::empty(int extent) {
  CAIRN_ASSIGN(const std::uint64_t count, cells_in_grid(extent));
  return from_cells(extent, std::vector<bool>(count));
}

Result<OccupancyGrid> OccupancyGrid::from_cells(int extent, std::vector<bool> cells) {
  CAIRN_ASSIGN(const std::uint64_t count, cells_in_grid(extent));
  if (cells.size() != count) {
    return fail(ErrorCode::invalid_argument, "a grid of extent {} has {} cells, not {}", extent, count, cells.size());
  }
  OccupancyGrid grid;
  grid.extent_ = extent;
  grid.cells_ = std::move(cells);
  return grid;
}

Result<OccupancyGrid> OccupancyGrid::collapse() const {
  if (extent_ == 0 || extent_ % 2 != 0) {
    return fail(ErrorCode::invalid_argument, "a grid of extent {} cannot collapse; it must be even and above 0",
                extent_);
  }
  CAIRN_ASSIGN(OccupancyGrid parents, empty(extent_ / 2));
  for_each_cell({Vec3i(0), Vec3i(parents.extent_ - 1)}, [&](Vec3i parent) {
    std::uint8_t children = 0;
    for (int i = 0; i < 8; ++i) {
      if (get(2 * parent + Vec3i(i & 1, i >> 1 & 1, i >> 2))) children |= static_cast<std::uint8_t>(1 << i);
    }
    parents.set(parent, collapse_occupancy(children));
  });
  return parents;
}

}  // namespace cairn
