#include <fmt/format.h>

#include <array>

#include "base/losses.hpp"
#include "formats/bedrock/java_blocks.hpp"
#include "formats/bedrock/java_data.hpp"
#include "formats/bedrock/stored_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

/// An item whose `Damage` chooses among several of Java's.
struct ItemFamily {
  std::string_view names;
  std::string_view pattern;
  std::string_view words;
};

constexpr auto kItemFamilies = std::to_array<ItemFamily>({
    {"bed", "{}_bed", kDyeWords},
    {"banner", "{}_banner",
     "black|red|green|brown|blue|purple|cyan|light_gray|gray|pink|lime|yellow|light_blue|magenta|orange|white"},
    {"skull", "{}", kSkullWords},
    {"boat", "{}_boat", "oak|spruce|birch|jungle|acacia|dark_oak|mangrove"},
    {"chest_boat", "{}_chest_boat", "oak|spruce|birch|jungle|acacia|dark_oak|mangrove"},
    {"coal", "{}coal", "|char"},
    {"bucket", "{}bucket", "|milk_|cod_|salmon_|tropical_fish_|pufferfish_|||water_||lava_|powder_snow_|axolotl_"},
    {"banner_pattern", "{}_banner_pattern", "creeper|skull|flower|mojang|field_masoned|bordure_indented|piglin|globe"},
    {"dye", "{}",
     "ink_sac|red_dye|green_dye|cocoa_beans|lapis_lazuli|purple_dye|cyan_dye|light_gray_dye|gray_dye|pink_dye|lime_dye|"
     "yellow_dye|light_blue_dye|magenta_dye|orange_dye|bone_meal|black_dye|brown_dye|blue_dye|white_dye"},
});

constexpr std::string_view kItemRenames =
    "appleenchanted=enchanted_golden_apple beetroots=beetroot carrotonastick=carrot_on_a_stick "
    "chorus_fruit_popped=popped_chorus_fruit clownfish=tropical_fish cooked_fish=cooked_cod darkoak_sign=dark_oak_sign "
    "fireball=fire_charge fireworks=firework_rocket fireworkscharge=firework_star fish=cod frame=item_frame "
    "glow_frame=glow_item_frame horsearmordiamond=diamond_horse_armor horsearmorgold=golden_horse_armor "
    "horsearmoriron=iron_horse_armor horsearmorleather=leather_horse_armor iron_chain=chain lodestone_compass=compass "
    "lodestonecompass=compass muttoncooked=cooked_mutton muttonraw=mutton netherbrick=nether_brick "
    "netherstar=nether_star sign=oak_sign speckled_melon=glistering_melon_slice totem=totem_of_undying "
    "turtle_scute=scute turtle_shell_piece=scute zombie_pigman_spawn_egg=zombified_piglin_spawn_egg empty_map=map "
    "emptymap=map map=filled_map melon=melon_slice";

constexpr std::string_view kItemsThatJavaLacks =
    "element_* hard_* *colored_torch* underwater_* agent_spawn_egg npc_spawn_egg balloon bleach board camera "
    "compound glow_stick ice_bomb medicine rapid_fertilizer sparkler allow deny border_block info_update* "
    "chemistry_table chemical_heat glowingobsidian netherreactor";

constexpr std::string_view kEnchantmentWords =
    "protection|fire_protection|feather_falling|blast_protection|projectile_protection|thorns|respiration|"
    "depth_strider|aqua_affinity|sharpness|smite|bane_of_arthropods|knockback|fire_aspect|looting|efficiency|"
    "silk_touch|unbreaking|fortune|power|punch|flame|infinity|luck_of_the_sea|lure|frost_walker|mending|binding_curse|"
    "vanishing_curse|impaling|riptide|loyalty|channeling|multishot|piercing|quick_charge|soul_speed|swift_sneak|"
    "wind_burst|density|breach|lunge";

/// Java has no potion of decay, which is the gap.
constexpr std::string_view kPotionWords =
    "water|mundane|mundane|thick|awkward|night_vision|long_night_vision|invisibility|long_invisibility|leaping|"
    "long_leaping|strong_leaping|fire_resistance|long_fire_resistance|swiftness|long_swiftness|strong_swiftness|"
    "slowness|long_slowness|water_breathing|long_water_breathing|healing|strong_healing|harming|strong_harming|poison|"
    "long_poison|strong_poison|regeneration|long_regeneration|strong_regeneration|strength|long_strength|"
    "strong_strength|weakness|long_weakness||turtle_master|long_turtle_master|strong_turtle_master|slow_falling|"
    "long_slow_falling|strong_slowness|wind_charged|weaving|oozing|infested";

constexpr std::string_view kWearingItems =
    "*_sword *_pickaxe *_axe *_shovel *_hoe *_helmet *_chestplate *_leggings *_boots *bow trident shears shield elytra "
    "fishing_rod flint_and_steel *_on_a_stick";

/// Returns the item as a block state, which for a block says which of its family it is. Before 1.6, items had numbers.
std::optional<BlockState> stored_item(const Nbt& item) {
  const std::int64_t damage = item["Damage"].integer().value_or(0);
  if (item["Block"].exists()) return stored_block(item["Block"]).value_or(block_with_data(item["Name"].text(), damage));
  if (!item["Name"].text().empty()) return block_with_data(item["Name"].text(), damage);
  const std::int64_t id = item["id"].integer().value_or(0);
  return id >= 0 && id < 256 ? std::optional(block_of_id(static_cast<std::uint8_t>(id), damage)) : std::nullopt;
}

bool is_missing_in_java(const BlockState& stored, std::int64_t damage) {
  if (!stored.is_vanilla()) return false;
  return stored.path() == "spawn_egg" ? mob_of_number(damage).empty() : matches(kItemsThatJavaLacks, stored.path());
}

std::string java_item_name(const BlockState& stored, std::int64_t damage) {
  const std::string_view path = stored.path();
  if (const ItemFamily* family = first_match(kItemFamilies, path))
    return fmt::format(fmt::runtime(family->pattern), nth_word(family->words, damage, nth_word(family->words, 0)));
  if (path == "arrow" && damage > 0) return "tipped_arrow";
  if (path == "spawn_egg") return fmt::format("{}_spawn_egg", mob_of_number(damage));
  if (path == "melon_block") return "melon";
  if (path.starts_with("record_")) return fmt::format("music_disc_{}", path.substr(path.find('_') + 1));
  if (path.ends_with("_pottery_shard")) return fmt::format("{}_sherd", path.substr(0, path.rfind('_')));
  // An item has the states of some way to place it, which Java's item does not tell apart.
  BlockState unplaced = stored;
  for (const char* key : {"hanging", "facing_direction", "torch_facing_direction", "big_dripleaf_head", "fill_level"})
    unplaced.erase(key);
  return std::string(renamed(java_block_name(unplaced), kItemRenames));
}

NbtValue java_enchantments(const Nbt& list, Losses& lost) {
  std::vector<NbtValue> all;
  for (const Nbt& each : list) {
    const std::string_view name = nth_word(kEnchantmentWords, each["id"].integer().value_or(-1));
    if (name.empty()) {
      add_loss(lost, "item_data");
      continue;
    }
    NbtValue& enchantment = all.emplace_back(NbtValue::compound());
    enchantment.set("id", java_id(name));
    enchantment.set("lvl", java_number(NbtType::int16, each["lvl"]));
  }
  return NbtValue::of_list(std::move(all));
}

NbtValue java_display(const Nbt& tag, Losses& lost) {
  NbtValue display = NbtValue::compound();
  if (const Nbt& name = tag["display"]["Name"]; name.exists()) display.set("Name", java_component(name.text(), lost));
  std::vector<NbtValue> lore;
  for (const Nbt& line : tag["display"]["Lore"]) lore.push_back(java_component(line.text(), lost));
  if (!lore.empty()) display.set("Lore", NbtValue::of_list(std::move(lore)));
  if (const auto color = tag["customColor"].integer()) display.set("color", java_int(*color & 0xFFFFFF));
  return display;
}

void add_book(NbtValue& java, const Nbt& tag, bool is_signed, Losses& lost) {
  std::vector<NbtValue> pages;
  for (const Nbt& page : tag["pages"])
    pages.push_back((is_signed ? java_component : java_string)(page["text"].text(), lost));
  java.set("pages", NbtValue::of_list(std::move(pages)));
  if (!is_signed) return;
  for (const char* key : {"title", "author"}) java.set(key, java_string(tag[key].text(), lost));
  java.set("generation", java_number(NbtType::int32, tag["generation"]));
}

/// Converts what an item's `Damage` says besides its name.
void add_damage(NbtValue& java, std::string_view name, std::int64_t damage, Losses& lost) {
  if (matches("*potion tipped_arrow", name)) {
    const std::string_view potion = nth_word(kPotionWords, damage - (name == "tipped_arrow" ? 1 : 0));
    if (potion.empty()) add_loss(lost, "item_data");
    if (!potion.empty()) java.set("Potion", java_id(potion));
  } else if (name == "goat_horn") {
    const std::string_view tune = nth_word("ponder|sing|seek|feel|admire|call|yearn|dream", damage, "ponder");
    java.set("instrument", java_id(fmt::format("{}_goat_horn", tune)));
  } else if (damage != 0 && matches(kWearingItems, name)) {
    java.set("Damage", java_int(damage));
  } else if (damage != 0 && matches("suspicious_stew ominous_bottle filled_map", name)) {
    add_loss(lost, "item_data");
  }
}

NbtValue java_item_tag(const Nbt& tag, std::string_view name, std::int64_t damage, Losses& lost) {
  NbtValue java = NbtValue::compound();
  const auto set_unless_empty = [](NbtValue& parent, std::string_view key, NbtValue value) {
    if (!value.children.empty()) parent.set(key, std::move(value));
  };
  add_damage(java, name, damage, lost);
  for (const char* key : {"Damage", "RepairCost"}) {
    if (tag[key].integer() > 0) java.set(key, java_number(NbtType::int32, tag[key]));
  }
  if (tag["Unbreakable"].integer() > 0) java.set("Unbreakable", java_byte(1));
  set_unless_empty(java, name == "enchanted_book" ? "StoredEnchantments" : "Enchantments",
                   java_enchantments(tag["ench"], lost));
  set_unless_empty(java, "display", java_display(tag, lost));
  if (tag["pages"].exists()) add_book(java, tag, name == "written_book", lost);
  if (const Nbt& trim = tag["Trim"]; trim.exists()) {
    NbtValue& made = java.set("Trim", NbtValue::compound());
    made.set("material", java_id(identifier(trim["Material"].text())));
    made.set("pattern", java_id(identifier(trim["Pattern"].text())));
  }
  if (const Nbt& flight = tag["Fireworks"]["Flight"]; flight.exists()) {
    java.set("Fireworks", NbtValue::compound()).set("Flight", java_number(NbtType::int8, flight));
    count_other_members(tag["Fireworks"], "Flight", "item_data", lost);
  }
  NbtValue held = NbtValue::compound();
  set_unless_empty(held, "Items", java_items(tag["Items"], lost));
  set_unless_empty(held, "Patterns", java_patterns(tag));
  if (tag["Base"].exists()) held.set("Base", java_int(15 - (tag["Base"].integer().value_or(0) & 15)));
  set_unless_empty(java, "BlockEntityTag", std::move(held));
  count_other_members(tag,
                      "Damage RepairCost Unbreakable ench display customColor pages title author generation xuid Trim "
                      "Fireworks Items Patterns Type Base wasJustBrewed",
                      "item_data", lost);
  return java;
}

}  // namespace

NbtValue java_item(const Nbt& item, Losses& lost) {
  const std::optional<BlockState> stored = stored_item(item);
  if (item["Count"].integer().value_or(0) <= 0 || (stored && stored->is_air())) return {};
  const std::int64_t damage = static_cast<std::int16_t>(item["Damage"].integer().value_or(0));
  if (!stored || is_missing_in_java(*stored, damage)) {
    add_loss(lost, "items");
    return {};
  }
  const std::string name = java_item_name(*stored, damage);
  NbtValue java = NbtValue::compound();
  java.set("id", stored->is_vanilla() ? java_id(name) : NbtValue::of_text(stored->name));
  java.set("Count", java_number(NbtType::int8, item["Count"]));
  if (NbtValue tag = java_item_tag(item["tag"], name, damage, lost); !tag.children.empty())
    java.set("tag", std::move(tag));
  count_other_members(item, "Name id Count Damage Slot Block WasPickedUp ItemIdentifier tag", "item_data", lost);
  return java;
}

NbtValue java_items(const Nbt& items, Losses& lost, std::string_view slots) {
  std::vector<NbtValue> all;
  std::int64_t place = 0;
  for (const Nbt& item : items) {
    // Shelves list every slot in order, without numbers.
    std::int64_t slot = item["Slot"].integer().value_or(place);
    ++place;
    if (const std::string_view moved = nth_word(slots, slot); !moved.empty()) slot = moved[0] - '0';
    NbtValue java = java_item(item, lost);
    if (!java.exists()) continue;
    java.set("Slot", java_byte(slot));
    all.push_back(std::move(java));
  }
  return NbtValue::of_list(std::move(all));
}

}  // namespace cairn::bedrock
