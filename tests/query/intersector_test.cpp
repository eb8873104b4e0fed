#include "cairn/intersector.hpp"

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <set>
#include <thread>

#include "cairn/cairn.hpp"
#include "lod/ladder.hpp"
#include "query/distance_records.hpp"
#include "render/reference_caster.hpp"
#include "render/test_pack.hpp"
#include "support/corpus.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using SurfaceHits = std::vector<std::optional<SurfaceHit>>;

SurfaceHits hits_along(const Intersector& intersector, std::span<const Ray> rays, const RayOptions& options = {}) {
  SurfaceHits hits(rays.size(), SurfaceHit{});
  must(intersector.intersect(rays, hits, options));
  return hits;
}

/// Throws for a miss.
SurfaceHit surface_along(const Intersector& intersector, const Ray& ray, const RayOptions& options = {}) {
  const auto hit = hits_along(intersector, {&ray, 1}, options).front();
  if (!hit) throw std::runtime_error("the ray misses");
  return *hit;
}

bool same_surface(const std::optional<SurfaceHit>& a, const std::optional<SurfaceHit>& b) {
  if (!a || !b) return !a && !b;
  return a->cell == b->cell && a->face == b->face && a->distance == b->distance && a->point == b->point &&
         a->normal == b->normal && a->uv == b->uv && a->color == b->color && a->tier == b->tier &&
         a->material == b->material && a->object == b->object;
}

std::vector<Ray> rays_around(std::mt19937& random, double reach, int count) {
  std::vector<Ray> rays(count);
  for (Ray& ray : rays) {
    ray.origin = random_point(random, 1.5 * reach);
    ray.direction = random_point(random, reach) - ray.origin;
  }
  return rays;
}

/// Blocks of many shapes, scattered within 12 of the origin.
Snapshot scattered_blocks(std::mt19937& random) {
  VoxelModel model;
  std::vector<Voxel> voxels;
  for (const char* state : {"stone", "oak_slab[type=bottom]", "oak_slab[type=top,waterlogged=true]", "oak_stairs",
                            "oak_fence", "poppy", "water", "glass", "red_stained_glass_pane", "oak_leaves"}) {
    voxels.push_back(model.add(must(block_material(state))));
  }
  for (int i = 0; i < 2500; ++i) model.set(Vec3i(random_point(random, 12)), voxels[random() % voxels.size()]);
  return model.snapshot();
}

/// Leaves and glass have holes, and the poppy is a slanted plane.
BlockModels pack_with_holes() {
  TestPack pack;
  pack.texture("holes", {{2, 2}, {kR, kHole, kHole, kB}});
  pack.model("holes", R"({"parent": "block/cube", "textures": {"all": "block/holes"}})");
  pack.model("slanted", R"({"textures": {"0": "block/holes"}, "elements": [{"from": [0, 0, 8], "to": [16, 16, 8],
      "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 22.5},
      "faces": {"north": {"texture": "#0"}, "south": {"texture": "#0"}}}]})");
  pack.block("stone", "quarters");
  pack.block("oak_leaves", "holes");
  pack.block("glass", "holes");
  pack.block("poppy", "slanted");
  return pack.opened();
}

Snapshot obstacles_with_tiers(std::mt19937& random) {
  return Internals::snapshot(must(build_ladder(random_obstacles(random).state(), LodRule::silhouette)));
}

/// A world among 90 turned and scaled objects and LOD groups, within about 80 of the origin.
Scene crowded_scene(std::mt19937& random) {
  Scene scene(obstacles_with_tiers(random));
  const std::array models{obstacles_with_tiers(random), scattered_blocks(random)};
  for (int i = 0; i < 90; ++i) {
    const Transform transform{random_point(random, 70), random_point(random, 180), 0.1 + 0.05 * (i % 7)};
    if (i % 3 != 0) {
      must(scene.add_object(models[i % 2], transform));
      continue;
    }
    const ObjectId group = must(scene.add_group({0.2}, transform));
    must(scene.add_level(group, models[0]));
    must(scene.add_level(group, models[1], {.scale = 2}));
  }
  return scene;
}

/// Checks the rays of an image against its depth, and returns their hits. Rays that graze an edge may differ, and so
/// may those that meet a sheer cell where it is not drawn: beside a lowered cell, or where it is dithered away.
SurfaceHits expect_rendered_depth(const Scene& scene, const Camera& camera, IntersectorOptions options,
                                  double lod_pixels = 0) {
  constexpr Size kSize{160, 96};
  RenderOptions drawing{.size = kSize, .camera = camera, .color = false, .depth = true, .blocks = options.blocks};
  if (lod_pixels > 0) {
    drawing.lod_pixels = lod_pixels;
    options.view = {camera, kSize, lod_pixels};
  } else {
    drawing.tier = options.tier;
  }
  Frame frame;
  must(Renderer().draw(scene, drawing, frame));
  std::vector<Ray> rays;
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) rays.push_back(must(ray_through(camera, kSize, x + 0.5, y + 0.5)));
  }
  SurfaceHits hits = hits_along(must(Intersector::create(scene, options)), rays);
  const Vec3d forward = glm::normalize(camera.target - camera.eye);
  int differing = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto drawn = static_cast<double>(frame.depth.pixels[i]);
    const std::optional<SurfaceHit>& hit = hits[i];
    const bool same = hit ? std::abs(glm::dot(hit->point - camera.eye, forward) - drawn) < 0.01 : std::isinf(drawn);
    differing += same ? 0 : 1;
  }
  EXPECT_LE(differing, lod_pixels > 0 ? 20 : 8);
  std::erase(hits, std::nullopt);
  EXPECT_GT(hits.size(), rays.size() / 10);
  return hits;
}

std::set<int> tiers_among(const SurfaceHits& hits) {
  std::set<int> tiers;
  for (const auto& hit : hits) tiers.insert(hit.value_or(SurfaceHit{}).tier);
  return tiers;
}

TEST(Intersector, AgreesWithRenderedDepthOnAMapAtATierAndInAViewsCut) {
  CAIRN_NEED_CORPUS();
  const Scene scene(must(open(corpus_file("aos-vxl/harbor2.vxl"))).snapshot());
  const Camera camera{.eye = {100.3, 82.2, 20.7}, .target = {300, 10, 300}};
  EXPECT_THAT(tiers_among(expect_rendered_depth(scene, camera, {})), testing::ElementsAre(0));
  EXPECT_THAT(tiers_among(expect_rendered_depth(scene, camera, {.tier = 2})), testing::ElementsAre(2));
  EXPECT_THAT(tiers_among(expect_rendered_depth(scene, camera, {}, 1.5)), testing::IsSupersetOf({0, 1, 2}));
}

TEST(Intersector, AgreesWithRenderedDepthAmongObjectsAndLodGroups) {
  std::mt19937 random(1);
  const Scene scene = crowded_scene(random);
  const SurfaceHits hits = expect_rendered_depth(scene, {.eye = {90.3, 75.1, 100.7}, .target = {0, 0, 0}}, {}, 0.7);
  std::set<std::optional<ObjectId>> seen;
  for (const auto& hit : hits) seen.insert(hit.value_or(SurfaceHit{}).object);
  EXPECT_GT(seen.size(), 30);
  seen.erase(std::nullopt);
  for (const ObjectInfo& object : scene.objects()) seen.erase(object.id);
  EXPECT_TRUE(seen.empty()) << "a hit names a level in place of its group";
  EXPECT_GT(tiers_among(hits).size(), 1);
}

TEST(Intersector, AgreesWithRenderedDepthOnBlocksWithAndWithoutTextures) {
  std::mt19937 random(2);
  const Scene scene(scattered_blocks(random));
  for (const BlockModels& blocks : {BlockModels(), pack_with_holes()}) {
    expect_rendered_depth(scene, {.eye = {20.3, 15.1, 18.7}, .target = {0, 0, 0}}, {.blocks = blocks});
  }
}

TEST(Intersector, RayStreamsFindWhatTheScalarWalkFindsUnderEachFilterAndLimit) {
  std::mt19937 random(3);
  const Scene scene = crowded_scene(random);
  const std::vector<Ray> rays = rays_around(random, 60, 2100);
  std::vector<double> limits(rays.size());
  for (double& limit : limits) limit = static_cast<double>(random() % 200);
  const IntersectorOptions::View view{{.eye = {60.3, 0.1, 0.7}, .target = {0, 0, 0}}, {80, 60}};
  const Intersector intersector = must(Intersector::create(scene, {.view = view, .blocks = pack_with_holes()}));
  for (const RayFilter passes : {RayFilter{}, {.water = true}, {.glass = true, .plants = true}}) {
    SurfaceHits expected;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const RayOptions own{std::min(limits[i], 150.0), passes};
      expected.push_back(must(intersector.intersect(rays[i], own)));
      ASSERT_EQ(must(intersector.occluded(rays[i], own)), expected.back().has_value());
    }
    EXPECT_GT(std::ranges::count_if(expected, [](const auto& hit) { return hit && hit->object; }), 200);
    for_each_simd_target([&] {
      const SurfaceHits hits = hits_along(intersector, rays, {150, passes, limits});
      std::vector<std::uint8_t> flags(rays.size(), 7);
      must(intersector.occluded(rays, flags, {150, passes, limits}));
      for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(same_surface(hits[i], expected[i])) << "ray " << i;
        ASSERT_EQ(flags[i], expected[i] ? 1 : 0) << "ray " << i;
      }
    });
  }
}

TEST(Intersector, AShotJustOverASlabMissesAndOneJustUnderItsTopHits) {
  World world;
  must(world.apply(Add{Box{{4, 0, 0}, {4, 0, 0}}, must(block_material("oak_slab[type=bottom]"))}));
  const Snapshot snapshot = world.snapshot();
  const std::array rays{Ray{{0, 0.501, 0.5}, {1, 0, 0}}, Ray{{0, 0.499, 0.5}, {1, 0, 0}}};
  EXPECT_FALSE(must(pick(snapshot, rays[0])));
  EXPECT_EQ(must(pick(snapshot, rays[1])).value_or(Hit{}).distance, 4);
  std::array<std::optional<Hit>, 2> hits;
  must(RayCaster().cast(snapshot, rays, hits));
  EXPECT_FALSE(hits[0]);
  EXPECT_EQ(hits[1].value_or(Hit{}).face, Face::negative_x);

  const SurfaceHit top = surface_along(must(Intersector::create(Scene(snapshot))), {{4.25, 3, 0.75}, {0, -5, 0}});
  EXPECT_EQ(top.point, Vec3d(4.25, 0.5, 0.75));
  EXPECT_EQ(top.normal, Vec3d(0, 1, 0));
  EXPECT_EQ(top.uv, glm::vec2(0.25f, 0.75f));
  ASSERT_NE(top.material, nullptr);
  EXPECT_THAT(top.material->block, testing::HasSubstr("oak_slab"));
}

TEST(Intersector, PickAndRayCasterMeetTheSameBlockShapes) {
  std::mt19937 random(4);
  const Snapshot world = scattered_blocks(random);
  const std::vector<Ray> rays = rays_around(random, 12, 400);
  RayCaster caster;
  for (const RayFilter passes : {RayFilter{}, {.water = true, .plants = true}}) {
    std::vector<std::optional<Hit>> hits(rays.size());
    must(caster.cast(world, rays, hits, {.passes = passes}));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Hit expected = must(pick(world, rays[i], {.passes = passes})).value_or(Hit{.distance = -1});
      ASSERT_NEAR(hits[i].value_or(Hit{.distance = -1}).distance, expected.distance, 1e-3) << "ray " << i;
    }
  }
}

TEST(Intersector, AFilterPassesWaterGlassAndPlantsAndNothingElse) {
  VoxelModel model;
  int x = 0;
  for (const char* state : {"water", "oak_slab[type=top,waterlogged=true]", "glass", "tall_grass", "oak_leaves"}) {
    model.set({x++, 0, 0}, model.add(must(block_material(state))));
  }
  model.set({2, 0, 1}, Voxel::colored({1, 2, 3}, 100));
  const Intersector intersector = must(Intersector::create(Scene(model.snapshot())));
  const Ray low{{-1, 0.1, 0.46}, {1, 0, 0}};
  EXPECT_TRUE(surface_along(intersector, low).water);
  EXPECT_EQ(surface_along(intersector, low, {.passes = {.glass = true, .plants = true}}).cell.x, 0);
  EXPECT_EQ(surface_along(intersector, low, {.passes = {.water = true}}).cell.x, 2);
  EXPECT_EQ(surface_along(intersector, low, {.passes = {.water = true, .glass = true}}).cell.x, 3);
  EXPECT_EQ(surface_along(intersector, low, {.passes = {true, true, true}}).cell.x, 4);

  const Ray under_slab{{1.5, -1, 0.5}, {0, 1, 0}};
  EXPECT_EQ(surface_along(intersector, under_slab).distance, 1);
  EXPECT_EQ(surface_along(intersector, under_slab, {.passes = {.water = true}}).distance, 1.5);

  const Ray at_color{{-1, 0.5, 1.5}, {1, 0, 0}};
  EXPECT_EQ(surface_along(intersector, at_color).color, (Pixel{1, 2, 3, 100}));
  EXPECT_FALSE(must(intersector.occluded(at_color, {.passes = {.glass = true}})));
}

TEST(Intersector, WaterAndLavaStandAtTheirLevels) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {0, 1, 0}}, model.add(must(block_material("water"))));
  model.set({2, 0, 0}, model.add(must(block_material("lava[level=4]"))));
  const Snapshot world = model.snapshot();
  const Intersector intersector = must(Intersector::create(Scene(world)));
  const auto expect_distance = [&](const Ray& ray, double distance) {
    EXPECT_EQ(surface_along(intersector, ray).distance, distance);
    EXPECT_EQ(must(pick(world, ray)).value_or(Hit{}).distance, distance);
  };
  expect_distance({{0.5, 3, 0.5}, {0, -1, 0}}, 1.125);
  expect_distance({{2.5, 3, 0.5}, {0, -1, 0}}, 3 - 7.0 / 16);
  expect_distance({{5, 0.95, 0.5}, {-1, 0, 0}}, 4);
  EXPECT_FALSE(must(intersector.occluded({{5, 1.95, 0.5}, {-1, 0, 0}})));
}

TEST(Intersector, RaysPassATexturesHolesAndReportItsTexels) {
  VoxelModel model;
  model.set({0, 0, 1}, model.add(must(block_material("oak_leaves"))));
  model.set({0, 0, -1}, model.add(must(block_material("stone"))));
  const Intersector intersector = must(Intersector::create(Scene(model.snapshot()), {.blocks = pack_with_holes()}));
  const SurfaceHit leaf = surface_along(intersector, {{0.25, 0.75, 5}, {0, 0, -1}});
  EXPECT_EQ(leaf.distance, 3);
  EXPECT_EQ(leaf.color, kR);
  const SurfaceHit stone = surface_along(intersector, {{0.75, 0.75, 5}, {0, 0, -1}});
  EXPECT_EQ(stone.distance, 5);
  EXPECT_EQ(stone.uv, glm::vec2(0.75f, 0.25f));
  EXPECT_EQ(stone.color, kG);
}

TEST(Intersector, AShotAtAnObjectHitsItFarFromTheOriginAndFollowsItsMoves) {
  VoxelModel model;
  model.set({0, 0, 0}, Voxel::colored({9, 8, 7}));
  Scene scene;
  must(scene.add_object(model.snapshot()));
  const ObjectId id = must(scene.add_object(model.snapshot(), {{2e9, 0, 0}, {0, 90, 0}, 4}));
  const Ray ray{{2e9 - 10, 1, -1}, {2, 0, 0}};
  const SurfaceHit hit = must(pick(scene, ray)).value_or(SurfaceHit{});
  EXPECT_EQ(hit.object, id);
  EXPECT_EQ(hit.distance, 10);
  EXPECT_EQ(hit.point, Vec3d(2e9, 1, -1));
  EXPECT_EQ(hit.normal, Vec3d(-1, 0, 0));
  EXPECT_EQ(hit.face, Face::negative_z);
  EXPECT_FALSE(must(pick(scene, ray, {.max_distance = 9.9})));

  RayCaster caster;
  SurfaceHits hits(1);
  must(caster.cast(scene, {&ray, 1}, hits));
  EXPECT_TRUE(same_surface(hits[0], hit));
  must(scene.set_transform(id, {{2e9, 2, 0}, {0, 90, 0}, 4}));
  must(caster.cast(scene, {&ray, 1}, hits));
  EXPECT_FALSE(hits[0]);
}

TEST(Intersector, ThreadsThatShareATinyCapFindWhatOneThreadFinds) {
  std::mt19937 random(5);
  const auto source = std::make_shared<FakeSource>();
  WorldState state = source->stored(random_obstacles(random).state());
  Scene scene = crowded_scene(random);
  scene.set_world(Internals::snapshot(state));
  const std::vector<Ray> rays = rays_around(random, 50, 1200);
  const SurfaceHits expected = hits_along(must(Intersector::create(scene)), rays);
  const int loads_with_room = source->chunk_loads.exchange(0);

  state.memory_cap = 1 << 20;
  scene.set_world(Internals::snapshot(state));
  const Intersector intersector = must(Intersector::create(scene));
  SurfaceHits hits(rays.size());
  std::vector<std::jthread> threads;
  for (std::size_t first = 0; first < rays.size(); first += 300) {
    threads.emplace_back([&, first] {
      EXPECT_TRUE(intersector.intersect(std::span(rays).subspan(first, 300), std::span(hits).subspan(first, 300)));
    });
  }
  threads.clear();
  EXPECT_TRUE(std::ranges::equal(hits, expected, same_surface));
  EXPECT_GT(source->chunk_loads, 8 * loads_with_room) << "nothing was dropped";
}

TEST(Intersector, RecordsStopAtTheirBudgetAndTheOldOnesAreFreed) {
  RecordCache cache;
  cache.set_memory_cap(kLeastMaxMemory);
  const std::weak_ptr<DistanceRecords> first = cache.current();
  std::size_t count = 0;
  const auto next_chunk = [&] { return Chunk(Voxel::from_bits(0xFF000000 + static_cast<std::uint32_t>(count))); };
  while (first.lock()->place_of(next_chunk(), {}, 0)) ++count;
  EXPECT_GT(count, 200);
  EXPECT_LT(count * DistanceRecords::kRecordWords * 4, kLeastMaxMemory / 6);
  EXPECT_FALSE(cache.current()->full());
  EXPECT_TRUE(first.expired());
}

TEST(Intersector, SaysWhatIsWrongAndKeepsItsSceneWhenAnUpdateFails) {
  using testing::HasSubstr;
  std::mt19937 random(6);
  const auto source = std::make_shared<FakeSource>();
  Scene scene;
  must(scene.add_object(Internals::snapshot(source->stored(random_obstacles(random).state()))));
  Intersector intersector = must(Intersector::create(scene));
  EXPECT_THAT(error_of(intersector.update(Scene(), {.tier = 9})), HasSubstr("tier"));
  EXPECT_THAT(error_of(intersector.update(Scene(), {.view = {{.lod_pixels = -1}}})), HasSubstr("lod_pixels"));

  std::vector<Ray> rays = rays_around(random, 30, 50);
  SurfaceHits hits(rays.size());
  const std::array limits{1.0};
  EXPECT_THAT(error_of(intersector.intersect(rays, std::span(hits).first(1))), HasSubstr("as many hits"));
  EXPECT_THAT(error_of(intersector.intersect(rays, hits, {.max_distances = limits})), HasSubstr("max_distances"));
  source->fail_chunks = true;
  EXPECT_THAT(error_of(intersector.intersect(rays, hits)), HasSubstr(FakeSource::kFailure));
  source->fail_chunks = false;
  must(intersector.intersect(rays, hits));
  EXPECT_GT(std::ranges::count_if(hits, [](const auto& hit) { return hit.has_value(); }), 5);
  rays[7].direction = {0, 0, 0};
  EXPECT_THAT(error_of(intersector.intersect(rays, hits)), HasSubstr("finite direction"));
}

}  // namespace
}  // namespace cairn
