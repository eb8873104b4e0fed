// Maps the names of Bedrock's blocks to Java's.

#include <fmt/format.h>

#include <array>

#include "formats/bedrock/java_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

/// An older name that stands for several blocks, of which a state chooses one.
struct BlockFamily {
  std::string_view names;
  std::string_view key;
  std::string_view first;      ///< The value to assume if the state is missing.
  std::string_view pattern;    ///< The name, with {} for the value.
  std::string_view renames{};  ///< For the values that Java spells differently.
};

constexpr std::string_view kSilver = "silver=light_gray";
constexpr std::string_view kCoralKinds = "blue=tube pink=brain purple=bubble red=fire yellow=horn";

constexpr auto kBlockFamilies = std::to_array<BlockFamily>({
    {"stone", "stone_type", "stone", "{}",
     "granite_smooth=polished_granite diorite_smooth=polished_diorite andesite_smooth=polished_andesite"},
    {"dirt", "dirt_type", "normal", "{}dirt", "normal= coarse=coarse_"},
    {"sand", "sand_type", "normal", "{}sand", "normal= red=red_"},
    {"sponge", "sponge_type", "dry", "{}sponge", "dry= wet=wet_"},
    {"planks", "wood_type", "oak", "{}_planks"},
    {"fence", "wood_type", "oak", "{}_fence"},
    {"wood", "wood_type", "oak", "{}_wood"},
    {"wooden_slab double_wooden_slab", "wood_type", "oak", "{}_slab"},
    {"sapling", "sapling_type", "oak", "{}_sapling"},
    {"log", "old_log_type", "oak", "{}_log"},
    {"log2", "new_log_type", "acacia", "{}_log"},
    {"leaves", "old_leaf_type", "oak", "{}_leaves"},
    {"leaves2", "new_leaf_type", "acacia", "{}_leaves"},
    {"wool", "color", "white", "{}_wool", kSilver},
    {"carpet", "color", "white", "{}_carpet", kSilver},
    {"concrete", "color", "white", "{}_concrete", kSilver},
    {"concretepowder concrete_powder", "color", "white", "{}_concrete_powder", kSilver},
    {"shulker_box", "color", "white", "{}_shulker_box", kSilver},
    {"stained_glass", "color", "white", "{}_stained_glass", kSilver},
    {"stained_glass_pane", "color", "white", "{}_stained_glass_pane", kSilver},
    {"stained_hardened_clay", "color", "white", "{}_terracotta", kSilver},
    {"sandstone", "sand_stone_type", "default", "{}sandstone",
     "default= heiroglyphs=chiseled_ cut=cut_ smooth=smooth_"},
    {"red_sandstone", "sand_stone_type", "default", "{}red_sandstone",
     "default= heiroglyphs=chiseled_ cut=cut_ smooth=smooth_"},
    {"stonebrick", "stone_brick_type", "default", "{}stone_bricks",
     "default= smooth= mossy=mossy_ cracked=cracked_ chiseled=chiseled_"},
    {"monster_egg", "monster_egg_stone_type", "stone", "infested_{}",
     "stone_brick=stone_bricks mossy_stone_brick=mossy_stone_bricks cracked_stone_brick=cracked_stone_bricks "
     "chiseled_stone_brick=chiseled_stone_bricks"},
    {"prismarine", "prismarine_block_type", "default", "{}",
     "default=prismarine dark=dark_prismarine bricks=prismarine_bricks"},
    {"quartz_block", "chisel_type", "default", "{}",
     "default=quartz_block chiseled=chiseled_quartz_block lines=quartz_pillar smooth=smooth_quartz"},
    {"purpur_block", "chisel_type", "default", "purpur_{}", "default=block chiseled=block smooth=block lines=pillar"},
    {"cobblestone_wall", "wall_block_type", "cobblestone", "{}_wall", "end_brick=end_stone_brick"},
    {"stone_slab double_stone_slab *stone_block_slab", "stone_slab_type", "smooth_stone", "{}_slab",
     "wood=petrified_oak"},
    {"*_slab2", "stone_slab_type_2", "red_sandstone", "{}_slab",
     "prismarine_rough=prismarine prismarine_dark=dark_prismarine"},
    {"*_slab3", "stone_slab_type_3", "end_stone_brick", "{}_slab"},
    {"*_slab4", "stone_slab_type_4", "mossy_stone_brick", "{}_slab"},
    {"tallgrass", "tall_grass_type", "tall", "{}", "default=short_grass tall=short_grass snow=fern"},
    {"red_flower", "flower_type", "poppy", "{}",
     "orchid=blue_orchid houstonia=azure_bluet tulip_red=red_tulip tulip_orange=orange_tulip tulip_white=white_tulip "
     "tulip_pink=pink_tulip oxeye=oxeye_daisy"},
    {"double_plant", "double_plant_type", "sunflower", "{}",
     "syringa=lilac grass=tall_grass fern=large_fern rose=rose_bush paeonia=peony"},
    {"anvil", "damage", "undamaged", "{}anvil",
     "undamaged= slightly_damaged=chipped_ very_damaged=damaged_ broken=damaged_"},
    {"coral", "coral_color", "blue", "{}_coral", kCoralKinds},
    {"coral_block", "coral_color", "blue", "{}_coral_block", kCoralKinds},
    {"coral_fan", "coral_color", "blue", "{}_coral_fan", kCoralKinds},
    {"coral_fan_dead", "coral_color", "blue", "dead_{}_coral_fan", kCoralKinds},
    {"coral_fan_hang", "coral_hang_type_bit", "0", "{}_coral_wall_fan", "0=tube 1=brain"},
    {"coral_fan_hang2", "coral_hang_type_bit", "0", "{}_coral_wall_fan", "0=bubble 1=fire"},
    {"coral_fan_hang3", "coral_hang_type_bit", "0", "horn_coral_wall_fan"},
    {"seagrass", "sea_grass_type", "default", "{}seagrass", "default= double_top=tall_ double_bot=tall_"},
    {"big_dripleaf", "big_dripleaf_head", "1", "big_dripleaf{}", "1= 0=_stem"},
});

constexpr std::string_view kBlockRenames =
    "azalea_leaves_flowered=flowering_azalea_leaves bed=red_bed beetroot=beetroots brick_block=bricks "
    "cave_vines_body_with_berries=cave_vines_plant cave_vines_head_with_berries=cave_vines chain=iron_chain "
    "darkoak_standing_sign=dark_oak_sign darkoak_wall_sign=dark_oak_wall_sign "
    "daylight_detector_inverted=daylight_detector deadbush=dead_bush deprecated_anvil=damaged_anvil "
    "deprecated_purpur_block_1=purpur_block deprecated_purpur_block_2=purpur_block dirt_with_roots=rooted_dirt "
    "end_brick_stairs=end_stone_brick_stairs end_bricks=end_stone_bricks fence_gate=oak_fence_gate flowing_lava=lava "
    "flowing_water=water frog_egg=frogspawn frog_spawn=frogspawn golden_rail=powered_rail grass=grass_block "
    "grass_path=dirt_path hardened_clay=terracotta invisiblebedrock=barrier invisible_bedrock=barrier "
    "lit_blast_furnace=blast_furnace lit_deepslate_redstone_ore=deepslate_redstone_ore lit_furnace=furnace "
    "lit_pumpkin=jack_o_lantern lit_redstone_lamp=redstone_lamp lit_redstone_ore=redstone_ore lit_smoker=smoker "
    "magma=magma_block mangrove_propagule_hanging=mangrove_propagule melon_block=melon mob_spawner=spawner "
    "movingblock=moving_piston moving_block=moving_piston nether_brick=nether_bricks normal_stone_slab=stone_slab "
    "normal_stone_stairs=stone_stairs noteblock=note_block pistonarmcollision=piston_head "
    "piston_arm_collision=piston_head portal=nether_portal powered_comparator=comparator powered_repeater=repeater "
    "prismarine_bricks_stairs=prismarine_brick_stairs quartz_ore=nether_quartz_ore red_nether_brick=red_nether_bricks "
    "reeds=sugar_cane sealantern=sea_lantern silver_glazed_terracotta=light_gray_glazed_terracotta "
    "skull=skeleton_skull slime=slime_block small_dripleaf_block=small_dripleaf snow=snow_block snow_layer=snow "
    "standing_banner=white_banner standing_sign=oak_sign stickypistonarmcollision=piston_head "
    "sticky_piston_arm_collision=piston_head stone_stairs=cobblestone_stairs stonecutter_block=stonecutter "
    "trapdoor=oak_trapdoor trip_wire=tripwire undyed_shulker_box=shulker_box unlit_redstone_torch=redstone_torch "
    "unpowered_comparator=comparator unpowered_repeater=repeater wall_banner=white_wall_banner "
    "wall_sign=oak_wall_sign waterlily=lily_pad waxed_copper=waxed_copper_block web=cobweb wooden_button=oak_button "
    "wooden_door=oak_door wooden_pressure_plate=oak_pressure_plate yellow_flower=dandelion";

std::string without_word(std::string name, std::string_view word) {
  if (const std::size_t at = name.find(word); at != std::string::npos) name.erase(at, word.size());
  return name;
}

std::string plain_java_name(const BlockState& stored) {
  if (const BlockFamily* family = first_match(kBlockFamilies, stored.path())) {
    const std::string_view value = stored.get(family->key).empty() ? family->first : stored.get(family->key);
    return fmt::format(fmt::runtime(family->pattern), renamed(value, family->renames));
  }
  if (stored.path().starts_with("light_block")) return "light";
  const std::string single =
      without_word(std::string(stored.path()), stored.path().ends_with("_slab") ? "double_" : "");
  return without_word(std::string(renamed(single, kBlockRenames)), "standing_");
}

/// Java has a block of its own for a torch, a head or a hanging sign on a wall.
bool is_on_wall(std::string_view name, const BlockState& stored) {
  if (matches("torch soul_torch redstone_torch copper_torch", name))
    return matches("north south west east", stored.get("torch_facing_direction"));
  if (name.ends_with("_hanging_sign")) return stored.get("hanging") == "0";
  return name != "piston_head" && matches("*_skull *_head", name) && stored.number("facing_direction", 0, 5) >= 2;
}

}  // namespace

std::string java_block_name(const BlockState& stored) {
  std::string name = plain_java_name(stored);
  if (is_on_wall(name, stored)) {
    const std::size_t at = name.ends_with("_hanging_sign") ? name.rfind("hanging_") : name.rfind('_') + 1;
    return fmt::format("{}wall_{}", name.substr(0, at), name.substr(at));
  }
  if (stored.get("stripped_bit") == "1") return fmt::format("stripped_{}", name);
  if (stored.get("dead_bit") == "1" && stored.path().starts_with("coral")) return fmt::format("dead_{}", name);
  if (stored.get("pillar_axis") == "bark" && name.ends_with("_log")) return without_word(name, "_log").append("_wood");
  if (matches("10 15", stored.get("huge_mushroom_bits"))) return "mushroom_stem";
  if (matches("melon_stem pumpkin_stem", name) && stored.number("facing_direction", 0, 5) >= 2)
    return fmt::format("attached_{}", name);
  if (!matches("cauldron lava_cauldron", name)) return name;
  if (stored.number("fill_level", 0, 6) == 0) return "cauldron";
  const std::string_view liquid = stored.get("cauldron_liquid");
  return name != "cauldron" ? name : fmt::format("{}_cauldron", liquid.empty() ? "water" : liquid);
}

}  // namespace cairn::bedrock
