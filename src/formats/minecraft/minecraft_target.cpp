#include "cairn/minecraft_target.hpp"

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "formats/minecraft/color_matcher.hpp"
#include "formats/minecraft/game_history.hpp"
#include "formats/minecraft/game_version.hpp"

namespace cairn {

std::vector<std::string> game_versions() {
  std::vector<std::string> names;
  for (const minecraft::Release& release : minecraft::releases()) names.emplace_back(release.name);
  return names;
}

std::vector<std::string> block_sets() { return minecraft::built_in_block_sets(); }

Result<void> check_write_options(const MinecraftWriteOptions& options) {
  CAIRN_ASSIGN(const int target, options.game_version.empty() ? Result<int>(kNewestDataVersion)
                                                              : minecraft::parse_game_version(options.game_version));
  CAIRN_TRY(minecraft::chosen_blocks(options, target));
  return {};
}

Result<GameVersion> game_version_for(const Snapshot& world, const MinecraftWriteOptions& options) {
  CAIRN_ASSIGN(const int target, minecraft::choose_target(options, world));
  return GameVersion{minecraft::release_name(target), target};
}

}  // namespace cairn
