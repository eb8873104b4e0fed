#include "blocks/block_turning.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <optional>
#include <span>

#include "base/bits.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "blocks/direction_words.hpp"

namespace cairn {
namespace {

constexpr Vec3i kUpward{0, 1, 0};

std::optional<Vec3i> direction_named(std::string_view name) {
  const std::optional<Face> face = face_of_word(name);
  if (!face) return std::nullopt;
  return normal(*face);
}

int axis_of(Vec3i direction) { return std::abs(direction.y) + 2 * std::abs(direction.z); }

std::string_view direction_name(Vec3i direction) {
  const int axis = axis_of(direction);
  return kDirectionWords[2 * axis + (direction[axis] > 0 ? 1 : 0)];
}

Vec3i cross_product(Vec3i a, Vec3i b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

/// Replaces each of the words that underscores separate.
template <typename Change>
std::string change_words(std::string_view text, const Change& change) {
  std::string changed;
  while (true) {
    const bool is_last = text.find('_') == std::string_view::npos;
    changed += change(take_until(text, '_'));
    if (is_last) return changed;
    changed += '_';
  }
}

std::string_view other_of(std::string_view word, std::string_view a, std::string_view b) {
  if (word == a) return b;
  return word == b ? a : word;
}

/// A rail's shape names its two ends in a fixed order.
std::string rail_shape(const std::string& ends) {
  if (!matches("south_north west_east east_north east_south west_north west_south", ends)) return ends;
  std::string_view second = ends;
  const std::string_view first = take_until(second, '_');
  return std::string(second) + '_' + std::string(first);
}

/// Rasterises a block's built-in shape after `symmetry` into 16x16x16 bits, with a word for each row along X.
std::array<std::uint16_t, 256> sixteenths(const BlockBoxes& boxes, const CubeSymmetry& symmetry) {
  const auto turned = [&](Vec3i cell) { return (symmetry(2 * cell - 15) + 15) / 2; };
  std::array<std::uint16_t, 256> rows{};
  for (const auto& [min, max] : boxes) {
    const Box own = Box{{min[0], min[1], min[2]}, {max[0] - 1, max[1] - 1, max[2] - 1}}.clipped({Vec3i(0), Vec3i(15)});
    if (own.empty()) continue;
    const Box box = Box::between(turned(own.min), turned(own.max));
    for (int y = box.min.y; y <= box.max.y; ++y) {
      for (int z = box.min.z; z <= box.max.z; ++z)
        rows[16 * y + z] |= static_cast<std::uint16_t>(bit_range(box.min.x, box.max.x));
    }
  }
  return rows;
}

/// Turns one state. Each rule reads `before_` and writes `after_`.
class BlockTurner {
 public:
  BlockTurner(const BlockState& state, const CubeSymmetry& symmetry)
      : before_(state), after_(state), symmetry_(symmetry), up_(symmetry(kUpward)) {}

  TurnedBlock run() {
    for (const auto& [key, value] : before_.properties) turn_property(key, value);
    if (on_its_side()) tip_over();
    const bool exact = settle_values() && !dropped_side_ && has_turned_shape();
    return {exact || !on_its_side() ? after_ : before_, exact};
  }

 private:
  bool on_its_side() const { return up_.y == 0; }
  bool upside_down() const { return up_.y < 0; }

  /// Whether left and right change places, as seen from above.
  bool mirrors_the_plan() const { return cross_product(symmetry_({0, 0, 1}), symmetry_({1, 0, 0})).y < 0; }

  std::string_view turn_direction(std::string_view word) const {
    const auto direction = direction_named(word);
    return direction ? direction_name(symmetry_(*direction)) : word;
  }

  std::string_view turn_word(std::string_view word) const {
    if (mirrors_the_plan()) word = other_of(word, "left", "right");
    if (upside_down()) word = other_of(other_of(other_of(word, "top", "bottom"), "upper", "lower"), "floor", "ceiling");
    return turn_direction(word);
  }

  void turn_property(const std::string& key, const std::string& value) {
    // A wall's `up` is its post, not a side.
    if (key == "up" && matches("none low tall", before_.get("north"))) return;
    const std::string side = change_words(key, [&](std::string_view word) { return turn_direction(word); });
    if (side != key || direction_named(key)) {
      move_side(key, side, value);
    } else if (key.ends_with("axis") && matches("x y z", value)) {
      Vec3i along(0);
      along[value[0] - 'x'] = 1;
      after_.set(key, std::array{"x", "y", "z"}[axis_of(symmetry_(along))]);
    } else if (key == "rotation" && value == std::to_string(before_.number(key, 0, 15))) {
      turn_rotation();
    } else if (key == "hanging" && upside_down()) {
      after_.set(key, other_of(value, "true", "false"));
    } else if (value.starts_with("ascending_") && upside_down()) {
      const Vec3i uphill = direction_named(value.substr(value.find('_') + 1)).value_or(kUpward);
      after_.set(key, "ascending_" + std::string(direction_name(-symmetry_(uphill))));
    } else {
      const std::string turned = change_words(value, [&](std::string_view word) { return turn_word(word); });
      after_.set(key, key == "shape" ? rail_shape(turned) : turned);
    }
  }

  /// Fences, vines and the like have a property for each side, though not always for all six.
  void move_side(const std::string& from, const std::string& to, const std::string& value) {
    if (!before_.get(to).empty()) {
      after_.set(to, value);
    } else if (!matches("false none", value)) {
      dropped_side_ = true;
    }
    const auto lands_here = [&](const auto& property) {
      return change_words(property.first, [&](std::string_view word) { return turn_direction(word); }) == from;
    };
    if (std::ranges::none_of(before_.properties, lands_here))
      after_.set(from, matches("true false", value) ? "false" : "none");
  }

  /// `rotation` counts sixteenths of a turn, clockwise from the south as seen from above.
  void turn_rotation() {
    if (on_its_side()) return;
    const Vec3i south = symmetry_({0, 0, 1});
    const int start = south.x != 0 ? 8 + 4 * south.x : 4 - 4 * south.z;
    const int rotation = before_.number("rotation", 0, 15);
    after_.set("rotation", std::to_string((start + (mirrors_the_plan() ? -rotation : rotation)) & 15));
  }

  /// Where `facing` and a vertical property together give a block's pose, tipping it on its side can exchange them.
  void tip_over() {
    const auto facing = direction_named(before_.get("facing"));
    if (!facing) return;
    if (matches("floor wall ceiling", before_.get("face"))) {
      tip_mounted(*facing);
    } else if (matches("top bottom", before_.get("half"))) {
      tip_stairs_or_trapdoor(*facing);
    }
  }

  /// Buttons, levers and grindstones stand out from a surface, and point along it: on a wall, downward.
  void tip_mounted(Vec3i facing) {
    const std::string_view face = before_.get("face");
    const Vec3i vertical = face == "floor" ? kUpward : -kUpward;
    const Vec3i outward = symmetry_(face == "wall" ? facing : vertical);
    const Vec3i along = symmetry_(face == "wall" ? vertical : facing);
    after_.set("face", std::array{"ceiling", "wall", "floor"}[outward.y + 1]);
    after_.set("facing", direction_name(outward.y == 0 ? outward : along));
  }

  /// Stairs are solid towards `facing` and towards their `half`. A trapdoor's hinge is at the edge between its `half`
  /// and the side opposite `facing`. Either edge must stay level.
  void tip_stairs_or_trapdoor(Vec3i facing) {
    const bool is_trapdoor = !before_.get("open").empty();
    const int sign = is_trapdoor ? -1 : 1;
    const Vec3i vertical = before_.get("half") == "top" ? kUpward : -kUpward;
    if (before_.get("shape").starts_with("inner")) {
      tip_inner_corner(facing, vertical);
    } else if (const Vec3i back = symmetry_(sign * facing); back.y != 0) {
      after_.set("half", back.y > 0 ? "top" : "bottom");
      after_.set("facing", direction_name(sign * symmetry_(vertical)));
      if (is_trapdoor) after_.set("open", other_of(before_.get("open"), "true", "false"));
    }
  }

  /// An inner corner is a cube less one octant, which two states can name. Keeping the handedness of (facing, side,
  /// vertical) picks the one that makes four turns the identity.
  void tip_inner_corner(Vec3i facing, Vec3i vertical) {
    const bool left = before_.get("shape").ends_with("left");
    const Vec3i side = left ? cross_product(kUpward, facing) : cross_product(facing, kUpward);
    std::array edges{symmetry_(facing), symmetry_(side), symmetry_(vertical)};
    while (edges[2].y == 0) std::ranges::rotate(edges, edges.begin() + 1);
    after_.set("facing", direction_name(edges[0]));
    after_.set("shape", edges[1] == cross_product(kUpward, edges[0]) ? "inner_left" : "inner_right");
    after_.set("half", edges[2].y > 0 ? "top" : "bottom");
  }

  /// Whether the block's property `key` can be `value`, given that it could be `was`.
  bool allows(const std::string& key, const std::string& was, const std::string& value) const {
    const std::string_view values = likely_values(before_, key);
    if (is_among(was, values)) return is_among(value, values);
    // For an unknown block, assume only that it can face sideways.
    const auto is_vertical = [](std::string_view text) { return matches("up up_* *_up down down_* *_down", text); };
    return direction_named(key) || is_vertical(was) || !is_vertical(value);
  }

  /// Replaces each turned value that the block cannot have with the nearest allowed one. Returns true if all were
  /// allowed.
  bool settle_values() {
    bool all_allowed = true;
    for (const auto& [key, was] : before_.properties) {
      const std::string value(after_.get(key));
      if (value == was || allows(key, was, value)) continue;
      all_allowed = false;
      const bool keeps_front = key == "orientation" && value.ends_with("_down");
      after_.set(key, keeps_front ? value.substr(0, value.find('_')) + "_up" : was);
    }
    return all_allowed;
  }

  bool has_turned_shape() const {
    // A cake is always eaten from the west.
    if (before_.number("bites", 0, 1) != 0 && symmetry_({1, 0, 0}).x != 1) return false;
    if (up_.y > 0) return true;
    const BlockTraits traits = traits_of(before_);
    return traits.cross_height == 0 && sixteenths(traits.boxes, symmetry_) == sixteenths(traits_of(after_).boxes, {});
  }

  const BlockState& before_;
  BlockState after_;
  const CubeSymmetry& symmetry_;
  Vec3i up_;                   // The image of +Y under the symmetry.
  bool dropped_side_ = false;  // Whether a connection went to a side for which the block has no property.
};

}  // namespace

CubeSymmetry CubeSymmetry::of(glm::bvec3 mirror, Vec3i turns) {
  CubeSymmetry symmetry{.reversed = mirror};
  for (int about = 0; about < 3; ++about) {
    // A quarter turn takes (u, v) to (-v, u).
    const int u = (about + 1) % 3;
    const int v = (about + 2) % 3;
    for (int turn = 0; turn < (turns[about] & 3); ++turn) {
      std::swap(symmetry.source_axis[u], symmetry.source_axis[v]);
      std::swap(symmetry.reversed[u], symmetry.reversed[v]);
      symmetry.reversed[u] = !symmetry.reversed[u];
    }
  }
  return symmetry;
}

Vec3i CubeSymmetry::operator()(Vec3i direction) const {
  Vec3i turned{};
  for (int axis = 0; axis < 3; ++axis) turned[axis] = (reversed[axis] ? -1 : 1) * direction[source_axis[axis]];
  return turned;
}

TurnedBlock turn_block(const BlockState& state, const CubeSymmetry& symmetry) {
  return BlockTurner(state, symmetry).run();
}

}  // namespace cairn
