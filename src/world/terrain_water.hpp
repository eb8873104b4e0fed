#pragma once

#include "cairn/material.hpp"

namespace cairn {

/// The water of `Terrain` is this material, under a surface of plain colours with the same opacity. Stored worlds have
/// no other mark of it.
inline constexpr Color kTerrainWaterColor{30, 104, 148};
inline constexpr std::uint8_t kTerrainWaterOpacity = 200;

inline bool is_terrain_water(const Material& material) {
  return material.color == kTerrainWaterColor && material.opacity == kTerrainWaterOpacity / 255.0f;
}

}  // namespace cairn
