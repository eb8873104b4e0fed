#include "formats/quake/cell_sets.hpp"

namespace cairn::quake {
namespace {

using voxelizer::Column;

constexpr Box kWholeChunk{{0, 0, 0}, {kChunkSize - 1, kChunkSize - 1, kChunkSize - 1}};

Box box_around(std::span<const Column> columns) {
  Box box;
  std::uint32_t heights = 0;
  for (const Column& column : columns) {
    box.min = glm::min(box.min, {column.x, 0, column.z});
    box.max = glm::max(box.max, {column.x, 0, column.z});
    heights |= column.cells;
  }
  box.min.y = std::countr_zero(heights);
  box.max.y = kChunkSize - 1 - std::countl_zero(heights);
  return box;
}

}  // namespace

std::vector<Column> columns_of(const ChunkMask& cells) {
  std::vector<Column> columns;
  for (int i = 0; i < kChunkSize * kChunkSize; ++i) {
    if (cells.words[i] != 0) columns.push_back({i % kChunkSize, i / kChunkSize, cells.words[i]});
  }
  return columns;
}

ChunkFrame::ChunkFrame(Vec3i chunk, double voxel_size, Vec3d body_origin)
    : first_center_((Vec3d(chunk * kChunkSize) + 0.5) * voxel_size - to_y_up(body_origin)), voxel_size_(voxel_size) {}

ChunkFrame::PlaneEquation ChunkFrame::equation_of(const Plane& plane) const {
  const Vec3d normal = to_y_up(plane.normal);
  return {glm::dot(normal, first_center_) - plane.distance, normal * voxel_size_};
}

int ChunkFrame::PlaneEquation::side_of(const Box& cells) const {
  const double middle = first + glm::dot(steps, Vec3d(cells.min + cells.max)) / 2;
  const double radius = glm::dot(glm::abs(steps), Vec3d(cells.max - cells.min)) / 2;
  if (middle - radius >= 0) return 1;
  return middle + radius < 0 ? -1 : 0;
}

std::uint32_t ChunkFrame::PlaneEquation::before(int x, int z) const {
  const double foot = first + steps.x * x + steps.z * z;
  const double top = foot + steps.y * (kChunkSize - 1);
  if ((foot >= 0) == (top >= 0)) return foot >= 0 ? ~0u : 0;
  const double crossing = std::clamp(-foot / steps.y, 0.0, kChunkSize - 1.0);
  return foot >= 0 ? bit_range(0, static_cast<int>(crossing))
                   : bit_range(-voxelizer::floor_to_int(-crossing), kChunkSize - 1);
}

void ChunkFrame::keep_inside(const Hull& hull, std::vector<Column>& columns) const {
  const auto excludes = [&](const Plane& plane) { return equation_of(plane).side_of(kWholeChunk) > 0; };
  if (std::ranges::any_of(hull.planes, excludes)) columns.clear();
  for (std::size_t i = 0; i < hull.planes.size() && !columns.empty(); ++i) {
    const PlaneEquation equation = equation_of(hull.planes[i]);
    if (equation.side_of(kWholeChunk) < 0) continue;
    for (Column& column : columns) column.cells &= ~equation.before(column.x, column.z);
    std::erase_if(columns, [](const Column& column) { return column.cells == 0; });
  }
}

ChunkMask ChunkFrame::solid_among(const ChunkMask& cells, const BspFile& map, std::int32_t head) const {
  ChunkMask solid;
  std::vector<Column> stack = columns_of(cells);
  if (!stack.empty()) descend(map, head, stack, 0, box_around(stack), solid);
  return solid;
}

void ChunkFrame::descend(const BspFile& map, std::int32_t child, std::vector<Column>& stack, std::size_t first,
                         const Box& box, ChunkMask& solid) const {
  for (Box within = box; child >= 0;) {
    const NodeRecord& node = map.nodes[child];
    const PlaneEquation equation = equation_of(map.plane(node.plane));
    const int side = equation.side_of(within);
    child = node.children[side > 0 ? 0 : 1];
    if (side != 0) continue;
    // Push the front cells on the stack for the recursion. The cells left below them continue to the back child.
    const std::size_t end = stack.size();
    std::size_t kept = first;
    for (std::size_t i = first; i < end; ++i) {
      const Column column = stack[i];
      const std::uint32_t front = column.cells & equation.before(column.x, column.z);
      if (front != 0) stack.push_back({column.x, column.z, front});
      if (front != column.cells) stack[kept++] = {column.x, column.z, column.cells & ~front};
    }
    if (stack.size() > end)
      descend(map, node.children[0], stack, end, box_around(std::span(stack).subspan(end)), solid);
    stack.resize(kept);
    if (kept == first) return;
    within = box_around(std::span(stack).subspan(first));
  }
  if ((map.leaf(child).contents & kSolid) != 0) voxelizer::add_columns(solid, std::span(stack).subspan(first));
}

}  // namespace cairn::quake
