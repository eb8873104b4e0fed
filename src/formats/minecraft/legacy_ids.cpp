#include "formats/minecraft/legacy_ids.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "blocks/block_list.hpp"

namespace cairn::minecraft {
namespace {

/// The names in order of id, with a dash for each id that the game did not use.
constexpr std::string_view kLegacyNames =
    "air stone grass dirt cobblestone planks sapling bedrock flowing_water water flowing_lava lava sand gravel "
    "gold_ore iron_ore coal_ore log leaves sponge glass lapis_ore lapis_block dispenser sandstone noteblock bed "
    "golden_rail detector_rail sticky_piston web tallgrass deadbush piston piston_head wool piston_extension "
    "yellow_flower red_flower brown_mushroom red_mushroom gold_block iron_block double_stone_slab stone_slab "
    "brick_block tnt bookshelf mossy_cobblestone obsidian torch fire mob_spawner oak_stairs chest redstone_wire "
    "diamond_ore diamond_block crafting_table wheat farmland furnace lit_furnace standing_sign wooden_door ladder "
    "rail stone_stairs wall_sign lever stone_pressure_plate iron_door wooden_pressure_plate redstone_ore "
    "lit_redstone_ore unlit_redstone_torch redstone_torch stone_button snow_layer ice snow cactus clay reeds "
    "jukebox fence pumpkin netherrack soul_sand glowstone portal lit_pumpkin cake unpowered_repeater "
    "powered_repeater stained_glass trapdoor monster_egg stonebrick brown_mushroom_block red_mushroom_block "
    "iron_bars glass_pane melon_block pumpkin_stem melon_stem vine fence_gate brick_stairs stone_brick_stairs "
    "mycelium waterlily nether_brick nether_brick_fence nether_brick_stairs nether_wart enchanting_table "
    "brewing_stand cauldron end_portal end_portal_frame end_stone dragon_egg redstone_lamp lit_redstone_lamp "
    "double_wooden_slab wooden_slab cocoa sandstone_stairs emerald_ore ender_chest tripwire_hook tripwire "
    "emerald_block spruce_stairs birch_stairs jungle_stairs command_block beacon cobblestone_wall flower_pot "
    "carrots potatoes wooden_button skull anvil trapped_chest light_weighted_pressure_plate "
    "heavy_weighted_pressure_plate unpowered_comparator powered_comparator daylight_detector redstone_block "
    "quartz_ore hopper quartz_block quartz_stairs activator_rail dropper stained_hardened_clay stained_glass_pane "
    "leaves2 log2 acacia_stairs dark_oak_stairs slime barrier iron_trapdoor prismarine sea_lantern hay_block "
    "carpet hardened_clay coal_block packed_ice double_plant standing_banner wall_banner "
    "daylight_detector_inverted red_sandstone red_sandstone_stairs double_stone_slab2 stone_slab2 "
    "spruce_fence_gate birch_fence_gate jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence "
    "birch_fence jungle_fence dark_oak_fence acacia_fence spruce_door birch_door jungle_door acacia_door "
    "dark_oak_door end_rod chorus_plant chorus_flower purpur_block purpur_pillar purpur_stairs purpur_double_slab "
    "purpur_slab end_bricks beetroots grass_path end_gateway repeating_command_block chain_command_block "
    "frosted_ice magma nether_wart_block red_nether_brick bone_block structure_void observer white_shulker_box "
    "orange_shulker_box magenta_shulker_box light_blue_shulker_box yellow_shulker_box lime_shulker_box "
    "pink_shulker_box gray_shulker_box silver_shulker_box cyan_shulker_box purple_shulker_box blue_shulker_box "
    "brown_shulker_box green_shulker_box red_shulker_box black_shulker_box white_glazed_terracotta "
    "orange_glazed_terracotta magenta_glazed_terracotta light_blue_glazed_terracotta yellow_glazed_terracotta "
    "lime_glazed_terracotta pink_glazed_terracotta gray_glazed_terracotta silver_glazed_terracotta "
    "cyan_glazed_terracotta purple_glazed_terracotta blue_glazed_terracotta brown_glazed_terracotta "
    "green_glazed_terracotta red_glazed_terracotta black_glazed_terracotta concrete concrete_powder - - "
    "structure_block";

/// Old mods put capitals, spaces and brackets in their names, which a state's text cannot hold.
std::string state_name_of(std::string_view registered) {
  std::string name = lower_case(std::string(registered.substr(0, 1024)));
  for (char& letter : name) {
    const bool is_reserved = std::string_view("[]=,{}").find(letter) != std::string_view::npos;
    if (is_reserved || static_cast<unsigned char>(letter) <= ' ') letter = '_';
  }
  return name;
}

/// Returns nothing if the table lacks the id, or has no usable name for it.
std::optional<BlockState> registered_state(const IdTable& ids, std::uint32_t id) {
  const auto found = ids.find(id);
  if (found == ids.end()) return std::nullopt;
  auto state = BlockState::parse(state_name_of(found->second));
  return state ? std::optional(std::move(*state)) : std::nullopt;
}

}  // namespace

std::optional<int> legacy_id_of(std::string_view path) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, int> made;
    int id = 0;
    for (std::string_view rest = kLegacyNames; !rest.empty(); ++id) made.emplace(take_until(rest, ' '), id);
    made.erase("-");
    return made;
  }();
  const auto found = by_name.find(path);
  return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

LegacyBlock LegacyBlocks::rare_block(std::uint32_t id, std::uint32_t data) {
  const auto [entry, is_new] = rare_.try_emplace(std::uint64_t{id} << 32 | data);
  if (is_new) entry->second = assign_block(id, data);
  return entry->second;
}

LegacyBlock LegacyBlocks::assign_block(std::uint32_t id, std::uint32_t data) {
  if (const auto state = registered_state(*ids_, id)) {
    const auto own = state->is_vanilla() ? legacy_id_of(state->path()) : std::nullopt;
    if (own) return 16 * static_cast<LegacyBlock>(*own) + data % 16;
  } else if (id < kFirstModdedBlock / 16) {
    return 16 * id + data % 16;
  }
  modded_.emplace_back(id, data);
  return static_cast<LegacyBlock>(limit() - 1);
}

BlockState LegacyBlocks::modded_state(LegacyBlock block) const {
  const auto [id, data] = modded_[block - kFirstModdedBlock];
  std::optional<BlockState> state = registered_state(*ids_, id);
  if (!state) return {fmt::format("legacy:id_{}", id), {{"data", std::to_string(data)}}};
  modernize(*state);
  if (data != 0) state->set("data", std::to_string(data));
  return std::move(*state);
}

}  // namespace cairn::minecraft
