#include <gmock/gmock.h>

#include <cmath>

#include "cairn/edit.hpp"
#include "cairn/framing.hpp"
#include "formats/files.hpp"
#include "lod/ladder.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr Size kFramedSize{96, 64};
constexpr Color kRock{90, 90, 90};
constexpr Color kTurf{0, 200, 0};

/// Turns a model anticlockwise about Y, so that its +Z comes to face +X.
VoxelModel quarter_turned(const VoxelModel& model) {
  VoxelModel turned{.materials = model.materials};
  for (const auto& [cell, voxel] : model.voxels) turned.set({cell.z, cell.y, -1 - cell.x}, voxel);
  return turned;
}

Scene scene_from(const VoxelModel& model, const Source& source = {}) {
  WorldState state = model.state();
  state.source = source;
  return Scene(Internals::snapshot(must(build_ladder(std::move(state), LodRule::silhouette))));
}

double default_azimuth(const VoxelModel& model) {
  return angles_of(must(default_camera(scene_from(model), kFramedSize))).azimuth;
}

Image flat_view(const Scene& scene, const std::optional<Camera>& camera = {}) {
  return must(render(scene, {.size = kFramedSize, .camera = camera, .shading = Shading::flat, .background = Color{}}));
}

TEST(DefaultCamera, AFaceAndTheOpenSideOfARoomAreSeenHoweverTheyAreTurned) {
  VoxelModel head;
  head.fill({{0, 0, 0}, {7, 7, 7}}, Voxel::colored(kRock));
  EXPECT_NEAR(default_azimuth(head), 33, 1);
  for (const int x : {2, 5}) head.set({x, 5, 7}, Voxel::colored(kTurf));
  VoxelModel room;
  for (const Box& part :
       {Box{{0, 0, 0}, {15, 0, 15}}, {{0, 0, 0}, {15, 9, 0}}, {{0, 0, 0}, {0, 9, 15}}, {{4, 1, 4}, {7, 3, 6}}})
    room.fill(part, Voxel::colored(kRock));
  for (int turns = 0; turns < 4; ++turns) {
    EXPECT_NEAR(std::remainder(default_azimuth(head) - 90 * turns, 360), 33, 1) << turns;
    EXPECT_NEAR(std::remainder(default_azimuth(room) - 90 * turns, 360), 45, 13) << turns;
    head = quarter_turned(head);
    room = quarter_turned(room);
  }
}

TEST(DefaultCamera, FromAnyAngleAModelFillsThePictureAndTouchesNoEdge) {
  VoxelModel cross;
  for (const Vec3i arm : {Vec3i(12, 1, 1), Vec3i(1, 12, 1), Vec3i(1, 1, 12)})
    cross.fill({-arm, arm}, Voxel::colored(kTurf));
  const Scene scene = scene_from(cross);
  for (const ViewAngles angles : {ViewAngles{0, 0}, {45, 35}, {-160, -50}, {30, 90}, {730, -90}}) {
    const Camera camera = must(frame_from(angles, scene, kFramedSize));
    EXPECT_NEAR(angles_of(camera).elevation, angles.elevation, 1e-6);
    if (std::abs(angles.elevation) < 90) {
      EXPECT_NEAR(angles_of(camera).azimuth, angles.azimuth, 1e-6);
    }
    const Image image = flat_view(scene, camera);
    Box shown;
    for (int i = 0; i < std::ssize(image.pixels); ++i) {
      const Vec3i at(i % kFramedSize.width, i / kFramedSize.width, 0);
      if (image.pixels[i].g != 0) shown = shown.joined({at, at});
    }
    EXPECT_TRUE((Box{{1, 1, 0}, {94, 62, 0}}).contains(shown)) << shown;
    EXPECT_GE(shown.max.y - shown.min.y, 56) << shown;
  }
  EXPECT_THAT(error_of(frame_from({0, 91}, scene, kFramedSize)), testing::HasSubstr("elevation"));
}

TEST(DefaultCamera, ASaveShowsItsSurfaceAndAMapKeepsTheOverview) {
  VoxelModel column;
  column.fill({{0, -64, 0}, {15, 62, 15}}, Voxel::colored(kRock));
  column.fill({{0, 63, 0}, {15, 63, 15}}, Voxel::colored(kTurf));
  const Image image = flat_view(scene_from(column, {.format = "cairn", .converted_from = "anvil"}));
  const auto turf = std::ranges::count(image.pixels, kTurf.g, &Pixel::g);
  EXPECT_GT(turf, std::ssize(image.pixels) / 3);
  EXPECT_GT(turf, 3 * std::ranges::count(image.pixels, kRock.g, &Pixel::g));

  const Scene save = scene_from(column, {.format = "anvil"});
  const Image upright = must(render(save, {.size = {90, 160}, .shading = Shading::flat}));
  EXPECT_EQ(upright.pixels[80 * 90 + 45].g, kTurf.g);

  const Scene map = scene_from(column, {.format = "aos-vxl"});
  EXPECT_EQ(must(default_camera(map, kFramedSize)),
            must(frame_all(named_camera(NamedView::overview), map, kFramedSize)));
}

TEST(DefaultCamera, TheNetherIsSeenFromItsLargestCavernUnlessItIsSliced) {
  World world;
  const Box cavern{{4, 30, 4}, {43, 60, 43}};
  must(world.apply(Add{Box{{0, 0, 0}, {47, 127, 47}}, kRock}));
  for (const Box& hollow : {cavern, Box{{2, 100, 2}, {8, 108, 8}}}) must(world.apply(Remove{hollow}));
  WorldState state = Internals::state(world.snapshot());
  state.source = {.format = "anvil", .minecraft = {.dimension = "nether"}};
  const Scene nether(Internals::snapshot(state));
  const Camera inside = must(default_camera(nether, kFramedSize));
  EXPECT_TRUE(cavern.contains(Vec3i(inside.eye))) << inside.eye;
  EXPECT_TRUE(cavern.contains(Vec3i(inside.target))) << inside.target;
  EXPECT_GT(must(default_camera(nether, kFramedSize, 50)).eye.y, 60);
}

TEST(DefaultCamera, ARendererChoosesAgainAfterAnEditOrForAnotherSize) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {7, 7, 7}}, kRock}));
  Renderer renderer;
  Frame frame;
  const auto draws_as_a_new_one = [&](Size size) {
    must(renderer.draw(world.snapshot(), {.size = size}, frame));
    return frame.image == must(render(world.snapshot(), {.size = size}));
  };
  EXPECT_TRUE(draws_as_a_new_one(kFramedSize));
  must(world.apply(Paint{Box{{2, 2, 0}, {5, 5, 0}}, kTurf}));
  EXPECT_TRUE(draws_as_a_new_one(kFramedSize));
  EXPECT_TRUE(draws_as_a_new_one({16, 64}));
}

TEST(DefaultCamera, AVoxFilesSavedCameraIsTheDefaultUnlessTheModelIsCropped) {
  const TempDir folder;
  folder.write("a.vox", vox_file(vox_model({2, 1, 1}, {{{0, 0, 0}, 1}, {{1, 0, 0}, 2}}) +
                                 vox_chunk("rCAM", raw(0) + vox_dict({{"_focus", "1 0 0"}, {"_radius", "20"}}))));
  const auto eye_of = [&](const std::string& more) {
    return run_line(folder, "render a.vox -o a.png --size 8x8 --backend cpu --json" + more).json()["eye"];
  };
  EXPECT_EQ(eye_of(""), (nlohmann::json{1, 0, 20}));
  EXPECT_EQ(must(default_camera(must(open_scene(folder / "a.vox")), kFramedSize)).eye, Vec3d(1, 0, 20));
  EXPECT_NE(eye_of(" --view overview"), eye_of(""));
  EXPECT_NE(eye_of(" --region -9,-9,-9,0,9,9"), eye_of(""));
}

}  // namespace
}  // namespace cairn
