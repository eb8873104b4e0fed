#pragma once

namespace cairn {

/// Returns the axis of the greatest component of `size`. A tie goes to X, and then to Z.
template <typename Vector>
int longest_axis(const Vector& size) {
  const int level = size.x >= size.z ? 0 : 2;
  return size.y > size[level] ? 1 : level;
}

}  // namespace cairn
