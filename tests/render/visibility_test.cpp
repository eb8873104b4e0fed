#include <gmock/gmock.h>

#include <glm/common.hpp>

#include "cairn/threads.hpp"
#include "render/reference_caster.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr Voxel kGreen = Voxel::colored({10, 200, 30});
constexpr Pixel kGreenPixel{10, 200, 30};

/// Draws each camera on each SIMD target, and expects the scalar reference's image: its depth bit for bit, and its
/// blends to within their rounding.
void expect_reference_images(const VoxelModel& model, const std::vector<Camera>& cameras, Size size) {
  const Snapshot world = model.snapshot();
  const ReferenceCaster plain(model);
  std::ptrdiff_t hits = 0;
  for (const Camera& camera : cameras) {
    const RenderOptions options = flat_options(camera, size);
    const Frame expected = plain.draw(options);
    hits += std::ssize(expected.depth.pixels) - std::ranges::count(expected.depth.pixels, INFINITY);
    for_each_simd_target([&] {
      EXPECT_EQ(differing_pixels(draw_frame(world, options), expected, 1), 0) << camera.eye << " to " << camera.target;
    });
  }
  EXPECT_GT(hits, std::ssize(cameras) * size.width * size.height / 20);
}

TEST(Visibility, RandomPerspectivesEqualTheReferenceWalk) {
  std::mt19937 random(1);
  std::vector<Camera> cameras(16);
  for (Camera& camera : cameras) {
    camera = {.eye = random_point(random, 60), .target = random_point(random, 10)};
    camera.fov_degrees = 20 + static_cast<double>(random() % 140);
  }
  expect_reference_images(random_obstacles(random), cameras, {70, 45});
}

TEST(Visibility, RandomParallelViewsEqualTheReferenceWalkEvenFromWithinTheWorld) {
  std::mt19937 random(2);
  std::vector<Camera> cameras(12);
  for (Camera& camera : cameras) {
    camera = {
        .eye = random_point(random, 60), .target = random_point(random, 10), .projection = Projection::orthographic};
    camera.height = 10 + static_cast<double>(random() % 90);
  }
  expect_reference_images(random_obstacles(random), cameras, {70, 45});
}

TEST(Visibility, RaysAlongAxesAndThroughExactEdgesEqualTheReferenceWalk) {
  std::mt19937 random(3);
  std::vector<Camera> cameras;
  for_each_cell({{-1, -1, -1}, {1, 1, 1}}, [&](Vec3i from) {
    if (from == Vec3i(0)) return;
    // With an odd size, the middle row and column of rays lie in the grid's planes.
    cameras.push_back({.eye = from * 48, .target = {0, 0, 0}, .fov_degrees = 90});
    cameras.push_back({.eye = from * 64, .target = {0, 0, 0}, .projection = Projection::orthographic, .height = 66});
  });
  expect_reference_images(random_obstacles(random), cameras, {33, 33});
}

TEST(Visibility, AWallOfVoxelsThatTouchOnlyByEdgesLetsNoRayThrough) {
  VoxelModel model;
  for (int i = -60; i <= 60; ++i) model.fill({{i, -60, -i}, {i, 60, -i}}, kGreen);
  const Snapshot world = model.snapshot();
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    const Camera camera{.eye = {20, 0, 21}, .target = {0, 0, 1}, .projection = projection, .height = 32};
    EXPECT_THAT(draw_frame(world, flat_options(camera, {129, 129})).image.pixels, Each(kGreenPixel));
  }
}

TEST(Visibility, AClosedRoomShowsNoBackgroundFromAnyAngle) {
  VoxelModel model;
  model.fill({{-33, -5, -20}, {32, 31, 40}}, kGreen);
  model.fill({{-32, -4, -19}, {31, 30, 39}}, {});
  const Snapshot world = model.snapshot();
  std::mt19937 random(4);
  for (int view = 0; view < 40; ++view) {
    const Vec3d eye = random_point(random, 4) + Vec3d(0, 1, 0);
    const Camera camera{.eye = view % 2 == 0 ? eye : glm::floor(eye),
                        .target = glm::floor(random_point(random, 40)),
                        .fov_degrees = 110};
    EXPECT_THAT(draw_frame(world, flat_options(camera, {161, 121})).image.pixels, Each(kGreenPixel));
  }
}

TEST(Visibility, FromInsideAVoxelEveryPixelIsThatVoxelAtDepthZero) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {9, 8, 9}}, Voxel::uncolored());
  model.fill({{0, 9, 0}, {9, 9, 9}}, kGreen);
  const Frame frame = draw_frame(model.snapshot(), flat_options({.eye = {5, 5, 5}, .target = {9, 6, 7}}, {21, 13}));
  EXPECT_THAT(frame.image.pixels, Each(kGreenPixel));
  EXPECT_THAT(frame.depth.pixels, Each(0));
  EXPECT_EQ(frame.pixels_by_tier.at(0), 21 * 13);
}

TEST(Visibility, WorldAndCameraMovedABillionVoxelsGiveTheSameImage) {
  const auto draw_at = [](Vec3i centre, Projection projection) {
    std::mt19937 random(5);
    const Vec3d middle(centre);
    const Camera camera{.eye = middle + Vec3d(50.25, 60.5, 70.125), .target = middle, .projection = projection};
    VoxelModel model = random_obstacles(random, centre);
    // Lamps are grouped by brick, so their light is exactly the same only after a move by whole bricks.
    for (Material& material : model.materials) material.emission = 0;
    return draw_frame(model.snapshot(), {.size = {96, 64}, .camera = camera, .depth = true});
  };
  constexpr int kFar = 1 << 30;
  constexpr int kEdge = std::numeric_limits<int>::max() - 49;
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    const Frame home = draw_at({0, 0, 0}, projection);
    for (const Vec3i centre :
         {Vec3i(kFar), Vec3i(-kFar), Vec3i(kFar + 5, -kFar - 11, 3), Vec3i(kEdge, -kEdge, kEdge)}) {
      EXPECT_EQ(differing_pixels(draw_at(centre, projection), home), 0) << centre;
    }
  }
}

TEST(Visibility, EachOfTwoSpecksAtOppositeEndsOfTheWorldCanBeSeen) {
  VoxelModel model;
  const Box all = Box::everywhere();
  model.set(all.min, kGreen);
  model.set(all.max, kGreen);
  const Snapshot world = model.snapshot();
  for (const Vec3d speck : {Vec3d(all.min) + 0.5, Vec3d(all.max) + 0.5}) {
    const Frame frame = draw_frame(world, flat_options({.eye = speck + Vec3d(0, 0, 10), .target = speck}, {33, 33}));
    EXPECT_EQ(frame.depth.at(16, 16), 9.5f);
  }
  EXPECT_TRUE(render(world, {.size = {32, 32}}));
}

TEST(Visibility, NoLimitOnStepsDropsAFarWall) {
  VoxelModel model;
  for (int z = 0; z > -200'000; z -= 50) model.set({3, 0, z}, Voxel::colored({1, 1, 1}));
  model.fill({{-2, -2, -200'000}, {2, 2, -200'000}}, kGreen);
  const Frame frame =
      draw_frame(model.snapshot(), flat_options({.eye = {0.5, 0.5, 1}, .target = {0.5, 0.5, 0}}, {33, 33}));
  EXPECT_EQ(frame.image.at(16, 16), kGreenPixel);
  EXPECT_EQ(frame.depth.at(16, 16), 200'000);
}

TEST(Visibility, AUniformNodeIsDrawnAsOneBlock) {
  std::vector<PlacedChunk> chunks;
  for_each_cell({{-4, 0, 0}, {3, 3, 3}}, [&](Vec3i index) { chunks.push_back({index, Chunk(kGreen)}); });
  const Snapshot world = Internals::snapshot(must(build_world(chunks)));
  const Frame frame = draw_frame(world, flat_options({.eye = {0, 64, 178}, .target = {0, 64, 0}}));
  EXPECT_THAT(frame.depth.pixels, Each(50));
}

TEST(Visibility, AnEmptyWorldIsAllBackground) {
  EXPECT_THAT(draw_frame(Snapshot(), flat_options({})).image.pixels, Each(kMagenta));
  EXPECT_TRUE(render(Snapshot(), {.size = {1, 1}}));
}

TEST(Visibility, AFrameLoadsOnlyWhatItLooksAtAndNeverTakesAFailedLoadForAir) {
  VoxelModel model;
  for (int x = -640; x < 640; x += 32) model.fill({{x, 0, 0}, {x + 9, 9, 9}}, kGreen);
  const auto source = std::make_shared<FakeSource>();
  const Snapshot stored = Internals::snapshot(source->stored(model.state()));
  const RenderOptions options = flat_options({.eye = {5, 5, 30}, .target = {5, 5, 0}});
  EXPECT_EQ(differing_pixels(draw_frame(stored, options), draw_frame(model.snapshot(), options)), 0);
  EXPECT_LE(source->chunk_loads, 6);

  source->fail_chunks = true;
  EXPECT_THAT(error_of(render(stored, options)), HasSubstr(FakeSource::kFailure));
}

TEST(Visibility, ARendererThatHasDrawnOtherWorldsDrawsTheSameImage) {
  Renderer renderer;
  std::mt19937 random(6);
  for (int round = 0; round < 4; ++round) {
    const Snapshot world = random_obstacles(random).snapshot();
    const RenderOptions options = flat_options({.eye = {60, 50, 70}, .target = {0, 0, 0}}, {40 + 30 * round, 50});
    Frame frame;
    must(renderer.draw(world, options, frame));
    EXPECT_EQ(differing_pixels(frame, draw_frame(world, options)), 0);
  }
}

TEST(Visibility, ImagesAreTheSameAtAnyThreadCount) {
  std::mt19937 random(7);
  const Snapshot world = random_obstacles(random).snapshot();
  std::array<Frame, 2> frames;
  for (const int threads : {1, 5}) {
    with_threads(threads,
                 [&] { frames[threads / 5] = draw_frame(world, {.size = {400, 300}, .depth = true, .samples = 2}); });
  }
  EXPECT_EQ(differing_pixels(frames[0], frames[1]), 0);
  EXPECT_EQ(frames[0].pixels_by_tier, frames[1].pixels_by_tier);
}

TEST(Framing, EachNamedViewShowsTheWholeBoxAndFillsTheImage) {
  VoxelModel model;
  const Box box{{-70, 100, 5}, {9, 119, 44}};
  model.fill(box, kGreen);
  const Snapshot world = model.snapshot();
  for (const NamedView view :
       {NamedView::overview, NamedView::top, NamedView::front, NamedView::side, NamedView::isometric}) {
    for (const Size size : {Size{200, 100}, Size{100, 200}}) {
      const Image image =
          draw_frame(world, flat_options(must(frame_all(named_camera(view), Scene(world), size)), size)).image;
      Box covered;
      for_each_cell({{0, 0, 0}, {size.width - 1, size.height - 1, 0}}, [&](Vec3i pixel) {
        if (image.at(pixel.x, pixel.y) == kGreenPixel) covered = covered.joined({pixel, pixel});
      });
      EXPECT_TRUE((Box{{1, 1, 0}, {size.width - 2, size.height - 2, 0}}.contains(covered))) << covered;
      const Vec3d span = covered.max - covered.min + 1;
      EXPECT_GT(std::max(span.x / size.width, span.y / size.height), 0.9) << covered;
    }
  }
}

TEST(Framing, OptionsThatMakeNoImageAreRefusedWithTheReason) {
  const auto refusal = [](const RenderOptions& options) { return error_of(render(Snapshot(), options)); };
  EXPECT_THAT(refusal({.size = {0, 10}}), HasSubstr("no pixels"));
  EXPECT_THAT(refusal({.size = {60000, 60000}}), HasSubstr("past the limit"));
  EXPECT_THAT(refusal({.size = {kMaxImageSide + 1, 1}}), HasSubstr("past the limit"));
  EXPECT_THAT(refusal({.camera = Camera{.eye = {0x1p41, 0, 0}}}), HasSubstr("within 2^40"));
  EXPECT_THAT(refusal({.camera = Camera{.eye = {1, 2, 3}, .target = {1, 2, 3}}}), HasSubstr("one point"));
  EXPECT_THAT(refusal({.camera = Camera{.eye = {NAN, 0, 0}}}), HasSubstr("must be numbers"));
  EXPECT_THAT(refusal({.camera = Camera{.fov_degrees = 180}}), HasSubstr("field of view"));
  EXPECT_THAT(refusal({.samples = -1}), HasSubstr("samples"));
  EXPECT_THAT(refusal({.samples = kMaxSamples + 1}), HasSubstr("samples"));
  EXPECT_THAT(refusal({.sun = {0, 0, 0}}), HasSubstr("sun"));
  EXPECT_THAT(refusal({.tier = 40}), HasSubstr("no tier 40"));
}

}  // namespace
}  // namespace cairn
