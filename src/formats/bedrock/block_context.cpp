#include "formats/bedrock/block_context.hpp"

#include <fmt/format.h>

#include <cmath>

#include "blocks/block_list.hpp"
#include "formats/bedrock/java_blocks.hpp"
#include "formats/bedrock/stored_blocks.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

constexpr Vec3i kHere{0, 0, 0};

void set_path(BlockState& state, std::string_view path) { state.name = fmt::format("minecraft:{}", path); }

/// The lower half stores the kind and the facing, and the upper half stores a door's hinge.
void join_halves(BlockState& state, const Block& block, Surroundings& around) {
  const bool is_upper = state.get("half") == "upper";
  const Block& other = around.block(is_upper ? -kAbove : kAbove);
  if (other.context != block.context || other.state.get("half") == state.get("half")) return;
  state = is_upper ? other.state : block.state;
  state.set("half", is_upper ? "upper" : "lower");
  if (block.context == Context::door) state.set("hinge", (is_upper ? block : other).state.get("hinge"));
}

/// Java has one block for the tip of kelp or of a vine, and another for the rest.
void choose_tip_or_body(BlockState& state, Surroundings& around) {
  const std::string tip = state.name.substr(0, state.name.rfind("_plant"));
  const bool grows_up = matches("kelp twisting_vines", state.path());
  const bool is_body = around.block(grows_up ? kAbove : -kAbove).state.name.starts_with(tip);
  state.name = is_body ? tip + "_plant" : tip;
  if (is_body) state.erase("age");
}

void attach_stem(BlockState& state, Surroundings& around) {
  const std::string fruit = state.name.substr(0, state.name.rfind('_'));
  for (int side = 0; side < 4 && state.get("age") == "7"; ++side) {
    if (around.block(kSideSteps[side]).state.name == fruit)
      state = {fmt::format("minecraft:attached_{}", state.path()), {{"facing", std::string(kSideNames[side])}}};
  }
}

/// Fire that stands on nothing clings to the blocks around it.
void spread_fire(BlockState& state, Surroundings& around) {
  const auto burns = [&](Vec3i step) {
    return matches("*_planks *_log *_wood *_leaves *_wool *_fence *bookshelf hay_block",
                   around.block(step).state.path());
  };
  if (around.block(-kAbove).sturdy_sides != 0 || burns(-kAbove)) return;
  for (int side = 0; side < 4; ++side) state.set(kSideNames[side], truth_word(burns(kSideSteps[side])));
  state.set("up", truth_word(burns(kAbove)));
}

void join_piston(BlockState& state, const Block& block, Surroundings& around) {
  const bool is_head = state.path() == "piston_head";
  const Vec3i upright = state.get("facing") == "up" ? kAbove : -kAbove;
  const Vec3i ahead = block.facing >= 0 ? kSideSteps[block.facing] : upright;
  const BlockState& other = around.block(is_head ? -ahead : ahead).state;
  if (other.get("facing") != state.get("facing")) return;
  if (is_head && other.path() == "sticky_piston") state.set("type", "sticky");
  if (!is_head && other.path() == "piston_head") state.set("extended", "true");
}

/// A repeater is locked by a powered repeater or comparator that points into its side.
bool is_locked(const Block& block, Surroundings& around) {
  return std::ranges::any_of(std::array{block.facing ^ 1, block.facing ^ 3}, [&](int side) {
    const Block& other = around.block(kSideSteps[side]);
    return other.facing == side && other.state.is("powered") && matches("repeater comparator", other.state.path());
  });
}

/// Whether a chest's block entity names the cell at `step` from it as its other half.
bool pairs_toward(const Nbt& chest, Vec3i step) {
  const auto offset = [&](const char* to, const char* from) {
    return chest[to].number().value_or(NAN) - chest[from].number().value_or(NAN);
  };
  return offset("pairx", "x") == step.x && offset("pairz", "z") == step.z;
}

void pair_chest(BlockState& state, const Block& block, Surroundings& around) {
  for (const int turn : {1, 3}) {
    const Vec3i step = kSideSteps[(block.facing + turn) % 4];
    const Block& other = around.block(step);
    if (other.context != Context::chest || other.facing != block.facing) continue;
    if (pairs_toward(around.entity(kHere), step) || pairs_toward(around.entity(step), -step))
      state.set("type", turn == 1 ? "left" : "right");
  }
}

std::string_view instrument_over(const Block& below) {
  struct Instrument {
    std::string_view names;
    std::string_view sound;
  };
  static constexpr auto kInstruments = std::to_array<Instrument>({
      {"gold_block", "bell"},
      {"clay", "flute"},
      {"packed_ice", "chime"},
      {"*_wool", "guitar"},
      {"bone_block", "xylophone"},
      {"iron_block", "iron_xylophone"},
      {"soul_sand", "cow_bell"},
      {"pumpkin", "didgeridoo"},
      {"emerald_block", "bit"},
      {"hay_block", "banjo"},
      {"glowstone", "pling"},
      {"redstone_ore deepslate_redstone_ore", "basedrum"},
      {"redstone_* *_leaves *_sapling *_button", "harp"},
      {"sand *_sand *gravel *_concrete_powder heavy_core", "snare"},
      {"*glass *glass_pane sea_lantern beacon conduit", "hat"},
      {"*oak_* *spruce_* *birch_* *jungle_* *acacia_* *mangrove_* *cherry_* *bamboo_* *poplar_* *_planks *_hyphae "
       "*crimson_stem *warped_stem *mushroom_* *bookshelf chest trapped_chest crafting_table note_block jukebox barrel",
       "bass"},
      {"*stone* *brick* *_ore *terracotta *_concrete *andesite* *diorite* *granite* *deepslate* *quartz* *prismarine* "
       "*purpur* *basalt *tuff* *obsidian netherrack *_nylium bedrock calcite coal_block magma_block *furnace smoker "
       "observer dispenser dropper *_coral_block",
       "basedrum"},
  });
  const Instrument* found = first_match(kInstruments, below.state.path());
  return found != nullptr ? found->sound : "harp";
}

void set_head(BlockState& state, const Nbt& entity) {
  const bool is_on_wall = state.get("rotation").empty();
  // Each head has had its own name since 1.21.40, and `SkullType` may then be stale.
  const std::string_view kind = nth_word(kSkullWords, entity["SkullType"].integer().value_or(-1));
  if (state.path().starts_with("skeleton_") && !kind.empty()) {
    const std::size_t last = kind.rfind('_');
    set_path(state, fmt::format("{}{}{}", kind.substr(0, last), is_on_wall ? "_wall" : "", kind.substr(last)));
  }
  const double sixteenths = entity["Rotation"].number().value_or(22.5 * entity["Rot"].number().value_or(0)) / 22.5;
  if (!is_on_wall && std::isfinite(sixteenths))
    state.set("rotation", std::to_string(std::lround(std::fmod(sixteenths, 16)) & 15));
}

void set_potted_plant(BlockState& state, const Nbt& entity) {
  const auto id = static_cast<std::uint8_t>(entity["item"].integer().value_or(0));
  const BlockState plant =
      stored_block(entity["PlantBlock"]).value_or(block_of_id(id, entity["mData"].integer().value_or(0)));
  const std::string name = java_block_name(plant);
  const BlockState potted{fmt::format("minecraft:potted_{}{}", name, name.ends_with("azalea") ? "_bush" : ""), {}};
  if (is_listed(potted)) state = potted;
}

void apply_block_entity(BlockState& state, const Nbt& entity) {
  const std::string path(state.path());
  const auto number = [&](const char* key) { return entity[key].integer().value_or(-1); };
  if (path == "red_bed") set_path(state, fmt::format("{}_bed", nth_word(kDyeWords, number("color"), "red")));
  if (path.ends_with("_banner")) {
    const std::string_view dye = number("Type") == 1 ? "white" : nth_word(kDyeWords, 15 - (number("Base") & 15));
    set_path(state, fmt::format("{}{}", dye, path.substr(path.find('_'))));
  }
  if (matches("*_skull *_head", path)) set_head(state, entity);
  if (path == "flower_pot") set_potted_plant(state, entity);
  if (path == "note_block") state.set("note", std::to_string(std::clamp<std::int64_t>(number("note"), 0, 24)));
  if (path.ends_with("shulker_box")) state.set("facing", nth_word(kFaceWords, number("facing"), "up"));
  if (path == "lectern") state.set("has_book", truth_word(number("hasBook") > 0));
  if (path == "jukebox") state.set("has_record", truth_word(entity["RecordItem"]["Count"].integer() > 0));
  if (path.ends_with("_statue"))
    state.set("copper_golem_pose", nth_word("standing|sitting|running|star", number("Pose"), "standing"));
}

}  // namespace

BlockState with_rare_context(const Block& block, Surroundings& around) {
  BlockState state = block.state;
  switch (block.context) {
    case Context::door:
    case Context::tall_plant: join_halves(state, block, around); break;
    case Context::growing_plant: choose_tip_or_body(state, around); break;
    case Context::stem: attach_stem(state, around); break;
    case Context::vine: state.set("up", truth_word(around.block(kAbove).role == Role::cube)); break;
    case Context::fire: spread_fire(state, around); break;
    case Context::piston: join_piston(state, block, around); break;
    case Context::repeater: state.set("locked", truth_word(is_locked(block, around))); break;
    case Context::chest: pair_chest(state, block, around); break;
    case Context::campfire:
      state.set("signal_fire", truth_word(around.block(-kAbove).state.path() == "hay_block"));
      break;
    case Context::scaffolding:
      state.set("bottom", truth_word(state.get("distance") != "0" && around.block(-kAbove).context != block.context));
      break;
    default: apply_block_entity(state, around.entity(kHere));
  }
  if (state.path() == "note_block") state.set("instrument", instrument_over(around.block(-kAbove)));
  return state;
}

}  // namespace cairn::bedrock
