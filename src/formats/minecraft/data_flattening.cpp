// Upgrades items, block entities and entities from any version before 1.13. Files of that time seldom state their
// version, so each rule goes by the tags that are present.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

struct NumericItem {
  int id;
  std::string_view old_name;
  std::string_view variants;  ///< Its names in 1.13, each after its damage value.
};

const std::initializer_list<NumericItem> numeric_items{
#include "formats/minecraft/numeric_items.inc"
};

constexpr std::string_view kEnchantmentNumbers =
    "0=protection 1=fire_protection 2=feather_falling 3=blast_protection 4=projectile_protection 5=respiration "
    "6=aqua_affinity 7=thorns 8=depth_strider 9=frost_walker 10=binding_curse 16=sharpness 17=smite "
    "18=bane_of_arthropods 19=knockback 20=fire_aspect 21=looting 22=sweeping 32=efficiency 33=silk_touch "
    "34=unbreaking 35=fortune 48=power 49=punch 50=flame 51=infinity 61=luck_of_the_sea 62=lure 70=mending "
    "71=vanishing_curse";

/// The ids before 1.13 that are not just today's in another case.
constexpr std::string_view kOldEntityIds =
    "xp_orb=experience_orb x_p_orb=experience_orb xp_bottle=experience_bottle thrown_exp_bottle=experience_bottle "
    "eye_of_ender_signal=eye_of_ender ender_crystal=end_crystal fireworks_rocket=firework_rocket "
    "fireworks_rocket_entity=firework_rocket commandblock_minecart=command_block_minecart "
    "minecart_command_block=command_block_minecart minecart_rideable=minecart minecart_chest=chest_minecart "
    "minecart_furnace=furnace_minecart minecart_t_n_t=tnt_minecart minecart_hopper=hopper_minecart "
    "minecart_spawner=spawner_minecart snowman=snow_golem snow_man=snow_golem villager_golem=iron_golem "
    "evocation_fangs=evoker_fangs evocation_illager=evoker vindication_illager=vindicator illusion_illager=illusioner "
    "primed_tnt=tnt falling_sand=falling_block thrown_egg=egg thrown_enderpearl=ender_pearl thrown_potion=potion "
    "pig_zombie=zombie_pigman lava_slime=magma_cube wither_boss=wither mushroom_cow=mooshroom ozelot=ocelot "
    "entity_horse=horse tipped_arrow=arrow";

/// The mobs that had spawn eggs, by their damage values before 1.9.
constexpr std::string_view kSpawnEggNumbers =
    "50=creeper 51=skeleton 52=spider 54=zombie 55=slime 56=ghast 57=zombie_pigman 58=enderman 59=cave_spider "
    "60=silverfish 61=blaze 62=magma_cube 65=bat 66=witch 67=endermite 68=guardian 90=pig 91=sheep 92=cow 93=chicken "
    "94=squid 95=wolf 96=mooshroom 98=ocelot 100=horse 101=rabbit 120=villager";

std::string snake_case_of(std::string_view name) {
  std::string made;
  for (const char letter : name) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && !made.empty()) made += '_';
    made += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return made;
}

std::string flat_entity_id(std::string_view old) {
  const std::string name = snake_case_of(bare_id(old));
  return std::string(paired_word(kOldEntityIds, name, true).value_or(name));
}

void flatten_name(NbtValue& nbt, std::string_view path) {
  const std::string name = take_at(nbt, path).text;
  if (!name.empty()) put_at(nbt, path, json_of_plain_text(name));
}

void flatten_enchantments(NbtValue& item, std::string_view from, std::string_view to, const Step& step) {
  NbtValue made = NbtValue::of_list({});
  for (NbtValue& each : take_at(item, from).children) {
    const auto name = paired_word(kEnchantmentNumbers, std::to_string(each["id"].integer), true);
    if (!name) step.lose();
    if (name && each["id"].type != NbtType::string) put_at(each, "id", id_tag(*name));
    if (name) made.children.push_back(std::move(each));
  }
  if (!made.children.empty()) put_at(item, to, std::move(made));
}

/// Before 1.9 a potion's damage value held its effect and three flags.
void flatten_potion(NbtValue& item, std::int64_t damage) {
  constexpr std::string_view kEffects =
      "- regeneration swiftness fire_resistance poison healing night_vision - weakness strength slowness leaping "
      "harming water_breathing invisibility -";
  if (item["tag"]["Potion"].exists()) return;
  if ((damage & 0x4000) != 0) item.set("id", id_tag("splash_potion"));
  std::string_view effect = word_at(kEffects, damage & 15);
  const bool is_strong =
      (damage & 32) != 0 && matches("regeneration swiftness poison healing strength leaping harming", effect);
  const bool is_long = (damage & 64) != 0 && !matches("- healing harming", effect);
  if (effect == "-")
    effect = damage % 16 == 0 && damage >= 0 && damage <= 32 ? word_at("water awkward thick", damage / 16) : "mundane";
  const std::string_view lasting = is_long ? "long_" : "";
  put_at(item, "tag>Potion", id_tag(fmt::format("{}{}", is_strong ? "strong_" : lasting, effect)));
}

void flatten_spawn_egg(NbtValue& item, std::int64_t damage, const Step& step) {
  std::string mob = flat_entity_id(take_at(item, "tag>EntityTag>id").text);
  if (mob.empty()) mob = paired_word(kSpawnEggNumbers, std::to_string(damage), true).value_or("");
  if (mob.empty() || mob.find(':') != std::string::npos) {
    step.drop(item);
    return;
  }
  item.set("id", id_tag(fmt::format("{}_spawn_egg", mob)));
}

const NumericItem* numeric_item_of(const NbtValue& id) {
  const std::span<const NumericItem> all = numeric_items;
  const auto found = id.type == NbtType::string ? std::ranges::find(all, bare_id(id.text), &NumericItem::old_name)
                                                : std::ranges::find(all, id.integer, &NumericItem::id);
  return found != all.end() ? &*found : nullptr;
}

/// A damage value that names no variant gives the first.
std::string_view variant_of(const NumericItem& item, std::int64_t damage) {
  std::string_view chosen;
  for (std::string_view rest = item.variants; !rest.empty();) {
    std::string_view variant = take_until(rest, ' ');
    if (take_until(variant, ':') == std::to_string(damage) || chosen.empty()) chosen = variant;
  }
  return chosen;
}

void flatten_item(NbtValue& item, const Step& step) {
  constexpr int kFirstItemOfNoBlock = 256;
  // Some converters write today's items under an old version.
  if (item["id"].type == NbtType::string && !item["Damage"].exists()) return;
  const NumericItem* known = numeric_item_of(item["id"]);
  if (known == nullptr && item["id"].type != NbtType::string) {
    step.drop(item);
    return;
  }
  const std::int64_t damage = item.take("Damage").integer;
  const std::string_view name = known != nullptr ? variant_of(*known, damage) : "";
  if (known != nullptr) item.set("id", id_tag(name));
  flatten_name(item, "tag>display>Name");
  flatten_enchantments(item, "tag>ench", "tag>Enchantments", step);
  flatten_enchantments(item, "tag>StoredEnchantments", "tag>StoredEnchantments", step);
  if (name == "potion") {
    flatten_potion(item, damage);
    return;
  }
  if (name == "pig_spawn_egg") {
    flatten_spawn_egg(item, damage, step);
    return;
  }
  if (name == "filled_map") {
    put_at(item, "tag>map", int_tag(damage));
    return;
  }
  if (NbtValue* base = find_at(item, "tag>BlockEntityTag>Base")) {
    const std::int64_t color = 15 - (base->integer & 15);
    base->integer = color;
    if (name.ends_with("_banner")) item.set("id", id_tag(fmt::format("{}_banner", word_at(kDyeList, color))));
  }
  if (NbtValue* pages = find_at(item, "tag>pages"); pages != nullptr && name == "written_book") {
    for (NbtValue& page : pages->children) page = json_of_lenient_text(page.text);
  }
  const bool wears =
      known == nullptr || (known->id >= kFirstItemOfNoBlock && known->variants.find(' ') == std::string_view::npos);
  if (wears && damage != 0) put_at(item, "tag>Damage", int_tag(damage));
}

void flatten_spawner(NbtValue& spawner) {
  put_at(spawner, "SpawnData>id", spawner.take("EntityId"));
  for (NbtValue& potential : compounds_at(spawner, "SpawnPotentials")) {
    put_at(potential, "Entity", potential.take("Properties"));
    put_at(potential, "Entity>id", potential.take("Type"));
  }
}

void flatten_block_entity(NbtValue& nbt, const Step& step) {
  flatten_name(nbt, "CustomName");
  for (int line = 1; line <= 4 && step.is("sign"); ++line) {
    const std::string key = fmt::format("Text{}", line);
    nbt.set(key, json_of_lenient_text(nbt[key].text));
  }
  // Banners counted the dyes backwards.
  for (NbtValue& layer : compounds_at(nbt, "Patterns")) layer.set("Color", int_tag(15 - (layer["Color"].integer & 15)));
  if (const std::string owner = nbt.take("ExtraType").text; !owner.empty() && !nbt["Owner"].exists())
    put_at(nbt, "Owner>Name", text_tag(owner));
  if (const NbtValue disc = nbt.take("Record"); disc.integer > 0 && !nbt["RecordItem"].exists()) {
    put_at(nbt, "RecordItem>id", disc);
    put_at(nbt, "RecordItem>Count", byte_tag(1));
  }
  if (step.is("mob_spawner")) flatten_spawner(nbt);
  // The block's state has these now.
  for (const char* key : {"SkullType", "Rot", "color"}) nbt.take(key);
  lose_tags(nbt, "blockId blockData", "", step);
}

/// Before 1.11 these mobs were variants of one entity.
std::string split_mob(NbtValue& mob, std::string id) {
  const auto variant = [&](const char* key, std::string_view names) {
    const std::string_view name = word_at(names, mob.take(key).integer);
    return name.empty() ? id : std::string(name);
  };
  if (id == "horse") return variant("Type", "horse donkey mule zombie_horse skeleton_horse");
  if (id == "skeleton") return variant("SkeletonType", "skeleton wither_skeleton stray");
  if (id == "guardian") return variant("Elder", "guardian elder_guardian");
  if (id == "minecart") return variant("Type", "minecart chest_minecart furnace_minecart");
  if (id != "zombie") return id;
  const std::int64_t type = mob.take("ZombieType").integer;
  if (type == 6) return "husk";
  return mob.take("IsVillager").integer != 0 || type > 0 ? "zombie_villager" : id;
}

void flatten_hanging(NbtValue& entity, bool is_frame) {
  constexpr auto kSixFacings = std::to_array({3, 4, 2, 5});
  const NbtValue direction = entity.take("Direction");
  const NbtValue oldest = entity.take("Dir");
  std::int64_t facing = entity["Facing"].integer;
  if (!entity["Facing"].exists()) {
    // `Dir` counts from north through west, and the others from south through west.
    facing = direction.exists() ? direction.integer : 2 - (oldest.integer & 3);
    // An item turned in four steps until 1.8.
    if (is_frame) entity.set("ItemRotation", byte_tag((entity["ItemRotation"].integer & 3) * 2));
  }
  entity.set("Facing", byte_tag(is_frame ? kSixFacings[facing & 3] : facing & 3));
  for (const char* key : {"TileX", "TileY", "TileZ"}) entity.set(key, int_tag(entity[key].integer));
  if (!is_frame) entity.set("Motive", id_tag(snake_case_of(entity["Motive"].text)));
}

/// Before 1.9 one list had the hand's slot and then the armour's.
void split_slots(NbtValue& mob, std::string_view key, std::string_view hands, std::string_view armor,
                 const NbtValue& off_hand) {
  std::vector<NbtValue> slots = mob.take(key).children;
  if (slots.size() != 5) return;
  mob.set(hands, NbtValue::of_list({slots[0], off_hand}));
  mob.set(armor, NbtValue::of_list({slots.begin() + 1, slots.end()}));
}

void flatten_entity(NbtValue& entity, const Step& step) {
  // A mod's entity had an id such as "Mod.Name".
  if (step.id.find('.') != std::string::npos) return;
  const std::string id = split_mob(entity, flat_entity_id(step.id));
  if (entity["id"].exists()) entity.set("id", id_tag(id));
  flatten_name(entity, "CustomName");
  if (matches("painting item_frame", id)) flatten_hanging(entity, id == "item_frame");
  if (id == "spawner_minecart") flatten_spawner(entity);
  split_slots(entity, "Equipment", "HandItems", "ArmorItems", NbtValue::compound());
  split_slots(entity, "DropChances", "HandDropChances", "ArmorDropChances", NbtValue::of_real(NbtType::float32, 0));
  put_at(entity, "Health", entity.take("HealF"));
  lose_tags(entity, "Riding carried DisplayTile Block TileID", "", step);
}

}  // namespace

void flatten(NbtValue& nbt, const Step& step) {
  switch (step.holder) {
    case Holder::item: flatten_item(nbt, step); break;
    case Holder::block_entity: flatten_block_entity(nbt, step); break;
    case Holder::entity: flatten_entity(nbt, step); break;
  }
}

}  // namespace cairn::minecraft::layout
