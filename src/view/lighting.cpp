#include "view/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/srgb.hpp"

namespace cairn {

Film film_for(const RenderOptions& options) {
  if (options.shading == Shading::flat) return {.gain = 1, .tone_mapped = 0};
  return {.gain = static_cast<float>(std::exp2(options.exposure)), .tone_mapped = 1};
}

Lighting lighting_for(const RenderOptions& options, const Camera& camera, const Extent& content) {
  const Film film = film_for(options);
  Lighting lighting{.sun = glm::normalize(options.sun),
                    .sunlight = {1.08f, 0.97f, 0.80f},
                    .from_above = {0.40f, 0.47f, 0.60f},
                    .from_below = {0.30f, 0.27f, 0.23f},
                    .from_bounce = {0.10f, 0.08f, 0.05f},
                    .zenith = {0.13f, 0.30f, 0.68f},
                    .horizon = glsl::radiance_shown_as({1, film.tone_mapped}, {0.66f, 0.76f, 0.86f}),
                    .nadir = {0.30f, 0.42f, 0.58f},
                    .glow = {0.42f, 0.30f, 0.14f}};
  if (const auto color = options.background) {
    // The background must come out of the film as exactly this colour, whatever the exposure.
    lighting.horizon = glsl::radiance_shown_as(film, {to_linear(color->r), to_linear(color->g), to_linear(color->b)});
    lighting.plain_background = 1;
  }
  // An orthographic view conveys no distance, so it has no haze.
  if (camera.projection == Projection::orthographic) return lighting;

  // Haze halves the light over about the world's own width. The lower limit keeps a small model clear.
  constexpr double kShortestReach = 2000;
  const double reach = std::max(kShortestReach, 1.5 * glm::distance(content.low, content.high));
  lighting.haze_start = static_cast<float>(content.distance_to(camera.eye));
  lighting.haze_per_voxel = static_cast<float>(options.haze / reach);
  return lighting;
}

}  // namespace cairn
