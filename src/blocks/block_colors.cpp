#include "blocks/block_colors.hpp"

namespace cairn {
namespace {

struct ColorRule {
  std::string_view names;
  std::uint32_t rgb = 0;
  Tint tint = Tint::none;
};

struct Dye {
  std::string_view names;
  std::uint32_t wool, concrete, terracotta, glass;
};

struct Wood {
  std::string_view names;
  std::uint32_t planks, bark;
};

// In each table, the first rule that matches decides.

/// Blocks whose names would mislead the rules for dyes, woods and materials.
constexpr auto kOwnColors = std::to_array<ColorRule>({
    {"water bubble_column", 0xB4B4B4, Tint::water},
    {"grass_block short_grass tall_grass fern large_fern bush", 0x929292, Tint::grass},
    {"sugar_cane", 0xC4DCB4, Tint::grass},
    {"spruce_leaves", 0x324E32},
    {"birch_leaves", 0x42552C},
    {"cherry_leaves pink_petals", 0xE6AEC4},
    {"pale_oak_leaves pale_moss* pale_hanging_moss", 0x707870},
    {"flowering_azalea*", 0x667240},
    {"azalea*", 0x5C762C},
    {"red_poplar_leaves red_shrub", 0xA03828},
    {"orange_poplar_leaves", 0xC06E22},
    {"yellow_poplar_leaves", 0xD0A02C},
    {"*leaves vine", 0x8E8E8E, Tint::foliage},
    {"potted_* flower_pot decorated_pot", 0x7E4636},
    {"*_sapling *_propagule", 0x50702C},
    {"mangrove_roots muddy_mangrove_roots", 0x4A3C28},
    {"bamboo", 0x5E901E},
    {"bamboo_block", 0x808E3A},
    {"crimson_nylium crimson_roots crimson_fungus weeping_vines*", 0x821C1E},
    {"warped_nylium", 0x2C7264},
    {"warped_wart_block warped_roots warped_fungus twisting_vines* nether_sprouts", 0x16807C},
    {"nether_wart*", 0x740808},
    {"red_sandstone* *_red_sandstone*", 0xB66220},
    {"red_sand", 0xBE6822},
    {"red_nether_brick*", 0x46080A},
    {"red_mushroom* poppy red_tulip rose_bush", 0xC63028},
    {"brown_mushroom* shelf_mushroom", 0x967052},
    {"blue_ice", 0x76A8FC},
    {"blue_orchid", 0x2EA2D0},
    {"light_weighted_pressure_plate", 0xF6D040},
});

constexpr auto kDyes = std::to_array<Dye>({
    {"light_gray_*", 0x8E8E86, 0x7D7D74, 0x876A62, 0x999999},
    {"light_blue_*", 0x3AAED8, 0x2488C6, 0x726C8A, 0x6699D8},
    {"white_*", 0xEAECEC, 0xD0D5D6, 0xD2B2A2, 0xFFFFFF},
    {"gray_*", 0x3E4448, 0x363A3E, 0x3A2A24, 0x4C4C4C},
    {"black_*", 0x15151A, 0x090B10, 0x251710, 0x191919},
    {"brown_*", 0x724828, 0x603C20, 0x4D3324, 0x664C33},
    {"red_*", 0xA02822, 0x8E2020, 0x8F3D2E, 0x993333},
    {"orange_*", 0xF07614, 0xE06200, 0xA25426, 0xD87F33},
    {"yellow_*", 0xF8C628, 0xF0B016, 0xBA8524, 0xE5E533},
    {"lime_*", 0x70BA1A, 0x5EA818, 0x687635, 0x7FCC19},
    {"green_*", 0x546E1C, 0x4A5C24, 0x4C532A, 0x667F33},
    {"cyan_*", 0x168A92, 0x167888, 0x575B5B, 0x4C7F99},
    {"blue_*", 0x353A9E, 0x2C2E90, 0x4A3C5B, 0x334CB2},
    {"purple_*", 0x7A2AAC, 0x64209C, 0x764656, 0x7F3FB2},
    {"magenta_*", 0xBE44B4, 0xAA30A0, 0x96586C, 0xB24CD8},
    {"pink_*", 0xEE8EAC, 0xD6658E, 0xA24E4E, 0xF27FA5},
});

constexpr auto kWoods = std::to_array<Wood>({
    {"*dark_oak_*", 0x432B14, 0x3C2E1A},
    {"*pale_oak_*", 0xE4DAD8, 0x584E4A},
    {"*oak_*", 0xA2834E, 0x6E5532},
    {"*spruce_*", 0x735530, 0x3B2611},
    {"*birch_*", 0xC0B07A, 0xD8D6D2},
    {"*jungle_*", 0xA07350, 0x56441A},
    {"*acacia_*", 0xA85A32, 0x686158},
    {"*cherry_*", 0xE2B2AC, 0x37212C},
    {"*mangrove_*", 0x763630, 0x544228},
    {"*poplar_*", 0x988A7E, 0x5A4A38},
    {"*bamboo_* scaffolding", 0xC2AC50, 0x808E3A},
    {"*crimson_*", 0x663046, 0x5C1A1E},
    {"*warped_*", 0x2C6864, 0x3A3A4E},
});

/// Slabs, stairs, walls and the rest take the colour of the material in their names.
constexpr auto kMaterialColors = std::to_array<ColorRule>({
    // Light and fire.
    {"lava", 0xD65A14},
    {"soul_torch soul_wall_torch soul_lantern soul_fire soul_campfire", 0x5AC4CC},
    {"redstone_torch redstone_wall_torch redstone_block", 0xB01A08},
    {"copper_torch copper_wall_torch", 0x8CD070},
    {"*torch lantern fire campfire", 0xE8A848},
    {"sea_lantern beacon", 0xACC8BE},
    {"glowstone", 0xAC8454},
    {"shroomlight", 0xF09246},
    {"ochre_froglight", 0xF6EAB8},
    {"verdant_froglight", 0xD4EAD0},
    {"*_froglight end_rod", 0xECE0E4},
    {"*_lamp", 0x60381E},
    {"magma*", 0x8E4020},
    // Ores, metals and gems.
    {"nether_gold_ore nether_quartz_ore", 0x743C34},
    {"deepslate_coal_ore", 0x4A4A4C},
    {"deepslate_copper_ore deepslate_iron_ore deepslate_gold_ore", 0x686258},
    {"*deepslate_tile*", 0x373738},
    {"*deepslate_brick* *polished_deepslate*", 0x474748},
    {"*deepslate*", 0x505052},
    {"coal_ore", 0x6A6A6A},
    {"iron_ore", 0x88827A},
    {"copper_ore", 0x7C7E78},
    {"gold_ore", 0x92866A},
    {"redstone_ore", 0x8C6E6E},
    {"lapis_ore", 0x6A768C},
    {"diamond_ore", 0x7A8E8C},
    {"emerald_ore", 0x6C8874},
    {"*_ore", 0x827E7A},
    {"raw_iron*", 0xA6886A},
    {"raw_copper*", 0x9A6A4E},
    {"raw_gold*", 0xDEAA2E},
    {"*oxidized_*", 0x52A284},
    {"*weathered_*", 0x6C986E},
    {"*exposed_*", 0xA07E68},
    {"*copper* *lightning_rod", 0xC06C50},
    {"*_bars", 0x888A88},
    {"*_chain *anvil *cauldron hopper heavy_core", 0x48484C},
    {"*iron* heavy_weighted_*", 0xDCDCDC},
    {"*gold* bell", 0xF6D040},
    {"*diamond*", 0x62ECE4},
    {"*emerald*", 0x2ACA58},
    {"*lapis*", 0x20448C},
    {"*netherite* ancient_debris", 0x463E3E},
    {"*amethyst*", 0x8662BE},
    {"coal_block", 0x101010},
    {"redstone_wire", 0x900A04},
    // Rock.
    {"*nether_brick*", 0x2C161A},
    {"netherrack", 0x622626},
    {"*blackstone*", 0x2E2830},
    {"*basalt*", 0x4E4E54},
    {"*obsidian ender_chest dragon_egg end_portal end_gateway respawn_anchor", 0x120C1E},
    {"end_stone*", 0xDADEA0},
    {"*purpur* shulker_box chorus_flower", 0xA87CA8},
    {"dark_prismarine*", 0x345C4C},
    {"*prismarine* conduit", 0x62A298},
    {"*quartz* bone_block", 0xEAE4DC},
    {"*sandstone*", 0xDED4A6},
    {"*granite*", 0x966856},
    {"*diorite*", 0xBEBEBE},
    {"*andesite*", 0x888888},
    {"*calcite*", 0xDEE0DC},
    {"*tuff*", 0x6C6E66},
    {"*dripstone*", 0x866C5C},
    {"*sulfur*", 0xBEB064},
    {"*cinnabar*", 0x98524C},
    {"*resin*", 0xD4601C},
    {"bedrock", 0x555555},
    {"*mossy_*", 0x70785E},
    {"*mud_brick* packed_mud", 0x8A6850},
    {"smooth_stone* repeater comparator", 0x9E9E9E},
    {"*stone* *furnace smoker dispenser dropper observer crafter lever brewing_stand", 0x7C7C7C},
    {"*brick*", 0x966254},
    {"*terracotta*", 0x985E44},
    // Ground, snow and ice.
    {"soul_*", 0x4E3C30},
    {"*sand", 0xDACEA2},
    {"*gravel", 0x84807E},
    {"*clay", 0xA0A6B4},
    {"mud", 0x3C3A3C},
    {"podzol", 0x5C4018},
    {"mycelium", 0x706266},
    {"*_path", 0x947A42},
    {"*farmland", 0x6E4828},
    {"coarse_dirt", 0x78563C},
    {"*dirt *soil", 0x866044},
    {"*snow* cobweb tripwire", 0xF8FCFC},
    {"ice *_ice", 0x8EB6FA},
    {"tinted_glass", 0x2C262E},
    {"*glass*", 0xC8E0E4},
    {"*sculk*", 0x0E2028},
    // Plants and corals.
    {"dead_bush leaf_litter hanging_roots cocoa", 0x6E5028},
    {"dead_*", 0x827A76},
    {"tube_coral*", 0x3256CE},
    {"brain_coral*", 0xCE5A9E},
    {"bubble_coral*", 0xA41AA2},
    {"fire_coral*", 0xA4242E},
    {"horn_coral*", 0xD8C642},
    {"*sponge", 0xC0BE4A},
    {"dried_kelp_block", 0x323A26},
    {"kelp* *seagrass sea_pickle", 0x48801E},
    {"moss* *dripleaf* cave_vines*", 0x5A6E2E},
    {"lily_pad frogspawn", 0x1E6A28},
    {"glow_lichen", 0x70847A},
    {"*_dry_grass hay_block straw* wheat", 0xB09A3C},
    {"*pumpkin jack_o_lantern torchflower*", 0xC67618},
    {"melon", 0x70921E},
    {"mushroom_stem *_skull *_head *_egg dried_ghast", 0xCAC4B8},
    {"cactus", 0x56802C},
    {"*dandelion sunflower wildflowers", 0xE8CC38},
    {"allium lilac peony cactus_flower spore_blossom", 0xC290C8},
    {"cornflower pitcher_*", 0x5A7CC8},
    {"azure_bluet oxeye_daisy lily_of_the_valley *eyeblossom", 0xC8D8B8},
    {"wither_rose", 0x2A2C18},
    {"chorus_plant", 0x5E3A5E},
    {"slime_block", 0x70C05C},
    {"honey*", 0xF0A428},
    {"*_stem carrots potatoes beetroots *_bush *_plant *_crop *grass *_fern *flower *_vines", 0x4E8430},
    // Crafted blocks.
    {"*piston*", 0x74685A},
    {"*rail", 0x7E7058},
    {"tnt", 0xB04A3C},
    {"*cake target candle", 0xE6D4C4},
    {"nether_portal", 0x580CBE},
    {"*spawner vault", 0x28343E},
    {"enchanting_table", 0x7E3C42},
    {"end_portal_frame", 0x5C7862},
    {"frame glow_frame", 0x9A6E45},
    {"*command_block structure_block jigsaw test_*", 0x9A8078},
    {"note_block jukebox smithing_table creaking_heart", 0x5A3C2A},
    {"bee* *_planks *_wood *_log *chest barrel *shelf *_table composter lectern loom ladder daylight_detector "
     "tripwire_hook *_door *_trapdoor *_fence *_fence_gate *_sign",
     0x96703E},
});

Color mixed(Color a, Color b, int percent_b) {
  const auto mix = [&](int x, int y) { return static_cast<std::uint8_t>(x + (y - x) * percent_b / 100); };
  return {mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b)};
}

Color dyed_color(const Dye& dye, std::string_view path) {
  if (matches("*glass*", path)) return hex_color(dye.glass);
  if (matches("*glazed* *powder", path)) return mixed(hex_color(dye.wool), {200, 200, 200}, 10);
  if (matches("*terracotta*", path)) return hex_color(dye.terracotta);
  return hex_color(matches("*concrete*", path) ? dye.concrete : dye.wool);
}

Color wood_color(const Wood& wood, std::string_view path) {
  const bool barked = matches("*_log *_wood *_stem *_hyphae", path) && !path.starts_with("stripped_");
  return hex_color(barked ? wood.bark : wood.planks);
}

}  // namespace

std::optional<BlockColor> color_of(const BlockState& state) {
  const std::string_view path = state.is("snowy") ? "snow" : state.path();
  const ColorRule* rule = first_match(kOwnColors, path);
  if (rule == nullptr) {
    if (const Dye* dye = first_match(kDyes, path)) return BlockColor{dyed_color(*dye, path)};
    if (const Wood* wood = first_match(kWoods, path)) return BlockColor{wood_color(*wood, path)};
    rule = first_match(kMaterialColors, path);
  }
  if (rule == nullptr) return std::nullopt;
  return BlockColor{hex_color(rule->rgb), rule->tint};
}

}  // namespace cairn
