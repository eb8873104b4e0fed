#pragma once

// The choices for `MinecraftWriteOptions`: which version of the game a schematic or a save is for, and which blocks
// stand for plain colours. Experimental.

#include <string>
#include <vector>

#include "cairn/minecraft.hpp"

namespace cairn {

/// Returns the releases that Cairn writes for, from "1.13" on.
std::vector<std::string> game_versions();

/// Returns the names of the built-in sets of blocks, the default first.
std::vector<std::string> block_sets();

/// Fails if the version, the set or one of the blocks is unknown. Writing checks the same, but only once the world has
/// been read.
Result<void> check_write_options(const MinecraftWriteOptions& options);

struct GameVersion {
  std::string name{};  ///< As in "1.20.1", or "data version 3440" for a snapshot.
  int data_version = 0;
};

/// Returns the version that a schematic of this world is written for.
Result<GameVersion> game_version_for(const Snapshot& world, const MinecraftWriteOptions& options);

}  // namespace cairn
