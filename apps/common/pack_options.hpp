#pragma once

#include "cairn/installed_game.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// What a world's blocks are drawn with.
struct BlockTextures {
  BlockModels models{};
  std::optional<InstalledGame> game{};  ///< Set if `models` starts with the installed game's jar.
};

/// Chooses the models for pictures. It is thread-safe.
struct TextureChoice {
  std::vector<std::filesystem::path> packs{};
  BlockModels models{};  ///< Those of `packs` alone, which is all that an export may carry.
  /// The launchers' folders. If it is not set, the installed game is not looked for.
  std::optional<std::vector<std::filesystem::path>> launchers{};
  bool is_game_refused = false;  ///< Whether --no-game-jar was given.

  /// Puts the installed game's jar under the packs, unless one of them is a jar. `input` is the world's file.
  Result<BlockTextures> for_world(const Snapshot& world, const std::filesystem::path& input,
                                  const std::function<void(const std::string&)>& on_warning) const;
};

/// --pack, for the commands that draw or mesh.
class PackOptions {
 public:
  void declare(Options& options);
  /// Also declares --no-game-jar, and reads the environment. Call it before there are other threads.
  void declare_for_pictures(Options& options);
  bool given() const { return !paths_.empty(); }

  Result<TextureChoice> choice() const;

  /// These warn of the blocks in `world` that the packs do not cover. Only pictures use the installed game.
  Result<BlockModels> open(const Snapshot& world) const;
  Result<BlockTextures> open_for_pictures(const Snapshot& world, const std::filesystem::path& input) const;

 private:
  std::vector<std::filesystem::path> paths_;
  std::optional<std::vector<std::filesystem::path>> launchers_;
  bool no_game_jar_ = false;
};

/// As in "Textures: Minecraft 1.21.1, from /home/me/.minecraft/versions/1.21.1/1.21.1.jar".
std::string textures_text(const InstalledGame& game);

}  // namespace cairn::cli
