#pragma once

#include <cstdint>

namespace cairn {

/// Linear light, from 0 to 1, for an sRGB byte.
float to_linear(std::uint8_t srgb);

/// The nearest sRGB byte. Values outside 0 to 1 are clamped.
std::uint8_t to_srgb(float linear);

}  // namespace cairn
