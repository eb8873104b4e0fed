#pragma once

#include "cairn/light.hpp"
#include "path/tracer.hpp"

namespace cairn::paths {

/// The record of a lamp, in the order of its offsets, and then its mean radiant intensity.
struct Lamp {
  vec3 centre{};
  vec3 radii{};
  uint cell = 0;
  uint sides = 0;
  float power = 0;
};

struct LampList {
  using Extra = std::array<float, kExtraWords>;

  std::vector<Lamp> lamps;
  std::vector<Extra> extras{{1, 0, 0, 0, 1, 0, 0, 0, 1}};
  double reach = kFarthestPoint;  ///< From the scene's centre. Every emitter within it is in the list.
};

/// Lists the point lights, and the emissive cells that have an open side, from the scene's centre outward. There is a
/// limit, which does not depend on the memory cap. Without `surfaces`, only point lights are listed.
Result<LampList> find_lamps(const TracedScene& traced, std::span<const Light> lights, bool surfaces);

}  // namespace cairn::paths
