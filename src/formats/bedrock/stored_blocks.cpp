#include "formats/bedrock/stored_blocks.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::string_view kNamesById =
    "air|stone|grass|dirt|cobblestone|planks|sapling|bedrock|flowing_water|water|flowing_lava|lava|sand|gravel|"
    "gold_ore|iron_ore|coal_ore|log|leaves|sponge|glass|lapis_ore|lapis_block|dispenser|sandstone|noteblock|bed|"
    "golden_rail|detector_rail|sticky_piston|web|tallgrass|deadbush|piston|pistonarmcollision|wool|element_0|"
    "yellow_flower|red_flower|brown_mushroom|red_mushroom|gold_block|iron_block|double_stone_slab|stone_slab|"
    "brick_block|tnt|bookshelf|mossy_cobblestone|obsidian|torch|fire|mob_spawner|oak_stairs|chest|redstone_wire|"
    "diamond_ore|diamond_block|crafting_table|wheat|farmland|furnace|lit_furnace|standing_sign|wooden_door|ladder|"
    "rail|stone_stairs|wall_sign|lever|stone_pressure_plate|iron_door|wooden_pressure_plate|redstone_ore|"
    "lit_redstone_ore|unlit_redstone_torch|redstone_torch|stone_button|snow_layer|ice|snow|cactus|clay|reeds|jukebox|"
    "fence|pumpkin|netherrack|soul_sand|glowstone|portal|lit_pumpkin|cake|unpowered_repeater|powered_repeater|"
    "invisiblebedrock|trapdoor|monster_egg|stonebrick|brown_mushroom_block|red_mushroom_block|iron_bars|glass_pane|"
    "melon_block|pumpkin_stem|melon_stem|vine|fence_gate|brick_stairs|stone_brick_stairs|mycelium|waterlily|"
    "nether_brick|nether_brick_fence|nether_brick_stairs|nether_wart|enchanting_table|brewing_stand|cauldron|"
    "end_portal|end_portal_frame|end_stone|dragon_egg|redstone_lamp|lit_redstone_lamp|dropper|activator_rail|cocoa|"
    "sandstone_stairs|emerald_ore|ender_chest|tripwire_hook|tripwire|emerald_block|spruce_stairs|birch_stairs|"
    "jungle_stairs|command_block|beacon|cobblestone_wall|flower_pot|carrots|potatoes|wooden_button|skull|anvil|"
    "trapped_chest|light_weighted_pressure_plate|heavy_weighted_pressure_plate|unpowered_comparator|"
    "powered_comparator|daylight_detector|redstone_block|quartz_ore|hopper|quartz_block|quartz_stairs|"
    "double_wooden_slab|wooden_slab|stained_hardened_clay|stained_glass_pane|leaves2|log2|acacia_stairs|"
    "dark_oak_stairs|slime||iron_trapdoor|prismarine|sealantern|hay_block|carpet|hardened_clay|coal_block|packed_ice|"
    "double_plant|standing_banner|wall_banner|daylight_detector_inverted|red_sandstone|red_sandstone_stairs|"
    "double_stone_slab2|stone_slab2|spruce_fence_gate|birch_fence_gate|jungle_fence_gate|dark_oak_fence_gate|"
    "acacia_fence_gate|repeating_command_block|chain_command_block|hard_glass_pane|hard_stained_glass_pane|"
    "chemical_heat|spruce_door|birch_door|jungle_door|acacia_door|dark_oak_door|grass_path|frame|chorus_flower|"
    "purpur_block|colored_torch_rg|purpur_stairs|colored_torch_bp|undyed_shulker_box|end_bricks|frosted_ice|end_rod|"
    "end_gateway|allow|deny|border_block|magma|nether_wart_block|red_nether_brick|bone_block|structure_void|"
    "shulker_box|purple_glazed_terracotta|white_glazed_terracotta|orange_glazed_terracotta|magenta_glazed_terracotta|"
    "light_blue_glazed_terracotta|yellow_glazed_terracotta|lime_glazed_terracotta|pink_glazed_terracotta|"
    "gray_glazed_terracotta|silver_glazed_terracotta|cyan_glazed_terracotta||blue_glazed_terracotta|"
    "brown_glazed_terracotta|green_glazed_terracotta|red_glazed_terracotta|black_glazed_terracotta|concrete|"
    "concretepowder|chemistry_table|underwater_torch|chorus_plant|stained_glass|camera|podzol|beetroot|stonecutter|"
    "glowingobsidian|netherreactor|info_update|info_update2|movingblock|observer|structure_block|hard_glass|"
    "hard_stained_glass|reserved6|";

/// Some bits of a data value, and the state that they became.
struct DataField {
  std::string_view names;
  int first_bit;
  int bits;
  std::string_view key;
  std::string_view values{};  ///< Empty if the state is the number itself.
};

constexpr std::string_view kAxisWords = "y|x|z";
constexpr std::string_view kPowerableRails = "golden_rail detector_rail activator_rail";

constexpr auto kDataFields = std::to_array<DataField>({
    {"stone", 0, 3, "stone_type", "stone|granite|granite_smooth|diorite|diorite_smooth|andesite|andesite_smooth"},
    {"dirt", 0, 1, "dirt_type", "normal|coarse"},
    {"sand", 0, 1, "sand_type", "normal|red"},
    {"sponge", 0, 1, "sponge_type", "dry|wet"},
    {"planks fence wood wooden_slab double_wooden_slab", 0, 3, "wood_type", kWoodWords},
    {"wood", 3, 1, "stripped_bit"},
    {"wood", 4, 2, "pillar_axis", kAxisWords},
    {"sapling", 0, 3, "sapling_type", kWoodWords},
    {"sapling bamboo", 3, 1, "age_bit"},
    {"log", 0, 2, "old_log_type", kWoodWords},
    {"log2", 0, 1, "new_log_type", "acacia|dark_oak"},
    {"log log2 hay_block bone_block quartz_block purpur_block", 2, 2, "pillar_axis", "y|x|z|bark"},
    {"stripped_*", 0, 2, "pillar_axis", kAxisWords},
    {"leaves", 0, 2, "old_leaf_type", kWoodWords},
    {"leaves2", 0, 1, "new_leaf_type", "acacia|dark_oak"},
    {"leaves leaves2", 3, 1, "persistent_bit"},
    {"water lava flowing_*", 0, 4, "liquid_depth"},
    {"wool carpet concrete concretepowder shulker_box *stained_*", 0, 4, "color", kDyeWords},
    {"sandstone red_sandstone", 0, 2, "sand_stone_type", "default|heiroglyphs|cut|smooth"},
    {"stonebrick", 0, 3, "stone_brick_type", "default|mossy|cracked|chiseled|smooth"},
    {"monster_egg", 0, 3, "monster_egg_stone_type",
     "stone|cobblestone|stone_brick|mossy_stone_brick|cracked_stone_brick|chiseled_stone_brick"},
    {"prismarine", 0, 2, "prismarine_block_type", "default|dark|bricks"},
    {"quartz_block purpur_block", 0, 2, "chisel_type", "default|chiseled|lines|smooth"},
    {"cobblestone_wall", 0, 4, "wall_block_type",
     "cobblestone|mossy_cobblestone|granite|diorite|andesite|sandstone|brick|stone_brick|mossy_stone_brick|"
     "nether_brick|end_brick|prismarine|red_sandstone|red_nether_brick"},
    {"stone_slab double_stone_slab", 0, 3, "stone_slab_type",
     "smooth_stone|sandstone|wood|cobblestone|brick|stone_brick|quartz|nether_brick"},
    {"*stone_slab2", 0, 3, "stone_slab_type_2",
     "red_sandstone|purpur|prismarine_rough|prismarine_dark|prismarine_brick|mossy_cobblestone|smooth_sandstone|"
     "red_nether_brick"},
    {"*stone_slab3", 0, 3, "stone_slab_type_3",
     "end_stone_brick|smooth_red_sandstone|polished_andesite|andesite|diorite|polished_diorite|granite|"
     "polished_granite"},
    {"*stone_slab4", 0, 3, "stone_slab_type_4",
     "mossy_stone_brick|smooth_quartz|stone|cut_sandstone|cut_red_sandstone"},
    {"*_slab*", 3, 1, "top_slot_bit"},
    {"*_stairs", 0, 2, "weirdo_direction"},
    {"*_stairs *trapdoor", 2, 1, "upside_down_bit"},
    {"tallgrass", 0, 2, "tall_grass_type", "default|tall|fern|snow"},
    {"red_flower", 0, 4, "flower_type",
     "poppy|orchid|allium|houstonia|tulip_red|tulip_orange|tulip_white|tulip_pink|oxeye|cornflower|lily_of_the_valley"},
    {"double_plant", 0, 3, "double_plant_type", "sunflower|syringa|grass|fern|rose|paeonia"},
    {"double_plant *_door", 3, 1, "upper_block_bit"},
    {"*_door", 0, 1, "door_hinge_bit"},
    {"*_door *trapdoor *fence_gate bed anvil *pumpkin cocoa *_repeater *_comparator end_portal_frame tripwire_hook "
     "bell grindstone campfire lectern loom",
     0, 2, "direction"},
    {"*_door *fence_gate", 2, 1, "open_bit"},
    {"*trapdoor lever barrel", 3, 1, "open_bit"},
    {"*fence_gate", 3, 1, "in_wall_bit"},
    {"bed", 2, 1, "occupied_bit"},
    {"bed", 3, 1, "head_piece_bit"},
    {"anvil", 2, 2, "damage", "undamaged|slightly_damaged|very_damaged|broken"},
    {"cocoa", 2, 2, "age"},
    {"*_repeater", 2, 2, "repeater_delay"},
    {"*_comparator", 2, 1, "output_subtract_bit"},
    {"*_comparator", 3, 1, "output_lit_bit"},
    {"end_portal_frame", 2, 1, "end_portal_eye_bit"},
    {"tripwire tripwire_hook", 2, 1, "attached_bit"},
    {"tripwire", 0, 1, "powered_bit"},
    {"tripwire", 3, 1, "disarmed_bit"},
    {"tripwire_hook observer", 3, 1, "powered_bit"},
    {"bell grindstone", 2, 2, "attachment", "standing|hanging|side|multiple"},
    {"campfire", 2, 1, "extinguished"},
    {"dispenser dropper *piston *armcollision *chest *furnace *smoker ladder *wall_sign wall_banner *_button skull "
     "hopper *command_block end_rod *_glazed_terracotta observer barrel stonecutter_block jigsaw",
     0, 3, "facing_direction"},
    {"frame", 0, 2, "facing_direction", "5|4|3|2"},
    {"dispenser dropper", 3, 1, "triggered_bit"},
    {"*_button", 3, 1, "button_pressed_bit"},
    {"hopper", 3, 1, "toggle_bit"},
    {"*command_block", 3, 1, "conditional_bit"},
    {"*standing_sign standing_banner", 0, 4, "ground_sign_direction"},
    {"*torch colored_torch_*", 0, 3, "torch_facing_direction", "unknown|west|east|north|south|top"},
    {"lever", 0, 3, "lever_direction",
     "down_east_west|east|west|south|north|up_north_south|up_east_west|down_north_south"},
    {"rail", 0, 4, "rail_direction"},
    {kPowerableRails, 0, 3, "rail_direction"},
    {kPowerableRails, 3, 1, "rail_data_bit"},
    {"redstone_wire *_pressure_plate daylight_detector*", 0, 4, "redstone_signal"},
    {"fire cactus reeds nether_wart chorus_flower frosted_ice kelp", 0, 5, "age"},
    {"wheat carrots potatoes beetroot pumpkin_stem melon_stem sweet_berry_bush", 0, 3, "growth"},
    {"farmland", 0, 3, "moisturized_amount"},
    {"snow_layer", 0, 3, "height"},
    {"cake", 0, 3, "bite_counter"},
    {"*cauldron", 0, 3, "fill_level"},
    {"composter", 0, 4, "composter_fill_level"},
    {"portal", 0, 2, "portal_axis", "unknown|x|z"},
    {"*_mushroom_block", 0, 4, "huge_mushroom_bits"},
    {"vine", 0, 4, "vine_direction_bits"},
    {"brewing_stand", 0, 1, "brewing_stand_slot_a_bit"},
    {"brewing_stand", 1, 1, "brewing_stand_slot_b_bit"},
    {"brewing_stand", 2, 1, "brewing_stand_slot_c_bit"},
    {"tnt", 0, 1, "explode_bit"},
    {"structure_block", 0, 3, "structure_block_type", "data|save|load|corner"},
    {"coral coral_block coral_fan coral_fan_dead", 0, 3, "coral_color", "blue|pink|purple|red|yellow"},
    {"coral coral_block", 3, 1, "dead_bit"},
    {"coral_fan_hang*", 0, 1, "coral_hang_type_bit"},
    {"coral_fan_hang*", 1, 1, "dead_bit"},
    {"coral_fan_hang*", 2, 2, "coral_direction"},
    {"seagrass", 0, 2, "sea_grass_type", "default|double_top|double_bot"},
    {"sea_pickle", 0, 2, "cluster_count"},
    {"turtle_egg", 0, 2, "turtle_egg_count", "one_egg|two_egg|three_egg|four_egg"},
    {"turtle_egg", 2, 2, "cracked_state", "no_cracks|cracked|max_cracked"},
    {"bubble_column", 0, 1, "drag_down"},
    {"bamboo", 0, 1, "bamboo_stalk_thickness", "thin|thick"},
    {"bamboo", 1, 2, "bamboo_leaf_size", "no_leaves|small_leaves|large_leaves"},
    {"scaffolding", 0, 3, "stability"},
    {"lantern", 0, 1, "hanging"},
});

std::string namespaced_block(std::string_view name) {
  const std::size_t colon = name.find(':');
  return fmt::format("{}:{}", colon == std::string_view::npos ? "minecraft" : identifier(name.substr(0, colon)),
                     identifier(name.substr(colon + 1)));
}

/// Until 1.18.10, the sides of glow lichen were north, south and west, where they are now south, west and north.
void update_face_bits(BlockState& state, const minecraft::Nbt& entry) {
  constexpr std::int64_t kReorderedIn = 0x01120A00;
  constexpr std::string_view kKey = "multi_face_direction_bits";
  if (state.get(kKey).empty() || entry["version"].integer().value_or(kReorderedIn) >= kReorderedIn) return;
  const int bits = state.number(kKey, 0, 63);
  state.set(kKey, std::to_string((bits & 0b100011) | (bits & 0b100) << 2 | (bits & 0b11000) >> 1));
}

}  // namespace

std::string identifier(std::string_view text) {
  constexpr std::size_t kLongest = 128;
  std::string word = lower_case(std::string(text.empty() ? "_" : text.substr(0, kLongest)));
  const auto is_foreign = [](char letter) {
    return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9') && letter != '-' && letter != '.';
  };
  std::ranges::replace_if(word, is_foreign, '_');
  return word;
}

BlockState block_with_data(std::string_view name, std::int64_t data) {
  BlockState state{namespaced_block(name), {}};
  for (const DataField& field : kDataFields) {
    if (!state.is_vanilla() || !matches(field.names, state.path())) continue;
    const std::int64_t value = data >> field.first_bit & ((1 << field.bits) - 1);
    state.set(field.key,
              field.values.empty() ? std::to_string(value) : nth_word(field.values, value, nth_word(field.values, 0)));
  }
  if (state.properties.empty() && data != 0) state.set("data", std::to_string(data));
  return state;
}

BlockState block_of_id(std::uint8_t id, std::int64_t data) {
  const std::string_view name = nth_word(kNamesById, id);
  return block_with_data(name.empty() ? fmt::format("legacy:id_{}", id) : std::string(name), data);
}

Result<BlockState> stored_block(const minecraft::Nbt& entry) {
  constexpr std::size_t kMaxStates = 64;
  const std::string_view name = entry["name"].text();
  if (name.empty()) return fail(ErrorCode::damaged, "a palette entry has no name");
  if (!entry["states"].exists()) return block_with_data(name, entry["val"].integer().value_or(0));
  BlockState state{namespaced_block(name), {}};
  for (const minecraft::Nbt& member : entry["states"]) {
    if (state.properties.size() == kMaxStates)
      return fail(ErrorCode::damaged, "a block passes the limit of {} states", kMaxStates);
    const auto number = member.integer();
    state.set(identifier(bare_id(member.name())), number ? std::to_string(*number) : identifier(member.text()));
  }
  update_face_bits(state, entry);
  return state;
}

}  // namespace cairn::bedrock
