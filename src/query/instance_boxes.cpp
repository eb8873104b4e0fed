#include "query/instance_boxes.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

/// Whether the cylinder is worth a scan of the model. Streamed models are not loaded for it.
bool is_worth_scanning(const Grid& grid, std::size_t instances) {
  constexpr std::size_t kLeastInstances = 8;
  constexpr double kMostCells = 128;
  const Extent cells = Extent::of(grid.index().bounds());
  const Vec3d size = cells.high - cells.low;
  return instances >= kLeastInstances && grid.index().source() == nullptr &&
         std::max({size.x, size.y, size.z}) <= kMostCells;
}

/// Of the upright cylinder around the grid's cells whose axis passes through the centre of its bounds, in voxels.
Result<double> cylinder_radius(const Grid& grid) {
  const Index& index = grid.index();
  const Vec3d centre = Extent::of(index.bounds()).centre();
  double squared = 0;
  CAIRN_ASSIGN(const std::vector<Vec3i> places, index.chunks_in());
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
    const ChunkMask mask = chunk.mask();
    for_each_cell({{0, 0, 0}, {kChunkSize - 1, 0, kChunkSize - 1}}, [&](Vec3i column) {
      if (mask.words[column_number(column.x, column.z)] == 0) return;
      const Vec3d farthest = glm::abs(Vec3d(place * kChunkSize + column) + 0.5 - centre) + 0.5;
      squared = std::max(squared, farthest.x * farthest.x + farthest.z * farthest.z);
    });
  }
  return std::sqrt(squared) * grid.cell_size();
}

Extent box_around_cylinder(const Extent& own, double radius, const Placement& placement) {
  const Vec3d up = placement.axes[1];
  const Vec3d across = glm::sqrt(placement.axes[0] * placement.axes[0] + placement.axes[2] * placement.axes[2]);
  const Vec3d reach = (glm::abs(up) * (own.high.y - own.low.y) / 2.0 + across * radius) * placement.scale;
  const Vec3d centre = placement * own.centre();
  return {centre - reach, centre + reach};
}

}  // namespace

Result<std::vector<Extent>> instance_boxes(std::span<const Grid> grids, std::span<const Instance> instances) {
  std::vector<std::size_t> counts(grids.size());
  for (const Instance& instance : instances) ++counts[instance.grid];
  std::vector<double> radii(grids.size());
  for (std::size_t grid = 0; grid < grids.size(); ++grid) {
    if (!is_worth_scanning(grids[grid], counts[grid])) continue;
    CAIRN_ASSIGN(radii[grid], cylinder_radius(grids[grid]));
  }

  std::vector<Extent> boxes;
  boxes.reserve(instances.size());
  for (const Instance& instance : instances) {
    const Grid& grid = grids[instance.grid];
    const Extent own = Extent::of(grid.index().bounds(), grid.tier);
    Extent& box = boxes.emplace_back(instance.placement * own);
    if (radii[instance.grid] == 0) continue;
    const Extent round = box_around_cylinder(own, radii[instance.grid], instance.placement);
    box = {glm::max(box.low, round.low), glm::min(box.high, round.high)};
  }
  return boxes;
}

}  // namespace cairn
