#pragma once

// What the pointer is on, and what a click would do there.

#include <optional>

#include "cairn/edit.hpp"
#include "cairn/pick.hpp"

namespace cairn::editor {

enum class Tool : std::uint8_t { add, remove, paint, select, objects };
enum class BrushShape : std::uint8_t { sphere, box, cylinder, line, flood };

inline constexpr int kLargestBrush = 256;

struct Brush {
  Tool tool = Tool::remove;
  BrushShape shape = BrushShape::sphere;
  int size = 13;  ///< The diameter in voxels.

  bool sculpts() const { return tool <= Tool::paint; }
};

/// The pointer at one moment, with all that the tools need to know of the window.
struct Pointer {
  Ray ray;           ///< Its direction is a unit vector.
  double pixel = 0;  ///< The angle that one pixel spans.
  std::optional<int> slice;
  Brush brush;
  Ink ink;
  bool shift = false;
  bool alt = false;
};

struct Target {
  Vec3i cell{};
  Vec3i normal{};
  double distance = 0;
  bool solid = true;  ///< False for the floor below the world, which can be built on.
};

/// Returns the first voxel under the slice along the ray, or else the floor.
Result<std::optional<Target>> target_of(const Snapshot& world, const Ray& ray, std::optional<int> slice);

/// Estimates the distance to the ray's hit. It reads coarser tiers farther out, so it loads little beyond the view's
/// data.
Result<std::optional<double>> distance_along(const Snapshot& world, const Ray& ray, std::optional<int> slice);

/// Returns where the ray crosses the horizontal plane at `y`, if it does so ahead and within reach.
std::optional<Vec3d> point_at_level(const Ray& ray, double y);

/// Returns one dab of the brush at `to`. A sphere or a line sweeps there from `from`.
Edit dab(const Pointer& pointer, const Target& from, const Target& to);

/// Returns `stamp`, moved to stand centred on the target's face.
Stamp placed_on(Stamp stamp, const Target& target);

/// Returns the edit that a click would make: placing `floating` if there is one, or else a dab of the brush.
Result<std::optional<Edit>> edit_under(const Snapshot& world, const Pointer& pointer,
                                       const std::optional<Stamp>& floating);

/// The block, material or colour of a solid voxel.
Result<std::optional<Ink>> ink_at(const Snapshot& world, Vec3i cell);

Color color_of(const Ink& ink);

/// Returns a box around all that the edit may change.
Box bounds_of(const Edit& edit);

/// Returns the bounds of the solid voxels, which never needs a load.
inline Box bounds_of(const Snapshot& world) { return world.view().bounds().value_or(Box{}); }

/// Returns the cell that holds `point`, clamped to the range of coordinates.
Vec3i cell_at(Vec3d point);

}  // namespace cairn::editor
