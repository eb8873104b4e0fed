#include "formats/bedrock/block_cache.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "blocks/biome_names.hpp"
#include "blocks/block_list.hpp"
#include "formats/bedrock/java_blocks.hpp"
#include "formats/bedrock/stored_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

template <typename Value>
struct NameRule {
  std::string_view names;
  Value value;
};

constexpr auto kContextRules = std::to_array<NameRule<Context>>({
    {"nether_brick_fence", Context::nether_fence},
    {"*_fence", Context::fence},
    {"*_pane *_bars", Context::pane},
    {"*_wall", Context::wall},
    {"redstone_wire", Context::wire},
    {"tripwire", Context::tripwire},
    {"chorus_plant", Context::chorus},
    {"*_stairs", Context::stairs},
    {"grass_block mycelium podzol", Context::grass},
    {"*_door", Context::door},
    {"sunflower lilac tall_grass large_fern rose_bush peony", Context::tall_plant},
    {"kelp *_vines cave_vines_plant", Context::growing_plant},
    {"melon_stem pumpkin_stem", Context::stem},
    {"vine", Context::vine},
    {"fire", Context::fire},
    {"piston sticky_piston piston_head", Context::piston},
    {"repeater", Context::repeater},
    {"*campfire", Context::campfire},
    {"scaffolding", Context::scaffolding},
    {"chest trapped_chest *copper_chest", Context::chest},
    {"red_bed *_banner *_skull *_head flower_pot note_block *shulker_box lectern jukebox *_statue", Context::by_entity},
});

constexpr auto kRoleRules = std::to_array<NameRule<Role>>({
    {"*_fence_gate", Role::gate},
    {"*_wall", Role::wall},
    {"snow snow_block powder_snow", Role::snow},
    {"repeater", Role::repeater},
    {"observer", Role::observer},
    {"tripwire_hook", Role::hook},
    {"chorus_flower", Role::chorus_end},
    {"redstone_torch redstone_wall_torch redstone_block comparator lever *_button *_plate daylight_detector target "
     "detector_rail trapped_chest lectern jukebox *lightning_rod *sculk_sensor",
     Role::power},
});

constexpr std::uint8_t kAllSides = 15;

/// The sides on which a block has a full face.
std::uint8_t sturdy_sides_of(const BlockState& state, const BlockTraits& traits, int facing) {
  if (matches("*pumpkin jack_o_lantern melon *leaves *shulker_box powder_snow", state.path())) return 0;
  if (traits.boxes == BlockBoxes{BlockBox{}} && traits.family != FaceFamily::liquid && state.path() != "bubble_column")
    return kAllSides;
  if (facing < 0) return 0;
  if (state.path().ends_with("_stairs")) return static_cast<std::uint8_t>(1 << facing);
  return state.path().ends_with("_trapdoor") && state.is("open") ? static_cast<std::uint8_t>(1 << (facing ^ 2)) : 0;
}

Context context_of(const BlockState& java) {
  const auto* rule = first_match(kContextRules, java.path());
  // A block that could not be translated keeps its stored states, so it may lack the facing that its context needs.
  if (rule == nullptr || !is_listed(java) || !check_properties(java)) return Context::none;
  // Walls have stored their sides since 1.16.
  return rule->value == Context::wall && !java.get("north").empty() ? Context::none : rule->value;
}

/// Bedrock's numbers are those that Java had, except for these.
std::string java_biome_name(std::int32_t id) {
  constexpr std::string_view kFrom40 =
      "warm_ocean|warm_ocean|lukewarm_ocean|deep_lukewarm_ocean|cold_ocean|deep_cold_ocean|frozen_ocean|"
      "deep_frozen_ocean|bamboo_jungle|bamboo_jungle";
  constexpr std::string_view kFrom178 =
      "soul_sand_valley|crimson_forest|warped_forest|basalt_deltas|jagged_peaks|frozen_peaks|snowy_slopes|grove|meadow|"
      "lush_caves|dripstone_caves|stony_peaks|deep_dark|mangrove_swamp|cherry_grove|pale_garden|sulfur_caves";
  const std::string_view own = nth_word(kFrom40, std::int64_t{id} - 40, nth_word(kFrom178, std::int64_t{id} - 178));
  if (!own.empty()) return fmt::format("minecraft:{}", own);
  const std::string shared = modern_biome_name(biome_of_number(id));
  const bool is_shared = (id < 40 || (id > 128 && id < 168)) && shared.starts_with("minecraft:");
  return is_shared ? shared : fmt::format("bedrock:biome_{}", id);
}

}  // namespace

Block::Block(BlockState java, Context of_state, const minecraft::BiomeTable& biomes,
             minecraft::MaterialInterner& materials)
    : state(std::move(java)),
      context(of_state),
      is_air(state.is_air()),
      is_top(state.get("half") == "top"),
      is_water_source(state.name == "minecraft:water" && state.get("level") == "0"),
      entry(state, biomes, materials) {
  const BlockTraits traits = traits_of(state);
  holds_water = traits.fluid == Fluid::water;
  for (int side = 0; side < 4; ++side) {
    if (state.get("facing") == nth_word("north|east|south|west", side)) facing = side;
  }
  sturdy_sides = sturdy_sides_of(state, traits, facing);
  if (const auto* rule = first_match(kRoleRules, state.path())) {
    role = rule->value;
  } else if (traits.occlusion == BlockBoxes{BlockBox{}}) {
    role = Role::cube;
  }
}

BlockCache::BlockCache(const minecraft::BiomeTable& biomes, minecraft::MaterialInterner& materials)
    : biome_table_(&biomes), materials_(&materials), by_id_(4096), air_(&finished({"minecraft:air", {}})) {}

Block& BlockCache::intern(BlockState java, Context context) {
  modernize(java);
  std::pair key(java.text(), context);
  return by_state_.try_emplace(std::move(key), std::move(java), context, *biome_table_, *materials_).first->second;
}

Block& BlockCache::of_stored(const BlockState& stored) {
  BlockState java = java_block(stored);
  const Context context = context_of(java);
  return intern(std::move(java), context);
}

Result<Block*> BlockCache::of_entry(const Nbt& palette_entry) {
  constexpr std::size_t kMaxEntryBytes = 16 << 10;
  if (const auto found = by_bytes_.find(palette_entry.raw()); found != by_bytes_.end()) return found->second;
  CAIRN_ASSIGN(const BlockState stored, stored_block(palette_entry));
  if (palette_entry.raw().size() > kMaxEntryBytes) return fail(ErrorCode::damaged, "a palette entry is too long");
  CAIRN_TRY(minecraft::parse_entry(stored.text()));
  return by_bytes_[std::string(palette_entry.raw())] = &of_stored(stored);
}

Block& BlockCache::of_id(std::uint8_t id, int data) {
  Block*& known = by_id_[16 * id + data];
  if (known == nullptr) known = &of_stored(block_of_id(id, data));
  return *known;
}

Block* BlockCache::in_water(Block& block) {
  if (block.holds_water) return &block;
  if (block.waterlogged == nullptr && !block.state.get("waterlogged").empty() && block.state.get("type") != "double") {
    BlockState wet = block.state;
    wet.set("waterlogged", "true");
    block.waterlogged = &finished(std::move(wet));
  }
  return block.waterlogged;
}

const JavaBiome& BlockCache::biome(std::int32_t id) {
  const auto [found, is_new] = biomes_.try_emplace(id);
  if (is_new) {
    found->second.name = java_biome_name(id);
    found->second.tints = biome_table_->named(found->second.name);
  }
  return found->second;
}

}  // namespace cairn::bedrock
