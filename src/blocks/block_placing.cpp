#include "blocks/block_placing.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "blocks/block_joining.hpp"
#include "blocks/block_list.hpp"
#include "blocks/direction_words.hpp"

namespace cairn {
namespace {

/// How a block gets its `facing`.
enum class FacingSource : std::uint8_t {
  toward_player,
  with_view,
  across_view,
  out_of_face,  ///< A block that cannot point that way faces the player.
  into_face,
};

struct FacingRule {
  std::string_view names;
  FacingSource source = FacingSource::toward_player;
};

constexpr auto kFacingRules = std::to_array<FacingRule>({
    {"*_stairs *_door *_bed *_fence_gate *campfire decorated_pot calibrated_sculk_sensor observer",
     FacingSource::with_view},
    {"*anvil *_wall_hanging_sign", FacingSource::across_view},
    {"*_trapdoor ladder tripwire_hook *wall_* *_rod *shulker_box *_cluster *_bud shelf_mushroom",
     FacingSource::out_of_face},
    {"hopper cocoa", FacingSource::into_face},
});

/// The game has another block for each of these on a wall, with "wall_" before this part of its name.
constexpr auto kWallSuffixes =
    std::to_array<std::string_view>({"hanging_sign", "sign", "torch", "banner", "skull", "head", "fan"});

std::string_view default_value(const BlockState& state, std::string_view key) {
  std::string_view values = likely_values(state, key);
  return take_until(values, '|');
}

/// Returns the block of that name, if the game has it, with the properties of `like` that it can have.
std::optional<BlockState> variant_named(const std::string& name, const BlockState& like) {
  BlockState variant{name, {}};
  if (!is_listed(variant)) return std::nullopt;
  for (const auto& [key, value] : like.properties) {
    if (is_among(value, likely_values(variant, key))) variant.set(key, value);
  }
  modernize(variant);
  return variant;
}

BlockState on_wall(const BlockState& state) {
  for (const std::string_view suffix : kWallSuffixes) {
    if (!state.name.ends_with(suffix)) continue;
    return variant_named(std::string(state.name).insert(state.name.size() - suffix.size(), "wall_"), state)
        .value_or(state);
  }
  return state;
}

class BlockPlacer {
 public:
  BlockPlacer(const BlockState& held, const Placing& placing, const BlocksAround& around)
      : placing_(placing),
        around_(around),
        look_(Heading::toward(placing.view)),
        is_on_side_(normal(placing.face).y == 0),
        held_(is_on_side_ ? on_wall(held) : held),
        state_(held_) {}

  BlockState place() {
    turn();
    const bool is_top = is_on_side_ ? placing_.point.y > 0.5 : placing_.face == Face::negative_y;
    for (const char* key : {"half", "type"}) put(key, is_top ? "top" : "bottom");
    put("axis", std::array{"x", "y", "z"}[static_cast<int>(placing_.face) / 2]);
    put("hanging", placing_.face == Face::negative_y ? "true" : "false");
    put("vertical_direction", placing_.face == Face::negative_y ? "down" : "up");
    put("shape", look_.crosses(Heading(0)) ? "east_west" : "north_south");
    put("persistent", "true");
    if (is("vine glow_lichen sculk_vein resin_clump")) put(direction_word(opposite_of(placing_.face)), "true");
    if (state_.get("half") == "upper") state_.set("half", "lower");
    if (state_.get("part") == "head") state_.set("part", "foot");
    if (!state_.get("hinge").empty()) put("hinge", is_hinged_right() ? "right" : "left");
    if (state_.get("type") == "single") pair_chest();
    const BlockState& replaced = around_({0, 0, 0}).state;
    const bool is_wet =
        replaced.path() == "water" ? replaced.get("level") == "0" : traits_of(replaced).fluid == Fluid::water;
    put("waterlogged", is_wet ? "true" : "false");
    return joined_block(state_, around_);
  }

 private:
  bool is(std::string_view patterns) const { return matches(patterns, state_.path()); }
  bool allows(std::string_view key, std::string_view value) const {
    return is_among(value, likely_values(state_, key));
  }

  void put(std::string_view key, std::string_view value) {
    if (held_.get(key) == default_value(held_, key) && allows(key, value)) state_.set(key, value);
  }

  /// Returns the direction of the view, which for a block such as a piston may be up or down.
  Face viewed_face() const {
    const Vec3d& view = placing_.view;
    if (!allows("facing", "up") || std::abs(view.y) <= std::max(std::abs(view.x), std::abs(view.z)))
      return look_.face();
    return view.y > 0 ? Face::positive_y : Face::negative_y;
  }

  Face facing() const {
    const FacingRule* rule = first_match(kFacingRules, state_.path());
    switch (rule != nullptr ? rule->source : FacingSource::toward_player) {
      case FacingSource::with_view: return viewed_face();
      case FacingSource::across_view:
        return (is_on_side_ && !is("*anvil") ? Heading::toward(normal(placing_.face)) : look_).right().face();
      case FacingSource::out_of_face:
        if (allows("facing", direction_word(placing_.face))) return placing_.face;
        break;
      case FacingSource::into_face: return opposite_of(placing_.face);
      case FacingSource::toward_player: break;
    }
    return opposite_of(viewed_face());
  }

  void turn() {
    put("facing", direction_word(facing()));
    const char* const level = placing_.face == Face::positive_y ? "floor" : "ceiling";
    if (allows("face", "wall")) {
      put("face", is_on_side_ ? "wall" : level);
      put("facing", is_on_side_ ? direction_word(placing_.face) : look_.name());
    }
    if (allows("attachment", "single_wall")) {
      put("attachment", is_on_side_ ? "single_wall" : level);
      put("facing", is_on_side_ ? direction_word(opposite_of(placing_.face)) : look_.name());
    }
    // Sixteenths of a turn count clockwise from south. A head's start from the other side.
    const double turns = std::atan2(-placing_.view.x, placing_.view.z) / (2 * std::numbers::pi);
    put("rotation", std::to_string((std::lround(16 * turns) + (is("*_skull *_head") ? 0 : 8)) & 15));
  }

  /// A door mirrors one beside it, or else hangs on the more solid side, or else on the side that was clicked.
  bool is_hinged_right() const {
    const Heading facing = Heading::of(state_);
    const auto cubes_at = [&](Heading side) {
      const auto is_cube = [&](Vec3i step) { return around_(step).traits.boxes == BlockBoxes{BlockBox{}} ? 1 : 0; };
      return is_cube(side.step()) + is_cube(side.step() + kStepUp);
    };
    const auto has_door = [&](Heading side) {
      const NearBlock& other = around_(side.step());
      return other.is("*_door") && other.state.get("half") == "lower";
    };
    const int solid_to_the_right = cubes_at(facing.right()) - cubes_at(facing.left());
    if ((has_door(facing.left()) && !has_door(facing.right())) || solid_to_the_right > 0) return true;
    if ((has_door(facing.right()) && !has_door(facing.left())) || solid_to_the_right < 0) return false;
    return glm::dot(placing_.point - 0.5, Vec3d(facing.right().step())) > 0;
  }

  void pair_chest() {
    const Heading facing = Heading::of(state_);
    const auto is_free = [&](Heading side) {
      const BlockState& other = around_(side.step()).state;
      return other.name == state_.name && other.get("type") == "single" && Heading::of(other) == facing;
    };
    if (is_free(facing.left())) put("type", "right");
    if (is_free(facing.right())) put("type", "left");
  }

  const Placing& placing_;
  const BlocksAround& around_;
  Heading look_;
  bool is_on_side_;
  BlockState held_;
  BlockState state_;
};

}  // namespace

BlockState placed_block(const BlockState& held, const Placing& placing, const BlocksAround& around) {
  return BlockPlacer(held, placing, around).place();
}

std::optional<BlockState> stacked_block(const BlockState& held, const BlockState& there) {
  if (held.name != there.name) return std::nullopt;
  BlockState more = there;
  if (matches("top bottom", there.get("type"))) {
    more.set("type", "double");
    if (more.is("waterlogged")) more.set("waterlogged", "false");
    return more;
  }
  for (const char* key : {"layers", "candles", "pickles", "eggs", "flower_amount", "segment_amount"}) {
    const std::string count = std::to_string(there.number(key, 1, 8) + 1);
    if (!is_among(count, likely_values(there, key))) continue;
    more.set(key, count);
    return more;
  }
  return std::nullopt;
}

bool gives_way(const BlockState& state) {
  if (state.path() == "snow") return state.number("layers", 1, 8) == 1;
  return state.is_air() ||
         matches(
             "water lava bubble_column short_grass tall_grass *_dry_grass fern large_fern bush dead_bush *seagrass "
             "fire soul_fire vine glow_lichen resin_clump light structure_void warped_roots crimson_roots "
             "hanging_roots nether_sprouts leaf_litter",
             state.path());
}

BlockState held_block(BlockState state) {
  if (const std::size_t at = state.name.find("wall_"); at != std::string::npos)
    state = variant_named(std::string(state.name).erase(at, 5), state).value_or(state);
  for (auto& [key, value] : state.properties) {
    const bool is_placed = matches(
        "facing axis half type shape hinge part face attachment rotation hanging vertical_direction waterlogged "
        "persistent in_wall snowy north east south west up down",
        key);
    if (const std::string_view usual = default_value(state, key); is_placed && !usual.empty()) value = usual;
  }
  return state;
}

}  // namespace cairn
