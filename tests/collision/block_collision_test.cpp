#include "collision/block_collision.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "collision/made_worlds.hpp"

namespace cairn {
namespace {

/// Whether two sets of boxes fill the same space. It tests a point in each cell of the grid that their planes make.
bool fill_the_same_space(const std::vector<Aabb>& one, const std::vector<Aabb>& other) {
  std::array<std::set<double>, 3> planes;
  for (const auto* boxes : {&one, &other}) {
    for (const Aabb& box : *boxes) {
      for (int axis = 0; axis < 3; ++axis) planes[axis].insert({box.low[axis], box.high[axis]});
    }
  }
  const auto has = [](const std::vector<Aabb>& boxes, double x, double y, double z) {
    return std::ranges::any_of(boxes, [&](const Aabb& box) {
      return box.low.x <= x && x < box.high.x && box.low.y <= y && y < box.high.y && box.low.z <= z && z < box.high.z;
    });
  };
  for (const double x : planes[0]) {
    for (const double y : planes[1]) {
      if (!std::ranges::all_of(planes[2], [&](double z) { return has(one, x, y, z) == has(other, x, y, z); }))
        return false;
    }
  }
  return true;
}

/// The game numbers a block's states with the last property running fastest.
BlockState numbered_state(const nlohmann::json& block, std::size_t number) {
  BlockState state{"minecraft:" + block["name"].get<std::string>(), {}};
  for (auto each = block["states"].rbegin(); each != block["states"].rend(); ++each) {
    const auto values = each->value("values", std::vector<std::string>{"true", "false"});
    state.set((*each)["name"].get<std::string>(), values[number % values.size()]);
    number /= values.size();
  }
  return state;
}

/// The table has the two blocks that the game shifts at random as they are at the origin.
std::vector<Aabb> centred_boxes(const nlohmann::json& boxes, std::string_view name) {
  double shift = name == "bamboo" ? 0.25 : 0;
  if (name == "pointed_dripstone") shift = 0.125;
  std::vector<Aabb> all;
  for (const nlohmann::json& box : boxes) {
    const auto at = box.get<std::array<double, 6>>();
    all.push_back(Aabb{{at[0], at[1], at[2]}, {at[3], at[4], at[5]}}.moved({shift, 0, shift}));
  }
  return all;
}

bool is_within_overhang(const Aabb& box) {
  const Aabb most{collision::kBlockOverhang.low, collision::kBlockOverhang.high + 1.0};
  return box.low.x >= most.low.x && box.low.y >= most.low.y && box.low.z >= most.low.z && box.high.x <= most.high.x &&
         box.high.y <= most.high.y && box.high.z <= most.high.z;
}

TEST(BlockCollision, EveryStateHasTheShapeThatMinecraftDataLists) {
  const std::filesystem::path folder =
      CAIRN_SOURCE_DIR "/tests/tools/node_modules/minecraft-data/minecraft-data/data/pc/26.1";
  if (!exists(folder)) GTEST_SKIP() << "scripts/test installs minecraft-data";
  const auto table = nlohmann::json::parse(std::ifstream(folder / "blockCollisionShapes.json"));
  int states = 0;
  std::map<std::string, std::vector<Aabb>> checked;  // By the table's number for a shape.
  for (const nlohmann::json& block : nlohmann::json::parse(std::ifstream(folder / "blocks.json"))) {
    const auto name = block["name"].get<std::string>();
    const nlohmann::json& shapes = table["blocks"][name];
    const auto count = block["maxStateId"].get<std::size_t>() - block["minStateId"].get<std::size_t>() + 1;
    for (std::size_t number = 0; number < count; ++number, ++states) {
      const BlockState state = numbered_state(block, number);
      const std::string key = (shapes.is_array() ? shapes[number] : shapes).dump();
      const std::vector<Aabb> own = collision::block_collision(state).boxes;
      if (checked.contains(key) && checked[key] == own) continue;
      if (!fill_the_same_space(own, centred_boxes(table["shapes"][key], name))) {
        ADD_FAILURE() << state.text();
        break;
      }
      EXPECT_TRUE(std::ranges::all_of(own, is_within_overhang)) << state.text();
      checked[key] = own;
    }
  }
  EXPECT_GT(states, 29'000);
}

TEST(BlockCollision, ABoxLandsOnEachBlockAtItsHeight) {
  const std::map<std::string, double> heights{{"stone", 1},
                                              {"oak_fence", 1.5},
                                              {"cobblestone_wall", 1.5},
                                              {"oak_fence_gate", 1.5},
                                              {"oak_slab", 0.5},
                                              {"glass", 1},
                                              {"barrier", 1},
                                              {"oak_fence_gate[open=true]", 0},
                                              {"water", 0},
                                              {"lava", 0},
                                              {"poppy", 0},
                                              {"rail[waterlogged=true]", 0},
                                              {"torch", 0},
                                              {"soul_sand", 0.875},
                                              {"mod:elm_fence", 1.5},
                                              {"red_carpet", 0.0625}};
  for (const auto& [state, height] : heights) {
    // The block is at the top of its chunk, so a fence reaches into the next.
    Collider collider(world_of({rock({0, 30, 0}, {0, 30, 0}), block({0, 31, 0}, state)}));
    for (const double drop : {4.0, 4096.0}) {
      const Aabb box = Aabb{{0.2, 0, 0.2}, {0.8, 1, 0.8}}.moved({0, 30 + drop, 0});
      const auto hit = must(collider.sweep(box, {0, -drop, 0})).value_or(SweepHit{});
      EXPECT_EQ(box.low.y - drop * hit.fraction, 31 + height) << state;
    }
    EXPECT_EQ(must(collider.overlap({{0.2, 32.3, 0.2}, {0.8, 33, 0.8}})).has_value(), height > 1) << state;
  }
}

}  // namespace
}  // namespace cairn
