#include "view/lighting.hpp"

#include <glm/geometric.hpp>

#include "base/srgb.hpp"

namespace cairn {

Lighting::Lighting(const RenderOptions& options, const Camera& camera, const Extent& content)
    : sun(glm::normalize(options.sun)), plain_background(options.background.has_value()) {
  if (const auto color = options.background) horizon = {to_linear(color->r), to_linear(color->g), to_linear(color->b)};
  // A plan or an elevation has no distance to convey.
  if (camera.projection == Projection::orthographic) return;

  // Light is halved over about the world's own width, and a small model stays clear.
  constexpr double kShortestReach = 2000;
  const double reach = std::max(kShortestReach, 1.5 * glm::distance(content.low, content.high));
  haze_start = static_cast<float>(content.distance_to(camera.eye));
  haze_per_voxel = static_cast<float>(options.haze / reach);
}

}  // namespace cairn
