#include "formats/minecraft/game_version.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "blocks/biome_names.hpp"
#include "blocks/block_list.hpp"
#include "formats/minecraft/game_history.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft {
namespace {

/// Whether a world with no version from 1.13 on came from Java Edition, which then was older.
bool is_from_old_java(const Source& source) {
  return source.minecraft.data_version > 0 || matches("anvil mcedit sponge litematic structure",
                                                      source.format == "cairn" ? source.converted_from : source.format);
}

/// Returns the first release, from `oldest` on, that holds a block without loss.
int oldest_release_for(const BlockState& state, int oldest) {
  if (!is_listed(state) || !check_properties(state)) return oldest;
  oldest = std::max(oldest, first_stable_release(state.path()));
  for (const Release& release : releases()) {
    if (release.data_version >= oldest && translate_block(state, release.data_version).loss == nullptr)
      return release.data_version;
  }
  return oldest;
}

/// Pairs each biome that came after 1.13, and replaced none, with the most similar older one.
constexpr auto kOlderBiomes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"bamboo_jungle*", "jungle"},
    {"soul_sand_valley crimson_forest warped_forest basalt_deltas", "nether_wastes"},
    {"grove", "snowy_taiga"},
    {"snowy_slopes frozen_peaks jagged_peaks", "snowy_plains"},
    {"stony_peaks", "windswept_hills"},
    {"mangrove_swamp", "swamp"},
    {"cherry_grove", "flower_forest"},
    {"pale_garden", "dark_forest"},
    {"dappled_forest lush_caves", "forest"},
});

std::string older_biome(std::string_view path) {
  for (const auto& [names, older] : kOlderBiomes) {
    if (matches(names, path)) return fmt::format("minecraft:{}", older);
  }
  return "minecraft:plains";
}

}  // namespace

Result<int> parse_game_version(std::string_view text) {
  std::string name = lower_case(std::string(text));
  std::erase(name, ' ');
  if (name.starts_with('v')) name.erase(0, 1);
  if (name.ends_with(".0") && std::ranges::count(name, '.') == 2) name.resize(name.size() - 2);
  if (name == "latest") return kNewestDataVersion;
  const auto found = std::ranges::find(releases(), name, &Release::name);
  if (found != releases().end()) return found->data_version;

  constexpr std::size_t kMostDigits = 5;
  int number = 0;
  if (name.size() <= kMostDigits && name.find_first_not_of("0123456789") == std::string::npos &&
      read_number(name, number).error == std::errc() && number >= kOldestTarget) {
    return number;
  }
  return fail(ErrorCode::invalid_argument,
              "\"{}\" is no version that Cairn writes for; give a release of Java Edition from 1.13 to {}, as in "
              "1.20.1, or a data version from {} on",
              text, kNewestRelease, kOldestTarget);
}

std::string release_name(int data_version) {
  const auto found = std::ranges::find(releases(), data_version, &Release::data_version);
  return found != releases().end() ? std::string(found->name) : fmt::format("data version {}", data_version);
}

Result<int> choose_target(const MinecraftWriteOptions& options, const Snapshot& world) {
  return choose_target(options, world.source(), world.materials());
}

Result<int> choose_target(const MinecraftWriteOptions& options, const Source& source,
                          std::span<const Material> materials) {
  if (!options.game_version.empty()) return parse_game_version(options.game_version);
  if (source.minecraft.data_version >= kOldestTarget) return source.minecraft.data_version;
  int target = is_from_old_java(source) ? kOldestTarget : kDefaultTarget;
  const auto make_room_for = [&](std::string_view text) {
    auto state = BlockState::parse(text);
    if (!state) return;
    modernize(*state);
    target = oldest_release_for(*state, target);
  };
  for (const Material& material : materials) make_room_for(material.block);
  for (const std::string& block : options.blocks) make_room_for(block);
  return target;
}

TranslatedBiome translate_biome(std::string_view name, int target) {
  constexpr int kFirstVersionOfNetherBiomes = 2504;
  constexpr int kFirstVersionOfMergedBiomes = 2838;
  if (name.empty()) return {"minecraft:plains"};
  const std::string full = fmt::format("{}{}", name.find(':') == std::string_view::npos ? "minecraft:" : "", name);
  if (full.size() > kMaxNbtStringBytes) return {"minecraft:plains", true};
  if (!full.starts_with("minecraft:")) return {full};

  TranslatedBiome biome{target >= kFirstVersionOfMergedBiomes || full == "minecraft:nether" ? modern_biome_name(full)
                                                                                            : full};
  const auto use_name_with_number = [&] {
    const auto number = number_of_biome(biome.name);
    if (number && target < kFirstVersionOfMergedBiomes) biome.name = biome_of_number(*number);
  };
  use_name_with_number();
  if (const std::string path = biome.name.substr(biome.name.find(':') + 1);
      !version_has(target, Registry::biome, path)) {
    biome = {older_biome(path), true};
    use_name_with_number();
  }
  if (target < kFirstVersionOfNetherBiomes && biome.name == "minecraft:nether_wastes") biome.name = "minecraft:nether";
  return biome;
}

std::optional<int> target_biome_number(std::string_view name, int target) {
  const std::string translated = translate_biome(name, target).name;
  return number_of_biome(translated == "minecraft:nether" ? "minecraft:nether_wastes" : translated);
}

}  // namespace cairn::minecraft
