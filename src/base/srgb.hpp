#pragma once

#include <cstdint>

namespace cairn {

/// Decodes an sRGB byte to linear light, from 0 to 1.
float to_linear(std::uint8_t srgb);

/// Encodes linear light as the nearest sRGB byte. Values outside 0 to 1 are clamped.
std::uint8_t to_srgb(float linear);

}  // namespace cairn
