// The contexts of common blocks. Each is reduced to a number, by which the resulting block is cached.

#include "formats/bedrock/block_context.hpp"
#include "formats/bedrock/word_lists.hpp"

namespace cairn::bedrock {
namespace {

// A number has two bits for each side, and then these flags.
constexpr unsigned kUpFlag = 1 << 8;
constexpr unsigned kDownFlag = 1 << 9;

unsigned side_value(unsigned number, int side) { return number >> (2 * side) & 3; }

bool reaches(Context own, const Block& other, int side) {
  if (other.context == own) return true;
  if (own == Context::tripwire) return other.role == Role::hook && other.facing == (side ^ 2);
  if (own == Context::chorus) return other.role == Role::chorus_end;
  if ((other.sturdy_sides >> (side ^ 2) & 1) != 0) return true;
  if (other.role == Role::gate) return own != Context::pane && (other.facing ^ side) % 2 != 0;
  return (own == Context::pane || own == Context::wall) && (other.role == Role::wall || other.context == Context::pane);
}

unsigned joined_sides(Context own, Surroundings& around, Vec3i from = {0, 0, 0}) {
  unsigned number = 0;
  for (int side = 0; side < 4; ++side)
    number |= (reaches(own, around.block(from + kSideSteps[side]), side) ? 1u : 0u) << (2 * side);
  return number;
}

/// A side is 1 if it is low, and 2 if the block above covers it.
unsigned wall_sides(Surroundings& around) {
  const auto has_post = [](unsigned sides) { return sides != 0b010001 && sides != 0b1000100 && sides != 0b1010101; };
  const unsigned low = joined_sides(Context::wall, around);
  const Block& above = around.block(kAbove);
  const bool is_covered = above.sturdy_sides != 0;
  const bool is_thin = above.role == Role::wall || above.context == Context::pane;
  const unsigned upper = is_thin ? joined_sides(Context::wall, around, kAbove) : 0;
  const bool carries = is_thin ? above.role == Role::wall && has_post(upper) : !above.is_air && !is_covered;
  return (low + (is_covered ? low : low & upper)) | (has_post(low) || carries ? kUpFlag : 0);
}

bool takes_wire(const Block& other, int side) {
  if (other.role == Role::repeater) return (other.facing ^ side) % 2 == 0;
  if (other.role == Role::observer) return other.facing == side;
  return other.context == Context::wire || other.role == Role::power || other.role == Role::hook;
}

/// A side is 1 if the wire runs there, and 2 if it climbs.
unsigned wire_sides(Surroundings& around) {
  const bool may_climb = around.block(kAbove).role != Role::cube;
  unsigned number = 0;
  for (int side = 0; side < 4; ++side) {
    const Vec3i step = kSideSteps[side];
    const Block& beside = around.block(step);
    const bool descends = beside.role != Role::cube && around.block(step - kAbove).context == Context::wire;
    unsigned value = descends || takes_wire(beside, side) ? 1 : 0;
    if (may_climb && around.block(step + kAbove).context == Context::wire)
      value = (beside.sturdy_sides >> (side ^ 2) & 1) != 0 ? 2 : 1;
    number |= value << (2 * side);
  }
  // A wire with one connection runs straight through, and one with none powers all four sides.
  unsigned filled = number;
  for (int side = 0; side < 4; ++side) {
    const bool is_crossed = side_value(number, side ^ 1) != 0 || side_value(number, side ^ 3) != 0;
    if (!is_crossed && side_value(number, side) == 0) filled |= 1u << (2 * side);
  }
  return filled;
}

unsigned chorus_sides(Surroundings& around) {
  const Block& below = around.block(-kAbove);
  return joined_sides(Context::chorus, around) | (reaches(Context::chorus, around.block(kAbove), 0) ? kUpFlag : 0) |
         (reaches(Context::chorus, below, 0) || below.state.path() == "end_stone" ? kDownFlag : 0);
}

constexpr std::string_view kCornerWords = "straight|outer_left|outer_right|inner_left|inner_right";

/// Returns a place in `kCornerWords`.
unsigned stair_corner(const Block& block, Surroundings& around) {
  const auto alike_facing = [&](int side) {
    const Block& other = around.block(kSideSteps[side]);
    return other.context == Context::stairs && other.is_top == block.is_top ? other.facing : -1;
  };
  for (const int behind : {0, 2}) {
    const int across = alike_facing(block.facing ^ behind);
    // A corner would break a straight run.
    if (across < 0 || (across ^ block.facing) % 2 == 0 || alike_facing(across ^ behind ^ 2) == block.facing) continue;
    return behind + (across == (block.facing + 3) % 4 ? 1 : 2);
  }
  return 0;
}

unsigned context_number(const Block& block, Surroundings& around) {
  switch (block.context) {
    case Context::grass: return around.block(kAbove).role == Role::snow ? 1 : 0;
    case Context::stairs: return stair_corner(block, around);
    case Context::wall: return wall_sides(around);
    case Context::wire: return wire_sides(around);
    case Context::chorus: return chorus_sides(around);
    default: return joined_sides(block.context, around);
  }
}

BlockState with_number(BlockState state, Context context, unsigned number) {
  if (context == Context::grass) state.set("snowy", truth_word(number != 0));
  if (context == Context::stairs) state.set("shape", nth_word(kCornerWords, number));
  if (context == Context::grass || context == Context::stairs) return state;
  std::string_view words = "false|true";
  if (context == Context::wall) words = "none|low|tall";
  if (context == Context::wire) words = "none|side|up";
  for (int side = 0; side < 4; ++side) state.set(kSideNames[side], nth_word(words, side_value(number, side)));
  if (!state.get("up").empty()) state.set("up", truth_word((number & kUpFlag) != 0));
  if (!state.get("down").empty()) state.set("down", truth_word((number & kDownFlag) != 0));
  return state;
}

}  // namespace

Block& in_context(Block& block, Surroundings& around, BlockCache& cache) {
  if (block.context == Context::none) return block;
  if (block.context >= Context::door) return cache.finished(with_rare_context(block, around));
  const unsigned number = context_number(block, around);
  Block*& variant = block.connected[number];
  if (variant == nullptr) variant = &cache.finished(with_number(block.state, block.context, number));
  return *variant;
}

}  // namespace cairn::bedrock
