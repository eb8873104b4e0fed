#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "cairn/cairn.hpp"
#include "render/reference_caster.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// Returns rays from inside and outside the obstacles, of many lengths, and some along a plane or an axis.
std::vector<Ray> scattered_rays(std::mt19937& random, Vec3d centre, int count) {
  std::vector<Ray> rays;
  for (int i = 0; i < count; ++i) {
    const Vec3d origin = random_point(random, i % 2 == 0 ? 90 : 35);
    Vec3d direction = (random_point(random, 30) - origin) * std::ldexp(1.0, i % 120 - 60);
    if (i % 5 == 0) direction[i % 3] = 0;
    if (i % 15 == 0) direction[1] = 0;
    rays.push_back({centre + origin, direction});
  }
  return rays;
}

/// Checks each ray against `pick`, and returns how many hit.
int expect_as_picked(RayCaster& caster, const Snapshot& world, std::span<const Ray> rays, PickOptions options = {}) {
  std::vector<std::optional<Hit>> hits(rays.size(), Hit{.distance = -1});
  must(caster.cast(world, rays, hits, options));
  int count = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Hit miss{.distance = -2};
    const Hit expected = must(pick(world, rays[i], options)).value_or(miss);
    const Hit found = hits[i].value_or(miss);
    const bool same = found.cell == expected.cell && found.face == expected.face &&
                      std::abs(found.distance - expected.distance) < 1e-3 + 1e-6 * expected.distance;
    EXPECT_TRUE(same) << "ray " << i << " ends at " << found.distance << ", not " << expected.distance;
    if (!same) break;
    count += hits[i] ? 1 : 0;
  }
  return count;
}

TEST(RayCaster, ScatteredRaysFindWhatPickFindsEvenAtTheEndOfCoordinates) {
  std::mt19937 random(1);
  constexpr int kEdge = std::numeric_limits<int>::max() - 70;
  for (const Vec3i centre : {Vec3i(0), Vec3i(kEdge, -kEdge, 5)}) {
    const Snapshot world = random_obstacles(random, centre).snapshot();
    const std::vector<Ray> rays = scattered_rays(random, centre, 3001);
    for_each_simd_target([&] {
      RayCaster caster;
      const int all = expect_as_picked(caster, world, rays);
      const int near = expect_as_picked(caster, world, rays, {.max_distance = 25});
      EXPECT_GT(near, 100);
      EXPECT_GT(all, near + 100);
      expect_as_picked(caster, world, std::span(rays).first(3));
    });
  }
}

TEST(RayCaster, FollowsEditsAndTiersAndCrossesWideEmptySpace) {
  std::mt19937 random(2);
  World world;
  const Material red{.color = {200, 0, 0}};
  must(world.apply(Add{Box{{-40, -9, -40}, {39, -2, 39}}, red}));
  must(world.apply(Add{Box{{-64, -64, -64}, {-33, -33, -33}}, red}));
  std::vector<Ray> rays = scattered_rays(random, {0, 0, 0}, 1000);
  // Within the floats' reach but beyond the window, and beyond both.
  for (const int far : {9'000, 1'000'000'000}) {
    must(world.apply(Add{Box{{far, 20, 20}, {far, 40, 40}}, red}));
    rays.push_back({{0.5, 30.5, 30.5}, {1, 0, 0}});
    rays.push_back({{far - 0.5, 30.5, 30.5}, {-1, 1e-9, 0}});
    rays.push_back({{9'001.5, 30.5, 30.5}, {1, 0, 0}});
  }
  RayCaster caster;
  const int before = expect_as_picked(caster, world.snapshot(), rays);
  must(world.apply(Remove{Sphere{{0, 0, 0}, 25}}));
  EXPECT_LT(expect_as_picked(caster, world.snapshot(), rays), before);
  EXPECT_GT(expect_as_picked(caster, world.snapshot(), rays, {.tier = 2, .max_distance = 60}), 100);
  std::ranges::reverse(rays);
  expect_as_picked(caster, world.snapshot(), rays);
  EXPECT_EQ(expect_as_picked(caster, World().snapshot(), rays), 0);
}

TEST(RayCaster, NoRaySlipsThroughTheEdgesOfAWallOneVoxelThick) {
  VoxelModel shell;
  for_each_cell({Vec3i(-20), Vec3i(20)}, [&](Vec3i cell) {
    if (std::abs(cell.x) + std::abs(cell.y) + std::abs(cell.z) == 20) shell.set(cell, Voxel::uncolored());
  });
  std::vector<Ray> rays;
  for_each_cell({Vec3i(-6), Vec3i(6)}, [&](Vec3i corner) {
    for (const double start : {0.0, 0.5}) {
      if (corner != Vec3i(0)) rays.push_back({Vec3d(start), corner});
    }
  });
  const Snapshot world = shell.snapshot();
  for_each_simd_target([&] {
    std::vector<std::optional<Hit>> hits(rays.size());
    must(RayCaster().cast(world, rays, hits));
    EXPECT_EQ(std::count(hits.begin(), hits.end(), std::nullopt), 0);
  });
}

TEST(RayCaster, StreamsWithNoRoomToKeepAnythingAndSaysWhatIsWrong) {
  std::mt19937 random(3);
  const auto source = std::make_shared<FakeSource>();
  WorldState state = source->stored(random_obstacles(random).state());
  state.memory_cap = 0;
  const Snapshot world = Internals::snapshot(state);
  std::vector<Ray> rays = scattered_rays(random, {0, 0, 0}, 70);
  RayCaster caster;
  EXPECT_GT(expect_as_picked(caster, world, rays), 10);

  using testing::HasSubstr;
  std::vector<std::optional<Hit>> hits(rays.size());
  EXPECT_THAT(error_of(caster.cast(world, rays, std::span(hits).first(1))), HasSubstr("as many hits"));
  EXPECT_THAT(error_of(caster.cast(world, rays, hits, {.tier = 1})), HasSubstr("tier"));
  source->fail_chunks = true;
  EXPECT_THAT(error_of(caster.cast(world, rays, hits)), HasSubstr(FakeSource::kFailure));
  source->fail_chunks = false;
  for (const Ray& bad : {Ray{{0, 0, 0}, {0, 0, 0}}, Ray{{NAN, 0, 0}, {1, 0, 0}}, Ray{{0, 0, 0}, {INFINITY, 0, 0}}}) {
    rays[66] = bad;
    EXPECT_THAT(error_of(caster.cast(world, rays, hits)), HasSubstr("finite direction"));
  }
}

}  // namespace
}  // namespace cairn
