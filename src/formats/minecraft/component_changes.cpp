// An item's data, which was a `tag` until 1.20.5, and is `components` from then on.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/minecraft/data_translation.hpp"
#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

// While an item is converted, it has both a `tag` and `c`, which holds its components without their namespace.

/// Data that moved, and kept its form.
constexpr std::string_view kMovedToComponents =
    "tag>Damage=c>damage tag>RepairCost=c>repair_cost tag>CustomModelData=c>custom_model_data tag>map=c>map_id "
    "tag>Trim=c>trim tag>instrument=c>instrument tag>Recipes=c>recipes tag>BlockStateTag=c>block_state "
    "tag>EntityTag=c>entity_data tag>Items=c>bundle_contents tag>ChargedProjectiles=c>charged_projectiles "
    "tag>effects=c>suspicious_stew_effects tag>display>Name=c>custom_name tag>display>Lore=c>lore "
    "tag>display>MapColor=c>map_color tag>display>color=c>dyed_color>rgb tag>Potion=c>potion_contents>potion "
    "tag>CustomPotionColor=c>potion_contents>custom_color tag>custom_potion_effects=c>potion_contents>custom_effects "
    "tag>Fireworks>Flight=c>fireworks>flight_duration tag>Fireworks>Explosions=c>fireworks>explosions "
    "tag>Explosion=c>firework_explosion tag>BlockEntityTag>LootTable=c>container_loot>loot_table "
    "tag>BlockEntityTag>LootTableSeed=c>container_loot>seed tag>BlockEntityTag>sherds=c>pot_decorations "
    "tag>BlockEntityTag>Lock=c>lock tag>BlockEntityTag>note_block_sound=c>note_block_sound";

/// The game's own tags that have no conversion. Any other tag is a player's or a mod's, and becomes custom data.
constexpr std::string_view kUnconvertedTags =
    "tag>AttributeModifiers tag>CanDestroy tag>CanPlaceOn tag>HideFlags tag>Decorations tag>LodestonePos "
    "tag>LodestoneDimension tag>LodestoneTracked tag>BucketVariantTag tag>Variant tag>DebugProperty tag>display";

void convert_enchantments(NbtValue& item, std::string_view older, std::string_view newer, const Step& step) {
  if (step.is_upgrade()) {
    for (const NbtValue& each : take_at(item, older).children) {
      const std::string_view name = bare_id(each["id"].text);
      if (name.empty()) continue;
      const std::string id = id_tag(name == "sweeping" ? "sweeping_edge" : name).text;
      put_at(item, fmt::format("{}>levels>{}", newer, id),
             int_tag(std::clamp<std::int64_t>(each["lvl"].integer, 1, 255)));
    }
    return;
  }
  const NbtValue component = take_at(item, newer);
  NbtValue list = NbtValue::of_list({});
  for (const NbtValue& level : (component["levels"].exists() ? component["levels"] : component).children) {
    NbtValue& each = list.children.emplace_back(NbtValue::compound());
    each.set("id", id_tag(bare_id(level.name) == "sweeping_edge" ? "sweeping" : level.name));
    each.set("lvl", NbtValue::of_integer(NbtType::int16, level.integer));
  }
  if (!list.children.empty()) put_at(item, older, std::move(list));
}

void convert_explosion(NbtValue& explosion, const Step& step) {
  constexpr std::string_view kShapes = "small_ball large_ball star creeper burst";
  if (explosion.type != NbtType::compound) return;
  move_tags(explosion, "Colors=colors FadeColors=fade_colors Trail=has_trail Flicker=has_twinkle", step);
  if (step.is_upgrade()) {
    explosion.set("shape", text_tag(word_at(kShapes, std::clamp<std::int64_t>(explosion.take("Type").integer, 0, 4))));
  } else {
    explosion.set("Type", byte_tag(word_number(kShapes, explosion.take("shape").text).value_or(0)));
  }
}

/// Each page and title is now a compound, with room for a filtered form.
void convert_book(NbtValue& item, const Step& step) {
  const std::string content = fmt::format("c>{}_content", step.id);
  move_tags(item,
            fmt::format("tag>pages={0}>pages tag>title={0}>title>raw tag>author={0}>author "
                        "tag>generation={0}>generation tag>resolved={0}>resolved",
                        content),
            step);
  take_at(item, "tag>filtered_pages");
  take_at(item, "tag>filtered_title");
  NbtValue* pages = find_at(item, step.is_upgrade() ? fmt::format("{}>pages", content) : "tag>pages");
  if (pages == nullptr) return;
  for (NbtValue& page : pages->children) {
    NbtValue text = text_tag(page.type == NbtType::compound ? page["raw"].text : page.text);
    if (step.is("written_book")) text = json_of_lenient_text(text.text);
    page = step.is_upgrade() ? NbtValue::compound() : text;
    put_at(page, "raw", std::move(text));
  }
}

/// The items in a shulker box or a copied chest.
void convert_container(NbtValue& item, const Step& step) {
  move_tags(item, "tag>BlockEntityTag>Items=c>container", step);
  for (NbtValue& entry : compounds_at(item, step.is_upgrade() ? "c>container" : "tag>BlockEntityTag>Items")) {
    if (step.is_upgrade()) {
      NbtValue inner = std::exchange(entry, NbtValue::compound());
      entry.set("slot", int_tag(inner.take("Slot").integer & 255));
      entry.set("item", std::move(inner));
    } else {
      const NbtValue slot = byte_tag(entry["slot"].integer);
      entry = entry.take("item");
      put_at(entry, "Slot", slot);
    }
  }
}

void convert_decorations(NbtValue& item, const Step& step) {
  if (step.is_upgrade()) {
    // The block entity's own change has converted its patterns and bees.
    move_tags(item, "tag>BlockEntityTag>patterns=c>banner_patterns tag>BlockEntityTag>bees=c>bees", step);
    put_at(item, "c>profile", converted_profile(take_at(item, "tag>SkullOwner"), step));
    const NbtValue base = take_at(item, "tag>BlockEntityTag>Base");
    if (base.exists() && step.is("shield"))
      put_at(item, "c>base_color", text_tag(word_at(kDyeList, base.integer & 15)));
    return;
  }
  put_at(item, "tag>BlockEntityTag>Patterns", converted_patterns(take_at(item, "c>banner_patterns"), step));
  put_at(item, "tag>SkullOwner", converted_profile(take_at(item, "c>profile"), step));
  if (const auto base = word_number(kDyeList, take_at(item, "c>base_color").text))
    put_at(item, "tag>BlockEntityTag>Base", int_tag(*base));
}

void convert_shared_data(NbtValue& item, const Step& step) {
  for (NbtValue& explosion :
       compounds_at(item, step.is_upgrade() ? "tag>Fireworks>Explosions" : "c>fireworks>explosions"))
    convert_explosion(explosion, step);
  if (NbtValue* explosion = find_at(item, step.is_upgrade() ? "tag>Explosion" : "c>firework_explosion"))
    convert_explosion(*explosion, step);
  move_tags(item, kMovedToComponents, step);
  convert_enchantments(item, "tag>Enchantments", "c>enchantments", step);
  convert_enchantments(item, "tag>StoredEnchantments", "c>stored_enchantments", step);
  if (step.is("writable_book written_book")) convert_book(item, step);
  convert_container(item, step);
  convert_decorations(item, step);
}

/// Components need the id of what they hold, which a tag could leave out.
void add_missing_ids(NbtValue& item, const Step& step) {
  NbtValue data = take_at(item, "tag>BlockEntityTag");
  if (data.children.size() > (data["id"].exists() ? 1U : 0U)) {
    const auto blank = blank_block_entity({id_tag(step.id).text, {}}, step.to);
    if (blank && !data["id"].exists()) put_at(data, "id", (*blank)["id"]);
    data["id"].exists() ? put_at(item, "c>block_entity_data", std::move(data)) : step.lose();
  }
  NbtValue* entity = find_at(item, "c>entity_data");
  if (entity != nullptr && !(*entity)["id"].exists())
    put_at(*entity, "id", id_tag(step.id.substr(0, step.id.find("_spawn_egg"))));
}

void upgrade_to_components(NbtValue& item, const Step& step) {
  if (!item["Count"].exists() && item["count"].exists()) return;
  const NbtValue count = item.take("Count");
  // An empty stack may not be stored any more.
  if (step.is("air") || (count.exists() && count.integer <= 0)) {
    item.children.clear();
    return;
  }
  constexpr std::int64_t kLargestStack = 99;
  if (count.integer > kLargestStack) step.lose();
  item.set("count", int_tag(std::clamp<std::int64_t>(count.integer, 1, kLargestStack)));
  for (const char* path : {"tag>Damage", "tag>RepairCost"}) {
    if (const NbtValue* number = find_at(item, path); number != nullptr && number->integer <= 0) take_at(item, path);
  }
  take_at(item, "tag>Charged");
  if (take_at(item, "tag>Unbreakable").integer != 0) put_at(item, "c>unbreakable", NbtValue::compound());
  convert_shared_data(item, step);
  add_missing_ids(item, step);
  lose_tags(item, kUnconvertedTags, "", step);
  if (NbtValue rest = item.take("tag"); !rest.children.empty()) put_at(item, "c>custom_data", std::move(rest));
  for (NbtValue& component : item.take("c").children)
    put_at(item, fmt::format("components>minecraft:{}", component.name), component);
}

void downgrade_to_tag(NbtValue& item, const Step& step) {
  const NbtValue count = item.take("count");
  if (!item["Count"].exists()) item.set("Count", byte_tag(count.exists() ? count.integer : 1));
  NbtValue components = item.take("components");
  for (NbtValue& component : components.children) component.name = std::string(bare_id(component.name));
  put_at(item, "tag", components.take("custom_data"));
  put_at(item, "tag>BlockEntityTag", components.take("block_entity_data"));
  if (components.take("unbreakable").exists()) put_at(item, "tag>Unbreakable", byte_tag(1));
  if (!components["charged_projectiles"].children.empty()) put_at(item, "tag>Charged", byte_tag(1));
  if (!components["custom_name"].exists()) put_at(components, "custom_name", components.take("item_name"));
  put_at(item, "c", std::move(components));
  convert_shared_data(item, step);
  for (const NbtValue& rest : item.take("c").children) {
    if (rest.type != NbtType::list || !rest.children.empty()) step.lose();
  }
}

void convert_model_data(NbtValue& item, const Step& step) {
  constexpr std::string_view kPath = "components>minecraft:custom_model_data";
  NbtValue data = take_at(item, kPath);
  if (!data.exists()) return;
  if (step.is_upgrade()) {
    const NbtValue number = NbtValue::of_real(NbtType::float32, static_cast<double>(data.integer));
    put_at(item, fmt::format("{}>floats", kPath), NbtValue::of_list({number}));
    return;
  }
  const std::vector<NbtValue> numbers = data.take("floats").children;
  const bool fits = !numbers.empty() && std::abs(numbers[0].real) < 0x1p31;
  if (fits) put_at(item, kPath, int_tag(static_cast<std::int64_t>(numbers[0].real)));
  if (numbers.size() > 1 || !data.children.empty()) step.lose();
}

/// Until 1.21.5 these components were wrapped in a compound, beside a flag for their tooltip.
void convert_tooltip_flags(NbtValue& item, const Step& step) {
  std::string_view wrappers =
      "enchantments=levels stored_enchantments=levels dyed_color=rgb attribute_modifiers=modifiers "
      "jukebox_playable=song can_break=predicates can_place_on=predicates trim= unbreakable=";
  while (!wrappers.empty()) {
    std::string_view inner = take_until(wrappers, ' ');
    const std::string path = fmt::format("components>minecraft:{}", take_until(inner, '='));
    NbtValue* component = find_at(item, path);
    if (component == nullptr) continue;
    if (const NbtValue shown = component->take("show_in_tooltip"); shown.exists() && shown.integer == 0) step.lose();
    if (inner.empty()) continue;
    if (step.is_upgrade()) put_at(item, path, component->take(inner));
    if (!step.is_upgrade() && (component->type != NbtType::compound || inner == "levels"))
      put_at(item, fmt::format("{}>{}", path, inner), take_at(item, path));
  }
}

/// Leaves out components whose form or name differs across a version. One bad component makes the game drop its item.
void lose_components(NbtValue& item, std::string_view names, const Step& step) {
  while (!names.empty()) {
    if (take_at(item, fmt::format("components>minecraft:{}", take_until(names, ' '))).exists()) step.lose();
  }
}

/// The components that each version brought or changed.
constexpr auto kComponentChanges = std::to_array<Change>({
    {kComponentsVersion, Holder::item, "",
     [](NbtValue& nbt, const Step& step) {
       step.is_upgrade() ? upgrade_to_components(nbt, step) : downgrade_to_tag(nbt, step);
     }},
    {3945, Holder::item, "",
     [](NbtValue& nbt, const Step& step) { lose_components(nbt, "attribute_modifiers jukebox_playable", step); }},
    {4059, Holder::item, "",
     [](NbtValue& nbt, const Step& step) {
       lose_components(nbt,
                       "attribute_modifiers food consumable use_remainder use_cooldown fire_resistant damage_resistant "
                       "lock item_model equippable glider tooltip_style death_protection enchantable repairable",
                       step);
     }},
    {4175, Holder::item, "", convert_model_data},
    {4175, Holder::item, "", [](NbtValue& nbt, const Step& step) { lose_components(nbt, "equippable", step); }},
    {4307, Holder::item, "", convert_tooltip_flags},
    {4307, Holder::item, "",
     [](NbtValue& nbt, const Step& step) {
       lose_components(
           nbt,
           "hide_tooltip hide_additional_tooltip tooltip_display weapon blocks_attacks break_sound "
           "potion_duration_scale provides_banner_patterns provides_trim_material painting/variant axolotl/variant "
           "salmon/size chicken/variant tropical_fish/pattern tropical_fish/base_color tropical_fish/pattern_color",
           step);
     }},
    {4649, Holder::item, "",
     [](NbtValue& nbt, const Step& step) {
       lose_components(
           nbt,
           "attack_range damage_type kinetic_weapon minimum_attack_charge piercing_weapon swing_animation use_effects",
           step);
     }},
});

}  // namespace

std::span<const Change> component_changes() { return kComponentChanges; }

}  // namespace cairn::minecraft::layout
