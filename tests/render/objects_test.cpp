#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "lod/worlds.hpp"
#include "render/reference_caster.hpp"
#include "scene/render_objects.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

VoxelModel speckled_cube(std::mt19937& random) {
  VoxelModel model;
  for_each_cell({{-3, 0, -3}, {3, 6, 3}}, [&](Vec3i cell) {
    if (random() % 3 == 0) model.set(cell, Voxel::from_bits(0xFF000000 | static_cast<std::uint32_t>(random())));
  });
  return model;
}

Frame draw_scene(const Scene& scene, const RenderOptions& options) {
  Frame frame;
  must(Renderer().draw(scene, options, frame));
  return frame;
}

/// Returns the depth of the nearest object, by brute force.
double reference_depth(const ReferenceCaster& model, const std::vector<Transform>& transforms, const Ray& ray,
                       Vec3d forward) {
  double nearest = INFINITY;
  for (const Transform& transform : transforms) {
    const Placement placement = Placement::of(transform);
    const glm::dmat3 to_model = glm::transpose(placement.axes) / placement.scale;
    const auto hit = model.cast({0, 0, 0}, to_model * (ray.origin - placement.position), to_model * ray.direction);
    if (hit) nearest = std::min(nearest, hit->distance * glm::dot(ray.direction, forward));
  }
  return nearest;
}

TEST(Objects, TheHierarchyFindsWhatTryingEveryObjectFinds) {
  std::mt19937 random(1);
  const VoxelModel model = speckled_cube(random);
  const ReferenceCaster plain(model);
  const Snapshot shared = model.snapshot();
  Scene scene;
  std::vector<Transform> transforms(280);
  for (Transform& transform : transforms) {
    transform = {random_point(random, 40), random_point(random, 180), 0.2 + static_cast<double>(random() % 100) / 60};
    must(scene.add_object(shared, transform));
  }
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    const Camera camera{.eye = {20, 11, 33}, .target = {0, 0, 0}, .projection = projection, .fov_degrees = 100};
    const RenderOptions options = flat_options(camera, {24, 18});
    std::vector<double> expected;
    for (int pixel = 0; pixel < 24 * 18; ++pixel) {
      const auto [y, x] = std::div(pixel, 24);
      const Ray ray = must(ray_through(camera, options.size, x + 0.5, y + 0.5));
      expected.push_back(reference_depth(plain, transforms, ray, glm::normalize(-camera.eye)));
    }
    for_each_simd_target([&] {
      EXPECT_THAT(draw_scene(scene, options).depth.pixels, testing::Pointwise(testing::FloatNear(0.01f), expected));
    });
  }
}

TEST(Objects, ManyInstancesOfOneModelLookLikeAsManyModels) {
  std::mt19937 random(2);
  VoxelModel model = speckled_cube(random);
  model.fill({{-9, -5, -20}, {8, -1, 19}}, Voxel::colored({200, 40, 90}));
  model.fill({{-1, 7, -1}, {-1, 20, -1}}, Voxel::colored({20, 40, 190}));
  const WorldState state = laddered(model);
  const Snapshot shared = Internals::snapshot(state);
  Scene instanced(shared);
  Scene separate(shared);
  for (int copy = 0; copy < 12; ++copy) {
    const Transform transform{random_point(random, 30), random_point(random, 180), 0.7};
    must(instanced.add_object(shared, transform));
    must(separate.add_object(Internals::snapshot(state), transform));
  }
  for (const int tier : {0, 1}) {
    const RenderOptions options{
        .size = {120, 90}, .camera = Camera{.eye = {60, 31, 43}, .target = {0, 0, 0}}, .depth = true, .tier = tier};
    const Frame frame = draw_scene(instanced, options);
    EXPECT_GT(frame.pixels_by_tier.at(tier), 1000);
    EXPECT_LE(differing_pixels(frame, draw_scene(separate, options), 1), 5) << tier;
  }
}

TEST(Objects, AModelIsScaledThenTurnedAboutXThenYThenZAndLitAsTheSameVoxelsInTheWorld) {
  std::mt19937 random(2);
  const VoxelModel model = speckled_cube(random);
  VoxelModel placed;
  for (const auto& [cell, voxel] : model.voxels) {
    // A quarter turn about X takes (x, y, z) to (x, -z, y), and then one about Y takes that to (y, -z, -x).
    placed.set(Vec3i(cell.y, -cell.z - 1, -cell.x - 1) + Vec3i(100, 20, -30), voxel);
  }
  Scene scene;
  must(scene.add_object(model.snapshot(), {.position = {100, 20, -30}, .rotation = {90, 90, 0}}));
  const RenderOptions options{
      .size = {64, 64}, .camera = Camera{.eye = {110.3, 27.1, -21.4}, .target = {103, 20, -30}}, .tier = 0};
  const Image as_object = must(render(scene, options));
  const Image as_world = must(render(placed.snapshot(), options));
  int differing = 0;
  for (std::size_t i = 0; i < as_world.pixels.size(); ++i) {
    if (std::abs(as_object.pixels[i].g - as_world.pixels[i].g) > 1) ++differing;
  }
  EXPECT_LE(differing, 2);
}

TEST(Objects, CastShadowsOnTheWorldAndReceiveThemFromIt) {
  const Voxel grey = Voxel::colored({150, 150, 150});
  VoxelModel plate;
  plate.fill({{0, 0, 0}, {7, 0, 7}}, grey);
  VoxelModel land;
  land.fill({{0, -1, 0}, {31, -1, 31}}, grey);
  land.fill({{-24, 40, 0}, {-21, 40, 7}}, grey);
  Scene scene(land.snapshot());
  must(scene.add_object(plate.snapshot(), {.position = {16, 0, 0}}));
  must(scene.add_object(plate.snapshot(), {.position = {-100, 100, 16}, .scale = 0.5}));

  const Camera plan{.eye = {16, 30, 16}, .target = {16, 0, 16}, .projection = Projection::orthographic, .height = 32};
  const Image image = must(render(scene, {.size = {32, 32}, .camera = plan, .sun = {-1, 1, 0}}));
  const Pixel sunlit = image.at(10, 28);
  EXPECT_LT(image.at(2, 18).r, sunlit.r - 20);
  EXPECT_LT(image.at(17, 4).r, sunlit.r - 20);
  EXPECT_EQ(image.at(22, 4), sunlit);
}

TEST(Objects, AMovedObjectIsDrawnInItsNewPlaceAndFromInsideAtDepthZero) {
  VoxelModel cube;
  cube.fill({{-2, -2, -2}, {1, 1, 1}}, Voxel::uncolored());
  Scene scene;
  const ObjectId id = must(scene.add_object(cube.snapshot()));
  Renderer renderer;
  Frame frame;
  for (const auto& [z, depth] : {std::pair(-10.0, 6.0f), {-30.0, 26.0f}, {1.0, 0.0f}}) {
    must(scene.set_transform(id, {.position = {0, 0, z}, .scale = 2}));
    must(renderer.draw(scene, flat_options({}, {9, 9}), frame));
    EXPECT_NEAR(frame.depth.at(4, 4), depth, 1e-4);
  }
}

}  // namespace
}  // namespace cairn
