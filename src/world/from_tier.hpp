#pragma once

#include <cmath>

#include "world/world_state.hpp"

namespace cairn {

/// Returns `world` with `tier`, which must exist, as its full detail. The voxel size and the camera are scaled to
/// match.
inline WorldState from_tier(WorldState world, int tier) {
  world.tiers.erase(world.tiers.begin(), world.tiers.begin() + tier);
  if (tier != 0) {
    world.metadata.clear();
    world.source.minecraft = {.data_version = world.source.minecraft.data_version};
  }
  const double scale = std::ldexp(1.0, tier);
  world.metres_per_voxel *= scale;
  if (auto& camera = world.source.camera) {
    camera->eye /= scale;
    camera->target /= scale;
    camera->height /= scale;
  }
  return world;
}

}  // namespace cairn
