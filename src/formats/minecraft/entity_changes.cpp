// Changes to paintings, item frames, armour stands, mobs and vehicles.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

constexpr std::string_view kAttributeSpellings =
    "generic.maxHealth=generic.max_health generic.followRange=generic.follow_range "
    "generic.knockbackResistance=generic.knockback_resistance generic.movementSpeed=generic.movement_speed "
    "generic.flyingSpeed=generic.flying_speed generic.attackDamage=generic.attack_damage "
    "generic.attackKnockback=generic.attack_knockback generic.attackSpeed=generic.attack_speed "
    "generic.armorToughness=generic.armor_toughness zombie.spawnReinforcements=zombie.spawn_reinforcements "
    "horse.jumpStrength=horse.jump_strength";

/// Renames the attributes that `pairs` has. Names have a namespace from 1.16 on.
void rename_attributes(std::span<NbtValue> attributes, std::string_view key, std::string_view pairs, const Step& step) {
  for (NbtValue& attribute : attributes) {
    const std::string given(bare_id(attribute[key].text));
    const std::string_view name = paired_word(pairs, given, step.is_upgrade()).value_or(given);
    if (!name.empty()) attribute.set(key, step.to >= 2523 ? id_tag(name) : text_tag(name));
  }
}

void convert_attribute_keys(NbtValue& entity, const Step& step) {
  for (NbtValue& attribute : compounds_at(entity, step.is_upgrade() ? "Attributes" : "attributes")) {
    // A modifier was known by a UUID and is now known by a name. The game's own are small random bonuses.
    for (const NbtValue& modifier : attribute.take(step.is_upgrade() ? "Modifiers" : "modifiers").children) {
      if (!matches("Random* minecraft:*", modifier[step.is_upgrade() ? "Name" : "id"].text)) step.lose();
    }
    move_tags(attribute, "Name=id Base=base", step);
  }
  move_tags(entity, "Attributes=attributes", step);
}

void convert_attribute_prefixes(NbtValue& entity, const Step& step) {
  for (NbtValue& attribute : compounds_at(entity, "attributes")) {
    const std::string name(bare_id(attribute["id"].text));
    if (name.find(':') != std::string::npos) continue;
    const char* prefix = name == "spawn_reinforcements" ? "zombie." : "generic.";
    attribute.set("id",
                  id_tag(step.is_upgrade() ? name.substr(name.find('.') + 1) : fmt::format("{}{}", prefix, name)));
  }
}

/// Before 1.14 a villager had a number for its profession, and one for its career within that.
void convert_profession(NbtValue& villager, const Step& step) {
  constexpr auto kCareers =
      std::to_array<std::string_view>({"farmer fisherman shepherd fletcher", "librarian cartographer", "cleric",
                                       "armorer weaponsmith toolsmith", "butcher leatherworker", "nitwit"});
  if (step.is_upgrade()) {
    const NbtValue profession = villager.take("Profession");
    if (!profession.exists()) return;
    const std::string_view careers =
        kCareers[std::clamp<std::int64_t>(profession.integer, 0, std::ssize(kCareers) - 1)];
    const std::string_view career =
        word_at(careers, std::clamp<std::int64_t>(villager.take("Career").integer, 1, 4) - 1);
    put_at(villager, "VillagerData>type", id_tag("plains"));
    put_at(villager, "VillagerData>profession", id_tag(career.empty() ? word_at(careers, 0) : career));
    put_at(villager, "VillagerData>level",
           int_tag(std::clamp<std::int64_t>(villager.take("CareerLevel").integer, 1, 5)));
    // With no experience, it would give up its trades for want of a workstation.
    villager.set("Xp", int_tag(1));
    return;
  }
  const NbtValue data = villager.take("VillagerData");
  for (int profession = 0; profession < std::ssize(kCareers); ++profession) {
    const auto career = word_number(kCareers[profession], bare_id(data["profession"].text));
    if (!career) continue;
    villager.set("Profession", int_tag(profession));
    villager.set("Career", int_tag(*career + 1));
    put_at(villager, "CareerLevel", data["level"]);
    return;
  }
  step.lose(data);
}

void convert_variant(NbtValue& entity, std::string_view key, std::string_view names, const Step& step) {
  const NbtValue given = entity.take(step.is_upgrade() ? key : "variant");
  if (!given.exists()) return;
  const std::string_view name = word_at(names, given.integer);
  const auto number = word_number(names, bare_id(given.text));
  if (step.is_upgrade() ? name.empty() : !number) {
    step.lose();
    return;
  }
  entity.set(step.is_upgrade() ? "variant" : key, number ? int_tag(*number) : id_tag(name));
}

/// Each wood's boat is an entity of its own from 1.21.2.
void convert_boat(NbtValue& boat, const Step& step) {
  const std::string_view chest = step.is("*chest_*") ? "chest_" : "";
  if (step.is_upgrade()) {
    const std::string wood = boat.take("Type").text;
    boat.set("id",
             id_tag(fmt::format("{}_{}{}", wood.empty() ? "oak" : wood, chest, wood == "bamboo" ? "raft" : "boat")));
    return;
  }
  const std::size_t suffix = chest.size() + std::string_view("_boat").size();
  boat.set("Type", text_tag(step.id.substr(0, step.id.size() - std::min(suffix, step.id.size()))));
  boat.set("id", id_tag(fmt::format("{}boat", chest)));
}

/// Converts between a list with an entry for each slot, and members of the compound `group`.
void convert_slots(NbtValue& entity, std::string_view list, std::string_view slots, std::string_view group,
                   const NbtValue& usual, const Step& step) {
  std::vector<NbtValue> entries = entity.take(list).children;
  bool has_any = false;
  for (std::size_t i = 0; !slots.empty(); ++i) {
    const std::string path = fmt::format("{}>{}", group, take_until(slots, ' '));
    if (step.is_upgrade()) {
      if (i < entries.size() && entries[i] != usual) put_at(entity, path, std::move(entries[i]));
      continue;
    }
    NbtValue entry = take_at(entity, path);
    has_any |= entry.exists();
    entries.push_back(entry.exists() ? std::move(entry) : NbtValue(usual));
  }
  if (has_any) entity.set(list, NbtValue::of_list(std::move(entries)));
}

void convert_equipment(NbtValue& entity, const Step& step) {
  const NbtValue usual_chance = NbtValue::of_real(NbtType::float32, static_cast<double>(0.085f));
  convert_slots(entity, "ArmorItems", "feet legs chest head", "equipment", NbtValue::compound(), step);
  convert_slots(entity, "HandItems", "mainhand offhand", "equipment", NbtValue::compound(), step);
  convert_slots(entity, "ArmorDropChances", "feet legs chest head", "drop_chances", usual_chance, step);
  convert_slots(entity, "HandDropChances", "mainhand offhand", "drop_chances", usual_chance, step);
  if (step.is("pig strider")) {
    if (step.is_upgrade() && entity.take("Saddle").integer != 0) put_at(entity, "SaddleItem>id", id_tag("saddle"));
    if (!step.is_upgrade()) entity.set("Saddle", byte_tag(take_at(entity, "equipment>saddle").exists() ? 1 : 0));
  }
  move_tags(entity,
            "body_armor_item=equipment>body SaddleItem=equipment>saddle body_armor_drop_chance=drop_chances>body",
            step);
  if (!step.is_upgrade()) entity.take("drop_chances");
}

void convert_fall_distance(NbtValue& entity, const Step& step) {
  const NbtValue distance = entity.take(step.is_upgrade() ? "FallDistance" : "fall_distance");
  if (!distance.exists()) return;
  entity.set(step.is_upgrade() ? "fall_distance" : "FallDistance",
             NbtValue::of_real(step.is_upgrade() ? NbtType::float64 : NbtType::float32, distance.real));
}

/// Converts between three tags whose names are `prefix` and an axis, and one array.
void convert_cell(NbtValue& entity, std::string_view prefix, std::string_view newer, const Step& step) {
  std::vector<std::int64_t> cell = entity.take(newer).elements;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string key = fmt::format("{}{}", prefix, "XYZ"[axis]);
    if (step.is_upgrade() && entity[key].exists()) cell.push_back(entity.take(key).integer);
    if (!step.is_upgrade() && cell.size() == 3) entity.set(key, int_tag(cell[axis]));
  }
  if (step.is_upgrade() && cell.size() == 3) entity.set(newer, NbtValue::of_array(NbtType::int_array, std::move(cell)));
}

void convert_cells(NbtValue& entity, const Step& step) {
  convert_cell(entity, "Sleeping", "sleeping_pos", step);
  if (step.is("*item_frame painting leash_knot")) convert_cell(entity, "Tile", "block_pos", step);
  if (step.is("turtle")) convert_cell(entity, "HomePos", "home_pos", step);
  if (step.is("turtle")) move_tags(entity, "HasEgg=has_egg", step);
  if (step.is("phantom")) convert_cell(entity, "A", "anchor_pos", step);
  if (step.is("phantom")) move_tags(entity, "Size=size", step);
  if (step.is("vex")) convert_cell(entity, "Bound", "bound_pos", step);
  if (step.is("vex")) move_tags(entity, "LifeTicks=life_ticks", step);
}

/// A pack animal's chest counted its slots from 2 until 1.20.5.
void convert_pack_slots(NbtValue& animal, const Step& step) {
  for (NbtValue& item : compounds_at(animal, "Items"))
    item.set("Slot", byte_tag(item["Slot"].integer % 256 + (step.is_upgrade() ? -2 : 2)));
}

/// These mobs came in one kind only before 1.21.5, and wolves before 1.20.5.
void convert_mob_variant(NbtValue& mob, const Step& step) {
  if (step.is_upgrade()) return;
  if (const NbtValue variant = mob.take("variant"); !matches("temperate pale", bare_id(variant.text)))
    step.lose(variant);
}

constexpr Holder kInEntity = Holder::entity;

constexpr auto kEntityChanges = std::to_array<Change>({
    {1904, kInEntity, "ocelot",
     [](NbtValue& nbt, const Step& step) {
       if (step.is_upgrade() && nbt["CatType"].integer > 0) nbt.set("id", id_tag("cat"));
     }},
    {1918, kInEntity, "*villager", convert_profession},
    {2523, kInEntity, "",
     [](NbtValue& nbt, const Step& step) {
       rename_attributes(compounds_at(nbt, "Attributes"), "Name", kAttributeSpellings, step);
     }},
    {2523, Holder::item, "",
     [](NbtValue& nbt, const Step& step) {
       rename_attributes(compounds_at(nbt, "tag>AttributeModifiers"), "AttributeName", kAttributeSpellings, step);
     }},
    {2524, kInEntity, "item_frame",
     [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "", "Invisible Fixed", step); }},
    {3086, kInEntity, "cat",
     [](NbtValue& nbt, const Step& step) {
       convert_variant(nbt, "CatType",
                       "tabby black red siamese british_shorthair calico persian ragdoll white jellie all_black", step);
     }},
    {3090, kInEntity, "painting",
     [](NbtValue& nbt, const Step& step) { move_tags(nbt, "Motive=variant Facing=facing", step); }},
    {3683, kInEntity, "tnt", [](NbtValue& nbt, const Step& step) { move_tags(nbt, "Fuse=fuse", step); }},
    {3685, kInEntity, "trident", [](NbtValue& nbt, const Step& step) { move_tags(nbt, "Trident=item", step); }},
    {3808, kInEntity, "horse",
     [](NbtValue& nbt, const Step& step) { move_tags(nbt, "ArmorItem=body_armor_item", step); }},
    {3808, kInEntity, "*llama",
     [](NbtValue& nbt, const Step& step) { move_tags(nbt, "DecorItem=body_armor_item", step); }},
    {3808, kInEntity, "wolf", [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "", "body_armor_item", step); }},
    {3809, kInEntity, "*llama mule donkey", convert_pack_slots},
    {3814, kInEntity, "",
     [](NbtValue& nbt, const Step& step) {
       rename_attributes(compounds_at(nbt, "Attributes"), "Name", "horse.jump_strength=generic.jump_strength", step);
     }},
    {kComponentsVersion, kInEntity, "wolf", convert_mob_variant},
    {kComponentsVersion, kInEntity, "arrow area_effect_cloud",
     [](NbtValue& nbt, const Step& step) {
       lose_tags(nbt, "Potion custom_potion_effects effects Particle", "potion_contents Particle", step);
     }},
    {3945, kInEntity, "", convert_attribute_keys},
    {4055, kInEntity, "", convert_attribute_prefixes},
    {4067, kInEntity, "*boat *_raft", convert_boat},
    {4173, kInEntity, "tnt_minecart", [](NbtValue& nbt, const Step& step) { move_tags(nbt, "TNTFuse=fuse", step); }},
    {4298, kInEntity, "pig cow chicken", convert_mob_variant},
    {4301, kInEntity, "", convert_equipment},
    {4303, kInEntity, "", convert_fall_distance},
    {4314, kInEntity, "", convert_cells},
});

}  // namespace

std::span<const Change> entity_changes() { return kEntityChanges; }

}  // namespace cairn::minecraft::layout
