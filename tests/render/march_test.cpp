// Views in which cells are no wider than pixels, so that rays march through the chunks.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "lod/reference_ladder.hpp"
#include "lod/worlds.hpp"
#include "render/reference_caster.hpp"
#include "render/reference_shader.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// Rough ground of random colours, with boulders that hang over it.
VoxelModel ground_with_overhangs(std::mt19937& random) {
  VoxelModel model;
  const auto color = [&] { return Voxel::from_bits(0xFF000000 | static_cast<std::uint32_t>(random())); };
  for_each_cell({{-48, 0, -48}, {47, 0, 47}}, [&](Vec3i cell) {
    const int top = static_cast<int>(12 * std::sin(cell.x * 0.09) * std::cos(cell.z * 0.07));
    model.fill({{cell.x, -16, cell.z}, {cell.x, top + static_cast<int>(random() % 2), cell.z}}, color());
  });
  for (int boulder = 0; boulder < 16; ++boulder) {
    const Vec3i low = 8 * Vec3i(static_cast<int>(random() % 10) - 5, 3, boulder * 5 / 8 - 5);
    model.fill({low, low + Vec3i(7, 4 + boulder % 3, 7)}, color());
  }
  return model;
}

/// Returns a camera to which a pixel is about `pixel` voxels wide at the origin.
Camera from_afar(Vec3d way, double pixel, Size size, Projection projection) {
  constexpr double kDistance = 300;
  return {.eye = glm::normalize(way) * kDistance,
          .target = {0, 0, 0},
          .projection = projection,
          .fov_degrees = glm::degrees(2 * std::atan(pixel * size.height / 2 / kDistance)),
          .height = pixel * size.height};
}

TEST(March, DepthAndColourEqualTheReferenceWalkFromEveryDirection) {
  constexpr Size kSize{64, 48};
  std::mt19937 random(1);
  for (const VoxelModel& model : {random_obstacles(random), ground_with_overhangs(random)}) {
    const Snapshot world = model.snapshot();
    const ReferenceCaster plain(model);
    for (int view = 0; view < 12; ++view) {
      const Projection projection = view % 3 == 0 ? Projection::orthographic : Projection::perspective;
      Camera camera = from_afar(random_point(random, 1), 0.9 + 0.1 * view, kSize, projection);
      // These rays pass exactly through edges and corners.
      if (view < 2)
        camera = {.eye = {256, 128 - 256 * view, 128}, .target = {0, 0, 0}, .projection = projection, .height = 96};
      const RenderOptions options = flat_options(camera, kSize);
      const Frame expected = plain.draw(options);
      EXPECT_LT(std::ranges::count(expected.depth.pixels, INFINITY), 64 * 48 - 50) << view;
      for_each_simd_target([&] { EXPECT_EQ(differing_pixels(draw_frame(world, options), expected, 1), 0) << view; });
    }
  }
}

TEST(March, LoweredCellsAreTheirBoxesEvenUnderOverhangs) {
  constexpr Size kSize{48, 32};
  std::mt19937 random(2);
  const WorldState state = laddered(ground_with_overhangs(random));
  // In these tiers a drop is a whole number of voxels.
  for (const int tier : {1, 2}) {
    const TierModel coarse = TierModel::of(state, tier);
    VoxelModel boxes;
    for (const auto& [cell, voxel] : coarse.cells.voxels) {
      const int drop = (Looks::drop_in(coarse.looks[Looks::kDrop].at(cell)) << tier) / Looks::kDropSteps;
      boxes.fill({cell << tier, ((cell + 1) << tier) - Vec3i(1, 1 + drop, 1)}, voxel);
    }
    for (const Vec3d way : {Vec3d(1, 0.2, 0.4), Vec3d(-0.3, 0.7, -1), Vec3d(-1, -0.02, 0.6)}) {
      RenderOptions options = flat_options(from_afar(way, 1 << tier, kSize, Projection::perspective), kSize);
      const Frame expected = ReferenceCaster(boxes).draw(options);
      options.tier = tier;
      for_each_simd_target([&] {
        EXPECT_EQ(draw_frame(Internals::snapshot(state), options).depth.pixels, expected.depth.pixels) << tier << way;
      });
    }
  }
}

TEST(March, ShadowsAndOcclusionEqualTheReferenceShader) {
  constexpr Size kSize{72, 48};
  std::mt19937 random(3);
  const VoxelModel model = ground_with_overhangs(random);
  const Snapshot world = model.snapshot();
  for (const Vec3d sun : {Vec3d(-0.52, 0.7, 0.49), Vec3d(0.2, 0.3, -1)}) {
    const RenderOptions options{.size = kSize,
                                .camera = from_afar({1, 0.6, 0.5}, 1.4, kSize, Projection::perspective),
                                .sun = sun,
                                .tier = 0,
                                .radiance = true};
    const Raster<glm::vec4> expected = reference_radiance(model, options, {});
    for_each_simd_target([&] {
      const Frame frame = draw_frame(world, options);
      int apart = 0;
      for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
        const Radiance own = frame.radiance.pixels[i];
        apart += glm::distance(glm::vec3(own.r, own.g, own.b), glm::vec3(expected.pixels[i])) > 0.01f ? 1 : 0;
      }
      // A shadow ray starts a little off its face, so a few pass an edge on the other side.
      EXPECT_LE(apart, 72 * 48 / 200) << sun;
    });
  }
}

}  // namespace
}  // namespace cairn
