#include "formats/minecraft/biomes.hpp"

#include "base/numbers.hpp"
#include "blocks/block_colors.hpp"

namespace cairn::minecraft {
namespace {

struct BiomeRule {
  std::string_view names;
  std::string_view ids;
  std::uint32_t grass = 0;
  std::uint32_t foliage = 0;
  std::uint32_t water = 0x3F76E4;
};

/// The first that matches decides.
constexpr auto kBiomeRules = std::to_array<BiomeRule>({
    {"plains", "", 0x91BD59, 0x77AB2F},
    {"*mangrove*", "", 0x6A7039, 0x8DB127, 0x3A7A6A},
    {"*swamp* *marsh*", "6 134", 0x6A7039, 0x6A7039, 0x617B64},
    {"*badlands* *mesa*", "37 38 39 165 166 167", 0x90814D, 0x9E814D},
    {"*desert* *savanna* nether_wastes soul_sand_valley crimson_forest warped_forest basalt_deltas",
     "2 8 17 35 36 130 163 164 170 171 172 173", 0xBFB755, 0xAEA42A},
    {"sparse_jungle *jungle_edge", "23 151", 0x64C73F, 0x3EB80F},
    {"*jungle* *rainforest*", "21 22 149 168 169", 0x59C93C, 0x30BB0B},
    {"mushroom*", "14 15", 0x55C93F, 0x2BBB0F},
    {"*cherry*", "", 0xB6DB61, 0xB6DB61, 0x5DB7EF},
    {"pale_garden", "", 0x778272, 0x878D76, 0x76889D},
    {"*meadow*", "", 0x83BB6D, 0x63A948, 0x0E4ECF},
    {"stony_peaks", "", 0x9ABE4B, 0x82AC1E},
    {"deep_frozen_ocean", "50", 0x8EB971, 0x71A74D, 0x3938C9},
    {"frozen_ocean frozen_river", "10 11", 0x80B497, 0x60A17B, 0x3938C9},
    {"snowy_beach", "26", 0x83B593, 0x64A278, 0x3D57D6},
    {"snowy_taiga*", "30 31 158", 0x80B497, 0x60A17B, 0x3D57D6},
    {"*snow* *frozen* ice_* *tundra* *_peaks grove", "12 13 140", 0x80B497, 0x60A17B},
    {"*pine_taiga giant_tree_taiga*", "32 33", 0x86B87F, 0x68A55F},
    {"*taiga*", "5 19 133 160 161", 0x86B783, 0x68A464},
    {"windswept* *mountain* ston*", "3 20 25 34 131 162", 0x8AB689, 0x6DA36B},
    {"*birch*", "27 28 155 156", 0x88BB67, 0x6BA941},
    {"dark_forest*", "29 157", 0x507A32, 0x59AE30},
    {"*forest* *wood*", "4 18 132", 0x79C05A, 0x59AE30},
    {"*lukewarm_ocean", "45 48", 0x8EB971, 0x71A74D, 0x45ADF2},
    {"*warm_ocean", "44 47", 0x8EB971, 0x71A74D, 0x43D5EE},
    {"*cold_ocean", "46 49", 0x8EB971, 0x71A74D, 0x3D57D6},
    {"*ocean *river lush_caves the_* *end_*", "0 7 9 24 40 41 42 43 127 175", 0x8EB971, 0x71A74D},
});
static_assert(kBiomeRules.size() <= kBiomeCount);

}  // namespace

Biome biome_named(std::string_view name) {
  const BiomeRule* rule = first_match(kBiomeRules, name.substr(name.find(':') + 1));
  return static_cast<Biome>(rule != nullptr ? rule - kBiomeRules.data() : 0);
}

Biome biome_numbered(std::int64_t id) {
  static const auto by_id = [] {
    std::array<Biome, 256> made{};
    for (std::size_t rule = 0; rule < kBiomeRules.size(); ++rule) {
      for (std::string_view rest = kBiomeRules[rule].ids; !rest.empty();) {
        const std::string_view digits = take_until(rest, ' ');
        std::uint8_t number = 0;
        read_number(digits, number);
        made[number] = static_cast<Biome>(rule);
      }
    }
    return made;
  }();
  return id >= 0 && id < std::ssize(by_id) ? by_id[id] : kPlains;
}

BiomeTints tints_of(Biome biome) {
  const BiomeRule& rule = kBiomeRules[static_cast<std::size_t>(biome)];
  return {hex_color(rule.grass), hex_color(rule.foliage), hex_color(rule.water)};
}

}  // namespace cairn::minecraft
