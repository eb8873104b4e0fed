// Maps the states of Bedrock's blocks to Java's properties.

#include "formats/bedrock/java_blocks.hpp"

#include <fmt/format.h>

#include <array>

#include "blocks/block_list.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

/// Turns one state into one property. Of the rules for the same two keys, the first that matches the block applies.
struct PropertyRule {
  std::string_view from;
  std::string_view to;
  /// A list that a number chooses from, or pairs for `renamed`. If it is empty, the value stays or becomes a boolean.
  std::string_view values{};
  std::string_view names = "*";  ///< Java's names.
};

constexpr std::string_view kStairFacings = "east|west|south|north";
constexpr std::string_view kNegated = "true|false";
constexpr std::string_view kFromOne = "1|2|3|4|5|6|7|8";
constexpr std::string_view kSideHeights = "short=low";

constexpr auto kPropertyRules = std::to_array<PropertyRule>({
    {"direction", "facing", "east|south|west|north", "*_door"},
    {"direction", "facing", kStairFacings, "*_trapdoor"},
    {"direction", "facing", "north|east|south|west", "bell decorated_pot"},
    {"direction", "facing", "south|west|north|east"},
    {"cardinal_direction", "facing", "south=east west=south north=west east=north", "*_door"},
    {"cardinal_direction", "facing"},
    {"facing_direction", "facing", "down|up|south|north|east|west", "*piston piston_head end_rod"},
    {"facing_direction", "facing", "0=down 1=up 2=north 3=south 4=west 5=east"},
    {"facing_direction", "face", "ceiling|floor|wall|wall|wall|wall", "*_button"},
    {"facing_direction", "rotation", "0|0|8|0|4|12", "*_hanging_sign"},
    {"weirdo_direction", "facing", kStairFacings},
    {"coral_direction", "facing", "west|east|north|south"},
    {"block_face", "facing"},
    {"torch_facing_direction", "facing", "west=east east=west north=south south=north"},
    {"lever_direction", "facing", "down_east_west=west up_east_west=west"},
    {"lever_direction", "face",
     "down_east_west=ceiling down_north_south=ceiling up_east_west=floor up_north_south=floor"},
    {"attachment", "attachment", "standing=floor hanging=ceiling side=single_wall multiple=double_wall"},
    {"attachment", "face", "standing=floor hanging=ceiling side=wall multiple=wall"},
    {"ground_sign_direction", "rotation", "", "*_banner"},
    {"pillar_axis", "axis"},
    {"portal_axis", "axis"},
    {"upside_down_bit", "half", "bottom|top"},
    {"upper_block_bit", "half", "lower|upper"},
    {"sea_grass_type", "half", "double_bot=lower double_top=upper"},
    {"top_slot_bit", "type", "bottom|top"},
    {"vertical_half", "type"},
    {"door_hinge_bit", "hinge", "left|right"},
    {"head_piece_bit", "part", "foot|head"},
    {"open_bit", "open"},
    {"open_bit", "powered", "", "lever"},
    {"in_wall_bit", "in_wall"},
    {"occupied_bit", "occupied"},
    {"attached_bit", "attached"},
    {"disarmed_bit", "disarmed"},
    {"powered_bit", "powered"},
    {"button_pressed_bit", "powered"},
    {"rail_data_bit", "powered"},
    {"output_lit_bit", "powered"},
    {"toggle_bit", "enabled", kNegated},
    {"toggle_bit", "powered"},
    {"triggered_bit", "triggered"},
    {"conditional_bit", "conditional"},
    {"persistent_bit", "persistent"},
    {"explode_bit", "unstable"},
    {"end_portal_eye_bit", "eye"},
    {"output_subtract_bit", "mode", "compare|subtract"},
    {"structure_block_type", "mode"},
    {"repeater_delay", "delay", kFromOne},
    {"redstone_signal", "power"},
    {"rail_direction", "shape",
     "north_south|east_west|ascending_east|ascending_west|ascending_north|ascending_south|south_east|south_west|"
     "north_west|north_east"},
    {"liquid_depth", "level"},
    {"fill_level", "level", "1|1|1|1|2|2|3|3"},
    {"composter_fill_level", "level"},
    {"block_light_level", "level"},
    {"height", "layers", kFromOne},
    {"bite_counter", "bites"},
    {"moisturized_amount", "moisture"},
    {"growth", "age", "0|0|0|1|2|2|2|3", "beetroots"},
    {"growth", "age", "0|0|0|0|1|1|1|1", "torchflower_crop"},
    {"growth", "age", "0|1|1|2|2|3|3|4", "pitcher_crop"},
    {"growth", "age", "0|1|2|3|3|3|3|3", "sweet_berry_bush"},
    {"growth", "age"},
    {"growth", "flower_amount", "1|2|3|4|4|4|4|4"},
    {"growth", "segment_amount", "1|2|3|4|4|4|4|4"},
    {"kelp_age", "age"},
    {"weeping_vines_age", "age"},
    {"twisting_vines_age", "age"},
    {"growing_plant_age", "age"},
    {"propagule_stage", "age"},
    {"age_bit", "stage"},
    {"bamboo_stalk_thickness", "age", "thin=0 thick=1"},
    {"bamboo_leaf_size", "leaves", "no_leaves=none small_leaves=small large_leaves=large"},
    {"big_dripleaf_tilt", "tilt", "partial_tilt=partial full_tilt=full"},
    {"dripstone_thickness", "thickness", "merge=tip_merge"},
    {"hanging", "vertical_direction", "up|down"},
    {"candles", "candles", kFromOne},
    {"cluster_count", "pickles", kFromOne},
    {"turtle_egg_count", "eggs", "one_egg=1 two_egg=2 three_egg=3 four_egg=4"},
    {"cracked_state", "hatch", "no_cracks=0 cracked=1 max_cracked=2"},
    {"extinguished", "lit", kNegated},
    {"drag_down", "drag"},
    {"stability", "distance"},
    {"respawn_anchor_charge", "charges"},
    {"brushed_progress", "dusted"},
    {"rehydration_level", "hydration"},
    {"active", "shrieking"},
    {"powered_bit", "sculk_sensor_phase", "inactive|active"},
    {"sculk_sensor_phase", "sculk_sensor_phase", "inactive|active|cooldown"},
    {"trial_spawner_state", "trial_spawner_state",
     "inactive|waiting_for_players|active|waiting_for_reward_ejection|ejecting_reward|cooldown"},
    {"powered_shelf_type", "side_chain", "unconnected|right|center|left"},
    {"brewing_stand_slot_a_bit", "has_bottle_0"},
    {"brewing_stand_slot_b_bit", "has_bottle_1"},
    {"brewing_stand_slot_c_bit", "has_bottle_2"},
    {"wall_post_bit", "up"},
    {"wall_connection_type_north", "north", kSideHeights},
    {"wall_connection_type_east", "east", kSideHeights},
    {"wall_connection_type_south", "south", kSideHeights},
    {"wall_connection_type_west", "west", kSideHeights},
    {"upper_block_bit", "bottom", kNegated},
    {"pale_moss_carpet_side_north", "north", kSideHeights},
    {"pale_moss_carpet_side_east", "east", kSideHeights},
    {"pale_moss_carpet_side_south", "south", kSideHeights},
    {"pale_moss_carpet_side_west", "west", kSideHeights},
});

/// A property that Bedrock expresses by the name.
struct NamedProperty {
  std::string_view names;  ///< Bedrock's.
  std::string_view key;
  std::string_view value;
};

constexpr auto kNamedProperties = std::to_array<NamedProperty>({
    {"lit_*", "lit", "true"},
    {"unlit_*", "lit", "false"},
    {"powered_*", "powered", "true"},
    {"*double_*", "type", "double"},
    {"sticky*", "type", "sticky"},
    {"*_inverted", "inverted", "true"},
    {"*_with_berries", "berries", "true"},
    {"*_hanging", "hanging", "true"},
    // Bedrock stores no distance to a log, and Java's default would make every leaf decay.
    {"*leaves*", "distance", "1"},
    // Water is in the second layer, even for the blocks that Java fills with it by default.
    {"*", "waterlogged", "false"},
});

/// Sets a property only if Java's block can have that value. 0 and 1 also stand for booleans.
void set_if_valid(BlockState& state, std::string_view key, std::string_view value) {
  const std::string_view valid = likely_values(state, key);
  if (!is_among(value, valid)) value = renamed(value, "0=false 1=true");
  if (is_among(value, valid)) state.set(key, value);
}

void apply_property_rules(const BlockState& stored, BlockState& state) {
  const PropertyRule* applied = nullptr;
  for (const PropertyRule& rule : kPropertyRules) {
    if (applied != nullptr && applied->from == rule.from && applied->to == rule.to) continue;
    if (stored.get(rule.from).empty() || !matches(rule.names, state.path())) continue;
    applied = &rule;
    const bool is_list = rule.values.find('|') != std::string_view::npos;
    set_if_valid(state, rule.to,
                 is_list ? nth_word(rule.values, stored.number(rule.from, 0, 255))
                         : renamed(stored.get(rule.from), rule.values));
  }
}

/// Sets one boolean for each bit, from the lowest.
void set_flags(BlockState& state, std::string_view keys, int bits) {
  for (; !keys.empty(); bits >>= 1) set_if_valid(state, take_until(keys, '|'), truth_word((bits & 1) != 0));
}

void apply_bit_sets(const BlockState& stored, BlockState& state) {
  const auto unpack = [&](std::string_view from, std::string_view keys) {
    if (!stored.get(from).empty()) set_flags(state, keys, stored.number(from, 0, 63));
  };
  unpack("vine_direction_bits", "south|west|north|east");
  unpack("multi_face_direction_bits", "down|up|south|west|north|east");
  unpack("books_stored",
         "slot_0_occupied|slot_1_occupied|slot_2_occupied|slot_3_occupied|slot_4_occupied|slot_5_occupied");
  if (stored.get("huge_mushroom_bits").empty()) return;
  // 1 to 9 are a cap's parts from the north-west, 10 is a stem, and 14 and 15 have a skin all round.
  constexpr std::array kSkins{0, 22, 6, 38, 18, 2, 34, 26, 10, 42, 60, 0, 0, 0, 63, 63};
  set_flags(state, kFaceWords, kSkins[stored.number("huge_mushroom_bits", 0, 15)]);
}

std::string jigsaw_orientation(const BlockState& stored) {
  const int facing = stored.number("facing_direction", 0, 5);
  const std::string_view tops = facing == 0 ? "north|west|south|east" : "north|east|south|west";
  return fmt::format("{}_{}", nth_word(kFaceWords, facing),
                     facing < 2 ? nth_word(tops, stored.number("rotation", 0, 3)) : "up");
}

void apply_special_cases(const BlockState& stored, BlockState& state) {
  if (stored.path().starts_with("light_block_"))
    set_if_valid(state, "level", stored.path().substr(stored.path().rfind('_') + 1));
  if (stored.number("redstone_signal", 0, 1) != 0) set_if_valid(state, "powered", "true");
  if (state.path() == "jigsaw") set_if_valid(state, "orientation", jigsaw_orientation(stored));
  // A sign on two parallel chains can only face the four sides.
  if (state.path().ends_with("_sign") && stored.get("attached_bit") != "0")
    set_if_valid(state, "rotation", stored.get("ground_sign_direction"));
}

}  // namespace

BlockState java_block(const BlockState& stored) {
  if (!stored.is_vanilla()) return stored;
  if (matches("frame glow_frame", stored.path()))
    return {stored.name, {{"facing", std::string(nth_word(kFaceWords, stored.number("facing_direction", 0, 5)))}}};
  BlockState state{fmt::format("minecraft:{}", java_block_name(stored)), {}};
  if (!is_listed(state)) return stored;
  for (const auto& [key, value] : stored.properties) set_if_valid(state, key, value);
  apply_property_rules(stored, state);
  apply_bit_sets(stored, state);
  for (const NamedProperty& named : kNamedProperties) {
    if (matches(named.names, stored.path())) set_if_valid(state, named.key, named.value);
  }
  apply_special_cases(stored, state);
  return state;
}

}  // namespace cairn::bedrock
