// Most blocks collide as they look, and slight ones not at all. This file lists the exceptions.

#include "collision/block_collision.hpp"

#include <algorithm>
#include <array>

#include "blocks/block_shapes.hpp"
#include "blocks/fluid_height-glsl.hpp"

namespace cairn::collision {
namespace {

using shapes::boxes;

/// Returns `post`, with `north` turned to each side that the block is joined to.
BlockBoxes post_and_arms(std::string_view post, std::string_view north, const BlockState& state) {
  BlockBoxes all = boxes(post);
  for (const std::string_view side : {"north", "east", "south", "west", "up", "down"}) {
    const bool is_joined = matches("true low tall", state.get(side));
    if (!is_joined || (side == "up" && state.get("down").empty())) continue;  // A wall's `up` is its post.
    BlockState arm;
    arm.set("facing", side);
    all.push_back(shapes::oriented(boxes(north), arm).front());
  }
  return all;
}

BlockBoxes fence_boxes(const BlockState& state) { return post_and_arms("6,0,6,10,24,10", "6,0,0,10,24,6", state); }
BlockBoxes chorus_boxes(const BlockState& state) { return post_and_arms("3,3,3,13,13,13", "3,3,0,13,13,3", state); }

BlockBoxes wall_boxes(const BlockState& state) {
  return post_and_arms(state.get("up") == "false" ? "" : "4,0,4,12,24,12", "5,0,0,11,24,11", state);
}

BlockBoxes gate_boxes(const BlockState& state) {
  return shapes::oriented(boxes(state.is("open") ? "" : "0,0,6,16,24,10"), state);
}

BlockBoxes snow_boxes(const BlockState& state) {
  const int height = 2 * (state.number("layers", 1, 8) - 1);
  return height == 0 ? BlockBoxes{} : BlockBoxes{{{0, 0, 0}, {16, height, 16}}};
}

BlockBoxes cocoa_boxes(const BlockState& state) {
  const int age = state.number("age", 0, 2);
  return shapes::oriented({{{6 - age, 7 - 2 * age, 1}, {10 + age, 12, 5 + 2 * age}}}, state);
}

/// Chooses among boxes by a property that counts from 1.
BlockBoxes counted(const BlockState& state, std::string_view key, std::string_view choices) {
  const BlockBoxes all = boxes(choices);
  return {all[state.number(key, 1, static_cast<int>(all.size())) - 1]};
}

BlockBoxes candle_boxes(const BlockState& state) {
  return counted(state, "candles", "7,0,7,9,6,9 5,0,6,11,6,9 5,0,6,10,6,11 5,0,5,11,6,10");
}

BlockBoxes pickle_boxes(const BlockState& state) {
  return counted(state, "pickles", "6,0,6,10,6,10 3,0,3,13,6,13 2,0,2,14,6,14 2,0,2,14,7,14");
}

BlockBoxes egg_boxes(const BlockState& state) { return counted(state, "eggs", "3,0,3,12,7,12 1,0,1,15,7,15"); }

BlockBoxes pitcher_boxes(const BlockState& state) {
  if (state.get("half") == "upper") return {};
  return boxes(state.get("age") == "0" ? "5,-1,5,11,3,11" : "3,-1,3,13,5,13");
}

BlockBoxes dripleaf_boxes(const BlockState& state) {
  if (state.get("tilt") == "full") return {};
  return boxes(state.get("tilt") == "partial" ? "0,11,0,16,13,16" : "0,11,0,16,15,16");
}

BlockBoxes spike_boxes(const BlockState& state) {
  const std::string_view thickness = state.get("thickness");
  if (thickness == "base") return boxes("2,0,2,14,16,14");
  if (thickness == "middle") return boxes("3,0,3,13,16,13");
  if (thickness == "frustum") return boxes("4,0,4,12,16,12");
  if (thickness == "tip_merge") return boxes("5,0,5,11,16,11");
  return boxes(state.get("vertical_direction") == "down" ? "5,5,5,11,16,11" : "5,0,5,11,11,11");
}

BlockBoxes moss_boxes(const BlockState& state) { return boxes(state.get("bottom") == "false" ? "" : "0,0,0,16,1,16"); }

struct CollisionRule {
  std::string_view names;
  std::string_view boxes{};       ///< In sixteenths, when it faces north.
  shapes::Shape shape = nullptr;  ///< If set, it replaces `boxes`.
  std::string_view halfway{};     ///< If set, the one box lies halfway between `boxes` and this.
};

// The first rule that matches decides.
constexpr auto kCollisionRules = std::to_array<CollisionRule>({
    {"water lava bubble_column powder_snow nether_portal end_portal end_gateway"},
    {"barrier", "0,0,0,16,16,16"},
    {"potted_* flower_pot", "5,0,5,11,6,11"},
    {"*_fence", "", fence_boxes},
    {"*_fence_gate", "", gate_boxes},
    {"*_wall", "", wall_boxes},
    {"snow", "", snow_boxes},
    {"soul_sand mud", "0,0,0,16,14,16"},
    {"cactus honey_block", "1,0,1,15,15,15"},
    {"pale_moss_carpet", "", moss_boxes},
    {"*_carpet", "0,0,0,16,1,16"},
    {"repeater comparator", "0,0,0,16,2,16"},
    {"ladder", "0,0,13,16,16,16"},
    {"*_wall_hanging_sign", "0,14,6,16,16,10"},
    {"lily_pad", "1,0,1,15,1,15", nullptr, "1,0,1,15,2,15"},
    {"*_chain", "6,6,0,10,10,16", nullptr, "7,7,0,9,9,16"},
    {"bamboo", "6,0,6,10,16,10", nullptr, "7,0,7,9,16,9"},
    {"*_rod", "6,6,0,10,10,16"},
    {"brewing_stand", "1,0,1,15,2,15 7,2,7,9,14,9"},
    {"*cauldron",
     "0,3,0,16,4,16 0,4,0,16,16,2 0,4,14,16,16,16 0,4,2,2,16,14 14,4,2,16,16,14 0,0,0,4,3,2 0,0,2,2,3,4 12,0,0,16,3,2 "
     "14,0,2,16,3,4 0,0,14,4,3,16 0,0,12,2,3,14 12,0,14,16,3,16 14,0,12,16,3,14"},
    {"dragon_egg decorated_pot", "1,0,1,15,16,15"},
    {"sniffer_egg", "1,0,2,15,16,14"},
    {"turtle_egg", "", egg_boxes},
    {"dried_ghast", "3,0,3,13,10,13"},
    {"*_statue", "3,0,3,13,14,13"},
    {"lectern", "0,0,0,16,2,16 4,2,4,12,14,12"},
    {"*campfire", "0,0,0,16,7,16"},
    {"conduit", "5,5,5,11,11,11"},
    {"piston_head", "", shapes::piston_head},
    {"piglin_head", "3,0,3,13,8,13"},
    {"piglin_wall_head", "3,4,8,13,12,16"},
    {"*_wall_skull *_wall_head", "4,4,8,12,12,16"},
    {"*_skull *_head", "4,0,4,12,8,12"},
    {"sea_lantern jack_o_lantern", "0,0,0,16,16,16"},
    {"lantern *_lantern", "",
     [](const BlockState& state) {
       return boxes(state.is("hanging") ? "5,1,5,11,8,11 6,8,6,10,10,10" : "5,0,5,11,7,11 6,7,6,10,9,10");
     }},
    {"candle *_candle", "", candle_boxes},
    {"sea_pickle", "", pickle_boxes},
    {"cocoa", "", cocoa_boxes},
    {"pitcher_crop", "", pitcher_boxes},
    {"chorus_plant", "", chorus_boxes},
    {"big_dripleaf", "", dripleaf_boxes},
    {"azalea flowering_azalea", "0,8,0,16,16,16 6,0,6,10,8,10"},
    {"pointed_* *_spike", "", spike_boxes},
    {"*_cluster", "3,3,9,13,13,16"},
    {"large_amethyst_bud", "3,3,11,13,13,16"},
    {"medium_amethyst_bud", "3,3,12,13,13,16"},
    {"small_amethyst_bud", "4,4,13,12,12,16"},
});

Aabb in_cells(const BlockBox& box) {
  return {Vec3d(box.min[0], box.min[1], box.min[2]) / 16.0, Vec3d(box.max[0], box.max[1], box.max[2]) / 16.0};
}

std::vector<Aabb> solid_boxes(const BlockState& state) {
  BlockBoxes all;
  if (const CollisionRule* rule = first_match(kCollisionRules, state.path())) {
    all = rule->shape != nullptr ? rule->shape(state) : shapes::oriented(boxes(rule->boxes), state);
    if (!rule->halfway.empty()) {
      const Aabb one = in_cells(all.front());
      const Aabb other = in_cells(shapes::oriented(boxes(rule->halfway), state).front());
      return {{(one.low + other.low) / 2.0, (one.high + other.high) / 2.0}};
    }
  } else if (BlockTraits traits = traits_of(state); traits.form != Form::slight) {
    all = std::move(traits.boxes);
  }
  std::vector<Aabb> scaled(all.size());
  std::ranges::transform(all, scaled.begin(), in_cells);
  return scaled;
}

}  // namespace

VoxelShape block_collision(BlockState state) {
  VoxelShape shape;
  if (const BlockTraits traits = traits_of(state); traits.fluid != Fluid::none) {
    const auto level = static_cast<unsigned>(traits.fluid_level);
    shape.fluid = static_cast<double>(glsl::fluid_height(level < 8 ? glsl::kSourceFluid - level : glsl::kFullFluid));
  }
  state.erase("waterlogged");  // Water would change a slight block's form.
  shape.boxes = solid_boxes(state);
  return shape;
}

}  // namespace cairn::collision
