#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/losses.hpp"
#include "blocks/entity_data.hpp"
#include "formats/bedrock/java_data.hpp"
#include "formats/bedrock/stored_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

/// A block entity on its way to Java's layout. Members at their defaults are left out, so that a blank one has none.
struct Conversion {
  const Nbt& from;
  Losses& lost;
  NbtValue java = NbtValue::compound();

  void copy_number(std::string_view key, NbtType type, std::string_view java_key = {}) {
    if (from[key].integer().value_or(0) != 0) java.set(java_key.empty() ? key : java_key, java_number(type, from[key]));
  }

  void set_unless_empty(std::string_view key, NbtValue value) {
    if (!value.children.empty()) java.set(key, std::move(value));
  }
};

/// Turns a path such as "loot_tables/chests/spawn_bonus_chest.json" into Java's name.
void convert_loot_table(Conversion& c) {
  constexpr std::string_view kRenames =
      "buriedtreasure=buried_treasure shipwreck=shipwreck_map shipwrecksupply=shipwreck_supply "
      "shipwrecktreasure=shipwreck_treasure monster_room=simple_dungeon dispenser_trap=jungle_temple_dispenser";
  std::string_view path = c.from["LootTable"].text();
  if (path.starts_with("loot_tables/")) take_until(path, '/');
  path = path.substr(0, path.rfind(".json"));
  if (path.empty()) return;
  const std::size_t leaf = path.rfind('/') + 1;
  c.java.set(
      "LootTable",
      java_string(fmt::format("minecraft:{}{}", path.substr(0, leaf), renamed(path.substr(leaf), kRenames)), c.lost));
  c.copy_number("LootTableSeed", NbtType::int64);
}

void convert_container(Conversion& c) {
  c.set_unless_empty("Items", java_items(c.from["Items"], c.lost));
  convert_loot_table(c);
}

void convert_furnace(Conversion& c) {
  convert_container(c);
  for (const char* key : {"BurnTime", "CookTime"}) c.copy_number(key, NbtType::int16);
  if (c.java["Items"].exists())
    c.java.set("CookTimeTotal", NbtValue::of_integer(NbtType::int16, c.from["id"].text() == "Furnace" ? 200 : 100));
}

/// Bedrock has the ingredient in the first slot, and Java has it after the bottles.
void convert_brewing_stand(Conversion& c) {
  c.set_unless_empty("Items", java_items(c.from["Items"], c.lost, "3|0|1|2"));
  c.copy_number("CookTime", NbtType::int16, "BrewTime");
  c.copy_number("FuelAmount", NbtType::int8, "Fuel");
}

void convert_crafter(Conversion& c) {
  convert_container(c);
  std::vector<std::int64_t> disabled;
  for (int slot = 0; slot < 9; ++slot) {
    if ((c.from["disabled_slots"].integer().value_or(0) >> slot & 1) != 0) disabled.push_back(slot);
  }
  if (!disabled.empty()) c.java.set("disabled_slots", NbtValue::of_array(NbtType::int_array, std::move(disabled)));
}

void convert_campfire(Conversion& c) {
  constexpr std::int64_t kCookingTicks = 600;
  std::vector<NbtValue> items;
  std::vector<std::int64_t> times;
  for (int slot = 0; slot < 4; ++slot) {
    NbtValue item = java_item(c.from[fmt::format("Item{}", slot + 1)], c.lost);
    times.push_back(item.exists() ? c.from[fmt::format("ItemTime{}", slot + 1)].integer().value_or(0) : 0);
    if (item.exists()) items.emplace_back(std::move(item)).set("Slot", java_byte(slot));
  }
  if (items.empty()) return;
  c.java.set("Items", NbtValue::of_list(std::move(items)));
  c.java.set("CookingTimes", NbtValue::of_array(NbtType::int_array, std::move(times)));
  c.java.set("CookingTotalTimes", NbtValue::of_array(NbtType::int_array, std::vector(4, kCookingTicks)));
}

std::string_view nearest_dye(std::int64_t argb) {
  static constexpr std::array kDyeColors{0xF0F0F0, 0xF9801D, 0xC74EBD, 0x3AB3DA, 0xFED83D, 0x80C71F, 0xF38BAA, 0x474F52,
                                         0x9D9D97, 0x169C9C, 0x8932B8, 0x3C44AA, 0x835432, 0x5E7C16, 0xB02E26, 0};
  const auto distance = [&](int color) {
    std::int64_t sum = 0;
    for (const int shift : {0, 8, 16}) sum += std::abs((color >> shift & 255) - (argb >> shift & 255));
    return sum;
  };
  return nth_word(kDyeWords, std::ranges::min_element(kDyeColors, {}, distance) - kDyeColors.begin());
}

void convert_sign_side(Conversion& c, const Nbt& side, std::string_view java_key) {
  const std::string_view color = nearest_dye(side["SignTextColor"].integer().value_or(0));
  const bool glows = side["IgnoreLighting"].integer() > 0;
  std::string_view text = side["Text"].text();
  bool is_blank = color == "black" && !glows;
  std::vector<NbtValue> lines;
  for (int number = 1; number <= 4; ++number) {
    // Before 1.2, each line had a member of its own.
    const auto line = side["Text"].exists() ? take_until(text, '\n') : side[fmt::format("Text{}", number)].text();
    is_blank = is_blank && line.empty();
    lines.push_back(java_component(line, c.lost));
  }
  if (text.find_first_not_of('\n') != std::string_view::npos) add_loss(c.lost, "block_entity_data");
  if (is_blank) return;
  NbtValue& java = c.java.set(java_key, NbtValue::compound());
  java.set("messages", NbtValue::of_list(std::move(lines)));
  java.set("color", NbtValue::of_text(std::string(color)));
  java.set("has_glowing_text", java_byte(glows ? 1 : 0));
}

void convert_sign(Conversion& c) {
  convert_sign_side(c, c.from["FrontText"].exists() ? c.from["FrontText"] : c.from, "front_text");
  convert_sign_side(c, c.from["BackText"], "back_text");
  c.copy_number("IsWaxed", NbtType::int8, "is_waxed");
}

void convert_spawner(Conversion& c) {
  for (const char* key : {"Delay", "MinSpawnDelay", "MaxSpawnDelay", "SpawnCount", "MaxNearbyEntities",
                          "RequiredPlayerRange", "SpawnRange"}) {
    if (c.from[key].exists()) c.java.set(key, java_number(NbtType::int16, c.from[key]));
  }
  std::string_view id = c.from["EntityIdentifier"].text();
  if (id.empty()) id = mob_of_number(c.from["EntityId"].integer().value_or(0));
  if (bare_id(id).empty()) {
    if (c.from["EntityId"].integer() > 1) add_loss(c.lost, "block_entity_data");
    return;
  }
  NbtValue& entity = c.java.set("SpawnData", NbtValue::compound()).set("entity", NbtValue::compound());
  entity.set("id", NbtValue::of_text(java_entity_id(id)));
}

void convert_command_block(Conversion& c) {
  c.java.set("Command", java_string(c.from["Command"].text(), c.lost));
  c.java.set("TrackOutput", java_number(NbtType::int8, c.from["TrackOutput"]));
  for (const char* key : {"auto", "powered", "conditionMet"}) c.copy_number(key, NbtType::int8);
  c.copy_number("SuccessCount", NbtType::int32);
}

void convert_beacon(Conversion& c) {
  constexpr std::string_view kEffects = "|speed||haste||strength|||jump_boost||regeneration|resistance";
  for (const char* key : {"primary", "secondary"}) {
    const std::string_view effect = nth_word(kEffects, c.from[key].integer().value_or(0));
    if (!effect.empty()) c.java.set(fmt::format("{}_effect", key), java_id(effect));
  }
}

void convert_lectern(Conversion& c) {
  c.set_unless_empty("Book", java_item(c.from["book"], c.lost));
  c.copy_number("page", NbtType::int32, "Page");
}

void convert_held_item(Conversion& c) {
  for (const char* key : {"item", "RecordItem"}) c.set_unless_empty(key, java_item(c.from[key], c.lost));
}

void convert_decorated_pot(Conversion& c) {
  convert_held_item(c);
  convert_loot_table(c);
  std::vector<NbtValue> sherds;
  for (const Nbt& sherd : c.from["sherds"])
    sherds.push_back(java_id(sherd.text().empty() ? "brick" : identifier(bare_id(sherd.text()))));
  c.set_unless_empty("sherds", NbtValue::of_list(std::move(sherds)));
}

void convert_gateway(Conversion& c) {
  c.copy_number("Age", NbtType::int64);
  const Nbt& exit = c.from["ExitPortal"];
  if (exit.integer_count() != 3 || (exit.integer_at(0) | exit.integer_at(1) | exit.integer_at(2)) == 0) return;
  NbtValue& java = c.java.set("ExitPortal", NbtValue::compound());
  for (std::size_t axis = 0; axis < 3; ++axis)
    java.set(std::array{"X", "Y", "Z"}[axis], java_int(exit.integer_at(axis)));
}

struct EntityKind {
  std::string_view names;
  std::string_view java_id;  ///< Empty if Java's block has no block entity.
  void (*convert)(Conversion&) = nullptr;
  std::string_view known{};  ///< The members that are converted, are in the block's state, or only animate it.
};

constexpr auto kEntityKinds = std::to_array<EntityKind>({
    {"Chest", "chest", convert_container, "pair* forceunpair"},
    {"Barrel", "barrel", convert_container},
    {"ShulkerBox", "shulker_box", convert_container, "facing"},
    {"Dispenser", "dispenser", convert_container},
    {"Dropper", "dropper", convert_container},
    {"Hopper", "hopper", convert_container, "TransferCooldown"},
    {"ChiseledBookshelf", "chiseled_bookshelf", convert_container, "LastInteractedSlot"},
    {"Shelf", "shelf", convert_container},
    {"Crafter", "crafter", convert_crafter, "disabled_slots crafting_ticks_remaining"},
    {"Furnace", "furnace", convert_furnace, "Burn* CookTime"},
    {"BlastFurnace", "blast_furnace", convert_furnace, "Burn* CookTime"},
    {"Smoker", "smoker", convert_furnace, "Burn* CookTime"},
    {"BrewingStand", "brewing_stand", convert_brewing_stand, "Fuel* CookTime"},
    {"Campfire", "campfire", convert_campfire, "Item*"},
    {"Sign", "sign", convert_sign, "*Text* IsWaxed IgnoreLighting HideGlowOutline PersistFormatting Locked*"},
    {"HangingSign", "hanging_sign", convert_sign, "*Text* IsWaxed Locked*"},
    {"Banner", "banner", [](Conversion& c) { c.set_unless_empty("Patterns", java_patterns(c.from)); },
     "Base Type Patterns"},
    {"MobSpawner", "mob_spawner", convert_spawner, "*Delay *Range SpawnCount MaxNearbyEntities Entity* Display*"},
    {"CommandBlock", "command_block", convert_command_block,
     "Command TrackOutput auto powered condition* SuccessCount Last* LP* Version ExecuteOnFirstTick"},
    {"Beacon", "beacon", convert_beacon, "primary secondary"},
    {"Lectern", "lectern", convert_lectern, "book page hasBook totalPages"},
    {"Jukebox", "jukebox", convert_held_item, "RecordItem"},
    {"DecoratedPot", "decorated_pot", convert_decorated_pot, "item sherds animation"},
    {"EndGateway", "end_gateway", convert_gateway, "Age ExitPortal"},
    {"Comparator", "comparator", [](Conversion& c) { c.copy_number("OutputSignal", NbtType::int32); }, "OutputSignal"},
    {"Bed", "bed", nullptr, "color"},
    {"Skull", "skull", nullptr, "SkullType Rot* Mouth* DoingAnimation"},
    {"Bell", "bell", nullptr, "Direction Ringing Ticks"},
    {"Conduit", "conduit", nullptr, "Active Target"},
    {"EnchantTable", "enchanting_table", nullptr, "rott"},
    {"EnderChest", "ender_chest"},
    {"EndPortal", "end_portal"},
    {"DaylightDetector", "daylight_detector"},
    {"Beehive", "beehive"},
    {"SculkCatalyst", "sculk_catalyst"},
    {"SculkSensor", "sculk_sensor", nullptr, "VibrationListener"},
    {"CalibratedSculkSensor", "calibrated_sculk_sensor", nullptr, "VibrationListener"},
    {"SculkShrieker", "sculk_shrieker", nullptr, "VibrationListener"},
    {"Music", "", nullptr, "note"},
    {"FlowerPot", "", nullptr, "PlantBlock item mData"},
    {"PistonArm", "", nullptr, "*Progress *State Sticky *Blocks"},
    {"SporeBlossom", ""},
    {"Cauldron", "", nullptr, "Potion*"},
});

/// Java's strings are in modified UTF-8, whatever layout they are in.
void encode_strings(NbtValue& value, Losses& lost) {
  value.name = java_string(value.name, lost).text;
  value.text = java_string(value.text, lost).text;
  for (NbtValue& child : value.children) encode_strings(child, lost);
}

void add_unconverted(const Nbt& entity, Vec3i cell, MetadataBuilder& metadata, Losses& lost) {
  Result<NbtValue> kept = NbtValue::of(entity);
  add_loss(lost, "block_entities", kept ? 0 : 1);
  if (!kept) return;
  for (const char* key : {"x", "y", "z"}) kept->take(key);
  encode_strings(*kept, lost);
  metadata.add(BlockEntity{cell, kBedrockData, false, kept->bytes()});
}

/// An item frame is a block in Bedrock, and in Java an entity that hangs against the side of its cell.
void add_item_frame(const Nbt& frame, Vec3i cell, const BlockState& block, MetadataBuilder& metadata, Losses& lost) {
  constexpr double kFromCentre = 15.0 / 32;
  int facing = 0;
  while (facing < 5 && nth_word(kFaceWords, facing) != block.get("facing")) ++facing;
  Vec3d position = Vec3d(cell) + 0.5;
  position[std::array{1, 2, 0}[facing / 2]] += facing % 2 == 0 ? kFromCentre : -kFromCentre;
  // The rotation was a count of eighths before it became an angle.
  const Nbt& rotation = frame["ItemRotation"];
  const double eighths = rotation.number().value_or(0) / (rotation.integer() ? 1 : 45);

  NbtValue java = NbtValue::compound();
  java.set("id", java_id(block.path() == "frame" ? "item_frame" : "glow_item_frame"));
  java.set("Facing", java_byte(facing));
  java.set("ItemRotation", java_byte(std::isfinite(eighths) ? std::lround(std::fmod(eighths, 8)) & 7 : 0));
  if (NbtValue item = java_item(frame["Item"], lost); item.exists()) java.set("Item", std::move(item));
  for (int axis = 0; axis < 3; ++axis) java.set(std::array{"TileX", "TileY", "TileZ"}[axis], java_int(cell[axis]));
  place_entity(java, position);
  metadata.add(Entity{position, kConvertedDataVersion, java.bytes()});
}

}  // namespace

void add_block_entity(const Nbt& entity, Vec3i cell, const BlockState& block, MetadataBuilder& metadata, Losses& lost) {
  if (matches("minecraft:frame minecraft:glow_frame", block.name)) {
    add_item_frame(entity, cell, block, metadata, lost);
    return;
  }
  const EntityKind* kind = first_match(kEntityKinds, entity["id"].text());
  if (kind == nullptr) {
    add_unconverted(entity, cell, metadata, lost);
    return;
  }
  const std::string known =
      fmt::format("id x y z isMovable Findable BlockEntityVersion CustomName Items LootTable* {}", kind->known);
  count_other_members(entity, known, "block_entity_data", lost);
  if (entity["PotionId"].integer() > 0) add_loss(lost, "block_entity_data");
  if (kind->java_id.empty()) return;

  Conversion c{entity, lost};
  c.java.set("id", java_id(block.path() == "trapped_chest" ? block.path() : kind->java_id));
  if (const std::string_view name = entity["CustomName"].text(); !name.empty())
    c.java.set("CustomName", java_component(name, lost));
  if (kind->convert != nullptr) kind->convert(c);
  metadata.add(BlockEntity{cell, kConvertedDataVersion, c.java.children.size() == 1, c.java.bytes()});
}

}  // namespace cairn::bedrock
