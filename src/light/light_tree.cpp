#include "light/light_tree.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "base/srgb.hpp"
#include "view/threaded_bvh.hpp"

namespace cairn {
namespace {

glsl::PointLight point_light_of(const Light& light, Vec3l anchor, double range) {
  const glm::vec3 color = linear_color(light.color);
  glsl::PointLight made{.position = light.position - Vec3d(anchor),
                        .intensity = color * static_cast<float>(light.intensity),
                        .direction = glm::normalize(light.direction),
                        .edge_cosine = -2,
                        .sharpness = 1,
                        .cutoff = static_cast<float>(1 / (range * range))};
  if (light.cone_degrees >= 360) return made;
  constexpr double kNarrowestFade = 1e-7;
  const double edge = glm::radians(light.cone_degrees) / 2;
  made.edge_cosine = static_cast<float>(std::cos(edge));
  made.sharpness =
      static_cast<float>(1 / std::max(std::cos(edge * (1 - light.softness)) - std::cos(edge), kNarrowestFade));
  return made;
}

std::pair<float, std::uint32_t> place_along(const glsl::LightNode& leaf, const glsl::LightNode& /*parent*/, int axis) {
  return {leaf.low[axis] + leaf.high[axis], leaf.light};
}

}  // namespace

double range_of(const Light& light, double gain) {
  constexpr double kFaintestShown = 1.0 / 256;
  return std::sqrt(light.intensity * gain / kFaintestShown);
}

LightTree::LightTree(std::span<const Light> all, Vec3l anchor, double gain) {
  constexpr double kShortestRange = 0.01;
  std::vector<glsl::LightNode> leaves;
  for (const Light& light : all) {
    const double range = range_of(light, gain);
    if (range < kShortestRange || light.color == Color{}) continue;
    const glm::vec3 position = lights.emplace_back(point_light_of(light, anchor, range)).position;
    leaves.push_back({position - static_cast<float>(range), 0, position + static_cast<float>(range),
                      static_cast<std::uint32_t>(lights.size())});
  }
  if (!leaves.empty()) add_threaded_bvh<glsl::LightNode>(leaves, nodes, place_along);
}

}  // namespace cairn
