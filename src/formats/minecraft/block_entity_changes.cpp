// Changes to signs, banners, skulls, spawners and the other block entities.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

constexpr int kSignLines = 4;

constexpr std::string_view kPatternCodes =
    "b=base bl=square_bottom_left br=square_bottom_right tl=square_top_left tr=square_top_right bs=stripe_bottom "
    "ts=stripe_top ls=stripe_left rs=stripe_right cs=stripe_center ms=stripe_middle drs=stripe_downright "
    "dls=stripe_downleft ss=small_stripes cr=cross sc=straight_cross bt=triangle_bottom tt=triangle_top "
    "bts=triangles_bottom tts=triangles_top ld=diagonal_left rd=diagonal_up_right lud=diagonal_up_left "
    "rud=diagonal_right mc=circle mr=rhombus vh=half_vertical hh=half_horizontal vhr=half_vertical_right "
    "hhb=half_horizontal_bottom bo=border cbo=curly_border gra=gradient gru=gradient_up bri=bricks glb=globe "
    "cre=creeper sku=skull flo=flower moj=mojang pig=piglin";

/// Removes the lines, colour and glow of a sign from before 1.20, and returns them as one side.
NbtValue take_sign_side(NbtValue& sign) {
  NbtValue side = NbtValue::compound();
  NbtValue& messages = side.set("messages", NbtValue::of_list({}));
  for (int line = 1; line <= kSignLines; ++line) {
    const NbtValue text = sign.take(fmt::format("Text{}", line));
    messages.children.push_back(json_of_lenient_text(text.text));
    sign.take(fmt::format("FilteredText{}", line));
  }
  const NbtValue color = sign.take("Color");
  side.set("color", text_tag(color.text.empty() ? "black" : color.text));
  side.set("has_glowing_text", byte_tag(sign.take("GlowingText").integer));
  return side;
}

void convert_sign_sides(NbtValue& sign, const Step& step) {
  if (step.is_upgrade()) {
    if (sign["front_text"].exists()) return;
    sign.set("front_text", take_sign_side(sign));
    sign.set("back_text", take_sign_side(sign));
    sign.set("is_waxed", byte_tag(0));
    return;
  }
  const NbtValue front = sign.take("front_text");
  const std::vector<NbtValue>& lines = front["messages"].children;
  for (int line = 0; line < kSignLines && front.exists(); ++line)
    sign.set(fmt::format("Text{}", line + 1), json_of_lenient_text(line < std::ssize(lines) ? lines[line].text : ""));
  put_at(sign, "Color", front["color"]);
  put_at(sign, "GlowingText", front["has_glowing_text"]);
  if (!std::ranges::all_of(sign.take("back_text")["messages"].children, is_blank_text)) step.lose();
  step.lose(sign.take("is_waxed"));
}

void convert_sign_color(NbtValue& sign, const Step& step) {
  if (step.is_upgrade()) return;
  if (const NbtValue color = sign.take("Color"); color.text != "black") step.lose(color);
}

void convert_banner(NbtValue& banner, const Step& step) {
  const NbtValue patterns = banner.take(step.is_upgrade() ? "Patterns" : "patterns");
  put_at(banner, step.is_upgrade() ? "patterns" : "Patterns", converted_patterns(patterns, step));
}

void convert_skull(NbtValue& skull, const Step& step) {
  NbtValue owner = skull.take(step.is_upgrade() ? "SkullOwner" : "profile");
  if (NbtValue name = skull.take("ExtraType"); !owner.exists() && !name.text.empty()) owner = std::move(name);
  put_at(skull, step.is_upgrade() ? "profile" : "SkullOwner", converted_profile(std::move(owner), step));
  lose_tags(skull, "", "custom_name", step);
}

/// From 1.18 a spawner wraps each entity in a compound.
void convert_spawner(NbtValue& spawner, const Step& step) {
  if (step.is_upgrade()) {
    put_at(spawner, "SpawnData>entity", spawner.take("SpawnData"));
  } else {
    NbtValue data = spawner.take("SpawnData");
    put_at(spawner, "SpawnData", data.take("entity"));
    step.lose(data);
  }
  for (NbtValue& potential : compounds_at(spawner, "SpawnPotentials"))
    move_tags(potential, "Entity=data>entity Weight=weight", step);
}

void convert_hive(NbtValue& hive, const Step& step) {
  for (NbtValue& bee : compounds_at(hive, step.is_upgrade() ? "Bees" : "bees"))
    move_tags(bee, "EntityData=entity_data TicksInHive=ticks_in_hive MinOccupationTicks=min_ticks_in_hive", step);
  move_tags(hive, "Bees=bees", step);
}

void convert_furnace_times(NbtValue& furnace, const Step& step) {
  move_tags(furnace, "CookTime=cooking_time_spent CookTimeTotal=cooking_total_time BurnTime=lit_time_remaining", step);
  furnace.take("lit_total_time");
  put_at(furnace, "lit_total_time", furnace["lit_time_remaining"]);
}

/// A furnace counts what it has smelted, for the experience that it owes.
void convert_used_recipes(NbtValue& furnace, const Step& step) {
  if (step.is_upgrade()) {
    const std::int64_t count =
        std::min<std::int64_t>(furnace.take("RecipesUsedSize").integer, std::ssize(furnace.children));
    NbtValue used = NbtValue::compound();
    for (std::int64_t i = 0; i < count; ++i) {
      const std::string recipe = furnace.take(fmt::format("RecipeLocation{}", i)).text;
      used.set(recipe, int_tag(furnace.take(fmt::format("RecipeAmount{}", i)).integer));
    }
    furnace.set("RecipesUsed", std::move(used));
    return;
  }
  const NbtValue used = furnace.take("RecipesUsed");
  furnace.set("RecipesUsedSize", NbtValue::of_integer(NbtType::int16, std::ssize(used.children)));
  for (std::size_t i = 0; i < used.children.size(); ++i) {
    furnace.children.push_back(
        {.type = NbtType::string, .name = fmt::format("RecipeLocation{}", i), .text = used.children[i].name});
    furnace.children.push_back(
        {.type = NbtType::int32, .name = fmt::format("RecipeAmount{}", i), .integer = used.children[i].integer});
  }
}

void convert_jigsaw(NbtValue& jigsaw, const Step& step) {
  move_tags(jigsaw, "attachement_type=name target_pool=pool", step);
  if (step.is_upgrade()) {
    put_at(jigsaw, "target", jigsaw["name"]);
    return;
  }
  if (jigsaw.take("target") != jigsaw["attachement_type"]) step.lose();
  jigsaw.take("joint");
}

/// A lock was the name of its key, and from 1.21.2 is a predicate on the key's components.
void convert_lock(NbtValue& nbt, const Step& step) {
  constexpr std::string_view kKeyName = "lock>components>minecraft:custom_name";
  if (!step.is_upgrade()) {
    step.lose(nbt.take("lock"));
    return;
  }
  const std::string key = nbt.take("Lock").text;
  if (!key.empty()) put_at(nbt, kKeyName, step.to >= 4290 ? text_tag(key) : json_of_plain_text(key));
}

constexpr Holder kInBlock = Holder::block_entity;

constexpr auto kBlockEntityChanges = std::to_array<Change>({
    {1901, kInBlock, "sign", convert_sign_color},
    {2501, kInBlock, "*furnace smoker", convert_used_recipes},
    {2518, kInBlock, "jigsaw", convert_jigsaw},
    {2684, kInBlock, "sign", [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "", "GlowingText", step); }},
    {2831, kInBlock, "mob_spawner", convert_spawner},
    {2831, Holder::entity, "spawner_minecart", convert_spawner},
    {3438, kInBlock, "brushable_block suspicious_sand",
     [](NbtValue& nbt, const Step& step) {
       move_tags(nbt, "loot_table=LootTable loot_table_seed=LootTableSeed", step);
     }},
    {3439, kInBlock, "*sign", convert_sign_sides},
    {3448, kInBlock, "decorated_pot",
     [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "shards", "sherds", step); }},
    {3682, kInBlock, "decorated_pot",
     [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "", "item LootTable", step); }},
    {kComponentsVersion, kInBlock, "banner", convert_banner},
    {kComponentsVersion, kInBlock, "skull", convert_skull},
    {kComponentsVersion, kInBlock, "beehive", convert_hive},
    {kComponentsVersion, kInBlock, "", [](NbtValue& nbt, const Step& step) { lose_tags(nbt, "", "components", step); }},
    {3825, kInBlock, "trial_spawner",
     [](NbtValue& nbt, const Step& step) {
       lose_tags(nbt, "spawn_potentials loot_tables_to_eject", "normal_config ominous_config", step);
     }},
    {4061, kInBlock, "trial_spawner",
     [](NbtValue& nbt, const Step& step) {
       if (nbt["normal_config"].type == NbtType::string) lose_tags(nbt, "", "normal_config ominous_config", step);
     }},
    {4068, kInBlock, "", convert_lock},
    {4181, kInBlock, "*furnace smoker", convert_furnace_times},
});

}  // namespace

std::span<const Change> block_entity_changes() { return kBlockEntityChanges; }

NbtValue converted_patterns(const NbtValue& patterns, const Step& step) {
  if (patterns.type != NbtType::list) return {};
  NbtValue made = NbtValue::of_list({});
  for (const NbtValue& layer : patterns.children) {
    const auto name =
        paired_word(kPatternCodes, bare_id(layer[step.is_upgrade() ? "Pattern" : "pattern"].text), step.is_upgrade());
    if (!name || (*name == "glb" && step.to < 1901) || (*name == "pig" && step.to < 2524)) {
      step.lose();
      continue;
    }
    NbtValue& converted = made.children.emplace_back(NbtValue::compound());
    if (step.is_upgrade()) {
      converted.set("pattern", id_tag(*name));
      converted.set("color", text_tag(word_at(kDyeList, layer["Color"].integer & 15)));
    } else {
      converted.set("Pattern", text_tag(*name));
      converted.set("Color", int_tag(word_number(kDyeList, layer["color"].text).value_or(0)));
    }
  }
  return made;
}

NbtValue converted_profile(NbtValue profile, const Step& step) {
  if (!profile.exists()) return {};
  NbtValue made = NbtValue::compound();
  put_at(made, step.is_upgrade() ? "name" : "Name",
         profile.type == NbtType::string ? profile : profile[step.is_upgrade() ? "Name" : "name"]);
  put_at(made, step.is_upgrade() ? "id" : "Id", profile[step.is_upgrade() ? "Id" : "id"]);
  std::vector<NbtValue> textures;
  for (NbtValue& texture : compounds_at(profile, step.is_upgrade() ? "Properties>textures" : "properties")) {
    if (!step.is_upgrade() && texture.take("name").text != "textures") continue;
    move_tags(texture, "Value=value Signature=signature", step);
    if (step.is_upgrade()) texture.set("name", text_tag("textures"));
    textures.push_back(std::move(texture));
  }
  if (!textures.empty())
    put_at(made, step.is_upgrade() ? "properties" : "Properties>textures", NbtValue::of_list(std::move(textures)));
  // The game now refuses a name that no player could have.
  constexpr std::size_t kLongestName = 16;
  const std::string& name = made["name"].text;
  if (name.size() > kLongestName || std::ranges::any_of(name, [](char each) { return each <= ' ' || each > '~'; }))
    made.take("name");
  step.lose(profile["texture"]);
  return made;
}

}  // namespace cairn::minecraft::layout
