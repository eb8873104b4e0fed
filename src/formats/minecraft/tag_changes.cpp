// Changes to how UUIDs, positions and status effects are stored, wherever they occur.

#include <fmt/format.h>

#include <array>

#include "formats/minecraft/layout_change.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft::layout {
namespace {

constexpr std::string_view kEffectList =
    "- speed slowness haste mining_fatigue strength instant_health instant_damage jump_boost nausea regeneration "
    "resistance fire_resistance water_breathing invisibility blindness night_vision hunger weakness poison wither "
    "health_boost absorption saturation glowing levitation luck unluck slow_falling conduit_power dolphins_grace "
    "bad_omen hero_of_the_village darkness";

NbtValue uuid_of_text(std::string digits) {
  constexpr std::size_t kDigitsInPart = 8;
  std::erase(digits, '-');
  if (digits.size() != 4 * kDigitsInPart) return {};
  NbtValue uuid = NbtValue::of_array(NbtType::int_array, {});
  for (std::size_t at = 0; at < digits.size(); at += kDigitsInPart) {
    std::uint32_t part = 0;
    if (read_number(std::string_view(digits).substr(at, kDigitsInPart), part, 16).error != std::errc()) return {};
    uuid.elements.push_back(static_cast<std::int32_t>(part));
  }
  return uuid;
}

/// Converts between a UUID in text and one in four integers.
void convert_uuid_text(NbtValue& nbt, std::string_view older, std::string_view newer, const Step& step) {
  if (step.is_upgrade()) {
    put_at(nbt, newer, uuid_of_text(take_at(nbt, older).text));
    return;
  }
  const std::vector<std::int64_t> parts = take_at(nbt, newer).elements;
  if (parts.size() != 4) return;
  const auto part = [&](int i) { return static_cast<std::uint32_t>(parts[i]); };
  put_at(nbt, older,
         text_tag(fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:04x}{:08x}", part(0), part(1) >> 16, part(1) & 0xFFFF,
                              part(2) >> 16, part(2) & 0xFFFF, part(3))));
}

/// Converts between `UUIDMost` with `UUIDLeast`, and `UUID`.
void convert_uuid_halves(NbtValue& nbt, const Step& step) {
  if (step.is_upgrade()) {
    if (!nbt["UUIDMost"].exists()) return;
    const std::int64_t most = nbt.take("UUIDMost").integer;
    const std::int64_t least = nbt.take("UUIDLeast").integer;
    nbt.set("UUID", NbtValue::of_array(NbtType::int_array, {most >> 32, static_cast<std::int32_t>(most), least >> 32,
                                                            static_cast<std::int32_t>(least)}));
    return;
  }
  const std::vector<std::int64_t> parts = nbt.take("UUID").elements;
  if (parts.size() != 4) return;
  nbt.set("UUIDMost", NbtValue::of_integer(NbtType::int64, parts[0] << 32 | (parts[1] & 0xFFFFFFFF)));
  nbt.set("UUIDLeast", NbtValue::of_integer(NbtType::int64, parts[2] << 32 | (parts[3] & 0xFFFFFFFF)));
}

void convert_entity_uuids(NbtValue& entity, const Step& step) {
  convert_uuid_halves(entity, step);
  if (NbtValue* leash = entity.find("Leash")) convert_uuid_halves(*leash, step);
  for (NbtValue& attribute : compounds_at(entity, "Attributes")) {
    for (NbtValue& modifier : compounds_at(attribute, "Modifiers")) convert_uuid_halves(modifier, step);
  }
  if (entity["Owner"].type != NbtType::compound) convert_uuid_text(entity, "OwnerUUID", "Owner", step);
  lose_tags(entity, "Gossips TrustedUUIDs", "Gossips Trusted", step);
}

void convert_item_uuids(NbtValue& item, const Step& step) {
  convert_uuid_text(item, "tag>SkullOwner>Id", "tag>SkullOwner>Id", step);
  for (NbtValue& modifier : compounds_at(item, "tag>AttributeModifiers")) convert_uuid_halves(modifier, step);
}

void convert_skull_uuid(NbtValue& skull, const Step& step) {
  convert_uuid_text(skull, "Owner>Id", "SkullOwner>Id", step);
  if (NbtValue rest = skull.take(step.is_upgrade() ? "Owner" : "SkullOwner"); rest.exists()) {
    const std::string_view key = step.is_upgrade() ? "SkullOwner" : "Owner";
    put_at(rest, "Id", skull[key]["Id"]);
    skull.set(key, std::move(rest));
  }
}

/// From 1.20.5 a position is an array, where it was a compound.
void convert_positions(NbtValue& nbt, const Step& step) {
  std::string_view pairs =
      "FlowerPos=flower_pos HivePos=hive_pos BeamTarget=beam_target WanderTarget=wander_target "
      "PatrolTarget=patrol_target ExitPortal=exit_portal Leash=leash";
  move_tags(nbt, pairs, step);
  while (!pairs.empty()) {
    std::string_view newer = take_until(pairs, ' ');
    const std::string_view older = take_until(newer, '=');
    const std::string_view key = step.is_upgrade() ? newer : older;
    const NbtValue position = nbt[key];
    if (step.is_upgrade() && position["X"].exists()) {
      nbt.set(key, NbtValue::of_array(NbtType::int_array,
                                      {position["X"].integer, position["Y"].integer, position["Z"].integer}));
    } else if (!step.is_upgrade() && position.elements.size() == 3) {
      NbtValue& made = nbt.set(key, NbtValue::compound());
      for (int axis = 0; axis < 3; ++axis) made.set(word_at("X Y Z", axis), int_tag(position.elements[axis]));
    }
  }
}

/// Converts between an effect's number and its name.
void convert_effect_id(NbtValue& nbt, std::string_view older, std::string_view newer, const Step& step) {
  const NbtValue id = nbt.take(step.is_upgrade() ? older : newer);
  if (id.integer <= 0 && id.text.empty()) return;
  const std::string_view name = word_at(kEffectList, id.integer);
  const std::optional<int> number = word_number(kEffectList, bare_id(id.text));
  if (step.is_upgrade() ? name.empty() : !number) {
    step.lose();
    return;
  }
  nbt.set(step.is_upgrade() ? newer : older, number ? int_tag(*number) : id_tag(name));
}

void convert_effect_list(NbtValue& nbt, std::string_view older, std::string_view newer, const Step& step) {
  for (NbtValue& effect : compounds_at(nbt, step.is_upgrade() ? older : newer)) {
    const bool is_in_stew = newer == "tag>effects";
    convert_effect_id(effect, is_in_stew ? "EffectId" : "Id", "id", step);
    move_tags(
        effect,
        is_in_stew
            ? "EffectDuration=duration"
            : "Amplifier=amplifier Duration=duration Ambient=ambient ShowParticles=show_particles ShowIcon=show_icon",
        step);
    lose_tags(effect, "HiddenEffect", "hidden_effect", step);
  }
  move_tags(nbt, fmt::format("{}={}", older, newer), step);
}

void convert_item_effects(NbtValue& item, const Step& step) {
  convert_effect_list(item, "tag>CustomPotionEffects", "tag>custom_potion_effects", step);
  if (step.is("suspicious_stew")) convert_effect_list(item, "tag>Effects", "tag>effects", step);
}

void convert_entity_effects(NbtValue& entity, const Step& step) {
  convert_effect_list(entity, "ActiveEffects", "active_effects", step);
  convert_effect_list(entity, "CustomPotionEffects", "custom_potion_effects", step);
  convert_effect_list(entity, "Effects", "effects", step);
}

void convert_beacon_effects(NbtValue& beacon, const Step& step) {
  convert_effect_id(beacon, "Primary", "primary_effect", step);
  convert_effect_id(beacon, "Secondary", "secondary_effect", step);
}

constexpr auto kTagChanges = std::to_array<Change>({
    {2514, Holder::item, "", convert_item_uuids},
    {2514, Holder::block_entity, "skull", convert_skull_uuid},
    {2514, Holder::entity, "", convert_entity_uuids},
    {3568, Holder::item, "", convert_item_effects},
    {3568, Holder::block_entity, "beacon", convert_beacon_effects},
    {3568, Holder::entity, "", convert_entity_effects},
    {3813, Holder::block_entity, "beehive end_gateway", convert_positions},
    {3813, Holder::entity, "", convert_positions},
});

}  // namespace

std::span<const Change> tag_changes() { return kTagChanges; }

}  // namespace cairn::minecraft::layout
