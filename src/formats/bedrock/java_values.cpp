// The small conversions that block entities and items share.

#include <fmt/format.h>

#include <algorithm>

#include "base/losses.hpp"
#include "formats/bedrock/java_data.hpp"
#include "formats/bedrock/stored_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

using minecraft::kMaxNbtStringBytes;

/// Cuts UTF-8 text between two characters.
std::string_view cut_to(std::string_view text, std::size_t size) {
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

std::string as_json_component(std::string_view text) {
  std::string json = R"({"text":")";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') {
      json += {'\\', letter == '\n' ? 'n' : letter};
    } else if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json += letter;
    }
  }
  return json.append("\"}");
}

}  // namespace

NbtValue java_string(std::string_view text, Losses& lost) {
  std::string encoded = minecraft::to_modified_utf8(text);
  if (encoded.size() <= kMaxNbtStringBytes) return NbtValue::of_text(std::move(encoded));
  add_loss(lost, "block_entity_data");
  return NbtValue::of_text(minecraft::to_modified_utf8(cut_to(text, kMaxNbtStringBytes / 6)));
}

NbtValue java_component(std::string_view text, Losses& lost) {
  constexpr std::size_t kSafeBytes = 10'000;  // Escaping may make a byte six.
  if (text.size() > kSafeBytes) add_loss(lost, "block_entity_data");
  return java_string(as_json_component(cut_to(text, kSafeBytes)), lost);
}

NbtValue java_id(std::string_view path) { return NbtValue::of_text(fmt::format("minecraft:{}", path)); }

std::string java_entity_id(std::string_view id) {
  constexpr std::string_view kRenames =
      "zombie_pigman=zombified_piglin evocation_illager=evoker tropicalfish=tropical_fish villager_v2=villager "
      "zombie_villager_v2=zombie_villager ender_crystal=end_crystal xp_orb=experience_orb";
  const std::size_t colon = id.find(':');
  const std::string path = identifier(id.substr(colon + 1));
  if (bare_id(id).find(':') != std::string_view::npos)
    return fmt::format("{}:{}", identifier(id.substr(0, colon)), path);
  return fmt::format("minecraft:{}", renamed(path, kRenames));
}

std::string_view mob_of_number(std::int64_t number) {
  constexpr std::string_view kFrom10 =
      "chicken|cow|pig|sheep|wolf|villager|mooshroom|squid|rabbit|bat|iron_golem|snow_golem|ocelot|horse|donkey|mule|"
      "skeleton_horse|zombie_horse|polar_bear|llama|parrot|dolphin|zombie|creeper|skeleton|spider|zombified_piglin|"
      "slime|enderman|silverfish|cave_spider|ghast|magma_cube|blaze|zombie_villager|witch|stray|husk|wither_skeleton|"
      "guardian|elder_guardian||wither|ender_dragon|shulker|endermite||vindicator|phantom|ravager";
  constexpr std::string_view kFrom104 =
      "evoker|vex|||pufferfish|salmon|drowned|tropical_fish|cod|panda|pillager|villager|zombie_villager||"
      "wandering_trader|||fox|bee";
  const std::int64_t id = number & 255;  // The higher bits are the mob's categories.
  return nth_word(kFrom10, id - 10, nth_word("turtle|cat", id - 74, nth_word(kFrom104, id - 104)));
}

NbtValue java_patterns(const Nbt& banner) {
  std::vector<NbtValue> patterns;
  const auto add = [&](std::string_view code, std::int64_t color) {
    NbtValue& pattern = patterns.emplace_back(NbtValue::compound());
    pattern.set("Pattern", NbtValue::of_text(identifier(code)));
    pattern.set("Color", java_int(color));
  };
  if (banner["Type"].integer() == 1) {
    std::string_view codes = "mr bs cs bo ms hh mc bo";
    for (const int color : {9, 8, 7, 8, 15, 8, 8, 15}) add(take_until(codes, ' '), color);
  } else {
    for (const Nbt& pattern : banner["Patterns"])
      add(pattern["Pattern"].text(), 15 - (pattern["Color"].integer().value_or(0) & 15));
  }
  return NbtValue::of_list(std::move(patterns));
}

void count_other_members(const Nbt& compound, std::string_view known, const char* kind, Losses& lost) {
  const auto is_lost = [&](const Nbt& member) { return !matches(known, member.name()) && member.holds_anything(); };
  if (std::ranges::any_of(compound, is_lost)) add_loss(lost, kind);
}

}  // namespace cairn::bedrock
