#pragma once

#include <span>
#include <vector>

#include "cairn/light.hpp"
#include "light/point_light-glsl.hpp"
#include "world/cells.hpp"

namespace cairn {

/// Returns the distance at which a light has faded out. `gain` is the film's, so a brighter image has longer ranges.
double range_of(const Light& light, double gain);

/// Holds a frame's point and spot lights under a BVH, so that a surface visits only those that are in range.
struct LightTree {
  LightTree() = default;
  LightTree(std::span<const Light> all, Vec3l anchor, double gain);

  std::vector<glsl::PointLight> lights;
  std::vector<glsl::LightNode> nodes;
};

}  // namespace cairn
