#pragma once

// Spreads the light of lamps through the open cells around one chunk. Positions are relative to that chunk's corner.

#include <span>

#include "light/chunk_lamps.hpp"

namespace cairn {

/// Holds the words that light/light_volume-glsl.hpp describes.
using LightVolume = std::vector<std::uint32_t>;

struct PlacedLamp {
  const Lamp* lamp = nullptr;
  Vec3i corner{};  ///< The corner of its brick, in cells of the tier that it was found in.
};

/// Returns the tier whose lamps light `tier`. Tier 1 has lost the torches, so it takes those of full detail.
constexpr int lamp_tier_for(int tier) { return tier == 1 ? 0 : tier; }

/// Returns the cells that the light of `lamp` can cross on its way into the volume. It is empty if none arrives.
Box cells_crossed(const PlacedLamp& lamp, int tier);

struct FloodInput {
  const LampTable* table = nullptr;
  int tier = 0;
  std::vector<PlacedLamp> lamps{};
  Box cells{};  ///< It contains `cells_crossed` for each lamp.
  /// The chunk at offset (x, y, z) has index 13 + x + 3 y + 9 z. Only those that touch `cells` are read.
  std::array<Chunk, 27> chunks{};
  int floor = -2 * kChunkSize;  ///< The cells below this height are closed.
};

/// Returns an empty volume if no light arrives. A cell's light is the same in every volume that has the cell.
LightVolume flood_light(const FloodInput& input);

}  // namespace cairn
