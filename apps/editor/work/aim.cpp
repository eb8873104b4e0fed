#include "work/aim.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "cairn/building.hpp"

namespace cairn::editor {
namespace {

/// The first hit between two distances along the part of the ray that is under the slice.
Result<std::optional<Hit>> pick_between(const Snapshot& world, const Ray& ray, std::optional<int> slice, double near,
                                        PickOptions options) {
  double far = options.max_distance;
  if (slice) {
    // Stop just under the plane, so that a ray which comes down through it starts in the top visible layer.
    const double rise = *slice + 1 - 0x1p-16 - ray.origin.y;
    if (rise < 0 && ray.direction.y >= 0) return std::nullopt;
    if (rise < 0) near = std::max(near, rise / ray.direction.y);
    if (ray.direction.y > 0) far = std::min(far, rise / ray.direction.y);
  }
  if (near > std::min(far, 0x1p34)) return std::nullopt;
  options.max_distance = far - near;
  CAIRN_ASSIGN(auto hit, pick(world, {ray.origin + near * ray.direction, ray.direction}, options));
  if (hit) hit->distance += near;
  return hit;
}

/// Blocks are built on the ground under water. A row or a box of them also starts on the ground under a plant.
RayFilter filter_for(const Pointer& pointer) {
  const Material* block = pointer.block();
  if (block == nullptr) return {};
  return {.water = !block->block.starts_with("minecraft:lily_pad"),
          .plants = pointer.shift || !pointer.places_one_block()};
}

std::optional<Target> floor_target(const Pointer& pointer) {
  const Ray& ray = pointer.ray;
  // A level orthographic view never meets the floor, so it draws on the plane through the centre of symmetry.
  const bool is_upright = pointer.is_parallel && std::abs(ray.direction.y) < 1e-6;
  const int across = std::abs(ray.direction.x) > std::abs(ray.direction.z) ? 0 : 2;
  const int axis = is_upright ? across : 1;
  const auto point = point_in_plane(ray, axis, is_upright ? std::floor(pointer.symmetry.centre[axis]) : pointer.floor);
  if (!point || point->y < pointer.floor || ray.direction.y > 1e-6) return std::nullopt;
  Vec3i normal(0);
  normal[axis] = ray.direction[axis] < 0 ? 1 : -1;
  return Target{cell_at(*point - Vec3d(normal) / 2.0), normal, glm::distance(*point, ray.origin), false, *point};
}

/// Returns the part of `way` that lies across the pointer's ray.
Vec3d across_ray(const Pointer& pointer, Vec3d way) {
  return way - pointer.ray.direction * glm::dot(way, pointer.ray.direction);
}

}  // namespace

bool Pointer::places_one_block() const {
  const Material* held = block();
  return held != nullptr && ((brush.size == 1 && brush.sweeps()) || has_two_halves(*held));
}

Face Target::face() const {
  const int axis = axis_of(normal);
  return static_cast<Face>(2 * axis + (normal[axis] > 0 ? 1 : 0));
}

Vec3i cell_at(Vec3d point) {
  return glm::clamp(glm::floor(point), Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max));
}

bool is_model(const Snapshot& world) {
  constexpr double kWidestModel = 256;
  const Vec3d size = size_of(bounds_of(world));
  return std::max({size.x, size.y, size.z}) <= kWidestModel && world.source().minecraft.dimension.empty();
}

std::optional<Vec3d> point_in_plane(const Ray& ray, int axis, double through) {
  const double distance = (through - ray.origin[axis]) / ray.direction[axis];
  // Near the horizon, one pixel would span too many voxels.
  constexpr double kFlattest = 0.02;
  if (!(distance > 0) || std::abs(ray.direction[axis]) < kFlattest) return std::nullopt;
  Vec3d point = ray.origin + distance * ray.direction;
  point[axis] = through;
  return point;
}

double travel_along(const Pointer& pointer, Vec3d anchor, Vec3d way) {
  constexpr double kEndOn = 0.97;
  const Vec3d to_anchor = pointer.is_parallel ? pointer.ahead : glm::normalize(anchor - pointer.ray.origin);
  const Vec3d seen = across_ray(pointer, std::abs(glm::dot(way, to_anchor)) < kEndOn ? way : pointer.up);
  const double travel = glm::dot(pointer.ray.origin - anchor, seen) / std::max(glm::dot(seen, seen), 1e-6);
  return std::clamp(travel, 1.0 - kMaxBrushSpan, kMaxBrushSpan - 1.0);
}

int axis_toward(const Pointer& pointer, Vec3d anchor, Vec3i normal) {
  constexpr double kShortestSeen = 0.25;
  constexpr double kFavour = 0.01;
  const Vec3d moved = across_ray(pointer, pointer.ray.origin - anchor);
  const auto fit = [&](int axis) {
    Vec3d way(0);
    way[axis] = 1;
    const Vec3d seen = across_ray(pointer, way);
    if (glm::length(seen) < kShortestSeen) return -1.0;
    const double cosine = std::abs(glm::dot(moved, glm::normalize(seen))) / std::max(glm::length(moved), 1e-9);
    return cosine + (normal[axis] == 0 ? kFavour : 0);
  };
  return std::max({0, 1, 2}, [&](int a, int b) { return fit(a) < fit(b); });
}

Target held_to_axis(const Pointer& pointer, Target start, int axis) {
  Vec3d way(0);
  way[axis] = 1;
  const double travel = travel_along(pointer, start.point, way);
  const double within_cell = start.normal[axis] == 0 ? start.point[axis] - start.cell[axis] : 0.5;
  const Vec3d offset = way * std::floor(travel + within_cell);
  start.cell = cell_at(Vec3d(start.cell) + offset);
  start.point += offset;
  return start;
}

Result<std::optional<Target>> target_of(const Snapshot& world, const Pointer& pointer) {
  // A ray generates the columns that it crosses, so in an endless world the pointer reaches only this far across.
  constexpr double kEndlessReach = 2048;
  const Ray& ray = pointer.ray;
  PickOptions options{.passes = filter_for(pointer)};
  if (world.is_endless()) options.max_distance = kEndlessReach / std::hypot(ray.direction.x, ray.direction.z);
  CAIRN_ASSIGN(auto hit, pick_between(world, ray, pointer.slice, 0, options));
  if (hit) {
    return Target{hit->cell, normal(hit->face.value_or(Face::positive_y)), hit->distance, true,
                  ray.origin + hit->distance * ray.direction};
  }
  const std::optional<Target> floor = floor_target(pointer);
  return floor && floor->distance <= options.max_distance ? floor : std::nullopt;
}

Result<std::optional<Target>> brush_target(const Snapshot& world, const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(world, pointer));
  return target && (target->solid || pointer.brush.tool == Tool::add) ? target : std::nullopt;
}

Result<std::optional<double>> distance_along(const Snapshot& world, const Ray& ray, std::optional<int> slice) {
  constexpr double kCellsOfEachTier = 512;
  const int tiers = world.view().tier_count();
  double near = 0;
  for (int tier = 0; tier < tiers; ++tier) {
    const double far = tier + 1 < tiers ? std::ldexp(kCellsOfEachTier, tier) : PickOptions{}.max_distance;
    CAIRN_ASSIGN(auto hit, pick_between(world, ray, slice, near, {tier, far}));
    if (hit) return hit->distance;
    near = far;
  }
  return std::nullopt;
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

}  // namespace cairn::editor
