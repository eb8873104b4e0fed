#pragma once

#include <algorithm>
#include <bit>

#include "light/light_volume-glsl.hpp"

namespace cairn {

/// Inverts `glsl::unpack_radiance`. Channels must not be negative, and are clamped to about 65,000.
inline std::uint32_t pack_radiance(glm::vec3 radiance) {
  constexpr float kBrightest = 127 * 512;
  constexpr int kBias = glsl::kSharedExponentBias;
  const glm::vec3 held = glm::min(radiance, kBrightest);
  // The factor keeps the greatest mantissa from rounding up to 128.
  const float greatest = std::max({held.r, held.g, held.b}) * (128 / 127.49f);
  const int exponent = std::max(static_cast<int>(std::bit_cast<std::uint32_t>(greatest) >> 23) - 127 - 6 + kBias, 0);
  const glm::uvec3 steps(held * std::bit_cast<float>((127 + kBias - exponent) << 23) + 0.5f);
  return steps.r | steps.g << 7 | steps.b << 14 | static_cast<std::uint32_t>(exponent) << 21;
}

}  // namespace cairn
