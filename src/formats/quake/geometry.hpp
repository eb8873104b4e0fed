#pragma once

// Convex shapes, in a map's own units and axes.

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "cairn/geometry.hpp"

namespace cairn::quake {

struct Plane {
  Vec3d normal{0};
  double distance = 0;

  double height_of(Vec3d point) const { return glm::dot(normal, point) - distance; }
  Plane flipped() const { return {-normal, -distance}; }
};

struct Bounds {
  Vec3d low{0};
  Vec3d high{0};

  bool touches(const Bounds& other) const {
    const Vec3d gap = glm::max(low, other.low) - glm::min(high, other.high);
    return std::max({gap.x, gap.y, gap.z}) < 1;
  }
};

/// A convex polyhedron: the points that are behind all of its planes.
struct Hull {
  /// `limits` must enclose it.
  Hull(std::vector<Plane> sides, const Bounds& limits);

  std::vector<Plane> planes;
  Bounds bounds;
};

/// A convex polygon, with either winding.
struct Polygon {
  Vec3d normal{0};
  std::vector<Vec3d> corners;

  bool empty() const { return corners.size() < 3; }
  Vec3d middle() const;

  /// Removes the corners that are collinear with their neighbours.
  void drop_needless_corners();
};

/// Clips polygons against planes (Sutherland-Hodgman). A polygon that lies in a clipping plane counts as being on the
/// side that it faces.
///
/// It counts its work, and once that passes a limit that no real map comes near, all its results are empty.
class Clipper {
 public:
  bool exhausted() const { return work_ > kMostWork; }
  void spend(std::size_t work) { work_ += work; }

  Polygon behind(const Polygon& polygon, const Plane& plane);
  Polygon inside(Polygon polygon, const Hull& hull);

  /// Replaces `pieces` with their parts that are outside `hull`.
  void subtract(std::vector<Polygon>& pieces, const Hull& hull);

  /// The face of `hull` on one of its planes. It may be empty.
  Polygon side_of(const Hull& hull, std::size_t side);

 private:
  static constexpr std::uint64_t kMostWork = 1 << 28;

  std::uint64_t work_ = 0;
};

/// Converts a point or a direction from the map's axes to Cairn's.
inline Vec3d to_y_up(Vec3d point) { return {point.x, point.z, -point.y}; }

}  // namespace cairn::quake
