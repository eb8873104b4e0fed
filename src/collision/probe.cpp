#include "collision/probe.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace cairn::collision {

TurnedProbe::TurnedProbe(const AlignedProbe& probe, const Placement& placement) {
  const Vec3d half = (probe.box().high - probe.box().low) / 2.0;
  const Vec3d centre = probe.box().low - placement.position + half;

  const auto add = [&](Vec3d direction) {
    // Parallel edges give no axis, and a turn about one axis gives many twice.
    if (glm::dot(direction, direction) < 1e-24) return;
    direction = glm::normalize(direction);
    const auto is_same = [&](const Axis& known) {
      const Vec3d across = glm::cross(known.direction, direction);
      return glm::dot(across, across) < 1e-28;
    };
    if (std::any_of(axes_.begin(), axes_.begin() + count_, is_same)) return;
    const double middle = -glm::dot(direction, centre);
    const double radius = glm::dot(glm::abs(direction), half);
    const double slack = glm::dot(glm::abs(direction), Vec3d(kContactTolerance));
    axes_[count_++] = {direction,
                       direction * placement.axes * placement.scale,
                       {middle - radius, middle + radius, slack, inverse_speed(glm::dot(direction, probe.motion()))}};
  };
  for (int axis = 0; axis < 3; ++axis) add(AlignedProbe::direction(axis));
  for (int axis = 0; axis < 3; ++axis) add(placement.axes[axis]);
  for (int pair = 0; pair < 9; ++pair) add(glm::cross(AlignedProbe::direction(pair / 3), placement.axes[pair % 3]));

  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d along = placement.axes[axis] / placement.scale;
    bounds_.low[axis] = glm::dot(along, centre) - glm::dot(glm::abs(along), half);
    bounds_.high[axis] = glm::dot(along, centre) + glm::dot(glm::abs(along), half);
    motion_[axis] = glm::dot(along, probe.motion());
  }
}

Box TurnedProbe::cells(double from, double to, const Aabb& overhang) const {
  const Vec3d low = bounds_.low + glm::min(motion_ * from, motion_ * to) - overhang.high;
  const Vec3d high = bounds_.high + glm::max(motion_ * from, motion_ * to) - overhang.low;
  return {{cell_at(low.x), cell_at(low.y), cell_at(low.z)}, {cell_at(high.x), cell_at(high.y), cell_at(high.z)}};
}

}  // namespace cairn::collision
