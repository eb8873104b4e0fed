#pragma once

// The separating axis test between a moving box, the *probe*, and a box of a model.
//
// Whether the two meet, and on which face, is decided for the probe shrunk by `kContactTolerance`. So a box that rests
// on a floor slides over the seams between its cells, whatever the rounding. How far it gets is decided at full size.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/compiler.hpp"
#include "cairn/collision.hpp"
#include "scene/render_objects.hpp"

namespace cairn::collision {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// The probe overlaps a shape along one axis while its displacement is between `low` and `high`.
struct AxisGap {
  double low = 0;
  double high = 0;
  double slack = 0;    ///< What shrinking the probe takes off each end.
  double inverse = 0;  ///< One over the probe's speed along the axis, or 0 if it has none.
};

/// When a probe is in a shape, in fractions of its motion. A shape within another is entered no earlier.
struct Crossing {
  double enter = -kNever;  ///< For the shrunk probe. It is negative if that starts inside.
  double exit = kNever;
  double touch = -kNever;  ///< When the full probe enters.
  int axis = 0;            ///< The axis that gave `enter`.

  bool is_before(double limit) const { return enter < limit && enter < exit && exit > 0 && touch < 1; }
};

inline double inverse_speed(double speed) { return std::abs(speed) > 1e-200 ? 1 / speed : 0; }

/// Rounds down, and clamps to the range of cells. On baseline x86-64, `std::floor` is a function call.
inline int cell_at(double coordinate) {
  const double clamped = std::min(std::max(coordinate, -0x1p31), 0x1p31 - 1);
  const auto whole = static_cast<int>(clamped);
  return whole - (clamped < whole ? 1 : 0);
}

/// A probe against the world, whose axes are its own.
class AlignedProbe {
 public:
  CAIRN_ALWAYS_INLINE AlignedProbe(const Aabb& box, Vec3d motion) : box_(box), motion_(motion) {
    for (int axis = 0; axis < 3; ++axis) {
      inverse_[axis] = inverse_speed(motion[axis]);
      if (const double lack = 4 * kContactTolerance - (box.high[axis] - box.low[axis]); lack > 0) {
        box_.low[axis] -= lack / 2;
        box_.high[axis] += lack / 2;
      }
    }
  }

  const Aabb& box() const { return box_; }
  Vec3d motion() const { return motion_; }

  static constexpr int axis_count() { return 3; }
  static Vec3d direction(int axis) { return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0}; }

  AxisGap gap(int axis, const Aabb& shape) const {
    return {shape.low[axis] - box_.high[axis], shape.high[axis] - box_.low[axis], kContactTolerance, inverse_[axis]};
  }

  /// Returns the cells whose shapes it may meet between two fractions of its motion.
  CAIRN_ALWAYS_INLINE Box cells(double from, double to, const Aabb& overhang) const {
    static constexpr std::array kShrink{0.0, kContactTolerance / 2};
    Box range;
    for (int axis = 0; axis < 3; ++axis) {
      const double speed = motion_[axis];
      // The sides that do not advance are shrunk, which leaves out a floor that the probe slides on.
      const double back = std::min(speed * from, speed * to) + kShrink[speed < 0 ? 0 : 1];
      const double front = std::max(speed * from, speed * to) - kShrink[speed > 0 ? 0 : 1];
      range.min[axis] = cell_at(box_.low[axis] + back - overhang.high[axis]);
      range.max[axis] = cell_at(box_.high[axis] + front - overhang.low[axis]);
    }
    return range;
  }

 private:
  Aabb box_;
  Vec3d motion_;
  Vec3d inverse_{};
};

/// A probe against an object. Its axes are the world's, the model's, and their cross products.
class TurnedProbe {
 public:
  TurnedProbe(const AlignedProbe& probe, const Placement& placement);

  int axis_count() const { return count_; }
  Vec3d direction(int axis) const { return axes_[axis].direction; }

  /// `shape` is in the model's cells, and the gap in the world's.
  AxisGap gap(int axis, const Aabb& shape) const {
    const Axis& own = axes_[axis];
    AxisGap gap = own.at_origin;
    for (int i = 0; i < 3; ++i) {
      const double one = own.in_model[i] * shape.low[i];
      const double other = own.in_model[i] * shape.high[i];
      gap.low += std::min(one, other);
      gap.high += std::max(one, other);
    }
    return gap;
  }

  Box cells(double from, double to, const Aabb& overhang) const;

 private:
  struct Axis {
    Vec3d direction;    ///< A unit vector in world space.
    Vec3d in_model;     ///< How far a step along each of the model's axes goes in that direction.
    AxisGap at_origin;  ///< The gap to the model's origin.
  };

  std::array<Axis, 15> axes_{};
  int count_ = 0;
  // The probe's bounds and motion in the model's cells.
  Aabb bounds_;
  Vec3d motion_{};
};

template <typename Probe>
CAIRN_ALWAYS_INLINE Crossing crossing(const Probe& probe, const Aabb& shape) {
  Crossing times;
  for (int axis = 0; axis < probe.axis_count(); ++axis) {
    const AxisGap gap = probe.gap(axis, shape);
    if (gap.inverse == 0) {
      if (gap.low + gap.slack >= 0 || gap.high - gap.slack <= 0) return {.enter = kNever};
      continue;
    }
    const double one = gap.low * gap.inverse;
    const double other = gap.high * gap.inverse;
    const double delay = gap.slack * std::abs(gap.inverse);
    const double touch = std::min(one, other);
    times.axis = touch + delay > times.enter ? axis : times.axis;
    times.enter = std::max(times.enter, touch + delay);
    times.touch = std::max(times.touch, touch);
    times.exit = std::min(times.exit, std::max(one, other) - delay);
  }
  return times;
}

/// Returns the normal and the depth of the shortest way out of a shape that the probe starts inside.
template <typename Probe>
Contact way_out(const Probe& probe, const Aabb& shape) {
  Contact least{.depth = kNever};
  for (int axis = 0; axis < probe.axis_count(); ++axis) {
    const AxisGap gap = probe.gap(axis, shape);
    if (gap.high < least.depth) least = {.normal = probe.direction(axis), .depth = gap.high};
    if (-gap.low < least.depth) least = {.normal = Vec3d(0) - probe.direction(axis), .depth = -gap.low};
  }
  return least;
}

/// Returns the fraction of its motion at which the full probe leaves a shape.
template <typename Probe>
double leaving_time(const Probe& probe, const Aabb& shape) {
  double time = kNever;
  for (int axis = 0; axis < probe.axis_count(); ++axis) {
    const AxisGap gap = probe.gap(axis, shape);
    if (gap.inverse != 0) time = std::min(time, std::max(gap.low * gap.inverse, gap.high * gap.inverse));
  }
  return time;
}

}  // namespace cairn::collision
