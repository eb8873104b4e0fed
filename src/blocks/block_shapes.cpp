#include "blocks/block_shapes.hpp"

#include <algorithm>

#include "platform/numbers.hpp"

namespace cairn::shapes {
namespace {

/// Clockwise, seen from above.
constexpr std::array<std::string_view, 4> kCompass{"north", "east", "south", "west"};

int quarters(std::string_view direction) {
  return static_cast<int>(std::ranges::find(kCompass, direction) - kCompass.begin()) % 4;
}

/// Rotates boxes by quarter turns that carry axis `from` to axis `to`.
BlockBoxes spun(BlockBoxes all, int from, int to, int turns) {
  for (BlockBox& box : all) {
    for (int turn = 0; turn < (turns & 3); ++turn) {
      const BlockBox was = box;
      box.min[to] = was.min[from];
      box.max[to] = was.max[from];
      box.min[from] = 16 - was.max[to];
      box.max[from] = 16 - was.min[to];
    }
  }
  return all;
}

/// One turn takes north to east.
BlockBoxes turned(BlockBoxes all, int turns) { return spun(std::move(all), 0, 2, turns); }

/// One turn takes north to up.
BlockBoxes tilted(BlockBoxes all, int turns) { return spun(std::move(all), 1, 2, turns); }

BlockBoxes toward(BlockBoxes north, std::string_view direction) {
  if (direction == "up" || direction == "down") return tilted(std::move(north), direction == "up" ? 1 : 3);
  return turned(std::move(north), quarters(direction));
}

BlockBoxes facing(std::string_view north, const BlockState& state) { return toward(boxes(north), state.get("facing")); }

BlockBoxes raised(BlockBoxes all, int height) {
  for (BlockBox& box : all) {
    box.min[1] += height;
    box.max[1] += height;
  }
  return all;
}

void append(BlockBoxes& all, const BlockBoxes& more) { all.insert(all.end(), more.begin(), more.end()); }

/// Adds `north`, turned to each side whose property has one of `values`.
BlockBoxes with_arms(BlockBoxes all, const BlockState& state, std::string_view north,
                     std::string_view values = "true") {
  for (const std::string_view side : {"north", "east", "south", "west", "up", "down"}) {
    if (matches(values, state.get(side))) append(all, toward(boxes(north), side));
  }
  return all;
}

}  // namespace

BlockBoxes boxes(std::string_view text) {
  BlockBoxes all;
  while (!text.empty()) {
    std::string_view numbers = take_until(text, ' ');
    BlockBox& box = all.emplace_back();
    for (int i = 0; i < 6; ++i) {
      const std::string_view digits = take_until(numbers, ',');
      read_number(digits, i < 3 ? box.min[i] : box.max[i - 3]);
    }
  }
  return all;
}

BlockBoxes oriented(BlockBoxes north, const BlockState& state) {
  if (state.get("axis") == "x") return toward(std::move(north), "east");
  if (state.get("axis") == "y") return toward(std::move(north), "up");
  if (!state.get("rotation").empty()) return turned(std::move(north), (state.number("rotation", 0, 15) + 10) / 4);
  if (state.get("face") == "floor") north = tilted(std::move(north), 1);
  if (state.get("face") == "ceiling") north = tilted(std::move(north), 3);
  return toward(std::move(north), state.get("facing"));
}

BlockBoxes slab(const BlockState& state) {
  if (state.get("type") == "double") return {BlockBox{}};
  return raised(boxes("0,0,0,16,8,16"), state.get("type") == "top" ? 8 : 0);
}

BlockBoxes stairs(const BlockState& state) {
  const std::string_view shape = state.get("shape");
  std::string_view step = "0,0,0,16,8,8";
  if (shape.starts_with("outer")) step = "0,0,0,8,8,8";
  if (shape.starts_with("inner")) step = "0,0,0,16,8,8 0,0,8,8,8,16";
  const int base = state.get("half") == "top" ? 8 : 0;
  BlockBoxes all = raised(boxes("0,0,0,16,8,16"), base);
  append(all,
         raised(turned(boxes(step), quarters(state.get("facing")) + (shape.ends_with("right") ? 1 : 0)), 8 - base));
  return all;
}

BlockBoxes fence(const BlockState& state) {
  return with_arms(boxes("6,0,6,10,16,10"), state, "7,6,0,9,9,6 7,12,0,9,15,6");
}

BlockBoxes fence_occlusion(const BlockState& state) {
  return with_arms(boxes("6,0,6,10,16,10"), state, "7,6,0,9,15,6");
}

BlockBoxes gate_occlusion(const BlockState& state) {
  return raised(facing("0,5,7,2,16,9 14,5,7,16,16,9", state), state.is("in_wall") ? -3 : 0);
}

BlockBoxes gate(const BlockState& state) {
  const std::string_view leaves =
      state.is("open") ? "0,6,1,2,9,7 0,12,1,2,15,7 0,9,1,2,12,3 14,6,1,16,9,7 14,12,1,16,15,7 14,9,1,16,12,3"
                       : "2,6,7,14,9,9 2,12,7,14,15,9 6,9,7,10,12,9";
  BlockBoxes all = gate_occlusion(state);
  append(all, raised(facing(leaves, state), state.is("in_wall") ? -3 : 0));
  return all;
}

BlockBoxes wall(const BlockState& state) {
  BlockBoxes all = boxes(state.get("up") == "false" ? "" : "4,0,4,12,16,12");
  return with_arms(with_arms(std::move(all), state, "5,0,0,11,14,11", "low"), state, "5,0,0,11,16,11", "tall");
}

BlockBoxes pane(const BlockState& state) { return with_arms(boxes("7,0,7,9,16,9"), state, "7,0,0,9,16,7"); }

BlockBoxes door(const BlockState& state) {
  const int swing = state.get("hinge") == "right" ? 3 : 1;
  return turned(facing("0,0,13,16,16,16", state), state.is("open") ? swing : 0);
}

BlockBoxes trapdoor(const BlockState& state) {
  if (state.is("open")) return facing("0,0,13,16,16,16", state);
  return raised(boxes("0,0,0,16,3,16"), state.get("half") == "top" ? 13 : 0);
}

BlockBoxes snow(const BlockState& state) { return {{{0, 0, 0}, {16, 2 * state.number("layers", 1, 8), 16}}}; }

BlockBoxes chest(const BlockState& state) {
  if (state.get("type") == "left") return facing("1,0,1,16,14,15", state);
  return facing(state.get("type") == "right" ? "0,0,1,15,14,15" : "1,0,1,15,14,15", state);
}

BlockBoxes bed(const BlockState& state) {
  return turned(facing("0,3,0,16,9,16 0,0,0,3,3,3 13,0,0,16,3,3", state), state.get("part") == "head" ? 0 : 2);
}

BlockBoxes rail(const BlockState& state) {
  std::string_view shape = state.get("shape");
  const std::string_view first = take_until(shape, '_');
  if (first == "ascending") {
    return toward(boxes("2,0,12,14,4,16 2,4,8,14,8,12 2,8,4,14,12,8 2,12,0,14,16,4"), shape);
  }
  const BlockBoxes half = boxes("2,0,0,4,1,8 12,0,0,14,1,8 4,0,1,12,1,3 4,0,5,12,1,7");
  BlockBoxes all = toward(half, first);
  append(all, toward(half, shape.empty() ? "south" : shape));
  return all;
}

BlockBoxes wire(const BlockState& state) {
  return with_arms(with_arms(boxes("6,0,6,10,1,10"), state, "7,0,0,9,1,6", "side up true"), state, "7,1,0,9,16,1",
                   "up");
}

BlockBoxes vine(const BlockState& state) {
  BlockBoxes all = with_arms({}, state, "0,0,0,16,16,1");
  // A block that is attached to no side hangs from above.
  return all.empty() ? boxes("0,15,0,16,16,16") : all;
}

BlockBoxes lantern(const BlockState& state) {
  return boxes(state.is("hanging") ? "5,1,5,11,8,11 6,8,6,10,10,10 7,10,7,9,16,9" : "5,0,5,11,7,11 6,7,6,10,9,10");
}

BlockBoxes piston(const BlockState& state) {
  return facing(state.is("extended") ? "0,0,4,16,16,16" : "0,0,0,16,16,16", state);
}

BlockBoxes piston_head(const BlockState& state) {
  return facing(state.is("short") ? "0,0,0,16,16,4 6,6,4,10,10,16" : "0,0,0,16,16,4 6,6,4,10,10,20", state);
}

BlockBoxes cake(const BlockState& state) { return {{{1 + 2 * state.number("bites", 0, 6), 0, 1}, {15, 8, 15}}}; }

BlockBoxes portal_frame(const BlockState& state) {
  return boxes(state.is("eye") ? "0,0,0,16,13,16 4,13,4,12,16,12" : "0,0,0,16,13,16");
}

BlockBoxes bell(const BlockState& state) {
  const std::string_view attachment = state.get("attachment");
  std::string_view support = "0,0,4,16,16,12";
  if (attachment == "ceiling") support = "7,13,7,9,16,9";
  if (attachment == "single_wall") support = "7,13,0,9,15,13";
  if (attachment == "double_wall") support = "7,13,0,9,15,16";
  BlockBoxes all = facing(support, state);
  append(all, boxes("5,6,5,11,13,11 4,4,4,12,6,12"));
  return all;
}

BlockBoxes dripleaf(const BlockState& state) {
  BlockBoxes all = facing("5,0,9,11,13,15", state);
  if (state.get("tilt") != "full") all.push_back({{0, 11, 0}, {16, state.get("tilt") == "partial" ? 13 : 15, 16}});
  return all;
}

BlockBoxes hopper(const BlockState& state) {
  BlockBoxes all = state.get("facing") == "down" ? boxes("6,0,6,10,4,10") : facing("6,4,0,10,8,4", state);
  append(all, boxes("4,4,4,12,10,12 0,10,0,16,11,16 0,11,0,16,16,2 0,11,14,16,16,16 0,11,2,2,16,14 14,11,2,16,16,14"));
  return all;
}

BlockBoxes spike(const BlockState& state) {
  const std::string_view thickness = state.get("thickness");
  if (thickness == "base") return boxes("3,0,3,13,16,13");
  if (thickness == "middle") return boxes("4,0,4,12,16,12");
  if (thickness == "frustum") return boxes("5,0,5,11,16,11");
  return tilted(boxes("6,0,6,10,6,10 7,6,7,9,12,9"), state.get("vertical_direction") == "down" ? 2 : 0);
}

BlockBoxes chorus(const BlockState& state) { return with_arms(boxes("4,4,4,12,12,12"), state, "4,4,0,12,12,4"); }

}  // namespace cairn::shapes
