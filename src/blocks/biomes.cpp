#include "blocks/biomes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "blocks/block_colors.hpp"

namespace cairn {
namespace {

constexpr std::optional<Climate> kFixedColors;

constexpr auto kBiomeRules = std::to_array<BiomeRule>({
    {"plains", "", 0x91BD59, 0x77AB2F, Climate{0.8f, 0.4f}},
    {"*mangrove*", "", 0x6A7039, 0x8DB127, kFixedColors, 0x3A7A6A},
    {"*swamp* *marsh*", "6 134", 0x6A7039, 0x6A7039, kFixedColors, 0x617B64},
    {"*badlands* *mesa*", "37 38 39 165 166 167", 0x90814D, 0x9E814D, kFixedColors},
    {"*desert* *savanna* nether_wastes soul_sand_valley crimson_forest warped_forest basalt_deltas",
     "2 8 17 35 36 130 163 164 170 171 172 173", 0xBFB755, 0xAEA42A, Climate{2, 0}},
    {"sparse_jungle *jungle_edge", "23 151", 0x64C73F, 0x3EB80F, Climate{0.95f, 0.8f}},
    {"*jungle* *rainforest*", "21 22 149 168 169", 0x59C93C, 0x30BB0B, Climate{0.95f, 0.9f}},
    {"mushroom*", "14 15", 0x55C93F, 0x2BBB0F, Climate{0.9f, 1}},
    {"*cherry*", "", 0xB6DB61, 0xB6DB61, kFixedColors, 0x5DB7EF},
    {"pale_garden", "", 0x778272, 0x878D76, kFixedColors, 0x76889D},
    {"*meadow*", "", 0x83BB6D, 0x63A948, Climate{0.5f, 0.8f}, 0x0E4ECF},
    {"stony_peaks", "", 0x9ABE4B, 0x82AC1E, Climate{1, 0.3f}},
    {"deep_frozen_ocean", "50", 0x8EB971, 0x71A74D, Climate{}, 0x3938C9},
    {"frozen_ocean frozen_river", "10 11", 0x80B497, 0x60A17B, Climate{0, 0.5f}, 0x3938C9},
    {"snowy_beach", "26", 0x83B593, 0x64A278, Climate{0.05f, 0.3f}, 0x3D57D6},
    {"snowy_taiga*", "30 31 158", 0x80B497, 0x60A17B, Climate{-0.5f, 0.4f}, 0x3D57D6},
    {"*snow* *frozen* ice_* *tundra* *_peaks grove", "12 13 140", 0x80B497, 0x60A17B, Climate{0, 0.5f}},
    {"*pine_taiga giant_tree_taiga*", "32 33", 0x86B87F, 0x68A55F, Climate{0.3f, 0.8f}},
    {"*taiga*", "5 19 133 160 161", 0x86B783, 0x68A464, Climate{0.25f, 0.8f}},
    {"windswept* *mountain* ston*", "3 20 25 34 131 162", 0x8AB689, 0x6DA36B, Climate{0.2f, 0.3f}},
    {"*birch*", "27 28 155 156", 0x88BB67, 0x6BA941, Climate{0.6f, 0.6f}},
    // Its grass is that of the forest, darkened.
    {"dark_forest*", "29 157", 0x507A32, 0x59AE30, kFixedColors},
    {"*forest* *wood*", "4 18 132", 0x79C05A, 0x59AE30, Climate{0.7f, 0.8f}},
    {"*lukewarm_ocean", "45 48", 0x8EB971, 0x71A74D, Climate{}, 0x45ADF2},
    {"*warm_ocean", "44 47", 0x8EB971, 0x71A74D, Climate{}, 0x43D5EE},
    {"*cold_ocean", "46 49", 0x8EB971, 0x71A74D, Climate{}, 0x3D57D6},
    {"*ocean *river lush_caves the_* *end_*", "0 7 9 24 40 41 42 43 127 175", 0x8EB971, 0x71A74D, Climate{}},
});

constexpr int kClimateSteps = 100;

/// A colour map is a triangle. This approximates it by blending its corners: hot and wet, hot and dry, and cold.
BiomeTints blended_tints(int temperature, int downfall) {
  constexpr int kWhole = kClimateSteps * kClimateSteps;
  const int wet = temperature * downfall;
  const int dry = temperature * kClimateSteps - wet;
  const auto blend = [&](Color a, Color b, Color c) {
    const auto channel = [&](int x, int y, int z) {
      return static_cast<std::uint8_t>((x * wet + y * dry + z * (kWhole - wet - dry) + kWhole / 2) / kWhole);
    };
    return Color{channel(a.r, b.r, c.r), channel(a.g, b.g, c.g), channel(a.b, b.b, c.b)};
  };
  return {blend(hex_color(0x47CD33), hex_color(0xBFB755), hex_color(0x80B497)),
          blend(hex_color(0x1ABF00), hex_color(0xAEA42A), hex_color(0x60A17B))};
}

/// Keyed by `tint_key`.
using TintSources = std::map<std::array<int, 4>, std::optional<MappedTint>>;

std::array<int, 4> tint_key(Tint kind, Color color) { return {static_cast<int>(kind), color.r, color.g, color.b}; }

void add_tint_sources(TintSources& sources, const BiomeTints& tints, Climate climate) {
  sources.try_emplace(tint_key(Tint::grass, tints.grass), MappedTint{climate});
  sources.try_emplace(tint_key(Tint::foliage, tints.foliage), MappedTint{climate});
  sources.try_emplace(tint_key(Tint::grass, dark_forest_grass(tints.grass)), MappedTint{climate, true});
}

/// Where close climates share a colour, the game's own come first, and then the roundest numbers.
TintSources all_tint_sources() {
  TintSources sources;
  for (const BiomeRule& rule : kBiomeRules) {
    if (rule.climate) add_tint_sources(sources, rule.tints(), *rule.climate);
  }
  for (const BiomeRule& rule : kBiomeRules) {
    for (const Tint kind : {Tint::grass, Tint::foliage}) sources.try_emplace(tint_key(kind, rule.tints().of(kind)));
  }
  const auto share = [](int steps) { return static_cast<float>(steps) / kClimateSteps; };
  for (const int stride : {10, 5, 1}) {
    for (int temperature = 0; temperature <= kClimateSteps; temperature += stride) {
      for (int downfall = 0; downfall <= kClimateSteps; downfall += stride) {
        add_tint_sources(sources, blended_tints(temperature, downfall), {share(temperature), share(downfall)});
      }
    }
  }
  return sources;
}

}  // namespace

std::array<int, 2> Climate::map_pixel() const {
  const auto heat = static_cast<double>(std::clamp(temperature, 0.0f, 1.0f));
  const double wetness = heat * static_cast<double>(std::clamp(downfall, 0.0f, 1.0f));
  return {static_cast<int>((1 - heat) * 255), static_cast<int>((1 - wetness) * 255)};
}

BiomeTints BiomeRule::tints() const { return {hex_color(grass), hex_color(foliage), hex_color(water)}; }

std::span<const BiomeRule> biome_rules() { return kBiomeRules; }

BiomeTints tints_of(Climate climate) {
  for (const BiomeRule& rule : kBiomeRules) {
    if (rule.climate && rule.climate->map_pixel() == climate.map_pixel()) {
      return {hex_color(rule.grass), hex_color(rule.foliage)};
    }
  }
  const auto steps = [](float value) {
    return static_cast<int>(std::lround(std::clamp(value, 0.0f, 1.0f) * kClimateSteps));
  };
  return blended_tints(steps(climate.temperature), steps(climate.downfall));
}

Color dark_forest_grass(Color grass) {
  const auto mean = [](int own, int dark) { return static_cast<std::uint8_t>(((own & 0xFE) + dark) / 2); };
  return {mean(grass.r, 0x28), mean(grass.g, 0x34), mean(grass.b, 0x0A)};
}

std::optional<MappedTint> source_of_tint(Tint kind, Color tint) {
  static const TintSources sources = all_tint_sources();
  const auto found = sources.find(tint_key(kind, tint));
  return found != sources.end() ? found->second : std::nullopt;
}

}  // namespace cairn
