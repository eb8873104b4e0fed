#include <gmock/gmock.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/srgb.hpp"
#include "blocks/material_table.hpp"
#include "cairn/blocks.hpp"
#include "lod/ladder.hpp"
#include "render/reference_caster.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

struct QuadHit {
  double distance = INFINITY;
  Pixel color = kMagenta;
};

/// The model kernel's scalar reference: one ray against every quad, as two edges from a corner, in doubles.
void meet_quad(const Ray& ray, Vec3i cell, const ModelQuad& quad, QuadHit& nearest) {
  const Vec3d corner = Vec3d(cell) + Vec3d(quad.corners[0]);
  const Vec3d down = quad.corners[1] - quad.corners[0];
  const Vec3d right = quad.corners[3] - quad.corners[0];
  const Vec3d facing = glm::cross(down, right);
  const double t = glm::dot(corner - ray.origin, facing) / glm::dot(ray.direction, facing);
  if (glm::dot(ray.direction, facing) >= 0 || t <= 0 || t > nearest.distance) return;
  const Vec3d point = ray.origin + t * ray.direction - corner;
  const auto s = static_cast<float>(glm::dot(glm::cross(point, right), facing) / glm::dot(facing, facing));
  const auto r = static_cast<float>(glm::dot(glm::cross(down, point), facing) / glm::dot(facing, facing));
  if (std::min(s, r) < 0 || std::max(s, r) > 1) return;
  const glm::vec2 uv = quad.uvs[0] + s * (quad.uvs[1] - quad.uvs[0]) + r * (quad.uvs[3] - quad.uvs[0]);
  if (quad.texture != nullptr && quad.texture->sample(uv).a < 128) return;
  nearest = {t, {quad.color.r, quad.color.g, quad.color.b}};
}

Image reference_model_image(const VoxelModel& model, const Camera& camera, Size size) {
  const auto render_materials = must(MaterialTable::make(model.materials, {}));
  Image image{.size = size};
  for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
    const auto [y, x] = std::div(pixel, size.width);
    const Ray ray = must(ray_through(camera, size, x + 0.5, y + 0.5));
    QuadHit nearest;
    for (const auto& [cell, voxel] : model.voxels) {
      if (glm::length(glm::cross(Vec3d(cell) + 0.5 - ray.origin, ray.direction)) > 1) continue;
      for (const ModelQuad& quad : render_materials->of(voxel.material_id()).variants.at(0).quads())
        meet_quad(ray, cell, quad, nearest);
    }
    image.pixels.push_back(nearest.color);
  }
  return image;
}

TEST(BlockShapes, RandomViewsOfSlabsStairsFencesAndPlantsEqualTheScalarReference) {
  std::mt19937 random(1);
  VoxelModel model;
  std::vector<Voxel> kinds;
  for (const char* state : {"stone_slab[type=top]", "oak_stairs[facing=east,shape=inner_left]", "poppy", "short_grass",
                            "spruce_fence[north=true,west=true]", "iron_bars[south=true]", "torch", "red_carpet"}) {
    kinds.push_back(model.add(must(block_material(state))));
  }
  for (int i = 0; i < 250; ++i) model.set(glm::floor(random_point(random, 5)), kinds[random() % kinds.size()]);
  constexpr Size kSize{48, 40};
  for (int view = 0; view < 8; ++view) {
    const Camera camera{.eye = random_point(random, 12),
                        .target = random_point(random, 2),
                        .projection = view % 4 == 0 ? Projection::orthographic : Projection::perspective,
                        .height = 9};
    const Image expected = reference_model_image(model, camera, kSize);
    EXPECT_LT(std::ranges::count(expected.pixels, kMagenta), 1700);
    for_each_simd_target([&] {
      const Image drawn = draw_frame(model.snapshot(), flat_options(camera, kSize)).image;
      int differing = 0;
      for (std::size_t i = 0; i < drawn.pixels.size(); ++i) differing += drawn.pixels[i] != expected.pixels[i] ? 1 : 0;
      EXPECT_LE(differing, 2) << view;  // Rays that graze an edge.
    });
  }
}

TEST(BlockShapes, AFloorOfSlabsAndStairsLetsNoRayThroughEvenFarFromTheOrigin) {
  const Vec3i far(1 << 30, 0, -(1 << 30));
  VoxelModel model;
  const std::array kinds{model.add(must(block_material("stone_slab"))), model.add(must(block_material("oak_stairs")))};
  for_each_cell({far - Vec3i(70, 0, 70), far + Vec3i(70, 0, 70)},
                [&](Vec3i cell) { model.set(cell, kinds[(cell.x ^ cell.z) & 1]); });
  for (const Vec3d eye : {Vec3d(0, 30, 0), Vec3d(8, 40, 8), Vec3d(3.3, 25.1, -7.7)}) {
    const Frame frame =
        draw_frame(model.snapshot(), flat_options({.eye = Vec3d(far) + eye, .target = far}, {257, 257}));
    EXPECT_EQ(std::ranges::count(frame.image.pixels, kMagenta), 0);
  }
}

TEST(BlockShapes, AFenceCastsTheShadowOfItsPostAlone) {
  VoxelModel model;
  model.fill({{-3, -1, -3}, {3, -1, 3}}, Voxel::colored({200, 200, 200}));
  model.set({0, 0, 0}, model.add(must(block_material("oak_fence"))));
  const Camera above{
      .eye = {1.5, 9, 0.5}, .target = {1.5, 0, 0.5}, .projection = Projection::orthographic, .height = 1};
  const Image image = must(render(model.snapshot(), {.size = {8, 8}, .camera = above, .sun = {-2, 1, 0}}));
  EXPECT_LT(image.at(4, 4).r + 30, image.at(4, 1).r);
  EXPECT_EQ(image.at(4, 1), image.at(4, 6));
}

TEST(BlockShapes, PanesAndFloodedBlocksHaveNoInnerFaces) {
  VoxelModel model;
  model.fill({{-2, 0, 0}, {1, 0, 0}}, model.add(must(block_material("blue_stained_glass_pane[east=true,west=true]"))));
  const auto along_x = [&](double y) {
    const Camera camera{
        .eye = {-9, y, 0.5}, .target = {0, y, 0.5}, .projection = Projection::orthographic, .height = 0.01};
    return draw_frame(model.snapshot(), flat_options(camera, {1, 1})).image.pixels[0];
  };
  const Pixel four_panes = along_x(0.5);
  model.fill({{-1, 0, 0}, {1, 0, 0}}, {});
  EXPECT_EQ(four_panes, along_x(0.5));
  EXPECT_NE(four_panes, kMagenta);

  model.set({-2, 0, 0}, model.add(must(block_material("water"))));
  const Pixel water = along_x(0.75);
  model.fill({{-3, 0, 0}, {-1, 0, 0}}, model.add(must(block_material("stone_slab[waterlogged=true]"))));
  model.set({0, 0, 0}, model.add(must(block_material("water"))));
  EXPECT_EQ(along_x(0.75), water);
  const Color stone = must(block_material("stone_slab")).color;
  EXPECT_EQ(along_x(0.25), (Pixel{stone.r, stone.g, stone.b}));
}

TEST(BlockShapes, PlantsTorchesAndBarriersAreNotCubesInCoarseTiersButStairsAre) {
  VoxelModel model;
  int x = 0;
  for (const char* state : {"short_grass", "torch", "barrier", "oak_stairs"}) {
    model.fill({{x, 0, 0}, {x + 7, 7, 7}}, model.add(must(block_material(state))));
    x += 8;
  }
  const Snapshot world = Internals::snapshot(must(build_ladder(model.state(), LodRule::silhouette)));
  RenderOptions options = flat_options(
      {.eye = {16, 4, 50}, .target = {16, 4, 0}, .projection = Projection::orthographic, .height = 8}, {4, 1});
  const Color oak = model.materials.back().color;
  for (options.tier = 1; options.tier < std::min(world.view().tier_count(), 4);
       options.tier = options.tier.value_or(0) + 1) {
    EXPECT_THAT(draw_frame(world, options).image.pixels,
                testing::ElementsAre(kMagenta, kMagenta, kMagenta, Pixel{oak.r, oak.g, oak.b}));
  }
  EXPECT_GT(options.tier, 1);
}

}  // namespace
}  // namespace cairn
