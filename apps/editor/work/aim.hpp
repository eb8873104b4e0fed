#pragma once

// What the pointer is on.

#include <optional>

#include "work/pointer.hpp"

namespace cairn::editor {

struct Target {
  Vec3i cell{};
  Vec3i normal{};
  double distance = 0;
  bool solid = true;  ///< False for the floor, and for the upright plane that takes its place in a view from the side.
  Vec3d point{};

  Face face() const;
};

/// Returns the first voxel under the slice along the pointer's ray, or else the floor.
Result<std::optional<Target>> target_of(const Snapshot& world, const Pointer& pointer);

/// Works like `target_of`, but only a brush that adds has a use for the floor.
Result<std::optional<Target>> brush_target(const Snapshot& world, const Pointer& pointer);

/// Estimates the distance to the ray's hit. It reads coarser tiers farther out, so it loads little beyond the view's
/// data.
Result<std::optional<double>> distance_along(const Snapshot& world, const Ray& ray, std::optional<int> slice);

/// Returns where the ray crosses the plane through `through` across `axis`, if it does so ahead and within reach.
std::optional<Vec3d> point_in_plane(const Ray& ray, int axis, double through);

/// Returns how far the pointer has gone from `anchor` along the unit vector `way`. If that points at the eye, moving up
/// the screen counts as going along it.
double travel_along(const Pointer& pointer, Vec3d anchor, Vec3d way);

/// Returns the axis through `anchor` that passes closest to the pointer on the screen. If that is hard to tell, it is
/// one that lies in the surface with this `normal`.
int axis_toward(const Pointer& pointer, Vec3d anchor, Vec3i normal);

/// Returns `start`, moved along one axis to the cell that is nearest to the pointer.
Target held_to_axis(const Pointer& pointer, Target start, int axis);

/// The block, material or colour of a solid voxel.
Result<std::optional<Ink>> ink_at(const Snapshot& world, Vec3i cell);

Color color_of(const Ink& ink);

/// Returns the bounds of the solid voxels, which never needs a load.
inline Box bounds_of(const Snapshot& world) { return world.view().bounds().value_or(Box{}); }

inline Vec3d size_of(const Box& box) { return box.empty() ? Vec3d(0) : Vec3d(box.max) - Vec3d(box.min) + 1.0; }
inline Vec3d middle_of(const Box& box) { return box.empty() ? Vec3d(0) : Vec3d(box.min) + size_of(box) / 2.0; }

/// Whether a world is small enough to be seen and worked on as one thing, rather than as a place.
bool is_model(const Snapshot& world);

/// Returns the cell that holds `point`, clamped to the range of coordinates.
Vec3i cell_at(Vec3d point);

/// Returns the cells that are at most `reach` from `cell` along each axis.
inline Box box_around(Vec3i cell, double reach) { return {cell_at(Vec3d(cell) - reach), cell_at(Vec3d(cell) + reach)}; }

inline int axis_of(Vec3i normal) { return std::abs(normal.y) + 2 * std::abs(normal.z); }

}  // namespace cairn::editor
