#include "blocks/biome_names.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "blocks/block_state.hpp"
#include "platform/numbers.hpp"

namespace cairn {
namespace {

struct NumberedBiome {
  int id;
  std::string_view name;
  std::string_view modern_name{};  ///< Empty if it is unchanged.
};

constexpr auto kNumberedBiomes =
    std::to_array<NumberedBiome>({{0, "ocean"},
                                  {1, "plains"},
                                  {2, "desert"},
                                  {3, "mountains", "windswept_hills"},
                                  {4, "forest"},
                                  {5, "taiga"},
                                  {6, "swamp"},
                                  {7, "river"},
                                  {8, "nether_wastes"},
                                  {9, "the_end"},
                                  {10, "frozen_ocean"},
                                  {11, "frozen_river"},
                                  {12, "snowy_tundra", "snowy_plains"},
                                  {13, "snowy_mountains", "snowy_plains"},
                                  {14, "mushroom_fields"},
                                  {15, "mushroom_field_shore", "mushroom_fields"},
                                  {16, "beach"},
                                  {17, "desert_hills", "desert"},
                                  {18, "wooded_hills", "forest"},
                                  {19, "taiga_hills", "taiga"},
                                  {20, "mountain_edge", "windswept_hills"},
                                  {21, "jungle"},
                                  {22, "jungle_hills", "jungle"},
                                  {23, "jungle_edge", "sparse_jungle"},
                                  {24, "deep_ocean"},
                                  {25, "stone_shore", "stony_shore"},
                                  {26, "snowy_beach"},
                                  {27, "birch_forest"},
                                  {28, "birch_forest_hills", "birch_forest"},
                                  {29, "dark_forest"},
                                  {30, "snowy_taiga"},
                                  {31, "snowy_taiga_hills", "snowy_taiga"},
                                  {32, "giant_tree_taiga", "old_growth_pine_taiga"},
                                  {33, "giant_tree_taiga_hills", "old_growth_pine_taiga"},
                                  {34, "wooded_mountains", "windswept_forest"},
                                  {35, "savanna"},
                                  {36, "savanna_plateau"},
                                  {37, "badlands"},
                                  {38, "wooded_badlands_plateau", "wooded_badlands"},
                                  {39, "badlands_plateau", "badlands"},
                                  {40, "small_end_islands"},
                                  {41, "end_midlands"},
                                  {42, "end_highlands"},
                                  {43, "end_barrens"},
                                  {44, "warm_ocean"},
                                  {45, "lukewarm_ocean"},
                                  {46, "cold_ocean"},
                                  {47, "deep_warm_ocean", "warm_ocean"},
                                  {48, "deep_lukewarm_ocean"},
                                  {49, "deep_cold_ocean"},
                                  {50, "deep_frozen_ocean"},
                                  {127, "the_void"},
                                  {129, "sunflower_plains"},
                                  {130, "desert_lakes", "desert"},
                                  {131, "gravelly_mountains", "windswept_gravelly_hills"},
                                  {132, "flower_forest"},
                                  {133, "taiga_mountains", "taiga"},
                                  {134, "swamp_hills", "swamp"},
                                  {140, "ice_spikes"},
                                  {149, "modified_jungle", "jungle"},
                                  {151, "modified_jungle_edge", "sparse_jungle"},
                                  {155, "tall_birch_forest", "old_growth_birch_forest"},
                                  {156, "tall_birch_hills", "old_growth_birch_forest"},
                                  {157, "dark_forest_hills", "dark_forest"},
                                  {158, "snowy_taiga_mountains", "snowy_taiga"},
                                  {160, "giant_spruce_taiga", "old_growth_spruce_taiga"},
                                  {161, "giant_spruce_taiga_hills", "old_growth_spruce_taiga"},
                                  {162, "modified_gravelly_mountains", "windswept_gravelly_hills"},
                                  {163, "shattered_savanna", "windswept_savanna"},
                                  {164, "shattered_savanna_plateau", "windswept_savanna"},
                                  {165, "eroded_badlands"},
                                  {166, "modified_wooded_badlands_plateau", "wooded_badlands"},
                                  {167, "modified_badlands_plateau", "badlands"},
                                  {168, "bamboo_jungle"},
                                  {169, "bamboo_jungle_hills", "bamboo_jungle"},
                                  {170, "soul_sand_valley"},
                                  {171, "crimson_forest"},
                                  {172, "warped_forest"},
                                  {173, "basalt_deltas"},
                                  {174, "dripstone_caves"},
                                  {175, "lush_caves"}});

constexpr std::string_view kGameNamespace = "minecraft:";
constexpr std::string_view kUnknownBiome = "legacy:biome_";

const NumberedBiome* biome_where(std::string_view NumberedBiome::* field, std::string_view name) {
  name = bare_id(name);
  const std::span known(kNumberedBiomes);
  const auto found = std::ranges::find(known, name, field);
  return found != known.end() && !name.empty() ? &*found : nullptr;
}

}  // namespace

std::string biome_of_number(std::int64_t id) {
  const std::span known(kNumberedBiomes);
  const auto found = std::ranges::find(known, id, &NumberedBiome::id);
  if (found == known.end()) return std::string(kUnknownBiome).append(std::to_string(id));
  return std::string(kGameNamespace).append(found->name);
}

std::optional<int> number_of_biome(std::string_view name) {
  if (int id = 0;
      name.starts_with(kUnknownBiome) && read_number(name.substr(kUnknownBiome.size()), id).error == std::errc())
    return id;
  const NumberedBiome* found = biome_where(&NumberedBiome::name, name);
  if (found == nullptr) found = biome_where(&NumberedBiome::modern_name, name);
  return found != nullptr ? std::optional(found->id) : std::nullopt;
}

std::string modern_biome_name(std::string_view name) {
  // The Nether's only biome had this name until 1.16.
  if (name == "minecraft:nether") return "minecraft:nether_wastes";
  const NumberedBiome* found = biome_where(&NumberedBiome::name, name);
  if (found == nullptr || found->modern_name.empty()) return std::string(name);
  return std::string(kGameNamespace).append(found->modern_name);
}

}  // namespace cairn
