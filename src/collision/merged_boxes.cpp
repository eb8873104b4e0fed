// Greedy meshing in three dimensions: cubes are merged within each chunk's mask, and then all boxes across chunks.

#include "collision/merged_boxes.hpp"

#include <tuple>

#include "base/error.hpp"
#include "edit/selection.hpp"

namespace cairn::collision {
namespace {

/// Whether the columns from `x` to `last_x` in row `z` all have the cells of `run`.
bool row_has(const ChunkMask& cubes, int x, int last_x, int z, std::uint32_t run) {
  const auto row = std::span(cubes.words).subspan(column_number(x, z), last_x - x + 1);
  return std::ranges::all_of(row, [&](std::uint32_t column) { return (column & run) == run; });
}

/// Removes the lowest run of a column, grown along X and then Z, and returns its cells.
Box take_box(ChunkMask& cubes, int x, int z) {
  const std::uint32_t column = cubes.words[column_number(x, z)];
  const int y = std::countr_zero(column);
  Box box{{x, y, z}, {x, y + std::countr_one(column >> y) - 1, z}};
  const std::uint32_t run = bit_range(y, box.max.y);
  while (box.max.x + 1 < kChunkSize && row_has(cubes, box.max.x + 1, box.max.x + 1, z, run)) ++box.max.x;
  while (box.max.z + 1 < kChunkSize && row_has(cubes, x, box.max.x, box.max.z + 1, run)) ++box.max.z;
  for_each_cell({{x, 0, z}, {box.max.x, 0, box.max.z}},
                [&](Vec3i cell) { cubes.words[column_number(cell.x, cell.z)] &= ~run; });
  return box;
}

void add_chunk(const Chunk& chunk, Vec3i place, const ChunkMask& inside, ShapeTable& shapes, std::vector<Aabb>& boxes) {
  const Vec3d corner = place * kChunkSize;
  ChunkMask cubes = inside & chunk.cells_where([&](Voxel each) { return !each.is_air() && shapes.of(each).is_cube(); });
  const ChunkMask shaped = inside & chunk.cells_where([&](Voxel each) {
    return !each.is_air() && !shapes.of(each).is_cube() && !shapes.of(each).boxes.empty();
  });
  for (int column = 0; column < kChunkSize * kChunkSize; ++column) {
    const int x = column % kChunkSize;
    const int z = column / kChunkSize;
    while (cubes.words[column] != 0) {
      const Box cells = take_box(cubes, x, z);
      boxes.push_back(Aabb{cells.min, cells.max + 1}.moved(corner));
    }
    for_each_bit(shaped.words[column], [&](int y) {
      for (const Aabb& box : shapes.of(chunk.at({x, y, z})).boxes) boxes.push_back(box.moved(corner + Vec3d(x, y, z)));
    });
  }
}

/// Joins the boxes that meet along `axis` and have the same cross-section.
void join_along(int axis, std::vector<Aabb>& boxes) {
  const auto section = [u = (axis + 1) % 3, v = (axis + 2) % 3](const Aabb& box) {
    return std::tuple(box.low[u], box.low[v], box.high[u], box.high[v]);
  };
  std::ranges::sort(boxes, {}, [&](const Aabb& box) { return std::pair(section(box), box.low[axis]); });
  std::size_t kept = 0;
  for (const Aabb& box : boxes) {
    if (kept > 0 && section(boxes[kept - 1]) == section(box) && box.low[axis] <= boxes[kept - 1].high[axis]) {
      boxes[kept - 1].high[axis] = std::max(boxes[kept - 1].high[axis], box.high[axis]);
    } else {
      boxes[kept++] = box;
    }
  }
  boxes.resize(kept);
}

}  // namespace

Result<std::vector<Aabb>> merged_boxes(const Body& body, const Box& region, std::uint64_t memory_cap) {
  std::vector<Aabb> boxes;
  const Box cells = region.clipped(body.index->bounds());
  if (cells.empty()) return boxes;
  const Vec3l span = Vec3l(cells.max) - Vec3l(cells.min);
  if (std::max({span.x, span.y, span.z}) >= kMaxBrushSpan) {
    return fail(ErrorCode::too_large, "a region of merged boxes may span at most {} voxels", kMaxBrushSpan);
  }
  CAIRN_TRY(body.index->for_each_chunk(cells, [&](Vec3i place, const Slot& slot) -> Result<void> {
    CAIRN_ASSIGN(const Chunk chunk, body.index->load(slot, place));
    add_chunk(chunk, place, mask_of_box(cells, place), *body.shapes, boxes);
    if (boxes.size() * sizeof(Aabb) <= memory_cap / 4) return {};
    return fail(ErrorCode::too_large, "the merged boxes need more memory than is allowed; use a smaller region");
  }));
  for (const int axis : {1, 0, 2}) join_along(axis, boxes);
  return boxes;
}

}  // namespace cairn::collision
