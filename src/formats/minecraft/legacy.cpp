#include "formats/minecraft/legacy.hpp"

#include <array>

#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "formats/minecraft/legacy_entities.hpp"

namespace cairn::minecraft {
namespace {

enum class Kind : std::uint8_t {
  other,
  cube,
  glass,
  gate,
  snow,
  power,
  // These depend on their neighbours.
  fence,
  nether_fence,
  pane,
  wall,
  wire,
  stairs,
  door,
  tall_plant,
  grass,
  chest,
};

struct KindRule {
  std::string_view names;
  Kind kind;
};

constexpr auto kKindRules = std::to_array<KindRule>({
    {"*glass", Kind::glass},
    {"*_fence_gate", Kind::gate},
    {"snow snow_block", Kind::snow},
    {"redstone_torch redstone_wall_torch redstone_block repeater comparator lever *_button *_plate", Kind::power},
    {"nether_brick_fence", Kind::nether_fence},
    {"*_fence", Kind::fence},
    {"*_pane iron_bars", Kind::pane},
    {"*_wall", Kind::wall},
    {"redstone_wire", Kind::wire},
    {"*_stairs", Kind::stairs},
    {"*_door", Kind::door},
    {"sunflower", Kind::tall_plant},
    {"grass_block mycelium", Kind::grass},
    {"chest trapped_chest", Kind::chest},
});

/// Clockwise, seen from above.
constexpr std::array<std::string_view, 4> kCompassNames{"north", "east", "south", "west"};
constexpr std::array<Vec3i, 4> kCompassSteps{{{0, 0, -1}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}}};
constexpr Vec3i kUp{0, 1, 0};

constexpr LegacyBlock kPodzol = 3 * 16 + 2;
constexpr unsigned kUpperHalf = 8;
constexpr unsigned kFifthBit = 16;

Kind kind_of(LegacyBlock block) {
  static const auto by_id = [] {
    std::array<Kind, 256> made{};
    for (int id = 0; id < std::ssize(made); ++id) {
      const BlockState state = state_of_numeric_id(id, 0);
      if (const KindRule* rule = first_match(kKindRules, state.path())) {
        made[id] = rule->kind;
      } else if (traits_of(state).occlusion == BlockBoxes{BlockBox{}}) {
        made[id] = Kind::cube;
      }
    }
    return made;
  }();
  if (block == kPodzol) return Kind::grass;
  return block / 16 < by_id.size() ? by_id[block / 16] : Kind::other;
}

bool joins(Kind own, Kind other) {
  if (own == other) return true;
  if (own == Kind::wire) return other == Kind::power;
  return other == Kind::cube || other == Kind::grass || other == (own == Kind::pane ? Kind::glass : Kind::gate);
}

/// Returns a bit for each connected side, and a fifth for a wall with a block on top.
unsigned connections(Kind kind, const LegacyNeighbors& at) {
  unsigned sides = kind == Kind::wall && at(kUp) != 0 ? kFifthBit : 0;
  for (unsigned side = 0; side < 4; ++side) {
    const Vec3i step = kCompassSteps[side];
    const bool climbs = kind == Kind::wire && (kind_of(at(step + kUp)) == kind || kind_of(at(step - kUp)) == kind);
    if (climbs || joins(kind, kind_of(at(step)))) sides |= 1u << side;
  }
  return sides;
}

constexpr std::array<std::string_view, 5> kStairShapes{"straight", "outer_left", "outer_right", "inner_left",
                                                       "inner_right"};

/// Returns an index into `kStairShapes`.
unsigned stair_shape(LegacyBlock block, const LegacyNeighbors& at) {
  const auto facing_of = [](LegacyBlock stairs) { return std::array{1u, 3u, 2u, 0u}[stairs & 3]; };
  const auto is_alike = [&](LegacyBlock other, unsigned bits) {
    return kind_of(other) == Kind::stairs && ((other ^ block) & bits) == 0;
  };
  const unsigned facing = facing_of(block);
  for (const unsigned behind : {0u, 2u}) {
    const LegacyBlock other = at(kCompassSteps[facing ^ behind]);
    const unsigned across = facing_of(other);
    // A corner would break a straight run.
    if (!is_alike(other, 4) || (across ^ facing) % 2 == 0 || is_alike(at(kCompassSteps[across ^ behind ^ 2]), 7))
      continue;
    return behind + (across == (facing + 3) % 4 ? 1 : 2);
  }
  return 0;
}

/// Returns the data value of the other half with the fifth bit set, or 0 if there is no other half.
unsigned other_half(LegacyBlock block, const LegacyNeighbors& at) {
  const LegacyBlock other = at((block & kUpperHalf) != 0 ? -kUp : kUp);
  return (other ^ block) / 8 == 1 ? kFifthBit | (other & 15u) : 0;
}

/// Returns 1 for the left half of a double chest, 2 for the right, and 0 for a single chest.
unsigned chest_half(LegacyBlock block, const LegacyNeighbors& at) {
  const unsigned facing = std::array{0u, 0u, 0u, 2u, 3u, 1u, 0u, 0u}[block & 7];
  if (at(kCompassSteps[(facing + 1) % 4]) == block) return 1;
  return at(kCompassSteps[(facing + 3) % 4]) == block ? 2 : 0;
}

const char* truth(unsigned bits) { return bits != 0 ? "true" : "false"; }

void connect(BlockState& state, Kind kind, unsigned sides) {
  for (unsigned side = 0; side < 4; ++side) {
    const bool joined = (sides >> side & 1) != 0;
    const char* value = truth(joined ? 1 : 0);
    if (kind == Kind::wall) value = joined ? "low" : "none";
    if (kind == Kind::wire) value = joined ? "side" : "none";
    state.set(kCompassNames[side], value);
  }
  if (kind == Kind::wall) state.set("up", truth(sides == 0b0101 || sides == 0b1010 ? 0 : 1));
}

/// The lower half stores the kind and the facing, and the upper half stores a door's hinge.
BlockState joined_halves(LegacyBlock block, unsigned other, Kind kind) {
  const bool is_upper = (block & kUpperHalf) != 0;
  const unsigned upper = is_upper ? block : other;
  BlockState state =
      state_of_numeric_id(static_cast<int>(block / 16), static_cast<int>((is_upper ? other : block) & 7));
  state.set("half", is_upper ? "upper" : "lower");
  if (kind != Kind::door) return state;
  state.set("hinge", (upper & 1) != 0 ? "right" : "left");
  state.set("powered", truth(upper & 2));
  return state;
}

/// Corrects the states for which the table of ids disagrees with the data value, or says more than it does.
void correct(BlockState& state, unsigned data) {
  const std::string path(state.path());
  if (path.ends_with("_leaves") && (data & 8) != 0) state.set("distance", "2");  // It awaits a check for decay.
  if (path.ends_with("_trapdoor")) state.set("powered", "false");
  if (path == "comparator") state.set("powered", truth(data & 8));
  if (path.starts_with("potted_")) state.name = "minecraft:flower_pot";
  if (matches("floor ceiling", state.get("face"))) {
    state.set("facing", path == "lever" && data % 8 % 6 == 0 ? "west" : "north");
  }
}

}  // namespace

bool depends_on_context(LegacyBlock block) { return kind_of(block) >= Kind::fence || has_state_in_entity(block); }

LegacyState in_context(LegacyBlock block, const LegacyNeighbors& at, const Nbt& entity) {
  const Kind kind = kind_of(block);
  unsigned added = has_state_in_entity(block) ? entity_state(block, entity) : 0;
  if (kind >= Kind::fence && kind <= Kind::wire) added = connections(kind, at);
  if (kind == Kind::stairs) added = stair_shape(block, at);
  if (kind == Kind::door || kind == Kind::tall_plant) added = other_half(block, at);
  if (kind == Kind::grass) added = kind_of(at(kUp)) == Kind::snow ? 1 : 0;
  if (kind == Kind::chest) added = chest_half(block, at);
  return LegacyState{added} << 32 | block;
}

BlockState state_of(LegacyState legacy) {
  const auto block = static_cast<LegacyBlock>(legacy);
  const auto added = static_cast<unsigned>(legacy >> 32);
  const Kind kind = kind_of(block);
  if ((kind == Kind::door || kind == Kind::tall_plant) && added != 0) return joined_halves(block, added, kind);
  BlockState state = state_of_numeric_id(static_cast<int>(block / 16), static_cast<int>(block % 16));
  correct(state, block % 16);
  if (added != 0 && has_state_in_entity(block)) apply_entity_state(state, block, added);
  if (kind >= Kind::fence && kind <= Kind::wire) connect(state, kind, added);
  if (kind == Kind::stairs) state.set("shape", kStairShapes[added]);
  if (kind == Kind::grass) state.set("snowy", truth(added));
  if (kind == Kind::chest) state.set("type", std::array{"single", "left", "right"}[added]);
  return state;
}

}  // namespace cairn::minecraft
