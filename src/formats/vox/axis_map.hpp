#pragma once

#include "world/cells.hpp"

namespace cairn {

/// A signed permutation of the axes and a translation: axis i of the result is `sign[i] * p[axis[i]] + offset[i]`.
struct AxisMap {
  Vec3i axis{0, 1, 2};
  Vec3i sign{1, 1, 1};
  Vec3l offset{0, 0, 0};

  Vec3l operator()(Vec3l p) const { return Vec3l(sign) * Vec3l(p[axis.x], p[axis.y], p[axis.z]) + offset; }

  /// The map that applies `inner` and then this one.
  AxisMap after(const AxisMap& inner) const {
    const auto pick = [&](Vec3i v) { return Vec3i(v[axis.x], v[axis.y], v[axis.z]); };
    return {pick(inner.axis), sign * pick(inner.sign), (*this)(inner.offset)};
  }

  friend bool operator==(const AxisMap&, const AxisMap&) = default;
};

}  // namespace cairn
