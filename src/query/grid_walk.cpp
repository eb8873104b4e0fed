#include "query/grid_walk.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

#include "base/error.hpp"
#include "query/model_hit.hpp"
#include "view/endless_reach.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace {

/// A hierarchical DDA. The cell is kept in integers, and the order of crossings alone moves it.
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

/// Says what stops a ray in each cell. If the grid has no shapes, it makes them for just the materials that it meets.
class ShapeFinder {
 public:
  struct Shape {
    Stop stop = Stop::none;
    const CellShapes* shapes = nullptr;  ///< For a partial cell: a table that has it, and its voxel in there.
    Voxel own{};
  };

  ShapeFinder(const Grid& grid, Kinds passed) : grid_(grid), passed_(passed) {}

  Result<Shape> of(Voxel voxel) {
    if (!voxel.in(Layer::visible)) return Shape{};
    if (!voxel.is_material()) return Shape{CellShapes::stop_of_color(voxel, passed_)};
    if (grid_.shapes != nullptr) return within(*grid_.shapes, voxel);
    const Material& material = grid_.world.materials()[voxel.material_id()];
    const bool may_flow = !material.block.empty() && (material.opacity < 1 || material.emission > 0);
    if (material.form == Form::cube && !may_flow && passed_ == 0) return Shape{Stop::cube};
    std::shared_ptr<const CellShapes>& own = made_[voxel.material_id()];
    if (own == nullptr) {
      CAIRN_ASSIGN(own, CellShapes::make({&material, 1}, {}));
    }
    return within(*own, Voxel::of_material(0, material));
  }

 private:
  Shape within(const CellShapes& shapes, Voxel voxel) const {
    return {shapes.stop(voxel, grid_.tier, passed_), &shapes, voxel};
  }

  const Grid& grid_;
  Kinds passed_;
  std::map<std::uint32_t, std::shared_ptr<const CellShapes>> made_;
};

/// How many bits of a position lie within the largest cube around `cell` that holds one value.
int uniform_shift(const Grid::Leaf& leaf, Vec3i cell) {
  if (leaf.chunk.is_uniform()) return leaf.shift;
  return leaf.chunk.brick(brick_number(cell)).is_uniform() ? kBrickShift : 0;
}

}  // namespace

Result<void> check_ray(const Ray& ray) {
  if (is_valid(ray)) return {};
  return fail(ErrorCode::invalid_argument, "a ray needs an origin within 2^40 of zero, and a finite direction");
}

Result<void> check_endless_ray(const Grid& grid, const Ray& ray, double max_distance) {
  // A cut gets coarser with distance.
  if (grid.cut || !grid.index().is_endless()) return {};
  if (generated_run(grid.index(), grid.tier, glm::normalize(ray.direction), max_distance) <= kMostEndlessCells)
    return {};
  return fail(ErrorCode::too_large,
              "this world is endless, and a ray may cross at most {} of its cells; give a max_distance",
              kMostEndlessCells);
}

std::optional<Hit> hit_with_looks(const Grid& grid, const Chunk& chunk, Hit entry, const Ray& ray, double max_distance,
                                  HitDetail& detail) {
  const double top =
      1 - static_cast<double>(Looks::drop_in(chunk.look(Looks::kDrop).at(entry.cell))) / Looks::kDropSteps;
  // These two are in cells, from the cell's corner.
  const Vec3d origin = ray.origin / grid.cell_size() - Vec3d(entry.cell);
  const Vec3d direction = glm::normalize(ray.direction) / grid.cell_size();
  if (top < 1 && origin.y + entry.distance * direction.y > top) {
    if (direction.y >= 0) return std::nullopt;
    entry.distance = (top - origin.y) / direction.y;
    entry.face = Face::positive_y;
    for (const int axis : {0, 2}) {
      const double along = origin[axis] + entry.distance * direction[axis];
      if (direction[axis] > 0 ? along > 1 : along < 0) return std::nullopt;
    }
  }
  if (entry.distance > max_distance) return std::nullopt;
  const Voxel side = entry.face ? chunk.look(static_cast<int>(*entry.face)).at(entry.cell) : Voxel{};
  detail = {.voxel = side.is_air() ? chunk.at(entry.cell) : side, .top = static_cast<float>(top)};
  return entry;
}

Result<std::optional<Hit>> walk_grid(const Grid& grid, const Ray& ray, double max_distance, Kinds passed,
                                     HitDetail& detail) {
  CAIRN_TRY(check_ray(ray));
  const Box bounds = grid.bounds();
  GridWalk walk(ray.origin / grid.cell_size(), glm::normalize(ray.direction) / grid.cell_size());
  if (bounds.empty() || !walk.enter(bounds)) return std::nullopt;

  const double far = walk.distance() + kMostEndlessCells * grid.cell_size();
  ShapeFinder shapes(grid, passed);
  Grid::Leaf leaf;
  std::optional<Vec3i> leaf_index;
  while (walk.within(bounds) && walk.distance() <= max_distance) {
    const Vec3i cell(walk.cell());
    if (leaf_index != chunk_of(cell)) {
      if (walk.distance() > far) CAIRN_TRY(check_endless_ray(grid, ray, max_distance));
      leaf_index = chunk_of(cell);
      CAIRN_ASSIGN(leaf, grid.leaf(chunk_of(cell)));
    }
    const Voxel voxel = leaf.chunk.at(cell);
    CAIRN_ASSIGN(const ShapeFinder::Shape shape, shapes.of(voxel));
    if (shape.stop == Stop::none) {
      walk.leave(uniform_shift(leaf, cell));
      continue;
    }
    const Hit entry{.cell = cell, .face = walk.face(), .distance = walk.distance()};
    if (grid.shows_looks && leaf.chunk.has_looks()) {
      if (const auto hit = hit_with_looks(grid, leaf.chunk, entry, ray, max_distance, detail)) return hit;
      walk.leave(0);
      continue;
    }
    if (shape.stop == Stop::cube) {
      detail = {.voxel = voxel};
      return entry;
    }
    const PartialCell partial = partial_cell(entry, voxel, *shape.shapes, shape.own, passed, &leaf.chunk);
    CAIRN_ASSIGN(const std::optional<Hit> hit, intersect_cell(grid, partial, ray, max_distance, detail));
    if (hit) return hit;
    walk.leave(0);
  }
  return std::nullopt;
}

}  // namespace cairn
