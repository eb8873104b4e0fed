#include "cairn/pick.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "view/ray_generator.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// One ray's way through a grid. The cell is kept in integers, and the order of crossings alone moves it.
class GridWalk {
 public:
  GridWalk(Vec3d origin, Vec3d direction) : origin_(origin), direction_(direction), cell_(glm::floor(origin)) {}

  Vec3l cell() const { return cell_; }
  double distance() const { return distance_; }
  std::optional<Face> face() const { return face_; }

  /// Moves on to the first cell of `box`. False if the ray misses it.
  bool enter(const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool below = cell_[axis] < box.min[axis];
      if (!below && cell_[axis] <= box.max[axis]) continue;
      if (below ? direction_[axis] <= 0 : direction_[axis] >= 0) return false;
      cross(axis, below ? box.min[axis] : std::int64_t{box.max[axis]} + 1);
    }
    return within(box);
  }

  bool within(const Box& box) const { return glm::clamp(cell_, Vec3l(box.min), Vec3l(box.max)) == cell_; }

  /// Moves on to the first cell outside the aligned cube, 2^shift a side, that holds this one.
  void leave(int shift) {
    int first = -1;
    Vec3l planes{};
    for (int axis = 0; axis < 3; ++axis) {
      if (direction_[axis] == 0) continue;
      planes[axis] = ((cell_[axis] >> shift) + (direction_[axis] > 0 ? 1 : 0)) << shift;
      if (first < 0 || reaches(axis, planes[axis]) < reaches(first, planes[first])) first = axis;
    }
    cross(first, planes[first]);
  }

 private:
  double reaches(int axis, std::int64_t plane) const {
    return (static_cast<double>(plane) - origin_[axis]) / direction_[axis];
  }

  /// At an edge, a ray crosses x before y and y before z, as in the renderer.
  void cross(int axis, std::int64_t plane) {
    distance_ = std::abs(reaches(axis, plane));
    for (int other = 0; other < 3; ++other) {
      if (direction_[other] == 0) continue;
      const bool forward = direction_[other] > 0;
      // Far past any world, and still an integer.
      const double position = std::clamp(origin_[other] + distance_ * direction_[other], -0x1p50, 0x1p50);
      const std::int64_t nearest = other == axis ? plane : std::llround(position);
      const double there = reaches(other, nearest);
      const bool crossed = other <= axis ? there <= distance_ : there < distance_;
      const std::int64_t found = crossed == forward ? nearest : nearest - 1;
      cell_[other] = forward ? std::max(cell_[other], found) : std::min(cell_[other], found);
    }
    face_ = static_cast<Face>(2 * axis + (direction_[axis] > 0 ? 0 : 1));
  }

  Vec3d origin_;
  Vec3d direction_;
  Vec3l cell_;
  double distance_ = 0;
  std::optional<Face> face_;
};

}  // namespace

Result<Ray> ray_through(const Camera& camera, Size size, double x, double y) {
  CAIRN_TRY(check_view(camera, size));
  const glm::dmat3 axes = axes_of(camera);
  const Vec3d aside =
      (axes[0] * (x - size.width / 2.0) - axes[1] * (y - size.height / 2.0)) * viewpoint_of(camera, size).pixel_size(1);
  if (camera.projection == Projection::orthographic) return Ray{camera.eye + aside, axes[2]};
  return Ray{camera.eye, glm::normalize(axes[2] + aside)};
}

Result<std::optional<Hit>> pick(const Snapshot& world, const Ray& ray, const PickOptions& options) {
  CAIRN_ASSIGN(const Index* index, Internals::state(world).tier(options.tier));
  if (!within_reach(ray.origin) || !std::isnormal(glm::length(ray.direction))) {
    return fail(ErrorCode::invalid_argument, "a ray needs an origin within 2^40 of zero, and a finite direction");
  }
  const double cell_size = std::ldexp(1.0, options.tier);
  GridWalk walk(ray.origin / cell_size, glm::normalize(ray.direction) / cell_size);
  if (index->bounds().empty() || !walk.enter(index->bounds())) return std::nullopt;

  Index::Leaf leaf;
  std::optional<Vec3i> leaf_index;
  while (walk.within(index->bounds()) && walk.distance() <= options.max_distance) {
    const Vec3i cell(walk.cell());
    if (leaf_index != chunk_of(cell)) {
      leaf_index = chunk_of(cell);
      CAIRN_ASSIGN(leaf, index->leaf(chunk_of(cell)));
    }
    const Brick brick = leaf.chunk.brick(brick_number(cell));
    if ((brick.column(cell.x, cell.z, Layer::visible) >> (cell.y & 7) & 1) != 0) {
      return Hit{.cell = cell, .face = walk.face(), .distance = walk.distance()};
    }
    const int brick_shift = brick.is_uniform() ? kBrickShift : 0;
    walk.leave(leaf.chunk.is_uniform() ? level_shift(leaf.level) : brick_shift);
  }
  return std::nullopt;
}

}  // namespace cairn
