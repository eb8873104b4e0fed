#pragma once

// Finds the user's own copy of Minecraft Java Edition, for its models and textures. Experimental.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cairn/block_models.hpp"

namespace cairn {

struct GameSearch {
  /// Launchers' folders. Each may have `versions/V/V.jar`, or `libraries/com/mojang/minecraft` as MultiMC's does.
  std::vector<std::filesystem::path> folders{};
  /// The file or folder that the world was read from. If it lies in a `saves` folder, the launcher that owns that is
  /// searched first.
  std::filesystem::path input{};
  /// Receives a message for each damaged jar that might have been chosen. It may be null.
  std::function<void(const std::string&)> warn{};
};

/// Returns where the usual launchers keep the game. `data` is the user's XDG data folder, or `%APPDATA%` on Windows.
std::vector<std::filesystem::path> usual_game_folders(const std::filesystem::path& home,
                                                      const std::filesystem::path& data);

struct InstalledGame {
  std::filesystem::path jar{};
  std::string version{};  ///< As in "1.21.1".
  int data_version = 0;
  BlockModels models{};  ///< The jar, opened.
};

/// Returns the client jar, of 1.13 or later, that has the world's data version. Failing that, it is the closest one
/// that has all the world's blocks, or else the one that lacks the fewest. A world of no known version takes the
/// newest. Returns nothing if there is no such jar, or if the world has no blocks.
std::optional<InstalledGame> find_installed_game(const Snapshot& world, const GameSearch& search);

}  // namespace cairn
