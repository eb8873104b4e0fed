#pragma once

#include "cairn/losses.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Which of a Minecraft world's data an output holds.
struct HeldMetadata {
  bool block_entities = false;
  bool entities = false;
  bool biomes = false;
  bool offset = false;
};

/// Counts what a world has in `region` and an output does not hold. Blank block entities do not count, nor do the
/// plains, and each other biome counts once.
Result<Losses> metadata_losses(const WorldState& world, const Box& region, HeldMetadata held = {});

}  // namespace cairn
