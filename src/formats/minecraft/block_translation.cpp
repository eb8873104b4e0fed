// Converts today's block states to those of an older version.

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "cairn/blocks.hpp"
#include "formats/minecraft/color_matcher.hpp"
#include "formats/minecraft/game_history.hpp"
#include "formats/minecraft/game_version.hpp"

namespace cairn::minecraft {
namespace {

/// Blocks that a version knows under `former_state`, with the snapshot that gave them today's.
struct FormerBlocks {
  std::string_view names;
  int until;
};

constexpr auto kFormerBlocks = std::to_array<FormerBlocks>({{"oak_sign oak_wall_sign smooth_stone_slab", 1802},
                                                            {"jigsaw", 2518},
                                                            {"cauldron water_cauldron", 2679},
                                                            {"dirt_path", 2680},
                                                            {"short_grass", 3692},
                                                            {"creaking_heart", 4294},
                                                            {"iron_chain", 4541}});

/// A substitute for a block that matches `names` is the closest in colour of the blocks that match `substitutes`.
struct BlockKind {
  std::string_view names;
  std::string_view substitutes = names;
};

/// A block uses the first rule that matches it and offers a block that the target has.
constexpr auto kBlockKinds = std::to_array<BlockKind>({
    {"light", "air"},
    {"potted_*"},
    {"stone_slab", "smooth_stone_slab"},
    {"*_stairs"},
    {"*_slab"},
    {"*_wall"},
    {"*_fence"},
    {"*_fence_gate"},
    {"*_door"},
    {"*_trapdoor"},
    {"*_button"},
    {"*_pressure_plate"},
    {"*_wall_hanging_sign"},
    {"*_wall_hanging_sign *_wall_sign", "*_wall_sign"},
    {"*_hanging_sign"},
    {"*_sign"},
    {"*_wall_head", "zombie_wall_head"},
    {"*_head heavy_core", "zombie_head"},
    {"*_log *crimson_stem *warped_stem *bamboo_block creaking_heart", "*_log"},
    {"*_wood *_hyphae", "*_wood"},
    {"*_planks bamboo_mosaic", "*_planks"},
    {"*_leaves azalea flowering_azalea mangrove_roots", "*_leaves"},
    {"*_sapling *_propagule", "*_sapling"},
    {"*_bed"},
    {"*_shelf"},
    {"*_shelf chiseled_bookshelf", "bookshelf"},
    {"barrel *copper_chest", "chest"},
    {"smoker blast_furnace", "furnace"},
    {"crafter", "dropper"},
    {"*_table loom", "crafting_table"},
    {"*cauldron composter", "cauldron"},
    {"trial_spawner vault", "spawner"},
    {"jigsaw test_*", "structure_block"},
    {"*_wall_torch", "wall_torch"},
    {"*_lantern", "lantern"},
    {"*_torch *lantern", "torch"},
    {"soul_fire", "fire"},
    {"*campfire", "campfire"},
    {"*_bulb", "redstone_lamp"},
    {"*froglight shroomlight", "glowstone sea_lantern"},
    {"*lightning_rod", "lightning_rod"},
    {"*_chain *lightning_rod", "iron_chain"},
    {"*_chain *_bars *lightning_rod", "iron_bars"},
    {"*candle_cake", "cake"},
    {"*candle", "sea_pickle"},
    {"tinted_glass", "gray_stained_glass"},
    {"honey_block", "slime_block"},
    {"powder_snow", "snow_block"},
    {"suspicious_sand", "sand"},
    {"suspicious_gravel", "gravel"},
    {"soul_soil", "soul_sand"},
    {"rooted_dirt", "dirt"},
    {"crying_obsidian respawn_anchor", "obsidian"},
    {"*deepslate*", "deepslate"},
    {"*deepslate_brick* *deepslate_tiles *tuff_bricks", "stone_bricks"},
    {"*tuff", "tuff"},
    {"*deepslate* *tuff *basalt *copper_ore", "stone"},
    {"*_nether_bricks *blackstone_bricks", "nether_bricks"},
    {"quartz_bricks", "quartz_block"},
    {"*oxidized*copper* *weathered*copper*", "prismarine_bricks"},
    {"muddy_mangrove_roots", "coarse_dirt"},
    {"*campfire bell", "*_carpet"},
    {"nether_gold_ore", "gold_ore"},
    {"dead_*", "dead_tube_coral_fan"},
    {"glow_lichen sculk_vein resin_clump", "vine"},
    {"bamboo pointed_dripstone *_spike", "*_fence"},
    {"*_fungus shelf_mushroom", "red_mushroom brown_mushroom"},
    {"pitcher_plant", "lilac"},
    {"*_dry_grass *_shrub", "dead_bush"},
    {"*_roots *_sprouts *bush *_vines *_vines_plant *_hanging_moss *_crop small_dripleaf *_dripleaf_stem",
     "short_grass fern"},
    {"*flower *_rose lily_of_the_valley *eyeblossom *_dandelion",
     "dandelion poppy blue_orchid allium azure_bluet *_tulip oxeye_daisy"},
});

/// Blocks that would not behave like the ones that they stand for.
constexpr std::string_view kPoorSubstitutes = "iron_door iron_trapdoor *_weighted_* petrified_*";

/// Returns the words of a name that a substitute should share if it can, as bits.
unsigned family_of(std::string_view path) {
  constexpr auto kFamilies = std::to_array<std::string_view>(
      {"*oak_* *spruce_* *birch_* *jungle_* *acacia_* *cherry_* *mangrove_* *poplar_* *bamboo_* *crimson_* *warped_*",
       "stripped_*"});
  unsigned bits = 0;
  for (const std::string_view names : kFamilies) bits = bits << 1 | (matches(names, path) ? 1 : 0);
  return bits;
}

bool is_offered_by(const BlockKind& kind, std::string_view path) {
  if (!matches(kind.substitutes, path) || matches(kPoorSubstitutes, path)) return false;
  // A pattern such as "*_sign" also matches blocks that are mounted in other ways.
  return std::ranges::none_of(std::array{"potted_", "_wall_", "_hanging_"}, [&](std::string_view mounting) {
    return path.find(mounting) != std::string_view::npos && kind.substitutes.find(mounting) == std::string_view::npos;
  });
}

BlockState default_state_of(std::string name) {
  BlockState state{std::move(name), {}};
  modernize(state);
  return state;
}

std::optional<BlockState> closest_of_kind(const BlockState& state, const BlockKind& kind, int target) {
  static const std::vector<std::string> all_names = block_names();
  const Vec3d wanted = oklab_of(block_color(state));
  std::optional<BlockState> best;
  std::pair<bool, double> least{};
  for (const std::string& name : all_names) {
    const std::string_view path = std::string_view(name).substr(name.find(':') + 1);
    if (!is_offered_by(kind, path) || first_stable_release(path) > target) continue;
    BlockState candidate = default_state_of(name);
    const std::pair cost(family_of(path) != family_of(state.path()),
                         glm::distance(oklab_of(block_color(candidate)), wanted));
    if (!best || cost < least) {
      best = std::move(candidate);
      least = cost;
    }
  }
  return best;
}

BlockState substitute_for(const BlockState& state, int target) {
  if (constexpr std::string_view kDeep = "deepslate_";
      state.path().starts_with(kDeep) && state.path().ends_with("_ore")) {
    const std::string_view ore = state.path().substr(kDeep.size());
    if (version_has(target, Registry::block, ore)) return default_state_of(fmt::format("minecraft:{}", ore));
  }
  for (const BlockKind& kind : kBlockKinds) {
    if (!matches(kind.names, state.path())) continue;
    if (auto found = closest_of_kind(state, kind, target)) return std::move(*found);
  }
  const BlockTraits traits = traits_of(state);
  // What fills little of its cell must not become a wall.
  if (traits.form == Form::slight || matches("*_carpet *_bud *_cluster big_dripleaf frogspawn", state.path())) {
    if (auto found = closest_of_kind(state, {"*_carpet"}, target)) return std::move(*found);
  }
  const ColorMatcher cubes(chosen_blocks({}, target).value());
  return cubes.blocks()[cubes.nearest(block_color(state), traits.opacity == 1)];
}

/// Returns the block in its default state, but with each value of `given` that it can have.
BlockState with_values_of(BlockState block, const BlockState& given) {
  for (const auto& [key, value] : given.properties) {
    if (is_among(value, likely_values(block, key))) block.set(key, value);
  }
  return block;
}

/// Gives a listed block of the target the name and the properties that it has there.
TranslatedBlock in_targets_terms(const BlockState& given, int target) {
  constexpr int kFirstVersionOfWallHeights = 2503;
  constexpr int kFirstVersionOfActiveHearts = 4173;
  const BlockState defaults = default_state_of(given.name);
  BlockState state = with_values_of(defaults, given);
  const FormerBlocks* former = first_match(kFormerBlocks, state.path());
  const bool has_former_state = former != nullptr && target < former->until;
  bool is_whole = !!check_properties(given);
  if (has_former_state) state = former_state(state).value_or(state);

  const bool has_flat_walls = target < kFirstVersionOfWallHeights && given.path().ends_with("_wall");
  for (const auto& [key, usual] : defaults.properties) {
    const std::string value(state.get(key));
    const std::string property = fmt::format("{}.{}", given.path(), key);
    if (has_flat_walls && matches("north east south west", key)) {
      state.set(key, value == "none" ? "false" : "true");
    } else if (!version_has(target, Registry::property, property) && given.path() != "water_cauldron") {
      is_whole &= value == usual || matches("orientation creaking_heart_state", key);
      state.erase(key);
    } else if (!version_has(target, Registry::value, fmt::format("{}={}", property, value))) {
      is_whole = false;
      state.set(key, usual);
    }
  }
  if (given.path() == "creaking_heart" && target < kFirstVersionOfActiveHearts) {
    state.set("creaking", state.is("active") ? "active" : "disabled");
    state.erase("active");
    if (!given.get("creaking").empty())
      return {
          {state.name, {{"axis", std::string(state.get("axis"))}, {"creaking", std::string(given.get("creaking"))}}}};
  }
  return {std::move(state), is_whole ? nullptr : "block_properties"};
}

}  // namespace

NbtValue block_state_tag(const BlockState& state, int target) {
  NbtValue properties = NbtValue::compound();
  for (const auto& [key, value] : state.properties) properties.set(key, NbtValue::of_text(value));
  NbtValue tag = NbtValue::compound();
  const auto add = [&](std::string_view name_key, std::string_view properties_key) {
    tag.set(name_key, NbtValue::of_text(state.name));
    if (!state.properties.empty()) tag.set(properties_key, properties);
  };
  add("Name", "Properties");
  if (has_new_palette_keys(target)) add("id", "properties");
  return tag;
}

TranslatedBlock translate_block(const BlockState& state, int target) {
  // Bedrock's item frames are blocks. The entities that stand for them in Java need their cells empty.
  if (state.name == "minecraft:frame" || state.name == "minecraft:glow_frame") return {{"minecraft:air", {}}};
  if (target > kNewestDataVersion) return {state};
  if (!is_listed(state))
    return {state, state.is_vanilla() || state.name.starts_with("legacy:") ? "unknown_blocks" : nullptr};
  // Water in a cauldron is older than the block that is named for it.
  if (version_has(target, Registry::block, state.path()) || state.path() == "water_cauldron")
    return in_targets_terms(state, target);
  BlockState substitute = with_values_of(substitute_for(state, target), state);
  if (substitute.path().ends_with("_leaves") && !state.path().ends_with("_leaves"))
    substitute.set("persistent", "true");
  if (substitute.is("waterlogged") && !state.is("waterlogged")) substitute.set("waterlogged", "false");
  return {in_targets_terms(substitute, target).state, "newer_blocks"};
}

}  // namespace cairn::minecraft
