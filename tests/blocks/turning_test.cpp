#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "blocks/block_list.hpp"
#include "blocks/block_table.hpp"
#include "blocks/block_turning.hpp"
#include "cairn/cairn.hpp"
#include "minecraft/made_saves.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/cells.hpp"

namespace cairn {
namespace {

CubeSymmetry turning(Vec3i turns) { return CubeSymmetry::of(glm::bvec3(false), turns); }

CubeSymmetry mirroring(int axis) {
  glm::bvec3 mirror(false);
  mirror[axis] = true;
  return CubeSymmetry::of(mirror, Vec3i(0));
}

/// The turned state's text, after "!" if it is not exact.
std::string turned_text(std::string_view text, const CubeSymmetry& symmetry) {
  const TurnedBlock turned = turn_block(must(BlockState::parse(text)), symmetry);
  const std::string whole = turned.state.text();
  return (turned.exact ? "" : "!") + (turned.state.is_vanilla() ? whole.substr(whole.find(':') + 1) : whole);
}

TEST(Turning, EachKindOfPropertyFollowsAQuarterTurn) {
  // East becomes north.
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"oak_stairs[facing=east,half=top,shape=inner_left]", "oak_stairs[facing=north,half=top,shape=inner_left]"},
           {"oak_log[axis=x]", "oak_log[axis=z]"},
           {"oak_sign[rotation=13]", "oak_sign[rotation=9]"},
           {"rail[shape=south_east]", "rail[shape=north_east]"},
           {"rail[shape=north_south]", "rail[shape=east_west]"},
           {"rail[shape=ascending_west]", "rail[shape=ascending_south]"},
           {"crafter[orientation=down_east]", "crafter[orientation=down_north]"},
           {"redstone_wire[east=up,north=side,south=none,west=none]",
            "redstone_wire[east=none,north=up,south=none,west=side]"},
           {"tuff_wall[east=tall,north=none,south=low,up=true,west=none]",
            "tuff_wall[east=low,north=tall,south=none,up=true,west=none]"},
           {"mod:pump[horizontal_facing=east,pipe_north=false,pipe_east=true,pipe_south=false,pipe_west=false]",
            "mod:pump[horizontal_facing=north,pipe_east=false,pipe_north=true,pipe_south=false,pipe_west=false]"},
           {"cake[bites=2]", "!cake[bites=2]"}}) {
    EXPECT_EQ(turned_text(before, turning({0, 1, 0})), after);
  }
}

TEST(Turning, AMirrorExchangesLeftAndRight) {
  const CubeSymmetry x = mirroring(0);
  EXPECT_EQ(turned_text("oak_stairs[facing=north,shape=outer_left]", x), "oak_stairs[facing=north,shape=outer_right]");
  EXPECT_EQ(turned_text("oak_door[facing=east,hinge=left]", x), "oak_door[facing=west,hinge=right]");
  EXPECT_EQ(turned_text("chest[facing=south,type=right]", x), "chest[facing=south,type=left]");
  EXPECT_EQ(turned_text("oak_sign[rotation=3]", x), "oak_sign[rotation=13]");
  EXPECT_EQ(turned_text("oak_sign[rotation=3]", mirroring(2)), "oak_sign[rotation=5]");
  EXPECT_EQ(turned_text("oak_slab[type=top]", mirroring(1)), "oak_slab[type=bottom]");
}

TEST(Turning, ABlockOnItsSideTakesAnotherPoseOrIsCounted) {
  // Up becomes south.
  const CubeSymmetry x = turning({1, 0, 0});
  EXPECT_EQ(turned_text("oak_log[axis=y]", x), "oak_log[axis=z]");
  EXPECT_EQ(turned_text("hopper[facing=south]", x), "!hopper[facing=south]");
  EXPECT_EQ(turned_text("observer[facing=north]", x), "observer[facing=up]");
  EXPECT_EQ(turned_text("furnace[facing=north]", x), "!furnace[facing=north]");
  EXPECT_EQ(turned_text("mod:kiln[facing=north]", x), "!mod:kiln[facing=north]");
  EXPECT_EQ(turned_text("lever[face=floor,facing=south]", x), "lever[face=wall,facing=south]");
  EXPECT_EQ(turned_text("oak_stairs[facing=north,half=bottom,shape=straight]", x),
            "oak_stairs[facing=north,half=top,shape=straight]");
  EXPECT_EQ(turned_text("oak_trapdoor[facing=north,half=bottom,open=false]", x),
            "oak_trapdoor[facing=south,half=bottom,open=true]");
  EXPECT_EQ(turned_text("oak_door[facing=north,half=lower]", x), "!oak_door[facing=north,half=lower]");
  EXPECT_EQ(turned_text("poppy", x), "!poppy");
  EXPECT_EQ(turned_text("stone", x), "stone");
}

/// Rasterises boxes into cells of a sixteenth, in doubled coordinates relative to the middle of the block.
std::set<Vec3i, CellOrder> cells_in_boxes(const BlockBoxes& boxes, const CubeSymmetry& symmetry) {
  std::set<Vec3i, CellOrder> cells;
  for (const auto& [min, max] : boxes) {
    for_each_cell({{min[0], min[1], min[2]}, {max[0] - 1, max[1] - 1, max[2] - 1}},
                  [&](Vec3i cell) { cells.insert(symmetry(2 * cell - 15)); });
  }
  return cells;
}

class TurningEveryState : public testing::Test {
 protected:
  void SetUp() override {
    CAIRN_NEED_CORPUS();
    table = must(BlockTable::read(shared_file("blocks/blocks-26.3.json")));
    ASSERT_EQ(table.states.size(), 35'723);
  }

  /// Whether `after` is `before` under the symmetry. There are few different shapes, so answers are remembered.
  bool is_turned(const BlockBoxes& before, const BlockBoxes& after, const CubeSymmetry& symmetry) {
    std::vector<int> key{symmetry({1, 2, 3}).x, symmetry({1, 2, 3}).y, symmetry({1, 2, 3}).z,
                         static_cast<int>(before.size())};
    for (const BlockBoxes* boxes : {&before, &after}) {
      for (const auto& [min, max] : *boxes) key.insert(key.end(), {min[0], min[1], min[2], max[0], max[1], max[2]});
    }
    const auto [answer, is_new] = answers.try_emplace(key);
    if (is_new) answer->second = cells_in_boxes(before, symmetry) == cells_in_boxes(after, {});
    return answer->second;
  }

  BlockTable table;
  std::map<std::vector<int>, bool> answers;
};

TEST_F(TurningEveryState, FourTurnsAndTwoMirrorsAreTheIdentity) {
  const std::vector<std::pair<CubeSymmetry, int>> cycles{{turning({0, 1, 0}), 4}, {mirroring(0), 2},
                                                         {mirroring(1), 2},       {mirroring(2), 2},
                                                         {turning({1, 0, 0}), 4}, {turning({0, 0, 1}), 4}};
  std::set<std::string> wrong;
  for (std::uint32_t id = 0; id < table.states.size(); ++id) {
    const BlockState start = table.state_of(id);
    for (const auto& [symmetry, times] : cycles) {
      BlockState state = start;
      bool exact = true;
      for (int time = 0; time < times && (exact || symmetry({0, 1, 0}).y > 0); ++time) {
        const TurnedBlock turned = turn_block(state, symmetry);
        if (!table.id_of(turned.state)) wrong.insert(turned.state.text());
        exact = exact && turned.exact;
        state = turned.state;
      }
      // On a wall, a button cannot remember which end of it pointed which way on the floor.
      if (symmetry({0, 1, 0}).y == 0 && matches("floor ceiling", start.get("face")))
        state.set("facing", start.get("facing"));
      if ((exact || symmetry({0, 1, 0}).y > 0) && state != start) wrong.insert(start.text());
    }
  }
  EXPECT_THAT(wrong, testing::IsEmpty());
}

TEST_F(TurningEveryState, ATurnedStateHasTheTurnedShape) {
  std::set<std::string> wrong;
  std::set<std::string> inexact_when_upright;
  for (std::uint32_t id = 0; id < table.states.size(); ++id) {
    const BlockState state = table.state_of(id);
    for (const CubeSymmetry& symmetry : {turning({0, 1, 0}), mirroring(0), mirroring(1), turning({1, 0, 0})}) {
      const auto [turned, exact] = turn_block(state, symmetry);
      if (!exact && symmetry({0, 1, 0}).y > 0) inexact_when_upright.insert(state.name);
      if (!exact) continue;
      const auto games_shape = [&](const BlockState& of) {
        return table.shapes[table.states[must(table.id_of(of))].shape];
      };
      // Cairn draws a sign that stands at 45 degrees along one of the axes.
      const bool is_diagonal = state.number("rotation", 0, 15) % 4 == 2;
      if (!is_turned(games_shape(state), games_shape(turned), symmetry) ||
          (!is_diagonal && !is_turned(traits_of(state).boxes, traits_of(turned).boxes, symmetry))) {
        wrong.insert(state.name);
      }
    }
  }
  EXPECT_THAT(wrong, testing::IsEmpty());
  EXPECT_THAT(inexact_when_upright, testing::ElementsAre("minecraft:cake"));
}

TEST(Turning, AStampTurnsItsBlocksAndCountsThoseThatCannotTurn) {
  World house;
  for (int x = 0; const char* block : {"oak_stairs[facing=east]", "oak_log[axis=x]", "oak_door[facing=east]"}) {
    must(house.apply(Add{Box{{x, 0, 0}, {x, 0, 0}}, must(block_material(block))}));
    ++x;
  }
  const TempDir dir;
  must(save(house.snapshot(), dir / "house.schem"));
  must(save(Snapshot(), dir / "w.cairn"));

  EXPECT_EQ(run_line(dir, "edit w.cairn stamp --model house.schem --at 0,0,0 --turn 1 --json").json(),
            nlohmann::json({{"changed", 3}}));
  EXPECT_THAT(made::blocks_at(dir, {"w.cairn"}, {{0, 0, 2}, {0, 0, 1}, {0, 0, 0}}),
              testing::ElementsAre(testing::StartsWith("oak_stairs[facing=north,"), "oak_log[axis=z]",
                                   testing::StartsWith("oak_door[facing=north,")));

  const Outcome tipped = run_line(dir, "edit w.cairn stamp --model house.schem --at 9,0,0 --turn 0,0,1 --json");
  EXPECT_EQ(tipped.json()["lost"], nlohmann::json({{"block_directions", 1}}));
  EXPECT_THAT(tipped.err, testing::HasSubstr("no turned form"));
}

}  // namespace
}  // namespace cairn
