#include "formats/quake/geometry.hpp"

#include <utility>

namespace cairn::quake {
namespace {

/// A point nearer than this to a plane is on it. The file's floats are accurate to about a hundredth of this.
constexpr double kOnPlane = 0.02;

}  // namespace

Hull::Hull(std::vector<Plane> sides, const Bounds& limits) : planes(std::move(sides)), bounds(limits) {
  for (const Plane& plane : planes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (plane.normal[(axis + 1) % 3] != 0 || plane.normal[(axis + 2) % 3] != 0) continue;
      const double along = plane.normal[axis];
      if (along > 0) bounds.high[axis] = std::min(bounds.high[axis], plane.distance / along);
      if (along < 0) bounds.low[axis] = std::max(bounds.low[axis], plane.distance / along);
    }
  }
}

Vec3d Polygon::middle() const {
  Vec3d sum(0);
  for (const Vec3d corner : corners) sum += corner;
  return sum / static_cast<double>(corners.size());
}

void Polygon::drop_needless_corners() {
  const auto is_needless = [](Vec3d before, Vec3d corner, Vec3d after) {
    return glm::length(glm::cross(corner - before, after - before)) <= kOnPlane * glm::distance(before, after);
  };
  std::vector<Vec3d> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3d before = kept.empty() ? corners.back() : kept.back();
    const Vec3d after = i + 1 == corners.size() && !kept.empty() ? kept.front() : corners[(i + 1) % corners.size()];
    if (!is_needless(before, corners[i], after)) kept.push_back(corners[i]);
  }
  corners = std::move(kept);
}

Polygon Clipper::behind(const Polygon& polygon, const Plane& plane) {
  spend(polygon.corners.size() + 4);
  Polygon part{.normal = polygon.normal};
  if (polygon.empty() || exhausted()) return part;
  const auto any_toward = [&](double sign) {
    return std::ranges::any_of(polygon.corners,
                               [&](Vec3d corner) { return sign * plane.height_of(corner) > kOnPlane; });
  };
  const bool any_behind = any_toward(-1);
  if (!any_toward(1)) return any_behind || glm::dot(polygon.normal, plane.normal) < 0 ? polygon : part;
  if (!any_behind) return part;
  Vec3d last = polygon.corners.back();
  for (const Vec3d corner : polygon.corners) {
    const double from = plane.height_of(last);
    const double to = plane.height_of(corner);
    if (std::min(from, to) < -kOnPlane && std::max(from, to) > kOnPlane)
      part.corners.push_back(last + (corner - last) * (from / (from - to)));
    if (to <= kOnPlane) part.corners.push_back(corner);
    last = corner;
  }
  return part;
}

Polygon Clipper::inside(Polygon polygon, const Hull& hull) {
  for (std::size_t i = 0; i < hull.planes.size() && !polygon.empty(); ++i) polygon = behind(polygon, hull.planes[i]);
  return polygon;
}

void Clipper::subtract(std::vector<Polygon>& pieces, const Hull& hull) {
  for (Polygon& piece : std::exchange(pieces, {})) {
    if (inside(piece, hull).empty()) {
      pieces.push_back(std::move(piece));
      continue;
    }
    for (const Plane& plane : hull.planes) {
      if (Polygon out = behind(piece, plane.flipped()); !out.empty()) pieces.push_back(std::move(out));
      piece = behind(piece, plane);
    }
  }
}

Polygon Clipper::side_of(const Hull& hull, std::size_t side) {
  const Plane& plane = hull.planes[side];
  const Vec3d middle = (hull.bounds.low + hull.bounds.high) / 2.0;
  const Vec3d center = middle - plane.normal * plane.height_of(middle);
  const double reach = glm::distance(hull.bounds.low, hull.bounds.high);
  const Vec3d other = std::abs(plane.normal.z) < 0.7 ? Vec3d(0, 0, 1) : Vec3d(1, 0, 0);
  const Vec3d u = glm::normalize(glm::cross(plane.normal, other)) * reach;
  const Vec3d v = glm::cross(plane.normal, u);
  // The face points inward while it is clipped, so that its own plane keeps it.
  Polygon face = inside({-plane.normal, {center + u + v, center - u + v, center - u - v, center + u - v}}, hull);
  face.normal = plane.normal;
  return face;
}

}  // namespace cairn::quake
