#include "blocks/block_traits.hpp"

#include <algorithm>

#include "blocks/block_colors.hpp"
#include "blocks/block_shapes.hpp"

namespace cairn {
namespace {

enum class Bulk : std::uint8_t {
  solid,   ///< Its shape hides what is behind it.
  thin,    ///< Its shape hides what is behind it, but it fills almost none of the cell.
  open,    ///< It hides nothing.
  clear,   ///< A whole cell of fluid or glass, which hides nothing.
  slight,  ///< It fills almost none of the cell, and hides nothing.
  unseen,
};

struct ShapeRule {
  std::string_view names;
  Bulk bulk = Bulk::solid;
  std::string_view boxes = "0,0,0,16,16,16";  ///< The boxes when it faces north.
  shapes::Shape shape = nullptr;              ///< If set, it replaces `boxes`.
  shapes::Shape occlusion = nullptr;          ///< Set only if the occlusion shape differs from the visible one.
};

// In each table, the first rule that matches decides.

constexpr auto kShapeRules = std::to_array<ShapeRule>({
    {"air cave_air void_air barrier light structure_void moving_piston", Bulk::unseen, ""},
    {"water lava bubble_column *glass ice frosted_ice slime_block honey_block", Bulk::clear},
    {"*leaves mangrove_roots *_grate *spawner vault beacon *shulker_box powder_snow end_gateway test_instance_block "
     "chorus_flower",
     Bulk::open},
    {"muddy_mangrove_roots mushroom_stem *crimson_stem *warped_stem sea_lantern jack_o_lantern"},
    {"potted_*", Bulk::slight, "5,0,5,11,6,11 7,6,7,9,13,9"},
    {"flower_pot", Bulk::slight, "5,0,5,11,6,11"},

    {"*_slab", Bulk::solid, "", shapes::slab},
    {"*_stairs", Bulk::solid, "", shapes::stairs},
    {"*_fence", Bulk::solid, "", shapes::fence, shapes::fence_occlusion},
    {"*_fence_gate", Bulk::solid, "", shapes::gate, shapes::gate_occlusion},
    {"*_wall", Bulk::solid, "", shapes::wall},
    {"*_pane *_bars", Bulk::open, "", shapes::pane},
    {"*_door", Bulk::open, "", shapes::door},
    {"*_trapdoor", Bulk::open, "", shapes::trapdoor},
    {"*_shelf", Bulk::solid, "0,0,13,16,16,16 0,0,11,16,4,13 0,12,11,16,16,13"},
    {"*_bed", Bulk::open, "", shapes::bed},
    {"chest *_chest", Bulk::solid, "", shapes::chest},
    {"snow", Bulk::solid, "", shapes::snow},
    {"farmland *_farmland *_path", Bulk::solid, "0,0,0,16,15,16"},
    {"cactus", Bulk::solid, "1,0,1,15,16,15"},
    {"pale_moss_carpet lily_pad frogspawn leaf_litter *_petals wildflowers", Bulk::slight, "0,0,0,16,1,16"},
    {"*_carpet", Bulk::thin, "0,0,0,16,1,16"},

    {"piston sticky_piston", Bulk::solid, "", shapes::piston},
    {"piston_head", Bulk::solid, "", shapes::piston_head},
    {"repeater comparator", Bulk::thin, "0,0,0,16,2,16"},
    {"daylight_detector", Bulk::solid, "0,0,0,16,6,16"},
    {"*sculk_sensor sculk_shrieker", Bulk::solid, "0,0,0,16,8,16"},
    {"redstone_wire tripwire", Bulk::slight, "", shapes::wire},
    {"rail *_rail", Bulk::slight, "", shapes::rail},
    {"*_button", Bulk::slight, "5,6,14,11,10,16"},
    {"lever tripwire_hook", Bulk::slight, "5,4,13,11,12,16 7,7,6,9,9,13"},
    {"*_pressure_plate", Bulk::slight, "1,0,1,15,1,15"},
    {"hopper", Bulk::open, "", shapes::hopper},

    {"cake", Bulk::solid, "", shapes::cake},
    {"*candle_cake", Bulk::solid, "1,0,1,15,8,15 7,8,7,9,14,9"},
    {"*anvil", Bulk::solid, "2,0,2,14,4,14 4,4,3,12,5,13 6,5,4,10,10,12 3,10,0,13,16,16"},
    {"enchanting_table", Bulk::solid, "0,0,0,16,12,16"},
    {"stonecutter", Bulk::solid, "0,0,0,16,9,16"},
    {"end_portal_frame", Bulk::solid, "", shapes::portal_frame},
    {"grindstone", Bulk::solid, "4,2,0,12,14,12 2,6,9,4,10,16 12,6,9,14,10,16 2,5,3,4,11,9 12,5,3,14,11,9"},
    {"lectern", Bulk::solid, "0,0,0,16,2,16 4,2,4,12,12,12 0,12,3,16,15,15", nullptr,
     [](const BlockState&) { return shapes::boxes("0,0,0,16,2,16 4,2,4,12,14,12"); }},
    {"bell", Bulk::solid, "", shapes::bell},
    {"composter", Bulk::solid, "0,0,0,16,2,16 0,2,0,16,16,2 0,2,14,16,16,16 0,2,2,2,16,14 14,2,2,16,16,14"},
    {"*cauldron", Bulk::open, "0,0,0,16,4,16 0,4,0,16,16,2 0,4,14,16,16,16 0,4,2,2,16,14 14,4,2,16,16,14"},
    {"brewing_stand", Bulk::slight, "1,0,1,15,2,15 7,2,7,9,14,9"},
    {"scaffolding", Bulk::open, "0,14,0,16,16,16 0,0,0,2,14,2 14,0,0,16,14,2 0,0,14,2,14,16 14,0,14,16,14,16"},
    {"heavy_core", Bulk::solid, "4,0,4,12,8,12"},
    {"decorated_pot dragon_egg sniffer_egg", Bulk::open, "1,0,1,15,13,15 4,13,4,12,16,12"},
    {"*_statue dried_ghast", Bulk::open, "3,0,3,13,12,13"},
    {"*campfire", Bulk::open, "1,0,0,5,4,16 11,0,0,15,4,16 0,3,1,16,7,5 0,3,11,16,7,15 5,0,5,11,10,11"},
    {"nether_portal", Bulk::open, "6,0,0,10,16,16"},
    {"end_portal", Bulk::open, "0,11,0,16,12,16"},

    {"piglin_wall_head", Bulk::thin, "3,4,8,13,12,16"},
    {"*_wall_skull *_wall_head", Bulk::thin, "4,4,8,12,12,16"},
    {"*_skull *_head", Bulk::slight, "4,0,4,12,8,12"},
    {"*_hanging_sign", Bulk::slight, "1,0,7,15,10,9 3,10,7,5,16,9 11,10,7,13,16,9"},
    {"frame glow_frame", Bulk::slight, "2,2,15,14,14,16"},
    {"*wall_sign", Bulk::slight, "0,4,14,16,12,16"},
    {"*_sign", Bulk::slight, "7,0,7,9,8,9 0,8,7,16,16,9"},
    {"*_wall_banner", Bulk::slight, "1,0,14,15,16,16"},
    {"*_banner", Bulk::slight, "7,0,7,9,16,9 1,3,6,15,16,7"},
    {"*wall_torch", Bulk::slight, "7,3,14,9,8,16 7,8,12,9,13,14"},
    {"torch *_torch", Bulk::slight, "7,0,7,9,10,9"},
    {"lantern *_lantern", Bulk::slight, "", shapes::lantern},
    {"candle *_candle sea_pickle turtle_egg", Bulk::slight, "6,0,6,10,6,10"},
    {"conduit", Bulk::slight, "5,5,5,11,11,11"},
    {"*_chain *_rod", Bulk::slight, "7,7,0,9,9,16"},
    {"ladder", Bulk::slight,
     "2,0,15,4,16,16 12,0,15,14,16,16 4,1,15,12,3,16 4,5,15,12,7,16 4,9,15,12,11,16 4,13,15,12,15,16"},

    {"vine glow_lichen sculk_vein resin_clump", Bulk::slight, "", shapes::vine},
    {"big_dripleaf", Bulk::solid, "", shapes::dripleaf},
    {"azalea flowering_azalea", Bulk::open, "0,8,0,16,16,16 7,0,7,9,8,9"},
    {"bamboo", Bulk::open, "6,0,6,10,16,10"},
    {"chorus_plant", Bulk::open, "", shapes::chorus},
    {"cocoa", Bulk::slight, "5,4,1,11,12,7"},
    {"spore_blossom", Bulk::slight, "2,13,2,14,16,14"},
    {"shelf_mushroom *_wall_fan", Bulk::slight, "2,7,8,14,9,16"},
    {"pointed_* *_spike", Bulk::open, "", shapes::spike},
    {"*_cluster *_bud", Bulk::slight, "5,5,10,11,11,16"},
});

/// Plants of two planes that cross.
struct CrossRule {
  std::string_view names;
  int height = 0;
  int ripe_age = 0;  ///< For a crop, the age at which it reaches `height`.
};

constexpr auto kCrossRules = std::to_array<CrossRule>({
    {"wheat", 16, 7},
    {"carrots potatoes *pumpkin_stem *melon_stem", 10, 7},
    {"beetroots nether_wart sweet_berry_bush *_crop", 12, 3},
    {"tall_* large_fern sunflower lilac rose_bush peony *_plant sugar_cane kelp *_vines *_hanging_moss cobweb fire "
     "soul_fire *_dripleaf *_dripleaf_stem hanging_roots",
     16},
    {"*_mushroom *_fungus *_sprouts *_coral_fan cactus_flower", 6},
    {"*_sapling *_propagule *_coral *_roots bush *_bush *_shrub fern *_fern *seagrass", 12},
    {"*_grass *dandelion poppy *_orchid allium *_bluet *_tulip *_daisy *flower *_rose lily_of_the_valley *eyeblossom",
     10},
});

struct FamilyRule {
  std::string_view names;
  FaceFamily family;
};

constexpr auto kFamilyRules = std::to_array<FamilyRule>({
    {"*glass ice frosted_ice blue_ice slime_block honey_block *_grate powder_snow", FaceFamily::same_block},
    {"*_pane *_bars", FaceFamily::bars},
    {"*leaves", FaceFamily::leaves},
    {"water lava", FaceFamily::liquid},
    {"mangrove_roots", FaceFamily::mangrove_roots},
});

struct AmountRule {
  std::string_view names;
  float amount = 0;
};

constexpr auto kOpacityRules = std::to_array<AmountRule>({
    {"tinted_glass ice frosted_ice slime_block honey_block nether_portal", 0.75f},
    {"water bubble_column", 0.7f},
    {"*stained_glass *stained_glass_pane", 0.5f},
    {"*glass *glass_pane", 0.25f},
});

/// A block that has the property `lit` emits light only while that is true.
constexpr auto kEmissionRules = std::to_array<AmountRule>({
    {"redstone_torch redstone_wall_torch crying_obsidian magma_block", 0.5f},
    {"torch *_torch lantern fire soul_fire end_rod", 1.5f},
    {"*_lantern lava glowstone shroomlight *_froglight beacon conduit *_lamp *_bulb *campfire nether_portal", 1.0f},
    {"*furnace smoker *redstone_ore *candle *candle_cake glow_lichen sea_pickle *_cluster lava_cauldron", 0.3f},
});

float amount_of(const auto& rules, const BlockState& state, float otherwise) {
  const AmountRule* rule = first_match(rules, state.path());
  return rule != nullptr ? rule->amount : otherwise;
}

/// Guesses the shape of a block from its properties, when no rule matches its name.
ShapeRule shape_by_properties(const BlockState& state) {
  if (matches("straight inner_* outer_*", state.get("shape")) && matches("top bottom", state.get("half"))) {
    return {"", Bulk::solid, "", shapes::stairs};
  }
  if (matches("top bottom double", state.get("type"))) return {"", Bulk::solid, "", shapes::slab};
  if (!state.get("hinge").empty()) return {"", Bulk::open, "", shapes::door};
  return {};
}

void set_shape(BlockTraits& traits, const BlockState& state, const ShapeRule& rule) {
  traits.boxes = rule.shape != nullptr ? rule.shape(state) : shapes::oriented(shapes::boxes(rule.boxes), state);
  if (rule.bulk == Bulk::solid || rule.bulk == Bulk::thin) {
    traits.occlusion = rule.occlusion != nullptr ? rule.occlusion(state) : traits.boxes;
  }
  const bool fills = traits.occlusion == BlockBoxes{BlockBox{}} || rule.bulk == Bulk::clear;
  if (!fills && rule.bulk != Bulk::unseen) traits.form = Form::shaped;
  const bool dusting = rule.shape == shapes::snow && state.number("layers", 1, 8) <= 2;
  if (rule.bulk == Bulk::thin || rule.bulk == Bulk::slight || dusting) traits.form = Form::slight;
  if (rule.bulk == Bulk::unseen) traits.opacity = 0;
}

void set_fluid(BlockTraits& traits, const BlockState& state) {
  if (state.is("waterlogged") || matches("water bubble_column kelp kelp_plant seagrass tall_seagrass", state.path())) {
    traits.fluid = Fluid::water;
  }
  if (state.path() == "lava") traits.fluid = Fluid::lava;
  if (traits.family == FaceFamily::liquid) traits.fluid_level = state.number("level", 0, 15);
  // Coarser tiers would leave a hole in the sea.
  if (traits.form == Form::slight && traits.fluid != Fluid::none) traits.form = Form::shaped;
}

}  // namespace

BlockTraits traits_of(const BlockState& state) {
  BlockTraits traits;
  traits.opacity = amount_of(kOpacityRules, state, 1);
  if (state.get("lit") != "false") traits.emission = amount_of(kEmissionRules, state, 0);
  if (const FamilyRule* rule = first_match(kFamilyRules, state.path())) traits.family = rule->family;

  if (const ShapeRule* rule = first_match(kShapeRules, state.path())) {
    set_shape(traits, state, *rule);
  } else if (const CrossRule* plant = first_match(kCrossRules, state.path())) {
    const int age = state.get("age").empty() ? plant->ripe_age : state.number("age", 0, plant->ripe_age);
    traits.cross_height = std::max(plant->height * (age + 1) / (plant->ripe_age + 1), 2);
    traits.form = Form::slight;
  } else {
    set_shape(traits, state, shape_by_properties(state));
  }
  set_fluid(traits, state);

  constexpr BlockColor kPlain{{0x8C, 0x8C, 0x8C}};
  const BlockColor color = color_of(state).value_or(kPlain);
  traits.color = color.color;
  traits.tint = color.tint;
  return traits;
}

Color BiomeTints::of(Tint tint) const {
  return std::array{Color{255, 255, 255}, grass, foliage, water}[static_cast<std::size_t>(tint)];
}

Color tinted(Color color, Color tint) {
  const auto product = [](int a, int b) { return static_cast<std::uint8_t>((a * b + 127) / 255); };
  return {product(color.r, tint.r), product(color.g, tint.g), product(color.b, tint.b)};
}

Tint recorded_tint(const BlockTraits& traits) {
  return traits.tint == Tint::none && traits.fluid == Fluid::water ? Tint::water : traits.tint;
}

Material material_of(const BlockState& state, const BlockTraits& traits, const BiomeTints& biome) {
  return {.color = tinted(traits.color, biome.of(traits.tint)),
          .opacity = traits.opacity,
          .emission = traits.emission,
          .block = state.text(),
          .form = traits.form,
          .tint = biome.of(recorded_tint(traits))};
}

}  // namespace cairn
