#pragma once

#include "harness.hpp"

namespace cairn::bench {

/// Writes the first `side` x `side` chunks of a world from Minecraft 1.18 or later as a Bedrock world, with its biomes.
/// Palette entries keep Java's names and properties, and tables have the game's sizes.
void write_bedrock_copy(const Snapshot& world, int side, const std::filesystem::path& folder);

}  // namespace cairn::bench
