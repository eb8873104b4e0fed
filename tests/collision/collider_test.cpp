#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "cairn/io.hpp"
#include "cairn/store.hpp"
#include "cairn/terrain.hpp"
#include "collision/block_collision.hpp"
#include "collision/made_worlds.hpp"
#include "scene/render_objects.hpp"
#include "support/fake_source.hpp"
#include "support/temp_dir.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

/// A random world, and the plain list of its solid boxes.
struct Rubble {
  VoxelModel model;
  std::vector<std::pair<Vec3i, Aabb>> boxes;

  Rubble(Dice& dice, Vec3i centre, int reach, int count) {
    std::vector<Voxel> kinds{Voxel::uncolored(), Voxel::colored(kRock), Voxel::colored(kRock, 99)};
    for (const char* state : {"oak_fence[east=true]", "oak_stairs", "water", "poppy", "piston_head[facing=up]"}) {
      kinds.push_back(model.add(must(block_material(state))));
    }
    for (int i = 0; i < count; ++i) {
      const Vec3i corner = centre + dice.cell(-reach, reach);
      model.fill({corner, corner + dice.cell(0, 2)}, kinds[dice.whole(0, 7)]);
    }
    for (const auto& [cell, voxel] : model.voxels) {
      std::vector<Aabb> own{{{0, 0, 0}, {1, 1, 1}}};
      if (voxel.is_material()) {
        own = collision::block_collision(must(BlockState::parse(model.materials[voxel.material_id()].block))).boxes;
      }
      for (const Aabb& box : own) boxes.emplace_back(cell, box.moved(cell));
    }
  }

  std::set<Vec3i, CellOrder> overlapped(const Aabb& box) const {
    std::set<Vec3i, CellOrder> cells;
    for (const auto& [cell, own] : boxes) {
      const Vec3d depth = glm::min(box.high - own.low, own.high - box.low);
      if (std::min({depth.x, depth.y, depth.z}) > kContactTolerance) cells.insert(cell);
    }
    return cells;
  }

  /// The slab test against every box. No component of `motion` may be 0.
  double free_fraction(const Aabb& box, Vec3d motion) const {
    double first = 1;
    for (const auto& [cell, own] : boxes) {
      const Vec3d near = glm::min((own.low - box.high) / motion, (own.high - box.low) / motion);
      const Vec3d far = glm::max((own.low - box.high) / motion, (own.high - box.low) / motion);
      const double enter = std::max({near.x, near.y, near.z});
      if (enter >= 0 && enter < std::min({far.x, far.y, far.z})) first = std::min(first, enter);
    }
    return first;
  }
};

std::set<Vec3i, CellOrder> cells_of(const std::vector<Contact>& contacts) {
  std::set<Vec3i, CellOrder> cells;
  for (const Contact& contact : contacts) EXPECT_TRUE(cells.insert(contact.cell).second);
  return cells;
}

double fraction_of(const std::optional<SweepHit>& hit) { return hit ? hit->fraction : 1; }

TEST(Collider, OverlapsAndSweepsMatchAListOfBoxesAtAnyDistanceFromTheOrigin) {
  Dice dice(1);
  int hits = 0;
  for (const Vec3i centre : {Vec3i(0), Vec3i(1 << 30, -(1 << 30), 1 << 30), Vec3i(0x7FFFFFE0, 0, -0x7FFFFFE0)}) {
    const Rubble rubble(dice, centre, 14, 70);
    Collider collider(rubble.model.snapshot());
    for (int i = 0; i < 250; ++i) {
      const Vec3d low = Vec3d(centre) + dice.point(-18, 16);
      const Aabb box{low, low + dice.point(0.01, i % 5 == 0 ? 14 : 2)};
      const auto expected = rubble.overlapped(box);
      ASSERT_EQ(cells_of(must(collider.contacts(box))), expected);
      ASSERT_EQ(must(collider.overlap(box)).has_value(), !expected.empty());
      if (!expected.empty()) continue;
      const Vec3d motion = dice.point(-1, 1) * std::array{3.0, 40.0, 1e15}[i % 3];
      const double free = rubble.free_fraction(box, motion);
      ASSERT_NEAR(fraction_of(must(collider.sweep(box, motion))), free, free * 1e-9);
      hits += free < 1 ? 1 : 0;
    }
  }
  EXPECT_GT(hits, 100);
}

/// Whether a box and a placed box intersect, without separating axes: an edge of one must pass through the other.
bool intersect(const Aabb& box, const Aabb& shape, const Placement& placement) {
  const auto edges_meet = [](const Aabb& from, const Aabb& to, const auto& carry) {
    for (int edge = 0; edge < 24; ++edge) {
      const int axis = edge / 8;
      if ((edge >> axis & 1) != 0) continue;
      Vec3d start = glm::mix(from.low, from.high, glm::bvec3(edge & 1, edge & 2, edge & 4));
      Vec3d end = start;
      end[axis] = from.high[axis];
      start = carry(start);
      const Vec3d step = carry(end) - start;
      const Vec3d near = glm::min((to.low - start) / step, (to.high - start) / step);
      const Vec3d far = glm::max((to.low - start) / step, (to.high - start) / step);
      if (std::max({near.x, near.y, near.z, 0.0}) < std::min({far.x, far.y, far.z, 1.0})) return true;
    }
    return false;
  };
  const Extent bounds = placement * Extent{shape.low, shape.high};
  const Vec3d depth = glm::min(box.high - bounds.low, bounds.high - box.low);
  if (std::min({depth.x, depth.y, depth.z}) < 0) return false;
  return edges_meet(shape, box, [&](Vec3d p) { return placement * p; }) ||
         edges_meet(box, shape, [&](Vec3d p) { return (p - placement.position) * placement.axes / placement.scale; });
}

void check_turned_sweep(Collider& collider, const Aabb& box, Vec3d motion, const auto& touches) {
  const auto hit = must(collider.sweep(box, motion));
  const double free = fraction_of(hit);
  for (const double part : {0.2, 0.4, 0.6, 0.8, 0.999}) ASSERT_FALSE(touches(box.moved(motion * free * part)));
  if (!hit) return;
  EXPECT_NEAR(glm::length(hit->contact.normal), 1, 1e-12);
  EXPECT_LT(glm::dot(hit->contact.normal, motion), 0);
  EXPECT_TRUE(touches(box.moved(motion * free + glm::normalize(motion) * 1e-4)));
}

TEST(Collider, TurnedAndScaledObjectsMatchAnEdgeTest) {
  Dice dice(2);
  int overlaps = 0;
  for (int round = 0; round < 8; ++round) {
    const Rubble rubble(dice, {0, 0, 0}, 4, 8);
    const Vec3d centre = round % 2 == 0 ? Vec3d(0) : Vec3d(0x1p30);
    const Transform transform{centre, dice.point(0, 360), dice.real(0.2, 2)};
    Scene scene;
    must(scene.add_object(rubble.model.snapshot(), transform));
    Collider collider(scene);
    const auto touches = [&, placement = Placement::of({{}, transform.rotation, transform.scale})](const Aabb& box) {
      return std::ranges::any_of(rubble.boxes,
                                 [&](const auto& own) { return intersect(box.moved(-centre), own.second, placement); });
    };
    for (int i = 0; i < 30; ++i) {
      const Vec3d low = dice.point(-6, 6) * transform.scale;
      const Aabb box = Aabb{low, low + dice.point(0.1, 3)}.moved(centre);
      const bool is_inside = touches(box);
      ASSERT_EQ(must(collider.overlap(box)).has_value(), is_inside);
      overlaps += is_inside ? 1 : 0;
      if (!is_inside) check_turned_sweep(collider, box, (dice.point(-2, 2) - low) * dice.real(0.3, 9), touches);
    }
  }
  EXPECT_GT(overlaps, 20);
  EXPECT_LT(overlaps, 200);
}

TEST(Collider, APointDoesNotSlipBetweenCellsAndABoxSlidesOverThem) {
  Collider collider(world_of({rock({-8, -1, -8}, {8, -1, 8})}));
  EXPECT_NEAR(fraction_of(must(collider.sweep({{1, 5, 1}, {1, 5, 1}}, {0, -10, 0}))), 0.5, 1e-4);
  const Aabb resting{{0, -1e-9, 0}, {1, 1, 1}};
  EXPECT_FALSE(must(collider.overlap(resting)));
  EXPECT_FALSE(must(collider.sweep(resting, {5, 0, 3})));
  EXPECT_EQ(must(collider.sweep(resting, {0.1, -1, 0})).value_or(SweepHit{}).contact.normal, Vec3d(0, 1, 0));
}

TEST(Collider, ABoxThatStartsInsideMayLeaveButNotGoDeeper) {
  Collider collider(world_of({rock({0, 0, 0}, {0, 0, 0})}));
  const Aabb box{{0, 0.75, 0}, {1, 2, 1}};
  EXPECT_FALSE(must(collider.sweep(box, {0, 5, 0})));
  const SweepHit hit = must(collider.sweep(box, {0, -5, 0})).value_or(SweepHit{1});
  EXPECT_EQ(hit.fraction, 0);
  EXPECT_EQ(hit.contact.normal, Vec3d(0, 1, 0));
  EXPECT_EQ(hit.contact.depth, 0.25);
}

TEST(Collider, ALongDiagonalSweepLoadsOnlyItsPath) {
  VoxelModel model;
  for_each_cell({{0, 0, 0}, {15, 15, 15}}, [&](Vec3i chunk) {
    for (const Vec3i aside : {Vec3i(31, 15, 0), Vec3i(15, 0, 31), Vec3i(0, 31, 15)}) {
      model.set(chunk * 32 + aside, Voxel::colored(kRock));
    }
  });
  model.set(Vec3i(1 << 30), Voxel::colored(kRock));
  const auto source = std::make_shared<FakeSource>();
  Collider collider(Internals::snapshot(source->stored(model.state())));
  const auto hit = must(collider.sweep({Vec3d(-2), Vec3d(-1.5)}, Vec3d(0x1p31)));
  EXPECT_EQ(hit.value_or(SweepHit{}).contact.cell, Vec3i(1 << 30));
  EXPECT_LE(source->chunk_loads, 16 * 7 + 1);  // Of 4,097. The box touches six more at each corner.
  EXPECT_LE(source->node_loads, 60);
}

TEST(Collider, GroundThatCannotBeLoadedIsAnErrorAndNeverAir) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {9, 0, 9}}, Voxel::colored(kRock));
  model.set({900, 0, 0}, Voxel::colored(kRock));
  for (const bool nodes : {false, true}) {
    const auto source = std::make_shared<FakeSource>();
    const Snapshot world = Internals::snapshot(source->stored(model.state()));
    Scene scene;
    must(scene.add_object(world));
    std::array colliders{Collider(world), Collider(scene)};
    (nodes ? source->fail_nodes : source->fail_chunks) = true;
    const Aabb box{{2, 0.5, 2}, {3, 2, 3}};
    Character character{.position = {5, 900, 5}};
    for (Collider& collider : colliders) {
      for (const std::string& error :
           {error_of(collider.overlap(box)), error_of(collider.contacts(box)), error_of(collider.immersion(box)),
            error_of(collider.sweep(character.box(), {0, -999, 0})), error_of(collider.move(character, {0, -999, 0})),
            error_of(colliders[0].merged_boxes({{0, 0, 0}, {9, 9, 9}}))}) {
        EXPECT_THAT(error, testing::HasSubstr(FakeSource::kFailure));
      }
    }
    EXPECT_EQ(character.position.y, 900);
    source->fail_nodes = source->fail_chunks = false;
    must(colliders[0].move(character, {0, -999, 0}));
    EXPECT_EQ(character.position.y, 1);
  }
}

TEST(Collider, AnUpdateSeesEditsAndChangedObjects) {
  const Aabb box{Vec3d(0.25), Vec3d(0.75)};
  World world;
  Scene scene;
  Collider collider(scene);
  const auto found = [&] {
    scene.set_world(world.snapshot());
    collider.update(scene);
    return must(collider.overlap(box));
  };
  must(world.apply(block({0, 0, 0}, "stone")));
  EXPECT_EQ(present(found()).material->block, "minecraft:stone");
  must(world.undo());
  must(world.apply(block({0, 0, 0}, "poppy")));
  EXPECT_FALSE(found());

  const Snapshot cube = world_of({rock({0, 0, 0}, {0, 0, 0})});
  for (int i = 1; i < 100; ++i) must(scene.add_object(cube, {.position = {i * 1e6, 0, 0}}));
  const ObjectId object = must(scene.add_object(cube));
  EXPECT_EQ(present(found()).object, object);
  EXPECT_FALSE(must(collider.overlap(box, object)));
  must(scene.set_transform(object, {.position = {0.8, 0, 0}}));
  EXPECT_FALSE(found());
  must(scene.remove(object));

  const ObjectId group = must(scene.add_group({0.5}, {.position = {-5, 0, 0}}));
  const ObjectId finest = must(scene.add_level(group, cube));
  must(scene.add_level(group, cube, {.position = {5, 0, 0}}));
  EXPECT_FALSE(found());
  must(scene.remove(finest));
  EXPECT_EQ(present(found()).object, group);
  scene = Scene();
  EXPECT_FALSE(found());
}

/// Returns a letter for each cell of a row from the origin: solid, fluid or passable.
std::string solidities(const Snapshot& world, int count, const CollisionRules& rules = {}) {
  Collider collider(world, rules);
  std::string letters;
  for (int x = 0; x < count; ++x) {
    const Aabb box = Aabb{Vec3d(0.25), Vec3d(0.75)}.moved({x, 0, 0});
    const char open = must(collider.immersion(box)).fraction > 0 ? 'f' : 'p';
    letters += must(collider.overlap(box)) ? 's' : open;
  }
  return letters;
}

TEST(Collider, RulesSayWhatIsSolid) {
  VoxelModel model;
  int x = 0;
  for (const Voxel voxel : {Voxel::colored(kRock), Voxel::colored(kRock, 200), model.add({.opacity = 0.5f}),
                            model.add({.opacity = 0}), model.add({.form = Form::slight}), model.add({}),
                            model.add(must(block_material("glass"))), model.add(must(block_material("lava")))}) {
    model.set({x++, 0, 0}, voxel);
  }
  EXPECT_EQ(solidities(model.snapshot(), x), "sssspssf");
  EXPECT_EQ(solidities(model.snapshot(), x, {.translucent = Solidity::fluid}), "sffspssf");
  const std::array<std::optional<Solidity>, 6> chosen{Solidity::passable, std::nullopt,    Solidity::solid,
                                                      Solidity::fluid,    Solidity::fluid, Solidity::solid};
  for (int i = 0; i < 6; ++i) model.materials[i].user_data = i;
  const auto decide = [&](const Material& material) { return chosen[material.user_data]; };
  EXPECT_EQ(solidities(model.snapshot(), x, {.of_material = decide}), "sspssffs");
}

TEST(Collider, TheTerrainsWaterIsAFluid) {
  const TempDir folder;
  must(create_world(folder / "land.cairn", must(Terrain::create({.size = 256}))));
  const Snapshot world = must(open(folder / "land.cairn")).snapshot();
  Collider collider(world);
  int deep = 0;
  for_each_cell({{0, 0, 0}, {63, 0, 63}}, [&](Vec3i column) {
    const Vec3i under = column * 4 + Vec3i(0, Terrain::kSeaLevel - 1, 0);
    const Material* material = must(world.view().material(under));
    if (material == nullptr || material->opacity == 1) return;
    ++deep;
    const Aabb box{under, under + Vec3i(1, 2, 1)};
    EXPECT_FALSE(must(collider.overlap(box)));
    EXPECT_EQ(must(collider.immersion(box)).fraction, 1);
  });
  EXPECT_GT(deep, 0);
}

TEST(Collider, FluidStandsAtItsLevel) {
  Collider collider(world_of({blocks({0, 0, 0}, {0, 1, 0}, "water"), block({2, 0, 0}, "water[level=4]"),
                              block({4, 0, 0}, "oak_slab[waterlogged=true]")}));
  const auto wet = [&](double x, double low, double high) {
    return must(collider.immersion({{x, low, 0}, {x + 1, high, 1}})).fraction;
  };
  EXPECT_EQ(wet(0, 0, 1), 1);
  EXPECT_EQ(wet(0, 1, 2), 0.875);
  EXPECT_EQ(wet(0, 1.9, 3), 0);
  EXPECT_EQ(wet(2, 0, 1), 0.4375);
  EXPECT_EQ(wet(4, 0.5, 1), 0.75);
  EXPECT_EQ(wet(1, 0, 1), 0);
}

TEST(Collider, MergedBoxesFillExactlyTheSolidShapes) {
  Dice dice(3);
  const Rubble rubble(dice, {0, 0, 0}, 5, 150);
  const Box region{{-4, -5, -3}, {6, 4, 5}};
  const std::vector<Aabb> merged = must(Collider(rubble.model.snapshot()).merged_boxes(region));
  std::vector<Aabb> plain;
  for (const auto& [cell, box] : rubble.boxes) {
    if (region.contains(cell)) plain.push_back(box);
  }
  EXPECT_LT(merged.size(), plain.size() * 2 / 3);
  const auto has = [](const std::vector<Aabb>& boxes, Vec3d point) {
    return std::ranges::any_of(boxes, [&](const Aabb& box) { return glm::clamp(point, box.low, box.high) == point; });
  };
  for (int i = 0; i < 3000; ++i) {
    const Vec3d point = dice.point(-6, 8);
    ASSERT_EQ(has(merged, point), has(plain, point)) << point;
  }
  EXPECT_EQ(must(Collider(world_of({rock({-40, -3, -40}, {70, 40, 9})})).merged_boxes(Box::everywhere())),
            (std::vector<Aabb>{{{-40, -3, -40}, {71, 41, 10}}}));
}

TEST(Collider, BadNumbersAreRefused) {
  Collider collider(world_of({rock({0, 0, 0}, {0, 0, 0}), rock({5000, 0, 0}, {5000, 0, 0})}));
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (const Aabb& box : {Aabb{{1, 0, 0}, {0, 1, 1}}, Aabb{{nan, 0, 0}, {1, 1, 1}}, Aabb{{0, 0, 0}, {1e10, 1, 1}}}) {
    EXPECT_FALSE(collider.overlap(box) || collider.contacts(box) || collider.immersion(box) ||
                 collider.sweep(box, {1, 0, 0}));
  }
  EXPECT_FALSE(collider.sweep({}, {nan, 0, 0}) || collider.sweep({}, {1e101, 0, 0}));
  EXPECT_THAT(error_of(collider.merged_boxes(Box::everywhere())), testing::HasSubstr("4096"));
  for (Character character :
       {Character{.width = 0}, Character{.height = 4097}, Character{.step_height = nan}, Character{.max_slope = 90}}) {
    EXPECT_FALSE(collider.move(character, {1, 0, 0}));
  }
  Character character{.position = {0, 5, 0}};
  EXPECT_FALSE(collider.advance(character, {.gravity = nan}, 1));
  EXPECT_FALSE(collider.advance(character, {}, -1));
  EXPECT_FALSE(collider.move(character, {0, 1e12, 0}));
  EXPECT_EQ(character.position, Vec3d(0, 5, 0));
}

TEST(Collider, ResultsPastTheMemoryCapAreRefused) {
  WorldState state = Internals::state(world_of({rock({0, 0, 0}, {7, 7, 7})}));
  state.memory_cap = 128;
  Collider collider(Internals::snapshot(state));
  EXPECT_THAT(error_of(collider.contacts({{0, 0, 0}, {8, 8, 8}})), testing::HasSubstr("overlaps more than"));
  EXPECT_THAT(error_of(collider.merged_boxes(Box::everywhere())), testing::HasSubstr("more memory"));
}

}  // namespace
}  // namespace cairn
