#include "blocks/block_joining.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::string_view kPaneNames = "*_pane *_bars";

void set_flag(BlockState& state, std::string_view key, bool value) { state.set(key, value ? "true" : "false"); }

bool is_gate_across(const NearBlock& other, Heading side) {
  return other.is("*_fence_gate") && Heading::of(other.state).crosses(side);
}

void join_fence(BlockState& state, const BlocksAround& around) {
  const bool is_brick = state.path() == "nether_brick_fence";
  for (const Heading side : kHeadings) {
    const NearBlock& other = around(side.step());
    const bool is_alike = other.is("*_fence") && other.is("nether_brick_fence") == is_brick;
    set_flag(state, side.name(), is_alike || is_gate_across(other, side) || other.is_sturdy(side.back().face()));
  }
}

bool takes_pane(const NearBlock& other, Heading side) {
  return other.is(kPaneNames) || other.is("*_wall") || other.is_sturdy(side.back().face());
}

void join_pane(BlockState& state, const BlocksAround& around) {
  for (const Heading side : kHeadings) set_flag(state, side.name(), takes_pane(around(side.step()), side));
}

/// Whether a wall's arm rises to meet the block above. The game asks for the collision shape, which for a fence or a
/// gate reaches down to the floor.
bool is_arm_covered(const NearBlock& above, Heading side) {
  if (above.is("*_fence")) return above.state.is(side.name());
  if (above.is("*_fence_gate")) return !above.state.is("open") && is_gate_across(above, side);
  if (above.traits.form == Form::slight && !above.is("*_carpet repeater comparator")) return false;
  BlockBox arm{{7, 0, 7}, {9, 16, 9}};
  for (const int axis : {0, 2}) {
    if (side.step()[axis] < 0) arm.min[axis] = 0;
    if (side.step()[axis] > 0) arm.max[axis] = 16;
  }
  return above.covers(Face::negative_y, arm);
}

bool has_wall_post(const BlockState& wall, const NearBlock& above) {
  const auto has = [&](std::string_view side) { return wall.get(side) != "none"; };
  const auto is_tall = [&](std::string_view side) { return wall.get(side) == "tall"; };
  if (above.is("*_wall") && above.state.is("up")) return true;
  if (has("north") != has("south") || has("east") != has("west") || (!has("north") && !has("east"))) return true;
  if ((is_tall("north") && is_tall("south")) || (is_tall("east") && is_tall("west"))) return false;
  return above.is("*_sign *_banner tripwire") || above.covers(Face::negative_y, {{7, 0, 7}, {9, 16, 9}});
}

void join_wall(BlockState& state, const BlocksAround& around) {
  const NearBlock& above = around(kStepUp);
  for (const Heading side : kHeadings) {
    const NearBlock& other = around(side.step());
    const char* const height = is_arm_covered(above, side) ? "tall" : "low";
    state.set(side.name(), takes_pane(other, side) || is_gate_across(other, side) ? height : "none");
  }
  set_flag(state, "up", has_wall_post(state, above));
}

void join_gate(BlockState& state, const BlocksAround& around) {
  const Vec3i aside = Heading::of(state).right().step();
  set_flag(state, "in_wall", around(aside).is("*_wall") || around(-aside).is("*_wall"));
}

void join_stairs(BlockState& state, const BlocksAround& around) {
  const Heading facing = Heading::of(state);
  const auto facing_at = [&](Heading side) -> std::optional<Heading> {
    const NearBlock& other = around(side.step());
    if (!other.is("*_stairs") || other.state.get("half") != state.get("half")) return std::nullopt;
    return Heading::of(other.state);
  };
  // A corner is not made where it would break a straight run.
  const std::optional<Heading> ahead = facing_at(facing);
  const std::optional<Heading> behind = facing_at(facing.back());
  if (ahead && ahead->crosses(facing) && facing_at(ahead->back()) != facing) {
    state.set("shape", ahead == facing.left() ? "outer_left" : "outer_right");
  } else if (behind && behind->crosses(facing) && facing_at(*behind) != facing) {
    state.set("shape", behind == facing.left() ? "inner_left" : "inner_right");
  } else {
    state.set("shape", "straight");
  }
}

/// A half of a double chest stays one while its partner is there. A single chest joins a half that points at it.
void join_chest(BlockState& state, const BlocksAround& around) {
  const Heading facing = Heading::of(state);
  const auto type_at = [&](Heading side) {
    const BlockState& other = around(side.step()).state;
    return other.name == state.name && Heading::of(other) == facing ? other.get("type") : std::string_view();
  };
  const std::string own(state.get("type"));
  const auto pairs = [&](std::string_view half, std::string_view partner) {
    return own == half ? !partner.empty() && partner != half
                       : own == "single" && matches("left right", partner) && partner != half;
  };
  state.set("type", "single");
  if (pairs("left", type_at(facing.right()))) state.set("type", "left");
  if (pairs("right", type_at(facing.left()))) state.set("type", "right");
}

void join_grass(BlockState& state, const BlocksAround& around) {
  set_flag(state, "snowy", around(kStepUp).is("snow snow_block powder_snow"));
}

struct JoiningRule {
  std::string_view names;
  std::string_view key;  ///< A property that the block must have, which a modded one of such a name may lack.
  void (*join)(BlockState&, const BlocksAround&);
};

constexpr auto kJoiningRules = std::to_array<JoiningRule>({
    {"*_fence", "north", join_fence},
    {kPaneNames, "north", join_pane},
    {"*_wall", "up", join_wall},
    {"*_fence_gate", "in_wall", join_gate},
    {"*_stairs", "shape", join_stairs},
    {"chest *_chest", "type", join_chest},
    {"grass_block mycelium podzol", "snowy", join_grass},
});

const JoiningRule* joining_rule_of(const BlockState& state) {
  const JoiningRule* rule = first_match(kJoiningRules, state.path());
  return rule != nullptr && !state.get(rule->key).empty() ? rule : nullptr;
}

}  // namespace

bool heeds_neighbors(const BlockState& state) { return joining_rule_of(state) != nullptr || other_half_of(state); }

BlockState joined_block(BlockState state, const BlocksAround& around) {
  if (const JoiningRule* rule = joining_rule_of(state)) rule->join(state, around);
  return state;
}

std::optional<OtherHalf> other_half_of(const BlockState& state) {
  OtherHalf other{.state = state};
  if (const std::string_view part = state.get("part"); matches("foot head", part)) {
    other.step = (part == "foot" ? Heading::of(state) : Heading::of(state).back()).step();
    other.state.set("part", part == "foot" ? "head" : "foot");
    return other;
  }
  const std::string_view half = state.get("half");
  // A young pitcher plant has only its lower half.
  if (!matches("lower upper", half) || state.path() == "pitcher_crop") return std::nullopt;
  other.step = half == "lower" ? kStepUp : -kStepUp;
  other.state.set("half", half == "lower" ? "upper" : "lower");
  return other;
}

bool lacks_other_half(const BlockState& state, const BlocksAround& around) {
  const std::optional<OtherHalf> wanted = other_half_of(state);
  if (!wanted) return false;
  const BlockState& found = around(wanted->step).state;
  return found.name != state.name || found.get("half") != wanted->state.get("half") ||
         found.get("part") != wanted->state.get("part");
}

}  // namespace cairn
