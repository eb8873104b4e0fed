#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "cairn/cairn.hpp"
#include "query/grid_walk.hpp"
#include "render/reference_caster.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// A hit as text, with its distance rounded.
std::string hit_text(const std::optional<Hit>& hit) {
  if (!hit) return "miss";
  return fmt::format("{},{},{} face {} at {:.6f}", hit->cell.x, hit->cell.y, hit->cell.z,
                     hit->face ? static_cast<int>(*hit->face) : -1, hit->distance);
}

TEST(Pick, RandomRaysFindTheVoxelFaceAndDistanceOfTheReferenceWalk) {
  std::mt19937 random(1);
  const VoxelModel model = random_obstacles(random);
  const Snapshot world = model.snapshot();
  const ReferenceCaster plain(model);
  int hits = 0;
  for (int i = 0; i < 3000; ++i) {
    const Vec3d origin = random_point(random, 70);
    Vec3d direction = random_point(random, 30) - origin;
    if (i % 5 == 0) direction[i % 3] = 0;
    const auto expected = plain.cast({0, 0, 0}, origin, glm::normalize(direction));
    ASSERT_EQ(hit_text(must(pick(world, {origin, direction}))), hit_text(expected));
    if (expected) ++hits;
  }
  EXPECT_GT(hits, 500);
}

TEST(Pick, CrossesTheWholeRangeOfCoordinatesAndStopsAtItsLimit) {
  VoxelModel model;
  const int far = std::numeric_limits<int>::max();
  model.set({-far, 7, 0}, Voxel::uncolored());
  model.set({far, 0, 0}, Voxel::uncolored());
  const Ray ray{{-far, 0.5, 0.5}, {3, 0, 0}};
  EXPECT_EQ(hit_text(must(pick(model.snapshot(), ray))), "2147483647,0,0 face 0 at 4294967294.000000");
  EXPECT_EQ(hit_text(must(pick(model.snapshot(), ray, {.max_distance = 4e9}))), "miss");
  EXPECT_EQ(hit_text(must(pick(model.snapshot(), {{far, 0, 0}, {0, -1, 0}}))), "2147483647,0,0 face -1 at 0.000000");
  EXPECT_THAT(error_of(pick(model.snapshot(), {{0, 0, 0}, {0, 0, 0}})), testing::HasSubstr("direction"));
}

TEST(Pick, TheRayThroughAPixelFindsTheVoxelThatThePixelShows) {
  std::mt19937 random(2);
  VoxelModel model = random_obstacles(random);
  std::erase_if(model.voxels, [&](const auto& entry) { return entry.second.opacity(model.materials) % 255 != 0; });
  const Snapshot world = model.snapshot();
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    const Camera camera{.eye = {70.3, 55.1, 80.7}, .target = {0, 0, 0}, .projection = projection};
    const Image image = draw_frame(world, flat_options(camera, {48, 32})).image;
    for_each_cell({{0, 0, 0}, {47, 31, 0}}, [&](Vec3i pixel) {
      const auto hit = must(pick(world, must(ray_through(camera, image.size, pixel.x + 0.5, pixel.y + 0.5))));
      const Color color = hit ? must(world.view().surface_color(hit->cell)).value_or(Color{}) : Color{255, 0, 255};
      EXPECT_EQ(image.at(pixel.x, pixel.y), (Pixel{color.r, color.g, color.b}));
    });
  }
}

TEST(GridWalk, WaterUnderASliceIsNotFilledByWhatWasCutAway) {
  World sea;
  must(sea.apply(Add{Box{Vec3i(0), Vec3i(9)}, must(block_material("water"))}));
  Grid grid{.world = sea.snapshot()};
  grid.clip.max.y = 5;
  HitDetail detail;
  const std::optional<Hit> hit = must(walk_grid(grid, {{4.5, 20, 4.5}, {0, -1, 0}}, 100, 0, detail));
  EXPECT_EQ(hit.value_or(Hit{}).distance, 20 - 5.875);
}

}  // namespace
}  // namespace cairn
