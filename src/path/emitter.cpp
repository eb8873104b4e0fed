#include "path/emitter.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "path/color.hpp"
#include "query/model_hit.hpp"

namespace cairn::paths {
namespace {

/// A white wall that faces a torch from d blocks away has this radiance over d². From 3 to 10 blocks, that is close to
/// the game's brightness at its default setting.
constexpr float kTorchIntensity = 6;
constexpr int kTorchLevel = 14;

/// Light adds up, which the game's does not. These limits on radiance keep a ceiling of glowstone or a lake of lava
/// from being brighter than the sun.
constexpr float kBrightestCube = 7;
constexpr float kBrightestFluid = 2.5f;

/// Measures the parts of a model that are not holes.
void measure_model(const RenderMaterial& material, Emitter& emitter) {
  constexpr int kSteps = 16;
  emitter.low = glm::vec3(1);
  emitter.high = glm::vec3(0);
  float area = 0;
  for (const BlockModel& model : material.variants) {
    for (const ModelQuad& quad : model.quads()) {
      const glm::vec3 down = (quad.corners[1] - quad.corners[0]) / float{kSteps};
      const glm::vec3 right = (quad.corners[3] - quad.corners[0]) / float{kSteps};
      for (int i = 0; i < kSteps * kSteps; ++i) {
        const glm::vec2 step(glm::ivec2(i / kSteps, i % kSteps));
        const glm::vec3 centre = quad.corners[0] + (step.x + 0.5f) * down + (step.y + 0.5f) * right;
        if (quad.coverage == Coverage::cutout && quad.shown_at(plane_point(quad, centre), 0).a < 128) continue;
        // A texture may be finer than these steps, so the box of one with holes reaches a step further.
        const glm::vec3 reach = (glm::abs(down) + glm::abs(right)) * (quad.coverage == Coverage::cutout ? 1.5f : 0.5f);
        emitter.low = glm::min(emitter.low, centre - reach);
        emitter.high = glm::max(emitter.high, centre + reach);
        area += glm::length(glm::cross(down, right));
      }
    }
  }
  emitter.low = glm::max(emitter.low, 0.0f) - 1e-3f;
  emitter.high = glm::min(emitter.high, 1.0f) + 1e-3f;
  // By Cauchy's formula, the mean projected area is a quarter of the surface.
  emitter.area = area / (4 * static_cast<float>(material.variants.size()));
}

}  // namespace

std::optional<Emitter> emitter_of(const RenderMaterial& material) {
  const bool is_visible = material.body != Body::none;
  if (material.light.level == 0 && !(material.emission > 0 && is_visible)) return std::nullopt;
  Emitter emitter{.radiance = linear_color(material.color) * material.emission, .is_point = !is_visible};
  if (material.body == Body::model) measure_model(material, emitter);
  if (!(emitter.area > 0)) return std::nullopt;
  if (material.light.level == 0) return emitter;

  const float level = static_cast<float>(material.light.level) / kTorchLevel;
  const float brightest = material.fluid != Fluid::none ? kBrightestFluid : kBrightestCube;
  float radiance = std::numbers::pi_v<float> * kTorchIntensity * level * level * level / emitter.area;
  if (material.body == Body::solid || material.body == Body::clear)
    radiance = std::min(radiance, brightest * level * level);
  emitter.radiance = linear_color(material.light.color) * radiance;
  emitter.casts_own = true;
  return emitter;
}

}  // namespace cairn::paths
