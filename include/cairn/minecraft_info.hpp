#pragma once

// What a world knows of the Minecraft save or schematic that it came from, beyond `Source::minecraft`.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

/// Returns the release of Java Edition that the blocks came from, as in "1.20.1". It is none for a snapshot, for a
/// release before 1.13 or one that Cairn does not know, and for a world with no version.
std::optional<std::string> game_version_of(const Snapshot& world);

/// Returns the values of `MinecraftOptions::dimension` for a save, with the overworld, the Nether and the End first. A
/// Java save lists those that have chunks, and a Bedrock world always those three. Any other path has none.
std::vector<std::string> dimensions_of_save(const std::filesystem::path& path);

/// It loads nothing.
std::uint64_t count_block_entities(const Snapshot& world);

/// Returns the camera that the world's file stores, or else the view of a player who stands at its spawn. The game
/// corrects a spawn's Y when a player joins, and so does this: the player drops to the ground, or is put on the surface
/// if the spawn is buried. It is none if the world has neither a camera nor a spawn.
Result<std::optional<Camera>> stored_view(const Snapshot& world);

}  // namespace cairn
