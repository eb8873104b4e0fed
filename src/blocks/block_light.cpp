#include "blocks/block_light.hpp"

#include <array>

namespace cairn {
namespace {

constexpr Color kFlameLight{255, 196, 132};
constexpr Color kLavaLight{255, 140, 60};
constexpr Color kWarmLight{255, 218, 166};
constexpr Color kWhiteLight{255, 246, 236};
constexpr Color kSoulLight{130, 222, 255};
constexpr Color kSeaLight{196, 244, 244};
constexpr Color kRedLight{255, 70, 44};
constexpr Color kVioletLight{190, 120, 255};
constexpr Color kGreenLight{196, 255, 200};

struct LightRule {
  std::string_view names;
  BlockLight light;
};

/// The levels when a block is at its brightest. `dimmed` applies its properties.
constexpr auto kLightRules = std::to_array<LightRule>({
    {"redstone_torch redstone_wall_torch", {7, kRedLight}},
    {"*redstone_ore", {9, kRedLight}},
    {"soul_torch soul_wall_torch soul_lantern soul_fire soul_campfire", {10, kSoulLight}},
    {"copper_torch copper_wall_torch", {14, kGreenLight}},
    {"*copper_lantern verdant_froglight", {15, kGreenLight}},
    {"torch *_torch", {14, kFlameLight}},
    {"sea_lantern conduit beacon", {15, kSeaLight}},
    {"lantern *_lantern fire *campfire", {15, kFlameLight}},
    {"lava lava_cauldron", {15, kLavaLight}},
    {"magma_block", {3, kLavaLight}},
    {"glowstone shroomlight ochre_froglight *_lamp", {15, kWarmLight}},
    {"*_froglight light end_gateway end_portal", {15, kWhiteLight}},
    {"end_rod", {14, kWhiteLight}},
    {"*exposed_copper_bulb", {12, kWarmLight}},
    {"*weathered_copper_bulb", {8, kWarmLight}},
    {"*oxidized_copper_bulb", {4, kWarmLight}},
    {"*_bulb", {15, kWarmLight}},
    {"cave_vines cave_vines_plant", {14, kWarmLight}},
    {"*furnace smoker", {13, kFlameLight}},
    {"*candle", {12, kFlameLight}},
    {"*candle_cake", {3, kFlameLight}},
    {"nether_portal", {11, kVioletLight}},
    {"crying_obsidian", {10, kVioletLight}},
    {"respawn_anchor", {15, kVioletLight}},
    {"sea_pickle", {15, kGreenLight}},
    {"glow_lichen", {7, kSeaLight}},
    {"enchanting_table ender_chest", {7, kVioletLight}},
    {"sculk_catalyst", {6, kSoulLight}},
    {"amethyst_cluster", {5, kVioletLight}},
    {"large_amethyst_bud", {4, kVioletLight}},
    {"medium_amethyst_bud", {2, kVioletLight}},
});

int dimmed(int level, const BlockState& state) {
  if (state.get("lit") == "false" || state.get("berries") == "false") return 0;
  if (!state.get("candles").empty()) return 3 * state.number("candles", 1, 4);
  if (!state.get("pickles").empty()) return state.is("waterlogged") ? 3 + 3 * state.number("pickles", 1, 4) : 0;
  if (!state.get("charges").empty()) return level * state.number("charges", 0, 4) / 4;
  if (state.path() == "light" && !state.get("level").empty()) return state.number("level", 0, kMaxLightLevel);
  return level;
}

}  // namespace

BlockLight block_light(const BlockState& state) {
  const LightRule* rule = first_match(kLightRules, state.path());
  return rule != nullptr ? BlockLight{dimmed(rule->light.level, state), rule->light.color} : BlockLight{};
}

}  // namespace cairn
