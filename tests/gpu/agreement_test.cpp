#include <gmock/gmock.h>

#include <glm/common.hpp>

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "cairn/endless.hpp"
#include "cairn/io.hpp"
#include "cairn/terrain.hpp"
#include "gpu/gpu_fixture.hpp"
#include "lod/ladder.hpp"
#include "render/reference_caster.hpp"
#include "render/test_pack.hpp"
#include "support/corpus.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Size kGpuImageSize{160, 100};

RenderOptions view_options(const Camera& camera, Shading shading) {
  RenderOptions options = flat_options(camera, kGpuImageSize);
  options.shading = shading;
  options.tier.reset();
  if (shading == Shading::lit) options.background.reset();
  return options;
}

Camera random_camera(std::mt19937& random, Vec3d centre, double reach, int number) {
  return {.eye = centre + random_point(random, reach),
          .target = centre + random_point(random, reach / 6),
          .projection = number % 4 == 3 ? Projection::orthographic : Projection::perspective,
          .height = reach};
}

TEST_P(Gpu, AnEndlessWorldAndThenItsCropAgreeWithTheCpu) {
  const Snapshot endless = must(endless_world(std::make_shared<Terrain>(Terrain::endless(1))));
  Camera camera = named_camera(NamedView::isometric);
  camera.target = {400, 100, 385};
  camera.eye = camera.target + 800.0;
  camera.height = 90;
  GpuRenderer gpu = renderer(512 << 20);  // The shadow maps must span the generator's whole height.
  for (const Snapshot& world : {endless, must(endless.cropped({{300, 0, 300}, {499, 767, 499}}))}) {
    Agreement agreement;
    agreement.draw(gpu, Scene(world), view_options(camera, Shading::lit));
    EXPECT_TRUE(agreement.holds(Shading::lit)) << (world.is_endless() ? "endless" : "cropped");
  }
}

TEST_P(Gpu, ObstaclesWithGlassAndLampsAgreeWithTheCpuNearAndFarFromTheOrigin) {
  GpuRenderer gpu = renderer();
  for (const Vec3i centre : {Vec3i(0), Vec3i(1 << 30, -(1 << 30), -(1 << 30))}) {
    std::mt19937 random(1);
    const Scene scene(random_obstacles(random, centre).snapshot());
    for (const Shading shading : {Shading::flat, Shading::lit}) {
      Agreement agreement;
      for (int view = 0; view < 8; ++view) {
        Camera camera = random_camera(random, centre, 70, view);
        // Parallel rays start outside.
        if (view % 4 == 3) camera.eye += 9.0 * (camera.eye - camera.target);
        agreement.draw(gpu, scene, view_options(camera, shading));
      }
      EXPECT_TRUE(agreement.holds(shading));
    }
  }
}

TEST_P(Gpu, TiersSeasSlicesAndSamplesAgreeWithTheCpu) {
  const Scene scene(hills_by_the_sea(256));
  for (const Shading shading : {Shading::flat, Shading::lit}) {
    Agreement agreement;
    const auto draw = [&](const Camera& camera, const std::function<void(RenderOptions&)>& change) {
      RenderOptions options = view_options(camera, shading);
      change(options);
      GpuRenderer gpu = renderer();
      agreement.draw(gpu, scene, options);
    };
    const Camera corner{.eye = {-20.3, 90.2, -10.7}, .target = {128, 20, 128}};
    draw(corner, [](RenderOptions& options) { options.lod_pixels = 1.5; });
    draw(corner, [](RenderOptions& options) { options.tier = 2; });
    draw(corner, [](RenderOptions& options) { options.slice = 21; });
    draw(corner, [](RenderOptions& options) { options.debug = DebugView::tiers; });
    draw({.eye = {80.3, 25.5, 100.2}, .target = {90, 22, 10}}, [](RenderOptions&) {});
    draw({.eye = {30.3, 10.5, 60.2}, .target = {90, 22, 10}}, [](RenderOptions&) {});
    draw({.eye = {30.3, 80.5, 60.2}, .target = {40, 22, 70}}, [](RenderOptions& options) { options.samples = 3; });
    EXPECT_TRUE(agreement.holds(shading));
  }
}

TEST_P(Gpu, DebugViewsAgreeWithTheCpuOrAreRefused) {
  const Scene scene(hills_by_the_sea(96));
  GpuRenderer gpu = renderer();
  RenderOptions options = view_options({.eye = {20.3, 80.2, 10.7}, .target = {48, 30, 48}}, Shading::flat);
  Frame plain;
  must(gpu.draw(scene, options, plain));
  for (const DebugView view : {DebugView::chunks, DebugView::normals, DebugView::uv_checker, DebugView::cost}) {
    options.debug = view;
    Frame frame;
    ASSERT_EQ(gpu.draw(scene, options, frame).has_value(), !is_raster());
    if (is_raster()) continue;
    EXPECT_FALSE(frame.image == plain.image);
    // Each back end shows its own cost.
    if (view == DebugView::cost) continue;
    Agreement agreement;
    agreement.draw(gpu, scene, options);
    EXPECT_TRUE(agreement.holds(Shading::lit)) << static_cast<int>(view);
  }
}

TEST_P(Gpu, EditsUndoAndAnotherWorldAgreeWithTheCpuInOneRenderer) {
  GpuRenderer gpu = renderer();
  World world(hills_by_the_sea(96));
  const RenderOptions options = view_options({.eye = {20.3, 80.2, 10.7}, .target = {48, 30, 48}}, Shading::flat);
  const auto expect_agreement = [&](const Snapshot& snapshot) {
    Agreement agreement;
    agreement.draw(gpu, Scene(snapshot), options);
    EXPECT_TRUE(agreement.holds());
  };
  expect_agreement(world.snapshot());
  for (const Edit& edit : {Edit(Remove{Sphere{{32, 40, 32}, 14}}),
                           Edit(Add{Box{{60, 0, 60}, {63, 70, 63}}, must(block_material("glass"))}),
                           Edit(Add{Line{{10, 60, 40}, {900, 70, 700}, 2}, Color{250, 0, 0}}),
                           Edit(Remove{Box{{0, 32, 0}, {63, 63, 63}}})}) {
    must(world.apply(edit));
    expect_agreement(world.snapshot());
  }
  while (must(world.undo())) expect_agreement(world.snapshot());
  expect_agreement(hills_by_the_sea(70, {5, -9, 3}));
}

TEST_P(Gpu, ObjectsAndFadingLodGroupsAgreeWithTheCpu) {
  std::mt19937 random(2);
  const Snapshot rocks = Internals::snapshot(must(build_ladder(random_obstacles(random).state(), LodRule::silhouette)));
  Scene scene(hills_by_the_sea(64));
  for (int i = 0; i < 12; ++i) {
    must(scene.add_object(rocks,
                          {Vec3d(32, 60, 32) + random_point(random, 30), random_point(random, 180), 0.05 + 0.02 * i}));
  }
  const ObjectId group = must(scene.add_group({0.5}, {.position = {32, 55, 32}, .scale = 0.3}));
  must(scene.add_level(group, rocks));
  must(scene.add_level(group, hills_by_the_sea(40, {-20, -20, -20})));
  for (const Shading shading : {Shading::flat, Shading::lit}) {
    GpuRenderer gpu = renderer();
    Renderer cpu;
    Agreement agreement;
    for (const double distance : {30.3, 110.7, 110.7}) {
      RenderOptions options =
          view_options({.eye = {32.1 + distance, 90.2, 40}, .target = {32, 50, 32}, .fov_degrees = 45}, shading);
      options.fade_seconds = 1;
      options.time_step = 0.3;
      std::array<Frame, 2> frames;
      must(gpu.draw(scene, options, frames[0]));
      must(cpu.draw(scene, options, frames[1]));
      agreement.add(frames[0], frames[1], shading == Shading::flat ? 1 : 2);
      EXPECT_EQ(frames[0].lod.groups.at(0).level, frames[1].lod.groups.at(0).level);
      ASSERT_EQ(frames[0].pixels_by_tier.size(), frames[1].pixels_by_tier.size());
      for (std::size_t tier = 0; tier < frames[0].pixels_by_tier.size(); ++tier) {
        EXPECT_NEAR(static_cast<double>(frames[0].pixels_by_tier[tier]),
                    static_cast<double>(frames[1].pixels_by_tier[tier]), 40);
      }
    }
    EXPECT_TRUE(agreement.holds(shading));
  }
}

TEST_P(Gpu, BlockShapesAndTexturesAgreeWithTheCpu) {
  TestPack pack;
  pack.texture("holes", {{2, 2}, {kR, kHole, kHole, kG}});
  pack.texture("water_still", {{2, 1}, {{255, 255, 255, 160}, {90, 90, 90, 200}}});
  pack.model("holes", R"({"parent": "block/cube", "textures": {"all": "block/holes"}})");
  pack.states("stone",
              R"({"variants": {"": [{"model": "block/quarters"}, {"model": "block/quarters", "y": 90, "x": 90}]}})");
  pack.block("oak_leaves", "holes");
  pack.block("glass", "holes");
  std::mt19937 random(3);
  VoxelModel model;
  std::vector<Voxel> kinds;
  for (const char* state : {"stone", "oak_leaves", "glass", "water", "oak_stairs[waterlogged=true]", "poppy", "torch",
                            "barrier", "red_stained_glass_pane[east=true,west=true]", "oak_fence[north=true]"}) {
    kinds.push_back(model.add(must(block_material(state))));
  }
  for (int i = 0; i < 300; ++i) {
    const Vec3i cell = glm::floor(random_point(random, 7));
    model.fill({cell, cell + Vec3i(1, 0, 0)}, kinds[random() % kinds.size()]);
  }
  const Scene scene(model.snapshot());
  GpuRenderer gpu = renderer();
  for (const Shading shading : {Shading::flat, Shading::lit}) {
    Agreement agreement;
    for (int view = 0; view < 6; ++view) {
      RenderOptions options = view_options(random_camera(random, {0, 0, 0}, 14, view % 3), shading);
      if (view >= 2) options.blocks = pack.opened();
      agreement.draw(gpu, scene, options);
    }
    EXPECT_TRUE(agreement.holds(shading));
  }
}

TEST_P(Gpu, FluidLevelsAgreeWithTheCpu) {
  std::mt19937 random(5);
  VoxelModel model;
  std::vector<Voxel> kinds(5);
  for (const char* state : {"stone", "water", "water[level=2]", "water[level=7]", "water[level=8]", "lava",
                            "lava[level=4]", "oak_fence[waterlogged=true]"}) {
    kinds.push_back(model.add(must(block_material(state))));
  }
  for_each_cell({{-5, -2, -5}, {4, 0, 4}}, [&](Vec3i cell) { model.set(cell, kinds[random() % kinds.size()]); });
  const Scene scene(model.snapshot());
  GpuRenderer gpu = renderer();
  Agreement agreement;
  for (int view = 0; view < 8; ++view) {
    Camera camera = random_camera(random, {0, 0, 0}, 8, view % 3);
    camera.eye.y = 1.2 + view;
    agreement.draw(gpu, scene, view_options(camera, Shading::flat));
  }
  EXPECT_TRUE(agreement.holds());
}

TEST_P(Gpu, AClosedRoomShowsNoBackgroundFromAnyAngle) {
  VoxelModel model;
  model.fill({{-33, -5, -20}, {32, 31, 40}}, Voxel::colored({9, 99, 9}));
  model.fill({{-32, -4, -19}, {31, 30, 39}}, {});
  std::mt19937 random(4);
  for (int i = 0; i < 400; ++i)
    model.set(Vec3i(random_point(random, 19)) * Vec3i(1, 0, 1) - Vec3i(0, 5, 0), Voxel::colored({99, 9, 9}));
  const Snapshot world = model.snapshot();
  GpuRenderer gpu = renderer();
  for (int view = 0; view < 20; ++view) {
    const Vec3d eye = random_point(random, 4) + Vec3d(0, 1, 0);
    const Camera camera{.eye = view % 2 == 0 ? eye : glm::floor(eye),
                        .target = glm::floor(random_point(random, 40)),
                        .fov_degrees = 110};
    Frame frame;
    must(gpu.draw(world, flat_options(camera, {161, 121}), frame));
    EXPECT_EQ(std::ranges::count(frame.image.pixels, kMagenta), 0) << view;
  }
}

TEST_P(Gpu, TheProgramDrawsMapsAndMinecraftRegionsAsTheCpuDoes) {
  const TempDir folder;
  must(save(hills_by_the_sea(128), folder / "hills.cairn"));
  std::vector<std::string> inputs{"hills.cairn"};
  for (const char* name : {"aos-vxl/harbor2.vxl", "../minecraft/anvil-1.18.2"}) {
    if (exists(corpus_file(name))) inputs.push_back(corpus_file(name));
  }
  for (const std::string& input : inputs) {
    const auto draw = [&](const std::string& name) {
      const auto report = run_cairn(folder, {"render", input, "-o", "a.png", "--depth", "a.pfm", "--size=480x300",
                                             "--shading=flat", "--backend", name, "--gpu-memory=128M", "--json"})
                              .json();
      EXPECT_EQ(report["backend"], name);
      return Frame{decode_png(folder.read("a.png")), decode_pfm(folder.read("a.pfm"))};
    };
    Agreement agreement;
    agreement.add(draw(backend()), draw("cpu"), 1);
    EXPECT_TRUE(agreement.holds()) << input;
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment.
TEST(Backend, WithoutADriverAutoTakesTheCpuAndGpuSaysWhatIsMissing) {
  const TempDir folder;
  must(save(hills_by_the_sea(8), folder / "w.cairn"));
  setenv("VK_ICD_FILENAMES", (folder / "none.json").c_str(), 1);
  const std::vector<std::string> render{"render", "w.cairn", "-o", "a.png", "--size=8x8", "--json"};
  EXPECT_EQ(run_cairn(folder, render).json()["backend"], "cpu");
  for (const char* name : {"--backend=gpu", "--backend=raster"}) {
    std::vector<std::string> arguments = render;
    arguments.emplace_back(name);
    EXPECT_TRUE(run_cairn(folder, arguments).refused("there is no Vulkan driver"));
  }
  unsetenv("VK_ICD_FILENAMES");
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace cairn
