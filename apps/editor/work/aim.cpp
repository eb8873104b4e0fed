#include "work/aim.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

/// The first hit between two distances along the part of the ray that is under the slice.
Result<std::optional<Hit>> pick_between(const Snapshot& world, const Ray& ray, std::optional<int> slice, int tier,
                                        double near, double far) {
  if (slice) {
    // Stop just under the plane, so that a ray which comes down through it starts in the top visible layer.
    const double rise = *slice + 1 - 0x1p-16 - ray.origin.y;
    if (rise < 0 && ray.direction.y >= 0) return std::nullopt;
    if (rise < 0) near = std::max(near, rise / ray.direction.y);
    if (ray.direction.y > 0) far = std::min(far, rise / ray.direction.y);
  }
  if (near > std::min(far, 0x1p34)) return std::nullopt;
  CAIRN_ASSIGN(auto hit, pick(world, {ray.origin + near * ray.direction, ray.direction}, {tier, far - near}));
  if (hit) hit->distance += near;
  return hit;
}

Box around(Vec3d from, Vec3d to, double radius) {
  return {cell_at(glm::min(from, to) - radius), cell_at(glm::max(from, to) + radius + 1.0)};
}

struct ShapeBounds {
  Box operator()(const Sphere& sphere) const { return around(sphere.center, sphere.center, sphere.radius); }
  Box operator()(const Box& box) const { return box; }
  Box operator()(const Flood& flood) const { return flood.within; }
  Box operator()(const auto& rod) const { return around(rod.from, rod.to, rod.radius); }
};

Shape shape_of(const Brush& brush, const Target& from, const Target& to) {
  const auto cell = [&](const Target& on) {
    return Vec3d(on.cell) + Vec3d(brush.tool == Tool::add ? on.normal : Vec3i(0));
  };
  // An even size is centred on a corner between voxels.
  const auto centre = [&](const Target& on) { return cell(on) + (brush.size % 2 == 0 ? 0.5 : 0.0); };
  const double radius = brush.size / 2.0;
  const double half = (brush.size - 1) / 2.0;
  switch (brush.shape) {
    case BrushShape::box: return Box{cell_at(centre(to) - half), cell_at(centre(to) + half)};
    case BrushShape::cylinder:
      return Cylinder{centre(to) - half * Vec3d(to.normal), centre(to) + half * Vec3d(to.normal), radius};
    case BrushShape::flood: {
      const double reach = std::min(4 * brush.size, kLargestBrush);
      Box within{cell_at(cell(to) - reach), cell_at(cell(to) + reach)};
      // Like a liquid, an adding flood fill rises no higher than its seed.
      if (brush.tool == Tool::add) within.max.y = cell_at(cell(to)).y;
      return Flood{.seed = cell_at(cell(to)), .within = within};
    }
    case BrushShape::sphere:
    case BrushShape::line: break;
  }
  if (centre(from) == centre(to)) return Sphere{centre(to), radius};
  constexpr double kUnbroken = 0.87;  // The least radius at which a slanted line has no gaps.
  return Line{centre(from), centre(to), std::max(radius, kUnbroken)};
}

}  // namespace

Vec3i cell_at(Vec3d point) {
  return glm::clamp(glm::floor(point), Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max));
}

std::optional<Vec3d> point_at_level(const Ray& ray, double y) {
  const double distance = (y - ray.origin.y) / ray.direction.y;
  // Near the horizon, one pixel would span too many voxels.
  constexpr double kFlattest = 0.02;
  if (!(distance > 0) || std::abs(ray.direction.y) < kFlattest) return std::nullopt;
  const Vec3d point = ray.origin + distance * ray.direction;
  return Vec3d(point.x, y, point.z);
}

Result<std::optional<Target>> target_of(const Snapshot& world, const Ray& ray, std::optional<int> slice) {
  // A ray generates the columns that it crosses, so in an endless world the pointer reaches only this far across.
  constexpr double kEndlessReach = 2048;
  const double far =
      world.is_endless() ? kEndlessReach / std::hypot(ray.direction.x, ray.direction.z) : PickOptions{}.max_distance;
  CAIRN_ASSIGN(auto hit, pick_between(world, ray, slice, 0, 0, far));
  if (hit) return Target{hit->cell, normal(hit->face.value_or(Face::positive_y)), hit->distance};
  const Box bounds = bounds_of(world);
  const double floor = bounds.empty() ? 0 : bounds.min.y;
  const auto point = ray.direction.y < 0 ? point_at_level(ray, floor) : std::nullopt;
  if (!point) return std::nullopt;
  const double distance = (floor - ray.origin.y) / ray.direction.y;
  if (distance > far) return std::nullopt;
  return Target{cell_at(*point - Vec3d(0, 1, 0)), {0, 1, 0}, distance, false};
}

Result<std::optional<double>> distance_along(const Snapshot& world, const Ray& ray, std::optional<int> slice) {
  constexpr double kCellsOfEachTier = 512;
  const int tiers = world.view().tier_count();
  double near = 0;
  for (int tier = 0; tier < tiers; ++tier) {
    const double far = tier + 1 < tiers ? std::ldexp(kCellsOfEachTier, tier) : PickOptions{}.max_distance;
    CAIRN_ASSIGN(auto hit, pick_between(world, ray, slice, tier, near, far));
    if (hit) return hit->distance;
    near = far;
  }
  return std::nullopt;
}

Edit dab(const Pointer& pointer, const Target& from, const Target& to) {
  const Shape shape = shape_of(pointer.brush, from, to);
  if (pointer.brush.tool == Tool::add) return Add{shape, pointer.ink};
  return pointer.brush.tool == Tool::paint ? Edit(Paint{shape, pointer.ink}) : Edit(Remove{shape});
}

Stamp placed_on(Stamp stamp, const Target& target) {
  const Box bounds = bounds_of(stamp.model);
  Vec3d span = Vec3d(bounds.max) - Vec3d(bounds.min);
  if (stamp.turns.y % 2 != 0) std::swap(span.x, span.z);
  const Vec3d normal(target.normal);
  stamp.at = cell_at(Vec3d(target.cell) + normal - glm::floor(span * (1.0 - normal) / 2.0));
  return stamp;
}

Result<std::optional<Edit>> edit_under(const Snapshot& world, const Pointer& pointer,
                                       const std::optional<Stamp>& floating) {
  if (!floating && (!pointer.brush.sculpts() || pointer.alt)) return std::nullopt;
  CAIRN_ASSIGN(auto target, target_of(world, pointer.ray, pointer.slice));
  if (!target) return std::nullopt;
  if (floating) return Edit(placed_on(*floating, *target));
  if (!target->solid && pointer.brush.tool != Tool::add) return std::nullopt;
  return dab(pointer, *target, *target);
}

Result<std::optional<Ink>> ink_at(const Snapshot& world, Vec3i cell) {
  CAIRN_ASSIGN(auto material, world.view().material(cell));
  if (material != nullptr) return Ink(*material);
  CAIRN_ASSIGN(auto color, world.view().surface_color(cell));
  return color ? std::optional<Ink>(*color) : std::nullopt;
}

Color color_of(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  return material != nullptr ? material->color : std::get<Color>(ink);
}

Box bounds_of(const Edit& edit) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.shape; }) {
          return std::visit(ShapeBounds{}, each.shape);
        } else {
          return Box::everywhere();
        }
      },
      edit);
}

}  // namespace cairn::editor
