#include "world/column_reader.hpp"

#include "base/error.hpp"

namespace cairn {

Result<const Index::Leaf*> ColumnReader::leaf_at(Vec3i cell) {
  const Vec3i index = chunk_of(cell);
  Remembered& entry = stack_[index.y & 7];
  if (!entry.valid || entry.index != index) {
    CAIRN_ASSIGN(entry.leaf, index_->leaf(index));
    entry.index = index;
    entry.valid = true;
  }
  return &entry.leaf;
}

Result<Voxel> ColumnReader::at(Vec3i cell) {
  CAIRN_ASSIGN(const Index::Leaf* leaf, leaf_at(cell));
  return leaf->chunk.at(cell);
}

Result<std::int64_t> ColumnReader::scan(Vec3i cell, int step, bool want_solid) {
  const std::int64_t low = index_->bounds().min.y;
  const std::int64_t high = index_->bounds().max.y;
  for (std::int64_t y = cell.y; y >= low && y <= high;) {
    CAIRN_ASSIGN(const Index::Leaf* leaf, leaf_at(Vec3i(cell.x, y, cell.z)));
    const std::uint32_t solid = leaf->chunk.column(cell.x, cell.z);
    const auto here = static_cast<int>(y & 31);
    const std::uint32_t found = (want_solid ? solid : ~solid) & (step > 0 ? bit_range(here, 31) : bit_range(0, here));
    if (found != 0) return y - here + (step > 0 ? std::countr_zero(found) : 31 - std::countl_zero(found));
    const std::int64_t within = (std::int64_t{1} << level_shift(leaf->level)) - 1;
    y = step > 0 ? (y | within) + 1 : (y & ~within) - 1;
  }
  return step > 0 ? high + 1 : low - 1;
}

Result<int> ColumnReader::run_top(Vec3i cell) {
  CAIRN_ASSIGN(const std::int64_t air, scan(cell, 1, false));
  return static_cast<int>(air - 1);
}

Result<int> ColumnReader::run_bottom(Vec3i cell) {
  CAIRN_ASSIGN(const std::int64_t air, scan(cell, -1, false));
  return static_cast<int>(air + 1);
}

Result<std::optional<int>> ColumnReader::solid_at_or_below(Vec3i cell) {
  const Box& bounds = index_->bounds();
  CAIRN_ASSIGN(const std::int64_t y, scan({cell.x, std::min(cell.y, bounds.max.y), cell.z}, -1, true));
  return y >= bounds.min.y ? std::optional(static_cast<int>(y)) : std::nullopt;
}

Result<Voxel> ColumnReader::surface(Vec3i cell) {
  CAIRN_ASSIGN(const Voxel own, at(cell));
  if (!own.is_uncolored()) return own;
  CAIRN_ASSIGN(cell.y, run_top(cell));
  return at(cell);
}

}  // namespace cairn
