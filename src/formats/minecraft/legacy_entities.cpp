#include "formats/minecraft/legacy_entities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "blocks/block_list.hpp"

namespace cairn::minecraft {
namespace {

constexpr LegacyBlock kNoteBlockId = 25;
constexpr LegacyBlock kBedId = 26;
constexpr LegacyBlock kFlowerPotId = 140;
constexpr LegacyBlock kSkullId = 144;
constexpr LegacyBlock kBannerId = 176;
constexpr LegacyBlock kWallBannerId = 177;

constexpr std::array<std::string_view, 16> kDyesByNumber{
    "white",      "orange", "magenta", "light_blue", "yellow", "lime",  "pink", "gray",
    "light_gray", "cyan",   "purple",  "blue",       "brown",  "green", "red",  "black"};
constexpr std::array<std::string_view, 6> kSkullKinds{"skeleton", "wither_skeleton", "zombie",
                                                      "player",   "creeper",         "dragon"};

/// Returns `otherwise` if the member is missing, or is not below `count`.
std::uint32_t member_below(const Nbt& entity, std::string_view key, std::uint32_t count, std::uint32_t otherwise = 0) {
  const std::int64_t value = entity[key].integer().value_or(-1);
  return value >= 0 && value < count ? static_cast<std::uint32_t>(value) : otherwise;
}

/// Returns the id of a pot's plant, which is a number until 1.8, or nothing if it is not one of the game's blocks.
std::optional<int> potted_id(const Nbt& item) {
  if (const auto number = item.integer()) {
    return *number >= 0 && *number < 256 ? std::optional(static_cast<int>(*number)) : std::nullopt;
  }
  if (item.text().empty()) return 0;
  const auto named = BlockState::parse(item.text());
  return named && named->is_vanilla() ? legacy_id_of(named->path()) : std::nullopt;
}

std::uint32_t said_by(LegacyBlock id, const Nbt& entity) {
  constexpr std::uint32_t kRed = 14;
  switch (id) {
    case kNoteBlockId: return 2 * member_below(entity, "note", 25) + member_below(entity, "powered", 2);
    case kBedId: return member_below(entity, "color", 16, kRed);
    case kFlowerPotId: return 16 * potted_id(entity["Item"]).value_or(0) + member_below(entity, "Data", 16);
    case kSkullId: return 16 * member_below(entity, "SkullType", kSkullKinds.size()) + member_below(entity, "Rot", 16);
    // Banners count the dyes backwards.
    default: return 15 - member_below(entity, "Base", 16, 15);
  }
}

void set_skull(BlockState& state, std::uint32_t kind, std::uint32_t rotation) {
  const bool on_wall = !state.get("facing").empty();
  state.name = fmt::format("minecraft:{}{}_{}", kSkullKinds[kind], on_wall ? "_wall" : "", kind < 2 ? "skull" : "head");
  if (!on_wall) state.set("rotation", std::to_string(rotation));
}

void set_plant(BlockState& state, int id, int data) {
  state = {"minecraft:potted_" + std::string(state_of_numeric_id(id, data).path()), {}};
  if (!is_listed(state)) state.name = "minecraft:flower_pot";
}

}  // namespace

bool has_state_in_entity(LegacyBlock block) {
  const LegacyBlock id = block / 16;
  return id == kNoteBlockId || id == kBedId || id == kFlowerPotId || id == kSkullId || id == kBannerId ||
         id == kWallBannerId;
}

std::uint32_t entity_state(LegacyBlock block, const Nbt& entity) {
  return entity.type() == NbtType::compound ? 1 + said_by(block / 16, entity) : 0;
}

void apply_entity_state(BlockState& state, LegacyBlock block, std::uint32_t said) {
  const std::uint32_t value = said - 1;
  switch (block / 16) {
    case kNoteBlockId:
      state.set("note", std::to_string(value / 2));
      state.set("powered", value % 2 != 0 ? "true" : "false");
      break;
    case kFlowerPotId: set_plant(state, static_cast<int>(value / 16), static_cast<int>(value % 16)); break;
    case kSkullId: set_skull(state, value / 16, value % 16); break;
    default:
      state.name = fmt::format("minecraft:{}{}", kDyesByNumber[value], state.path().substr(state.path().find('_')));
  }
}

bool is_entity_state(const Nbt& entity, const Nbt& member) {
  struct Rule {
    std::string_view names;
    std::string_view members;
  };
  constexpr auto kRules = std::to_array<Rule>({{"Music minecraft:noteblock", "note powered"},
                                               {"Bed minecraft:bed", "color"},
                                               {"FlowerPot minecraft:flower_pot", "Item Data"},
                                               {"Skull minecraft:skull", "SkullType Rot"},
                                               {"Banner minecraft:banner", "Base"}});
  const Rule* rule = first_match(kRules, entity[entity["id"].exists() ? "id" : "Id"].text());
  return rule != nullptr && matches(rule->members, member.name()) && (member.name() != "Item" || potted_id(member));
}

}  // namespace cairn::minecraft
