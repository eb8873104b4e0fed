// The sets of blocks that plain colours may become.

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "blocks/block_colors.hpp"
#include "blocks/block_list.hpp"
#include "cairn/blocks.hpp"
#include "formats/minecraft/color_matcher.hpp"
#include "formats/minecraft/game_history.hpp"
#include "formats/minecraft/game_version.hpp"

namespace cairn::minecraft {
namespace {

/// Each group is of full cubes that never change: none falls, melts, spreads or weathers.
struct BlockGroup {
  std::string_view sets;  ///< The sets that include it.
  std::string_view names;
};

constexpr std::string_view kBlockSetNames = "survival all concrete wool terracotta wood stone glass";

constexpr auto kBlockGroups = std::to_array<BlockGroup>({
    {"survival all concrete", "*_concrete"},
    {"survival all wool", "*_wool"},
    {"survival all terracotta", "*terracotta"},
    {"survival all wood", "*_planks"},
    {"survival all glass", "*_stained_glass"},
    {"survival all stone",
     "stone smooth_stone andesite diorite granite deepslate blackstone tuff sandstone red_sandstone bricks netherrack "
     "nether_bricks"},
    {"survival all", "coarse_dirt packed_mud mud clay snow_block moss_block"},
    {"all stone", "calcite end_stone purpur_block prismarine dark_prismarine quartz_block red_nether_bricks"},
    {"all",
     "packed_ice blue_ice gold_block iron_block diamond_block emerald_block lapis_block amethyst_block "
     "nether_wart_block "
     "warped_wart_block waxed_copper_block waxed_exposed_copper waxed_weathered_copper waxed_oxidized_copper"},
});

Result<std::vector<BlockState>> blocks_of_set(const std::string& set, int target) {
  if (!matches(kBlockSetNames, set)) {
    return fail(ErrorCode::invalid_argument, "there is no set of blocks named \"{}\"; the sets are {}", set,
                fmt::join(built_in_block_sets(), ", "));
  }
  std::vector<BlockState> blocks;
  for (std::string& name : block_names()) {
    BlockState state{std::move(name), {}};
    const BlockGroup* group = first_match(kBlockGroups, state.path());
    if (group == nullptr || !matches(group->sets, set) || matches("*glazed*", state.path()) ||
        first_stable_release(state.path()) > target) {
      continue;
    }
    modernize(state);
    blocks.push_back(std::move(state));
  }
  return blocks;
}

Result<BlockState> block_of_list(std::string_view text) {
  CAIRN_ASSIGN(BlockState state, BlockState::parse(text));
  // Leaves that are not persistent decay away from a log.
  if (state.is_vanilla() && state.path().ends_with("_leaves") && state.get("persistent").empty())
    state.set("persistent", "true");
  modernize(state);
  if (state.is_vanilla() && !is_listed(state))
    return fail(ErrorCode::invalid_argument, "the game has no block named \"{}\"; check its spelling", state.path());
  CAIRN_TRY(check_properties(state));
  if (traits_of(state).opacity == 0 || !color_of(state))
    return fail(ErrorCode::invalid_argument, "{} has no colour that Cairn knows; leave it out of the set", state.name);
  return state;
}

}  // namespace

std::vector<std::string> built_in_block_sets() {
  std::vector<std::string> names;
  for (std::string_view rest = kBlockSetNames; !rest.empty();) names.emplace_back(take_until(rest, ' '));
  return names;
}

Result<std::vector<BlockState>> chosen_blocks(const MinecraftWriteOptions& options, int target) {
  constexpr std::size_t kMostChosenBlocks = 4096;
  if (!options.block_set.empty()) return blocks_of_set(lower_case(options.block_set), target);
  if (options.blocks.empty()) return blocks_of_set(built_in_block_sets().front(), target);
  if (options.blocks.size() > kMostChosenBlocks)
    return fail(ErrorCode::too_large, "a set of blocks passes the limit of {} blocks", kMostChosenBlocks);
  std::vector<BlockState> blocks;
  for (const std::string& text : options.blocks) {
    CAIRN_ASSIGN(BlockState state, block_of_list(text));
    if (translate_block(state, target).loss == nullptr) blocks.push_back(std::move(state));
  }
  if (blocks.empty()) {
    return fail(ErrorCode::invalid_argument,
                "Minecraft {} has none of the set's blocks; add older ones, or choose a later "
                "MinecraftWriteOptions::game_version",
                release_name(target));
  }
  return blocks;
}

}  // namespace cairn::minecraft
