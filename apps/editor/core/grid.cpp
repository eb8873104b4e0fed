#include "core/grid.hpp"

#include <vector>

#include "work/aim.hpp"

namespace cairn::editor {

Box grid_cells(const Box& model, int floor) {
  constexpr double kWidest = 400;
  constexpr double kRoom = 4;
  constexpr Box kFirst{{-16, 0, -16}, {15, 0, 15}};
  Box cells = model.empty() ? kFirst : Box{cell_at(Vec3d(model.min) - kRoom), cell_at(Vec3d(model.max) + kRoom)};
  cells.min.y = cells.max.y = 0;
  if (!cells.clipped(kFirst).empty()) cells = cells.joined(kFirst);
  cells = {cells.min & ~7, cells.max | 7};
  cells.min.y = cells.max.y = cell_at({0, floor - 1.0, 0}).y;
  return std::max(size_of(cells).x, size_of(cells).z) <= kWidest ? cells : Box{};
}

Result<Snapshot> grid_model(const Box& cells, bool is_translucent) {
  std::vector<Substance> values(array_size(cells));
  for (std::size_t at = 0; at < values.size(); ++at) {
    const auto width = static_cast<std::size_t>(size_of(cells).x);
    const int x = cells.min.x + static_cast<int>(at % width);
    const int z = cells.min.z + static_cast<int>(at / width);
    const int grey = 138 + 9 * ((x ^ z) & 1) + 20 * ((x ^ z) >> 3 & 1);
    const auto level = [&](int more) { return static_cast<std::uint8_t>(grey + more); };
    values[at] = Substance::colored({level(0), level(3), level(9)}, is_translucent ? 110 : 255);
  }
  World grid;
  CAIRN_TRY(grid.write(cells, values));
  return grid.snapshot();
}

}  // namespace cairn::editor
