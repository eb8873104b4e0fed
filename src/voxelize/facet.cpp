// The separating axis test for a triangle and a box (Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", 2001). The
// 13 axes are the grid's, the normal, and each edge crossed with each of the grid's. Solved for one coordinate, each
// gives a range, so no cell is tested on its own.

#include "voxelize/facet.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/bits.hpp"
#include "voxelize/chunk_jobs.hpp"

namespace cairn::voxelizer {
namespace {

/// An inclusive range of cells along one axis of a chunk.
struct Range {
  int first = 0;
  int last = 0;

  bool empty() const { return first > last; }
};

/// The cells c that one axis does not separate from a triangle: those with low < dot(axis, c) < high.
struct Slab {
  Vec3d axis{0};
  double low = -1;
  double high = 1;

  /// Builds the slab for boxes that start at c and are `size` wide, grown by `reach` on every side.
  static Slab along(Vec3d axis, const Corners& corners, double reach, Vec3d size = Vec3d(1)) {
    if (axis == Vec3d(0)) return {};
    const Vec3d shadow(glm::dot(axis, corners[0]), glm::dot(axis, corners[1]), glm::dot(axis, corners[2]));
    const double radius = glm::dot(glm::abs(axis), size * 0.5 + reach);
    const double middle = glm::dot(axis, size * 0.5);
    return {axis, std::min({shadow.x, shadow.y, shadow.z}) - radius - middle,
            std::max({shadow.x, shadow.y, shadow.z}) + radius - middle};
  }

  /// Narrows `cells` to each t for which `rest` + t * `step` is inside the slab.
  void narrow(Range& cells, double step, double rest) const {
    if (step == 0) {
      if (rest <= low || rest >= high) cells.last = -1;
      return;
    }
    const double a = (low - rest) / step;
    const double b = (high - rest) / step;
    const auto bounded = [](double t) { return std::min(std::max(t, -1.0), double{kChunkSize}); };
    cells.first = std::max(cells.first, floor_to_int(bounded(std::min(a, b))) + 1);
    cells.last = std::min(cells.last, -floor_to_int(-bounded(std::max(a, b))) - 1);
  }
};

Vec3d normal_of(const Corners& corners) { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }

Corners seen_from(const Corners& corners, Vec3d origin) {
  return {corners[0] - origin, corners[1] - origin, corners[2] - origin};
}

/// Returns the slabs for the three edges crossed with one axis of the grid.
std::array<Slab, 3> edge_slabs(const Corners& corners, int axis, double reach, Vec3d size = Vec3d(1)) {
  Vec3d along(0);
  along[axis] = 1;
  const auto slab = [&](int from, int to) {
    return Slab::along(glm::cross(corners[to] - corners[from], along), corners, reach, size);
  };
  return {slab(0, 1), slab(1, 2), slab(2, 0)};
}

}  // namespace

std::optional<Facet> Facet::of(const Corners& corners, const Box& within) {
  const Vec3d front = normal_of(corners);
  const Vec3d a = corners[1] - corners[0];
  const Vec3d b = corners[2] - corners[0];
  if (!(glm::dot(front, front) > 1e-20 * glm::dot(a, a) * glm::dot(b, b) + 1e-60)) return std::nullopt;

  Facet facet;
  facet.corners_ = {snapped(corners[0]), snapped(corners[1]), snapped(corners[2])};
  const Vec3d low = glm::min(facet.corners_[0], glm::min(facet.corners_[1], facet.corners_[2]));
  const Vec3d high = glm::max(facet.corners_[0], glm::max(facet.corners_[1], facet.corners_[2]));
  for (int axis = 0; axis < 3; ++axis) {
    int& first = facet.cells_.min[axis];
    int& last = facet.cells_.max[axis];
    first = floor_to_int(low[axis]);
    last = -floor_to_int(-high[axis]) - 1;
    if (first <= last) continue;
    // The triangle lies in a plane of the grid, or is a sliver that snapping has flattened.
    if (4 * front[axis] * front[axis] < glm::dot(front, front)) return std::nullopt;
    first = last = std::clamp(front[axis] > 0 ? last : first, within.min[axis], within.max[axis]);
    for (Vec3d& corner : facet.corners_) corner[axis] = first + 0.5;
  }
  return facet;
}

void Facet::add_chunks(int reach, std::vector<Vec3i>& chunks) const {
  const auto touches = [&](const Box& cells) {
    const Corners corners = seen_from(corners_, cells.min);
    const Vec3d size = cells.max - cells.min + 1;
    const auto holds = [](const Slab& slab) { return slab.low <= 0 && slab.high >= 0; };
    if (!holds(Slab::along(normal_of(corners), corners, reach, size))) return false;
    for (int axis = 0; axis < 3; ++axis) {
      if (!std::ranges::all_of(edge_slabs(corners, axis, reach, size), holds)) return false;
    }
    return true;
  };
  const Box cells{cells_.min - reach, cells_.max + reach};
  if (chunk_of(cells.min) == chunk_of(cells.max)) {
    chunks.push_back(chunk_of(cells.min));
  } else {
    add_touched_chunks(cells, touches, chunks);
  }
}

void Facet::cover(Vec3i chunk, int reach, std::vector<Column>& columns) const {
  columns.clear();
  const Vec3i origin = chunk * kChunkSize;
  const Box box = moved(Box{cells_.min - reach, cells_.max + reach}.clipped(chunk_box(chunk)), -origin);
  if (box.empty()) return;
  const Corners corners = seen_from(corners_, origin);
  Slab plane = Slab::along(normal_of(corners), corners, reach);
  if (reach > 0 && plane.axis != Vec3d(0)) {
    plane.high = glm::dot(plane.axis, corners[0] - 0.5) + 1e-6 * glm::length(plane.axis);
  }

  const auto along_x = edge_slabs(corners, 0, reach);
  const auto along_y = edge_slabs(corners, 1, reach);
  const auto along_z = edge_slabs(corners, 2, reach);
  std::array<Range, kChunkSize> heights_at_x;
  for (int x = box.min.x; x <= box.max.x; ++x) {
    heights_at_x[x] = {box.min.y, box.max.y};
    for (const Slab& slab : along_z) slab.narrow(heights_at_x[x], slab.axis.y, slab.axis.x * x);
  }
  for (int z = box.min.z; z <= box.max.z; ++z) {
    Range heights{box.min.y, box.max.y};
    Range row{box.min.x, box.max.x};
    for (const Slab& slab : along_x) slab.narrow(heights, slab.axis.y, slab.axis.z * z);
    if (heights.empty()) continue;
    for (const Slab& slab : along_y) slab.narrow(row, slab.axis.x, slab.axis.z * z);
    for (int x = row.first; x <= row.last; ++x) {
      Range run{std::max(heights.first, heights_at_x[x].first), std::min(heights.last, heights_at_x[x].last)};
      plane.narrow(run, plane.axis.y, plane.axis.x * x + plane.axis.z * z);
      if (!run.empty()) columns.push_back({x, z, bit_range(run.first, run.last)});
    }
  }
}

TriangleSampler::TriangleSampler(const Corners& corners) : corners_(corners) {
  const Vec3d front = normal_of(corners);
  const double squared = glm::dot(front, front);
  const Vec3d scaled = front * (1 / squared);
  gradients_ = {glm::cross(corners[2] - corners[0], scaled), glm::cross(scaled, corners[1] - corners[0])};
  area_ = static_cast<float>(std::clamp(std::sqrt(squared) / 2, 1e-12, 1.0));
}

SamplePoint TriangleSampler::at(Vec3i cell) const {
  // Small triangles are weighted by area. A large one that misses the centre yields to one that covers it.
  constexpr float kSmallArea = 0.25f;
  constexpr float kEdgeWeight = 1e-4f;
  const Vec3d center = Vec3d(cell) + 0.5;
  const double second = glm::dot(center - corners_[0], gradients_[0]);
  const double third = glm::dot(center - corners_[0], gradients_[1]);
  const Vec3d barycentrics(1 - second - third, second, third);
  if (std::min({barycentrics.x, barycentrics.y, barycentrics.z}) >= -1e-9) return {barycentrics, area_};
  return {nearest_on_edges(center), area_ < kSmallArea ? area_ : kEdgeWeight};
}

Vec3d TriangleSampler::nearest_on_edges(Vec3d point) const {
  Vec3d barycentrics(1, 0, 0);
  double least = std::numeric_limits<double>::infinity();
  for (int from = 0, to = 2; from < 3; to = from++) {
    const Vec3d edge = corners_[to] - corners_[from];
    const double along = std::clamp(glm::dot(point - corners_[from], edge) / glm::dot(edge, edge), 0.0, 1.0);
    const Vec3d way = corners_[from] + along * edge - point;
    if (glm::dot(way, way) >= least) continue;
    least = glm::dot(way, way);
    barycentrics = Vec3d(0);
    barycentrics[from] = 1 - along;
    barycentrics[to] = along;
  }
  return barycentrics;
}

double TriangleSampler::slope(Vec3d values) const {
  return glm::length(gradients_[0] * (values.y - values.x) + gradients_[1] * (values.z - values.x));
}

}  // namespace cairn::voxelizer
