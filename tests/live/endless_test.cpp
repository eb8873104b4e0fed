#include <gmock/gmock.h>
#include <oneapi/tbb/parallel_for.h>

#include <random>
#include <thread>

#include "cairn/cairn.hpp"
#include "cairn/minecraft_save.hpp"
#include "lod/ladder.hpp"
#include "store/world_file.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/generation.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

constexpr Substance kTurf = Substance::colored({60, 150, 50});
constexpr Substance kFlag = Substance::colored({255, 0, 0});

/// Turf at y = 31 on rock, with a lamp of a material at every 64th column.
class Plain final : public TieredGenerator {
 public:
  std::string name() const override { return own_name; }
  Box bounds() const override { return {{-kMaxReach, -64, -kMaxReach}, {kMaxReach - 1, 127, kMaxReach - 1}}; }
  std::vector<Material> materials() const override { return {{.color = {9, 9, 9}, .emission = 1, .user_data = 3}}; }

  Result<void> generate(ColumnWriter& column) const override {
    ++(column.tier() == 0 ? fine_calls : coarse_calls);
    if (fails) return Error{ErrorCode::io, "the oracle is asleep"};
    if (also) also();
    const Box& box = column.bounds();
    const int top = 31 >> column.tier();
    column.fill({box.min, {box.max.x, top - 1, box.max.z}}, Substance::uncolored());
    column.fill({{box.min.x, top, box.min.z}, {box.max.x, top, box.max.z}}, kTurf);
    if (column.tier() == 0 && box.min.x % 64 == 0) column.set({box.min.x, 32, box.min.z}, Substance::material(0));
    return {};
  }

  std::string own_name = "plain 1";
  std::function<void()> also;
  std::atomic<bool> fails = false;
  mutable std::atomic<int> fine_calls = 0;
  mutable std::atomic<int> coarse_calls = 0;
};

Substance value_at(const Snapshot& world, Vec3i cell, int tier = 0) { return must(world.view().at(cell, tier)); }

class EndlessWorld : public testing::Test {
 protected:
  std::shared_ptr<Plain> plain = std::make_shared<Plain>();
  Snapshot start = must(endless_world(plain, {.max_memory = kLeastMaxMemory}));
  TempDir folder;
  std::filesystem::path path = folder / "w.cairn";
};

TEST_F(EndlessWorld, MakesOnlyWhatIsReadAtTheTierThatIsRead) {
  EXPECT_TRUE(start.is_endless());
  EXPECT_EQ(plain->fine_calls + plain->coarse_calls, 0);
  EXPECT_EQ(value_at(start, {-500'000, 0, 90'000}, 5), kTurf);
  EXPECT_EQ(plain->fine_calls, 0);
  constexpr int kFar = -TieredGenerator::kMaxReach;
  EXPECT_EQ(value_at(start, {kFar, 31, -kFar - 1}), kTurf);
  EXPECT_EQ(value_at(start, {kFar, -64, -kFar - 1}), Substance::uncolored());
  EXPECT_EQ(must(start.view().material({kFar, 32, -kFar - 32}))->user_data, 3);
  EXPECT_EQ(value_at(start, {kFar - 1, 31, 0}), Substance::air());
  EXPECT_EQ(plain->fine_calls, 1);
  EXPECT_FALSE(must(start.view().chunk({0, 2, 0})));
  EXPECT_EQ(must(pick(start, {{3.5, 500, 3.5}, {0, -1, 0}})).value_or(Hit{}).cell, Vec3i(3, 31, 3));
}

TEST_F(EndlessWorld, PrefetchGeneratesOnAnotherThread) {
  const Box ahead{{1000, 0, 0}, {1127, 63, 127}};
  EXPECT_FALSE(must(start.view().prefetch(ahead)));
  while (!must(start.view().prefetch(ahead))) std::this_thread::yield();
  EXPECT_EQ(plain->fine_calls, 20);
  EXPECT_EQ(value_at(start, {1100, 31, 100}), kTurf);
  EXPECT_EQ(plain->fine_calls, 20);
}

TEST_F(EndlessWorld, EvictionKeepsTheCapAndTheEditsAndIsNoStep) {
  World world(start);
  must(world.set({5, 31, 5}, Substance::air()));
  const Snapshot now = world.snapshot();
  for (int x = 0; x < 600; ++x) EXPECT_EQ(value_at(now, {32 * x, 31, 64}), kTurf);
  const auto& cache = dynamic_cast<const CachedSource&>(*Internals::full_detail(now).tiers[0].source());
  EXPECT_LE(cache.memory_bytes(), kLeastMaxMemory / 3);
  const int calls = plain->fine_calls;
  EXPECT_EQ(value_at(now, {0, 31, 64}), kTurf);
  EXPECT_EQ(plain->fine_calls, calls + 1);
  EXPECT_EQ(value_at(now, {5, 31, 5}), Substance::air());
  EXPECT_EQ(must(now.view().surface_color({5, 30, 5})), kTurf.color());
  EXPECT_TRUE(must(world.undo()));
  EXPECT_FALSE(must(world.undo()));
}

TEST_F(EndlessWorld, AGeneratorMayRunAParallelLoopOfItsOwn) {
  // A thread that waits for this loop must not start on another chunk of the column that it is making.
  plain->also = [] {
    tbb::parallel_for(0, 4, [](int i) { std::this_thread::sleep_for(std::chrono::microseconds(300 * i)); });
  };
  const Box box{{0, -64, 0}, {63, 127, 31}};
  std::vector<Substance> values(array_size(box));
  with_threads(8, [&] {
    for (int z = 0; z < 40; ++z)
      must(start.view().read(moved(box, {0, 0, 32 * z}), values, {.order = ArrayOrder::zyx}));
  });
  EXPECT_EQ(values[array_index(box, {3, 31, 3}, ArrayOrder::zyx)], kTurf);
}

TEST_F(EndlessWorld, AGeneratorThatFailsGivesAnErrorAndNeverAir) {
  plain->fails = true;
  EXPECT_THAT(error_of(start.view().at({0, 0, 0})), HasSubstr("the oracle is asleep"));
  EXPECT_THAT(error_of(World(start).set({0, 0, 0}, kFlag)), HasSubstr("the oracle is asleep"));
  plain->fails = false;
  EXPECT_EQ(value_at(start, {0, 31, 0}), kTurf);
}

TEST(EndlessTerrain, TiersShowEditsAndDoNotDependOnWhenTheyCaughtUp) {
  const Snapshot start = must(endless_world(std::make_shared<Terrain>(Terrain::endless(2))));
  World world(start);
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const Box tower{{-16, 0, -16}, {15, 255, 15}};
  const Box around{{-64, 0, -64}, {63, 319, 63}};
  std::vector<Substance> original(array_size(around));
  must(start.view().read(around, original));
  must(world.apply(Add{tower, kFlag.color()}));
  EXPECT_EQ(value_at(world.snapshot(), {0, 14, 0}, 4), kFlag);
  for (int step = 0; step < 6; ++step) {
    must(world.apply(Remove{Sphere{Vec3d{below(80) - 40, below(60), below(80) - 40}, 12}}));
    if (step == 3) must(world.undo());
    const Snapshot now = world.snapshot();
    if (step % 2 == 0) must(now.view().bounds(1));
  }
  const Snapshot edited = world.snapshot();
  const Snapshot rebuilt = Internals::snapshot(must(build_ladder(Internals::full_detail(edited), edited.lod_rule())));
  must(world.write(around, original));
  for (int tier = 0; tier < start.view().tier_count(); ++tier) {
    EXPECT_EQ(must(diff(edited, rebuilt, tier)), Difference{}) << tier;
    EXPECT_EQ(must(diff(start, world.snapshot(), tier)), Difference{}) << tier;
  }
}

TEST(EndlessTerrain, IsTheFiniteTerrainAndItsCoarseTiersFollowTheGround) {
  const TempDir folder;
  must(create_world(folder / "w.cairn", must(Terrain::create({.size = 512, .seed = 4}))));
  const Snapshot finite = must(open(folder / "w.cairn")).snapshot();
  const Snapshot endless = must(endless_world(std::make_shared<Terrain>(Terrain::endless(4))));
  const Box inner{{8, 0, 8}, {200, 767, 200}};
  EXPECT_EQ(must(diff(must(finite.cropped(inner)), must(endless.cropped(inner)))), Difference{});
  for (int tier = 1; tier <= 4; ++tier) {
    const auto top = [&](const Snapshot& world, Vec3i cell) {
      return must(world.view().run_at_or_below(cell, tier)).value_or(cairn::Run{}).top;
    };
    double error = 0;
    for_each_cell({{0, 0, 0}, {29, 0, 29}}, [&](Vec3i place) {
      const Vec3i cell = Vec3i(16 + 16 * place.x, 767, 16 + 16 * place.z) >> tier;
      error += std::abs(top(finite, cell) - top(endless, cell)) / 900.0;
    });
    EXPECT_LT(error, 1) << tier;
  }
}

TEST(EndlessTerrain, NeverChangesUnderAStoredWorld) {
  const Snapshot world =
      must(open(std::filesystem::path(CAIRN_SOURCE_DIR) / "tests/live/endless_version2.cairn")).snapshot();
  EXPECT_EQ(value_at(world, {-5000, 400, 7000}), kFlag);
  std::uint64_t hash = 0;
  for (const Vec3i corner : {Vec3i(400, 0, 400), Vec3i(-90'000, 0, 5000), Vec3i(2'000'000, 0, -1'000'000)}) {
    const Box box{corner, corner + Vec3i(63, 767, 63)};
    std::vector<Substance> values(array_size(box));
    must(world.view().read(box, values));
    for (const Substance value : values)
      hash =
          hash * 1'000'003 + (value.is_material() ? world.materials()[value.material_number()].color.r : value.bits());
  }
  EXPECT_EQ(hash, 16925111691129990095U);
}

TEST_F(EndlessWorld, AFileHoldsOnlyTheEditsThroughUndoCompactionAndRepair) {
  must(save(start, path));
  EXPECT_EQ(must(verify(path)).chunks, 0);
  for (const Saving saving : {Saving::immediate, Saving::background}) {
    World world = must(open(path, {.saving = saving, .generator = plain}));
    const int x = saving == Saving::immediate ? -7'000'000 : 3;
    must(world.apply(Remove{Box{{x - 3, 0, 0}, {x + 28, 31, 31}}}));
    must(world.set({x, 900, 0}, kFlag));
    must(world.set({x, 901, 0}, kFlag));
    must(world.undo());
  }
  const auto expect_edits = [&] {
    EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
    const Snapshot saved = must(open(path, {.generator = plain})).snapshot();
    EXPECT_EQ(must(diff(start, saved)), (Difference{.added = 2, .removed = std::uint64_t{2} * kChunkCells}));
    EXPECT_EQ(value_at(saved, {2, 2, 2}, 2), Substance::air());
    EXPECT_EQ(must(saved.view().material({640, 32, 0}))->user_data, 3);
  };
  expect_edits();
  must(compact(path));
  expect_edits();
  must(repair(path, {.generator = plain}));
  expect_edits();
  EXPECT_LT(std::filesystem::file_size(path), 200'000);
}

TEST_F(EndlessWorld, AFileNeedsItsOwnGenerator) {
  World world(start);
  must(world.set({0, 100, 0}, kFlag));
  must(save(world.snapshot(), path));
  const Snapshot alone = must(open(path)).snapshot();
  EXPECT_EQ(value_at(alone, {0, 100, 0}), kFlag);
  EXPECT_THAT(error_of(alone.view().at({0, 0, 0})), HasSubstr("needs its generator 'plain 1'"));
  plain->own_name = "plain 2";
  EXPECT_THAT(error_of(open(path, {.generator = plain})), HasSubstr("made by the generator 'plain 1', not 'plain 2'"));
  EXPECT_THAT(error_of(diff(alone, must(endless_world(plain)))), HasSubstr("the same generator"));
}

TEST_F(EndlessWorld, WorkOnAllOfItIsRefusedAtOnce) {
  EXPECT_THAT(error_of(start.statistics()), HasSubstr("endless"));
  EXPECT_THAT(error_of(start.cropped(Box::everywhere())), HasSubstr("endless"));
  EXPECT_THAT(error_of(save(start, folder / "w.vox")), HasSubstr("endless"));
  EXPECT_THAT(error_of(write_minecraft_save(Scene(start), folder / "save")), HasSubstr("give a region to write"));
  EXPECT_THAT(error_of(publish(start, folder / "site", {})), HasSubstr("endless"));
  EXPECT_THAT(error_of(WorldMesher().update(start)), HasSubstr("endless"));
  EXPECT_THAT(error_of(Scene().add_object(start)), HasSubstr("endless"));
  EXPECT_THAT(error_of(World(start).apply(Replace{Color{}, Color{}})), HasSubstr("endless"));
  EXPECT_THAT(error_of(diff(Snapshot(), start)), HasSubstr("endless"));
  EXPECT_THAT(error_of(start.view().for_each_solid(Box::everywhere(), [](Vec3i, Substance) {})), HasSubstr("endless"));
  EXPECT_EQ(plain->fine_calls + plain->coarse_calls, 0);
  EXPECT_EQ(must(must(start.cropped({{1, -999, 1}, {100, 999, 50}})).statistics()).voxels, 100 * 50 * 96 + 1);
}

TEST_F(EndlessWorld, IsNoVersionOfItsOwnCrop) {
  const Snapshot part = must(start.cropped({{0, 0, 0}, {9, 99, 9}}));
  EXPECT_THAT(error_of(diff(start, part)), HasSubstr("crop both"));
  EXPECT_THAT(error_of(changed_chunks(Internals::state(part).tiers[0], Internals::state(start).tiers[0])),
              HasSubstr("crop both"));
}

TEST_F(EndlessWorld, ADiffCountsTheGeneratedCellsThatTakeTheirColourFromAnEdit) {
  // The column's lowest cell is exposed, so it keeps its derived colour.
  World painted(start);
  must(painted.set({5, 31, 5}, kFlag));
  World other(must(endless_world(plain)));
  EXPECT_EQ(must(diff(start, painted.snapshot())), Difference{.changed = 95});
  EXPECT_EQ(must(diff(other.snapshot(), painted.snapshot())), Difference{.changed = 95});
  must(painted.add_material({.user_data = 1}));
  must(other.add_material({.user_data = 2}));
  EXPECT_EQ(must(diff(other.snapshot(), painted.snapshot())), Difference{.changed = 95});
}

TEST_F(EndlessWorld, AKeyThatNoWorldHasIsDamage) {
  const Index& index = Internals::state(start).tiers[0];
  const auto key = static_cast<std::uint64_t>(std::get<StoredKey>(must(index.slot({0, 0, 0})).content));
  for (const std::uint64_t wrong : {key | 15, key | std::uint64_t{31} << 56})
    EXPECT_THAT(error_of(index.source()->load_chunk(StoredKey{wrong})), HasSubstr("outside its generator's bounds"));
}

TEST_F(EndlessWorld, RaysWorkFarOutAndOneThatWouldNeverEndIsRefused) {
  const Vec3d eye(-33'000'000.5, 40, 33'000'010.5);
  const std::array<Ray, 2> rays{{{eye, {1, -1, 0}}, {eye, {1, 0, 0}}}};
  std::array<std::optional<Hit>, 2> hits;
  std::array<std::optional<SurfaceHit>, 2> surfaces;
  EXPECT_THAT(error_of(RayCaster().cast(start, rays, hits)), HasSubstr("give a max_distance"));
  EXPECT_THAT(error_of(must(Intersector::create(Scene(start))).intersect(rays, surfaces)),
              HasSubstr("give a max_distance"));
  EXPECT_EQ(plain->fine_calls, 0);

  const Vec3i ground(-32'999'993, 31, 33'000'010);
  must(RayCaster().cast(start, rays, hits, {.max_distance = 200}));
  EXPECT_EQ(hits[0].value_or(Hit{}).cell, ground);
  EXPECT_FALSE(hits[1]);
  const Camera camera{.eye = eye, .target = eye + Vec3d(1, 0, 0)};
  must(must(Intersector::create(Scene(start), {.view = {{.camera = camera, .size = {64, 64}}}}))
           .intersect(rays, surfaces));
  EXPECT_EQ(surfaces[0].value_or(SurfaceHit{}).cell, ground);
  EXPECT_GT(surfaces[1].value_or(SurfaceHit{}).tier, 0);  // Far away, coarse cells rise to the ray.

  EXPECT_THAT(error_of(pick(start, rays[1])), HasSubstr("give a max_distance"));
  World walled(start);
  must(walled.set({-32'999'000, 40, 33'000'010}, kFlag));
  EXPECT_TRUE(must(pick(walled.snapshot(), rays[1])));
}

TEST_F(EndlessWorld, APerspectiveViewEndsJustPast65536Voxels) {
  // The view takes in the horizon.
  const Camera camera{.eye = {0, 900, 0}, .target = {1000, 880, 300}, .fov_degrees = 14};
  Frame frame;
  must(Renderer().draw(must(endless_world(plain)), {.size = {8, 256}, .camera = camera, .depth = true}, frame));
  std::erase(frame.depth.pixels, INFINITY);
  EXPECT_GT(std::ranges::max(frame.depth.pixels), 60'000);
  EXPECT_LT(std::ranges::max(frame.depth.pixels), 100'000);
}

TEST_F(EndlessWorld, AViewAtOneTierIsRefusedIfItWouldNeverEnd) {
  constexpr Size kSize{16, 12};
  const auto refusal = [&](const RenderOptions& options) { return error_of(render(start, options)); };
  EXPECT_THAT(refusal({.size = kSize, .camera = named_camera(NamedView::front)}), HasSubstr("the view reaches"));
  EXPECT_THAT(refusal({.size = kSize, .camera = named_camera(NamedView::top), .sun = {1, 0, 0}}),
              HasSubstr("the shadows reach"));
  const Camera level{.eye = {0, 50, 0}, .target = {100, 40, 0}};
  EXPECT_THAT(refusal({.size = kSize, .camera = level, .tier = 0}), HasSubstr("the view reaches"));

  // A framed view has no ray that starts under the ground.
  const Scene scene(must(endless_world(plain)));
  const Camera framed = must(frame_all(named_camera(NamedView::isometric), scene, kSize));
  Frame frame;
  must(Renderer().draw(scene, {.size = kSize, .camera = framed, .depth = true}, frame));
  EXPECT_GT(std::ranges::min(frame.depth.pixels), 95);
}

TEST(EndlessTerrain, TheCommandsMakeDrawEditAndExportOne) {
  const TempDir folder;
  const auto run = [&](const std::string& line) { return run_line(folder, line + " --json").json(); };
  run("generate w.cairn --endless --seed 3");
  EXPECT_TRUE(run_line(folder, "generate x.cairn --endless --size 9").refused("no --size"));
  EXPECT_EQ(run("info w.cairn")["endless"], true);
  run("edit w.cairn add --box=-90000,700,0,-89999,700,0 --color ff0000");
  const std::string region = " --region=-90040,0,-40,-89960,767,40";
  const std::uint64_t voxels = run("info w.cairn" + region)["voxels"];
  EXPECT_GT(voxels, 81 * 81);
  run("convert w.cairn part.cairn" + region);
  EXPECT_EQ(run("info part.cairn")["voxels"], voxels);
  EXPECT_EQ(run("info part.cairn")["max"][1], 700);
  run("convert w.cairn part.glb" + region);
  run("convert w.cairn copy.cairn");
  EXPECT_EQ(run("diff w.cairn copy.cairn")["changed"], 0);
  EXPECT_TRUE(run_line(folder, "convert w.cairn all.glb").refused("endless"));
  for (const char* cap : {"1G", "32M"})
    run(fmt::format("render w.cairn -o {0}.png --view stored --size 96x54 --backend cpu --max-memory {0}", cap));
  EXPECT_TRUE(folder.read("1G.png") == folder.read("32M.png"));
}

}  // namespace
}  // namespace cairn
