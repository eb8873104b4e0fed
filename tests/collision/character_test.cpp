#include <gtest/gtest.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "collision/made_worlds.hpp"
#include "scene/render_objects.hpp"
#include "support/allocations.hpp"

namespace cairn {
namespace {

/// Its top is at y = 0.
Add floor_slab() { return rock({-20, -1, -20}, {20, -1, 20}); }

void play(Collider& collider, Character& character, const Steering& steering, double seconds) {
  for (int frame = 0; frame < seconds * 60; ++frame) must(collider.advance(character, steering, 1.0 / 60));
}

/// Returns a character that has walked along X for two seconds, which would take it to x = 8.5.
Character walked(std::initializer_list<Edit> edits, double step_height = 1, bool jump = false) {
  Collider collider(world_of(edits));
  Character character{.position = {0.5, 0, 0.5}, .step_height = step_height};
  play(collider, character, {.velocity = {4, 0, 0}, .jump = jump}, 2);
  return character;
}

TEST(Character, FallsOntoTheGroundAndSlidesAlongAWall) {
  Collider collider(world_of({floor_slab(), rock({3, 0, -20}, {3, 4, 20})}));
  Character character{.position = {0.5, 2.3, 0.5}};
  play(collider, character, {.velocity = {4, 0, 3}}, 2);
  EXPECT_NEAR(character.position.x, 2.7, 1e-9);
  EXPECT_EQ(character.position.y, 0);
  EXPECT_NEAR(character.position.z, 6.5, 1e-9);
  EXPECT_EQ(character.velocity, Vec3d(0, 0, 3));
  EXPECT_EQ(present(character.ground).cell, Vec3i(2, -1, 6));
  EXPECT_TRUE(character.hit_wall);
  EXPECT_FALSE(character.hit_ceiling);

  character = {.position = {0.5, 1, 0.5}};
  must(collider.move(character, {0, -1, 0}));
  EXPECT_TRUE(character.ground);
}

TEST(Character, StepsOntoWhatIsLowEnoughAndLosesNoSpeed) {
  const Character climbed = walked({floor_slab(), rock({3, 0, 0}, {9, 0, 0}), rock({4, 1, 0}, {9, 1, 0})});
  EXPECT_NEAR(climbed.position.x, 8.5, 0.01);
  EXPECT_EQ(climbed.position.y, 2);
  EXPECT_NEAR(walked({floor_slab(), rock({3, 0, 0}, {9, 0, 0})}, 0.6).position.x, 2.7, 1e-9);
  EXPECT_NEAR(walked({floor_slab(), rock({3, 0, 0}, {9, 1, 0})}).position.x, 2.7, 1e-9);
  const Add stairs = block({3, 0, 0}, "oak_stairs[facing=east]");
  EXPECT_EQ(walked({floor_slab(), stairs, rock({4, 0, 0}, {9, 0, 0})}, 0.6).position.y, 1);
}

TEST(Character, StepsUnderALowCeilingOnlyIfItFits) {
  const Add slabs = blocks({3, 0, 0}, {9, 0, 0}, "oak_slab");
  EXPECT_EQ(walked({floor_slab(), slabs, blocks({3, 2, 0}, {9, 2, 0}, "oak_slab[type=top]")}).position.y, 0.5);
  EXPECT_EQ(walked({floor_slab(), slabs, rock({3, 2, 0}, {9, 2, 0})}).position.y, 0);
  EXPECT_EQ(walked({floor_slab(), slabs, rock({0, 2, 0}, {2, 2, 0})}).position.y, 0);
}

TEST(Character, JumpsOverABlockButNotAFence) {
  EXPECT_GT(walked({floor_slab(), block({3, 0, 0}, "stone")}, 0, true).position.x, 5);
  EXPECT_LT(walked({floor_slab(), block({3, 0, 0}, "oak_fence")}, 1, true).position.x, 3.1);
  EXPECT_NEAR(walked({floor_slab(), blocks({1, 0, 0}, {6, 0, 0}, "poppy")}).position.x, 8.5, 1e-9);
}

TEST(Character, ReportsACeilingAndClimbsAFlightOfStairsInOneMove) {
  World world(world_of({floor_slab(), rock({0, 2, 0}, {0, 2, 0})}));
  for (int step = 0; step < 10; ++step) must(world.apply(rock({3 + step, step, 0}, {20, step, 0})));
  Collider collider(world.snapshot());
  Character character{.position = {0.5, 0, 0.5}, .velocity = {0, 9, 0}};
  must(collider.move(character, {0, 50, 0}));
  EXPECT_TRUE(character.hit_ceiling && !character.ground);
  EXPECT_NEAR(character.position.y, 0.2, 1e-9);
  EXPECT_EQ(character.velocity.y, 0);
  must(collider.move(character, {15, -5, 0}));
  EXPECT_NEAR(character.position.x, 15.5, 1e-6);
  EXPECT_EQ(character.position.y, 10);
}

TEST(Character, FloatsDivesAndClimbsOutOfWater) {
  Collider collider(world_of({rock({-9, -9, -9}, {30, -1, 9}), blocks({-4, -8, -4}, {4, -1, 4}, "water")}));
  Character character{.position = {0, 3, 0}, .step_height = 0.6};
  play(collider, character, {}, 10);
  EXPECT_NEAR(character.fluid.fraction, 1 / 1.2, 0.01);
  EXPECT_EQ(character.fluid.material->block, "minecraft:water[level=0]");
  EXPECT_FALSE(character.ground);
  play(collider, character, {.velocity = {0, -4, 0}}, 4);
  EXPECT_EQ(character.position.y, -8);
  EXPECT_EQ(character.fluid.fraction, 1);
  play(collider, character, {.velocity = {4, 0, 0}, .jump = true}, 4);
  play(collider, character, {}, 1);
  EXPECT_GT(character.position.x, 5);
  EXPECT_EQ(character.position.y, 0);
  EXPECT_EQ(character.fluid.fraction, 0);
}

TEST(Character, WalksOnAGentleSlopeAndSlidesOffASteepOne) {
  for (const double degrees : {30.0, 65.0}) {
    Scene scene(world_of({floor_slab()}));
    const ObjectId ramp = must(scene.add_object(world_of({floor_slab()}), {{3, 0, 0}, {0, 0, degrees}}));
    Collider collider(scene);
    Character character{.position = {0.5, 0, 0.5}};
    play(collider, character, {.velocity = {4, 0, 1}}, 2);
    EXPECT_NEAR(character.position.z, 2.5, 0.01);
    if (degrees > character.max_slope) {
      EXPECT_LT(character.position.y, 1e-3);
      character.position = {4, 9, 0};
      play(collider, character, {}, 2);
      EXPECT_LT(character.position.y, 1e-3);
      continue;
    }
    EXPECT_NEAR(character.position.x, 8.5, 0.01);
    EXPECT_EQ(present(character.ground).object, ramp);
    const Vec3d stopped = character.position;
    play(collider, character, {}, 1);
    EXPECT_LT(glm::distance(character.position, stopped), 1e-4);
    play(collider, character, {.velocity = {-4, 0, 0}}, 0.5);
    EXPECT_TRUE(character.ground);
  }
}

TEST(Character, LeavesABlockThatIsPlacedOnItButNeverThroughAWall) {
  Collider collider(world_of({floor_slab(), rock({0, 0, 0}, {0, 0, 0})}));
  Character character{.position = {0.5, 0, 0.5}};
  must(collider.move(character, {0, 0, 0}));
  EXPECT_EQ(character.position, Vec3d(0.5, 1, 0.5));
  character.position = {1.2, 0, 0.5};
  must(collider.move(character, {0, 0, 0}));
  EXPECT_NEAR(character.position.x, 1.3, 1e-9);

  collider.update(world_of({rock({-1, -1, -1}, {1, 2, 1}), Remove{Box{{0, 1, 0}, {0, 1, 0}}}}));
  character.position = {0.5, 0, 0.5};
  must(collider.move(character, {9, 9, 0}));
  EXPECT_TRUE(character.is_stuck);
  EXPECT_EQ(character.position, Vec3d(0.5, 0, 0.5));
}

/// A closed room with walls one voxel thick, whose inside is from -6 to 6, and clutter away from its middle.
Snapshot cluttered_room(Dice& dice, Vec3i centre) {
  std::vector<Edit> edits{rock(centre - 7, centre + 6), Remove{Box{centre - 6, centre + 5}}};
  for (int i = 0; i < 150; ++i) {
    const Vec3i cell = dice.cell(-6, 5);
    const char* state = std::array{"stone", "oak_slab", "oak_fence", "oak_stairs", "water", "glass_pane"}[i % 6];
    if (!Box{Vec3i(-3), Vec3i(2)}.contains(cell)) edits.emplace_back(block(centre + cell, state));
  }
  World world;
  must(world.apply(edits));
  return world.snapshot();
}

void shake_in_room(Dice& dice, const Scene& scene, const Transform& transform) {
  const Placement room = Placement::of(transform);
  Collider collider(scene);
  Character character{.position = room.position};
  double travelled = 0;
  for (int i = 0; i < 1500; ++i) {
    Vec3d motion = dice.point(-1, 1) * std::array{1e-7, 0.1, 1.0, 30.0, 1e9, 1e60}[dice.whole(0, 5)];
    if (i % 4 == 0) motion[dice.whole(0, 2)] *= 1e-9;
    const Vec3d start = character.position;
    must(collider.move(character, motion));
    travelled += glm::distance(start, character.position);
    const Vec3d inside = glm::abs((character.position - room.position) * room.axes / room.scale);
    ASSERT_LT(std::max({inside.x, inside.y, inside.z}), 6.001) << i;
    ASSERT_FALSE(character.is_stuck || must(collider.overlap(character.box()))) << i;
  }
  EXPECT_GT(travelled, 1000);
}

TEST(Character, NeverLeavesAClosedRoomAtAnySpeedOrDistance) {
  Dice dice(4);
  for (const Vec3i centre : {Vec3i(0), Vec3i(1 << 30, 1 << 30, -(1 << 30))}) {
    shake_in_room(dice, Scene(cluttered_room(dice, centre)), {.position = centre});
    for (const Vec3d rotation : {Vec3d(0, 90, 0), Vec3d(0, 33, 0), dice.point(0, 360)}) {
      const Transform transform{centre, rotation, dice.real(0.9, 2)};
      Scene scene;
      must(scene.add_object(cluttered_room(dice, {0, 0, 0}), transform));
      shake_in_room(dice, scene, transform);
    }
  }
}

TEST(Character, AFrameAllocatesNothingEvenWithANewSnapshot) {
  World world(world_of({floor_slab(), rock({3, 0, 0}, {9, 0, 0})}));
  Collider collider(world.snapshot());
  must(world.apply(rock({5, 1, 0}, {9, 1, 0})));
  const Snapshot edited = world.snapshot();
  Character character{.position = {0.5, 0, 0.5}};
  const std::size_t before = allocation_count();
  collider.update(edited);
  play(collider, character, {.velocity = {4, 0, 0}}, 2);
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(character.position.y, 2);
}

}  // namespace
}  // namespace cairn
