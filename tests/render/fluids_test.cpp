#include <gmock/gmock.h>

#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "mesh/mesh_files.hpp"
#include "render/reference_caster.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// Draws the one ray from `eye` along `way`.
Frame probe_fluid(const VoxelModel& model, Vec3d eye, Vec3d way) {
  return draw_frame(model.snapshot(), flat_options({.eye = eye, .target = eye + way, .fov_degrees = 1}, {1, 1}));
}

TEST(Fluids, StandAtTheirLevelsUnlessTheSameFluidIsAboveEvenInTheNextChunk) {
  for (const std::string fluid : {"water", "lava"}) {
    for (int level = 0; level < 10; ++level) {
      VoxelModel model;
      const Voxel voxel = model.add(must(block_material(fmt::format("{}[level={}]", fluid, level))));
      model.set({0, 31, 0}, voxel);
      const float height = level < 8 ? 0.875f * static_cast<float>(8 - level) / 8 : 1;
      const auto beside = [&](float y) { return probe_fluid(model, {-3, 31 + y, 0.5}, {1, 0, 0}).image.pixels[0]; };
      EXPECT_NEAR(probe_fluid(model, {0.5, 40, 0.5}, {0, -1, 0}).depth.pixels[0], 9 - height, 1e-4f) << fluid << level;
      EXPECT_NE(beside(height - 0.01f), kMagenta);
      EXPECT_EQ(beside(height + 0.01f), kMagenta);
      model.set({0, 32, 0}, voxel);
      EXPECT_NE(beside(0.99f), kMagenta);
    }
  }
}

TEST(Fluids, AStepBetweenLevelsIsClosedAndNothingIsInsideAcrossAChunkBorder) {
  VoxelModel model;
  model.set({31, 0, 0}, model.add(must(block_material("water[level=4]"))));
  const Pixel one_layer = probe_fluid(model, {28, 0.2, 0.5}, {1, 0, 0}).image.pixels[0];
  model.set({32, 0, 0}, model.add(must(block_material("water"))));
  for (const auto& [y, depth] : {std::pair{0.2, 3.0f}, {0.6, 4.0f}}) {
    const Frame frame = probe_fluid(model, {28, y, 0.5}, {1, 0, 0});
    EXPECT_EQ(frame.image.pixels[0], one_layer);
    EXPECT_NEAR(frame.depth.pixels[0], depth, 1e-4f);
  }
  // An eye above the water in its cell is in air.
  EXPECT_EQ(probe_fluid(model, {31.5, 0.6, 0.5}, {-1, 0, 0}).image.pixels[0], kMagenta);
}

TEST(Fluids, ExportsHaveTheLevelsAndStillMergeASea) {
  const TempDir dir;
  for (const char* fluid : {"water", "lava"}) {
    VoxelModel model;
    model.fill({{0, 0, 0}, {19, 0, 19}}, model.add(must(block_material(fluid))));
    must(save(model.snapshot(), dir / "w.cairn", {.overwrite = true}));
    run_line(dir, "convert w.cairn a.glb --force --json").json();
    const FileTriangles triangles = GltfAsset(dir / "a.glb").triangles();
    EXPECT_EQ(triangles.size(), 12);
    for (const FileTriangle& triangle : triangles) {
      for (const auto& corner : triangle.corners) EXPECT_THAT(corner.y, testing::AnyOf(0, 0.875));
    }
  }
}

}  // namespace
}  // namespace cairn
