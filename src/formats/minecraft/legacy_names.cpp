#include "formats/minecraft/legacy_names.hpp"

#include <algorithm>
#include <array>

#include "blocks/block_list.hpp"

namespace cairn::minecraft {
namespace {

/// A property whose value chose what is now a block of its own.
struct VariantRule {
  std::string_view names;
  std::string_view key;
  std::string_view values;  ///< In order of data value, with a dash for each unused one.
};

constexpr std::string_view kLegacyWoods = "oak spruce birch jungle acacia dark_oak";

/// Each rule that matches adds to the data value.
constexpr auto kVariantRules = std::to_array<VariantRule>({
    {"stone", "variant", "stone granite smooth_granite diorite smooth_diorite andesite smooth_andesite"},
    {"dirt", "variant", "dirt coarse_dirt podzol"},
    {"planks log leaves *wooden_slab", "variant", kLegacyWoods},
    {"sapling", "type", kLegacyWoods},
    {"log2 leaves2", "variant", "acacia dark_oak"},
    {"log log2", "axis", "- - - - - - - - - - - - none"},
    {"leaves leaves2", "check_decay", "- - - - - - - - true"},
    {"sand", "variant", "sand red_sand"},
    {"sponge", "wet", "false true"},
    {"sandstone", "type", "sandstone chiseled_sandstone smooth_sandstone"},
    {"red_sandstone", "type", "red_sandstone chiseled_red_sandstone smooth_red_sandstone"},
    {"tallgrass", "type", "dead_bush tall_grass fern"},
    {"wool stained_* carpet concrete*", "color",
     "white orange magenta light_blue yellow lime pink gray silver cyan purple blue brown green red black"},
    {"red_flower", "type",
     "poppy blue_orchid allium houstonia red_tulip orange_tulip white_tulip pink_tulip oxeye_daisy"},
    {"*stone_slab", "variant", "stone sandstone wood_old cobblestone brick stone_brick nether_brick quartz"},
    {"double_stone_slab*", "seamless", "- - - - - - - - true"},
    {"*torch", "facing", "- east west south north up"},
    {"lever", "facing", "down_x east west south north up_z up_x down_z"},
    {"*_button skull", "facing", "down up north south west east"},
    {"monster_egg", "variant", "stone cobblestone stone_brick mossy_brick cracked_brick chiseled_brick"},
    {"stonebrick", "variant", "stonebrick mossy_stonebrick cracked_stonebrick chiseled_stonebrick"},
    {"*_mushroom_block", "variant",
     "all_inside north_west north north_east west center east south_west south south_east stem - - - all_outside "
     "all_stem"},
    {"cobblestone_wall", "variant", "cobblestone mossy_cobblestone"},
    {"anvil", "damage", "0 - - - 1 - - - 2"},
    {"quartz_block", "variant", "default chiseled lines_y lines_x lines_z"},
    {"prismarine", "variant", "prismarine prismarine_bricks dark_prismarine"},
    {"double_plant", "variant", "sunflower syringa double_grass double_fern double_rose paeonia"},
    {"cauldron", "level", "0 1 2 3"},
});

int variant_data(const BlockState& old) {
  // A button's data value counts its sides in another order than a skull's.
  constexpr std::array kButtonData{0, 5, 4, 3, 2, 1};
  int data = 0;
  for (const VariantRule& rule : kVariantRules) {
    if (!matches(rule.names, old.path())) continue;
    int place = 0;
    std::string_view rest = rule.values;
    bool found = false;
    while (!rest.empty() && !found) {
      found = take_until(rest, ' ') == old.get(rule.key);
      place += found ? 0 : 1;
    }
    if (found) data |= old.path().ends_with("_button") ? kButtonData[place] : place;
  }
  return old.path().ends_with("torch") && data == 0 ? 5 : data;
}

/// Does nothing if the current block has no such property or value.
void set_if_valid(BlockState& state, std::string_view key, std::string_view value) {
  if (check_properties({state.name, {{std::string(key), std::string(value)}}})) state.set(key, value);
}

void copy_properties(const BlockState& old, BlockState& state) {
  for (const auto& [key, value] : old.properties) {
    if (key == "half" && state.path().ends_with("_slab")) {
      state.set("type", value);
    } else if (key == "decayable") {
      set_if_valid(state, "persistent", value == "true" ? "false" : "true");
    } else if (state.path().ends_with("_wall") && matches("north east south west", key)) {
      state.set(key, value == "true" ? "low" : "none");
    } else {
      set_if_valid(state, key == "explode" ? "unstable" : key, value);
    }
  }
}

/// Handles the properties that became part of the name, and that the data value did not hold.
void rename_by_properties(const BlockState& old, BlockState& state) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kPottedNames{
      {{"rose", "poppy"},
       {"houstonia", "azure_bluet"},
       {"mushroom_red", "red_mushroom"},
       {"mushroom_brown", "brown_mushroom"}}};
  if (old.path().ends_with("_stem") && matches("north east south west", old.get("facing"))) {
    state = {"minecraft:attached_" + std::string(old.path()), {{"facing", std::string(old.get("facing"))}}};
  }
  if (old.path() != "flower_pot") return;
  std::string_view plant = old.get("contents");
  for (const auto& [was, is] : kPottedNames) plant = plant == was ? is : plant;
  if (const BlockState potted{"minecraft:potted_" + std::string(plant), {}}; is_listed(potted)) state = potted;
}

/// A structure file stores every wall without its post, but only a straight run should lack one.
void raise_post(BlockState& state) {
  const bool along_x = state.get("east") == "low";
  const bool is_straight = state.get("east") == state.get("west") && state.get("north") == state.get("south") &&
                           along_x != (state.get("north") == "low");
  if (!is_straight) state.set("up", "true");
}

/// Returns the block of this id whose state is most like `state`.
LegacyBlock nearest_block(int id, const BlockState& state) {
  const auto first = static_cast<LegacyBlock>(16 * id);
  LegacyBlock best = first;
  int best_score = -1;
  for (LegacyBlock block = first; block < first + 16; ++block) {
    const BlockState other = state_of(block);
    int score = (other.name == state.name ? 64 : 0) + (other.get("half") == state.get("half") ? 32 : 0);
    // The upper half of a door has no facing of its own.
    const bool is_upper = state.get("half") == "upper";
    for (const auto& [key, value] : state.properties) {
      score += other.get(key) == value && !(is_upper && matches("facing open", key)) ? 1 : 0;
    }
    if (score > best_score) best = block;
    best_score = std::max(best_score, score);
  }
  return best;
}

bool is_only_modern(const BlockState& state) {
  const auto has = [&](std::string_view key) { return !state.get(key).empty(); };
  if (!legacy_id_of(state.path())) return is_listed(state) || matches("sign chain", state.path());
  return has("waterlogged") || has("face") || (state.path() == "snow" && has("layers")) ||
         (state.path().ends_with("_slab") && has("type"));
}

bool is_only_legacy(const BlockState& state) {
  if (!legacy_id_of(state.path())) return false;
  if (state.path() == "grass") return !state.get("snowy").empty();
  return !state.get("variant").empty() || (!is_listed(state) && !matches("wall_sign grass_path", state.path()));
}

}  // namespace

bool has_legacy_names(std::span<const BlockState> palette, std::optional<int> data_version, bool by_default) {
  if (data_version.value_or(0) >= kFirstFlatVersion) return false;
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(palette, [&](const BlockState& state) { return state.is_vanilla() && test(state); });
  };
  return !any(is_only_modern) && (data_version || by_default || any(is_only_legacy));
}

std::optional<FlattenedBlock> FlattenedBlock::of(const BlockState& old) {
  const std::optional<int> id = old.is_vanilla() ? legacy_id_of(old.path()) : std::nullopt;
  if (!id) return std::nullopt;
  BlockState state = state_of(static_cast<LegacyBlock>(16 * *id + variant_data(old)));
  copy_properties(old, state);
  rename_by_properties(old, state);
  if (state.path().ends_with("_wall")) raise_post(state);
  const LegacyBlock block = nearest_block(*id, state);
  return FlattenedBlock{std::move(state), block};
}

BlockState FlattenedBlock::in_context(LegacyState legacy) const {
  if (legacy == block) return state;
  BlockState placed = state_of(legacy);
  const BlockState alone = state_of(block);
  if (placed.name != alone.name || matches("*_door *_skull note_block", placed.path())) return placed;
  // Keep the values that differ from the defaults, because some writers store what the game had computed.
  BlockState joined = state;
  for (const auto& [key, value] : placed.properties) {
    if (state.name == alone.name && state.get(key) == alone.get(key)) joined.set(key, value);
  }
  return joined;
}

}  // namespace cairn::minecraft
