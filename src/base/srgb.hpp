#pragma once

#include <cstdint>
#include <glm/vec3.hpp>

#include "cairn/material.hpp"

namespace cairn {

/// Decodes an sRGB byte to linear light, from 0 to 1.
float to_linear(std::uint8_t srgb);

inline glm::vec3 linear_color(Color color) { return {to_linear(color.r), to_linear(color.g), to_linear(color.b)}; }

/// Encodes linear light as the nearest sRGB byte. Values outside 0 to 1 are clamped.
std::uint8_t to_srgb(float linear);

}  // namespace cairn
