#include "common/pack_options.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "platform/process.hpp"

namespace cairn::cli {
namespace {

Result<void> warn_of_missing_blocks(const BlockModels& models, const Snapshot& world) {
  if (models == BlockModels{}) return {};
  const auto missing = models.missing_for(world);
  if (!missing) return missing.error();
  if (!missing->empty()) warn(describe_missing_blocks(models, *missing));
  return {};
}

}  // namespace

Result<BlockTextures> TextureChoice::for_world(const Snapshot& world, const std::filesystem::path& input,
                                               const std::function<void(const std::string&)>& on_warning) const {
  if (!launchers || is_game_refused || models.has_client_jar()) return BlockTextures{models};
  const std::optional<InstalledGame> game = find_installed_game(world, {*launchers, input, on_warning});
  if (!game) return BlockTextures{models};
  if (packs.empty()) return BlockTextures{game->models, game};
  std::vector stack{game->jar};
  stack.insert(stack.end(), packs.begin(), packs.end());
  const auto stacked = BlockModels::open(stack);
  if (!stacked) return stacked.error();
  return BlockTextures{*stacked, InstalledGame{game->jar, game->version, game->data_version}};
}

void PackOptions::declare(Options& options) {
  options.add_list("--pack", paths_, path_value(),
                   "A Minecraft client jar or resource pack, for models and textures; later ones lie on earlier ones");
}

void PackOptions::declare_for_pictures(Options& options) {
  declare(options);
  options.add_flag("--no-game-jar", no_game_jar_, "Take no models or textures from the Minecraft that is installed");
  const std::string chosen = environment_value("CAIRN_MINECRAFT");
  if (chosen == "none") return;
  const UserFolders user = user_folders();
  launchers_ =
      chosen.empty() ? usual_game_folders(user.home, user.launchers) : std::vector<std::filesystem::path>{chosen};
}

Result<TextureChoice> PackOptions::choice() const {
  const auto models = BlockModels::open(paths_);
  if (!models) return models.error();
  return TextureChoice{paths_, *models, launchers_, no_game_jar_};
}

Result<BlockModels> PackOptions::open(const Snapshot& world) const {
  auto models = BlockModels::open(paths_);
  if (!models) return models;
  if (const auto checked = warn_of_missing_blocks(*models, world); !checked) return checked.error();
  return models;
}

Result<BlockTextures> PackOptions::open_for_pictures(const Snapshot& world, const std::filesystem::path& input) const {
  const auto chosen = choice();
  if (!chosen) return chosen.error();
  auto textures = chosen->for_world(world, input, warn);
  if (!textures) return textures;
  if (const auto checked = warn_of_missing_blocks(textures->models, world); !checked) return checked.error();
  return textures;
}

std::string textures_text(const InstalledGame& game) {
  return fmt::format("Textures: Minecraft {}, from {}", game.version, game.jar.string());
}

}  // namespace cairn::cli
