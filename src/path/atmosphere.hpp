#pragma once

#include <glm/vec3.hpp>

namespace cairn::paths {

/// The Earth's clear sky, from Rayleigh and Mie scattering and ozone. The coefficients are those of Hillaire, "A
/// Scalable and Production Ready Sky and Atmosphere Rendering Technique", 2020. Single scattering is integrated along
/// the ray, and higher orders are an isotropic term. The light above the air is white, with an irradiance of 1.
class Atmosphere {
 public:
  /// `light` is the unit vector to the sun or the moon.
  explicit Atmosphere(glm::vec3 light) : light_(light) {}

  /// Returns the share of the light that reaches the ground directly.
  glm::vec3 transmittance() const;

  /// `direction` is a unit vector that does not point down.
  glm::vec3 radiance(glm::vec3 direction) const;

 private:
  glm::vec3 light_;
};

}  // namespace cairn::paths
