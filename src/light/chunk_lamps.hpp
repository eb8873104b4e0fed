#pragma once

#include "light/lamp_table.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// A group of emissive cells within one brick, whose light is spread as that of one source.
///
/// At a distance d, a lamp fills the share `weight * spread / (spread + d²)` of a surface's view, as a disc of radius
/// `sqrt(spread)` does. Distances are in voxels.
struct Lamp {
  BrickMask cells;
  Vec3i corner{};  ///< The corner of the brick in its chunk.
  glm::vec3 radiance{};
  float weight = 1;
  float spread = 1;
  float reach = 0;  ///< The light fades to nothing at this distance.
  float spill = 0;  ///< The share of the light that bends round corners, in place of bounced light.
};

/// Lists the lamps of a chunk. The work of spreading their light is bounded: where there are very many, those of a
/// brick are merged, and their reach is shortened.
std::vector<Lamp> find_lamps(const Chunk& chunk, int tier, const LampTable& table);

}  // namespace cairn
