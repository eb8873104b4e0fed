#include "path/atmosphere.hpp"

#include <algorithm>
#include <cmath>

#include "path/scalar.hpp"

namespace cairn::paths {
namespace {

// Lengths are in kilometres.
constexpr float kEarthRadius = 6360;
constexpr float kAirDepth = 60;
constexpr float kEyeHeight = 0.3f;
constexpr float kRayleighHeight = 8;
constexpr float kMieHeight = 1.2f;
constexpr float kOzoneHeight = 25;
constexpr vec3 kRayleigh{5.802e-3f, 13.558e-3f, 33.1e-3f};
constexpr vec3 kOzoneColumn{9.75e-3f, 28.2e-3f, 1.28e-3f};
constexpr float kMieAnisotropy = 0.76f;

/// This is three times the paper's, which is for unusually clean air.
constexpr float kMie = 12e-3f;

/// Returns the length of air at sea level that equals a ray's way to space, in a layer that thins over `scale`. It is
/// an approximation of Chapman's function.
float air_mass(float height, float cosine, float scale) {
  const float x = (kEarthRadius + height) / scale;
  const auto upward = [](float radius, float rise) {
    return 1 / (rise + 1 / (std::sqrt(kPi / 2 * radius) + 0.36f * radius * rise));
  };
  const float here = scale * std::exp(-height / scale) * upward(x, std::abs(cosine));
  if (cosine >= 0) return here;
  const float lowest = x * std::sqrt(1 - cosine * cosine);
  return 2 * scale * std::exp(std::min(kEarthRadius / scale - lowest, 20.0f)) * upward(x, 0) - here;
}

/// The Earth's own shadow needs no test, since a ray that nears the ground has no light left.
vec3 transmittance_to_space(float height, float cosine) {
  const float shell = (kEarthRadius + std::min(height, kOzoneHeight - 8)) / (kEarthRadius + kOzoneHeight);
  const float crossings = (height < kOzoneHeight ? 1.0f : 0.0f) + std::clamp(-40 * cosine, 0.0f, 1.0f);
  const float ozone = crossings / std::sqrt(1 - shell * shell * (1 - cosine * cosine));
  return glm::exp(-glm::min(kRayleigh * air_mass(height, cosine, kRayleighHeight) +
                                1.1f * kMie * air_mass(height, cosine, kMieHeight) + kOzoneColumn * ozone,
                            60.0f));
}

}  // namespace

vec3 Atmosphere::transmittance() const { return transmittance_to_space(kEyeHeight, light_.y); }

vec3 Atmosphere::radiance(vec3 direction) const {
  constexpr int kSteps = 16;
  const float toward = glm::dot(direction, light_);
  const float rayleigh_phase = 3 / (16 * kPi) * (1 + toward * toward);
  const float mie_phase = scalar::phase_function(toward, kMieAnisotropy);
  // Light that has been scattered before comes from the air that is still in the sun, and is blue from it.
  const vec3 diffuse = vec3(0.030f, 0.036f, 0.044f) * transmittance_to_space(18, light_.y + 0.015f) *
                       (0.22f + 0.78f * std::sqrt(std::max(light_.y, 0.0f)));

  const float radius = kEarthRadius + kEyeHeight;
  const float top = kEarthRadius + kAirDepth;
  const float rise = radius * direction.y;
  const float length = std::sqrt(rise * rise + (top - radius) * (top + radius)) - rise;
  vec3 sum(0);
  vec3 through(1);
  for (int step = 0; step < kSteps; ++step) {
    // The steps grow, as the air thins.
    const float middle = (static_cast<float>(step) + 0.5f) / kSteps;
    const float along = length * middle * middle;
    const float distance = std::sqrt(radius * radius + along * (along + 2 * rise));
    const float height = distance - kEarthRadius;
    const vec3 rayleigh = kRayleigh * std::exp(-height / kRayleighHeight);
    const float mie = kMie * std::exp(-height / kMieHeight);
    const vec3 direct =
        transmittance_to_space(height, std::clamp((radius * light_.y + along * toward) / distance, -1.0f, 1.0f));
    const vec3 extinction = rayleigh + 1.1f * mie;
    const vec3 kept = glm::exp(-extinction * (2 * length * middle / kSteps));
    sum += through * (1.0f - kept) / extinction *
           (direct * (rayleigh * rayleigh_phase + mie * mie_phase) + diffuse * (rayleigh + mie));
    through *= kept;
  }
  return sum;
}

}  // namespace cairn::paths
