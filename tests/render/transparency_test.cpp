#include <gmock/gmock.h>

#include <glm/common.hpp>

#include "base/srgb.hpp"
#include "cairn/blocks.hpp"
#include "formats/files.hpp"
#include "lod/ladder.hpp"
#include "render/reference_caster.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// `layers` must be in the order in which a ray hits them.
Pixel blended(std::vector<Pixel> layers, Pixel behind) {
  const auto linear = [](Pixel p) { return glm::vec3(to_linear(p.r), to_linear(p.g), to_linear(p.b)); };
  glm::vec3 light = linear(behind);
  for (; !layers.empty(); layers.pop_back()) {
    light = glm::mix(light, linear(layers.back()), static_cast<float>(layers.back().a) / 255);
  }
  return {to_srgb(light.r), to_srgb(light.g), to_srgb(light.b)};
}

auto is_near(Pixel expected) {
  return testing::Truly([=](Pixel pixel) { return color_distance(pixel, expected) <= 1; });
}

Pixel pixel_of(const Material& material) {
  const auto [r, g, b] = material.color;
  return {r, g, b, static_cast<std::uint8_t>(std::lround(material.opacity * 255))};
}

Camera close_to(Vec3d target, Face side, Projection projection) {
  const Vec3d eye = target + 90.0 * Vec3d(normal(side));
  return {.eye = eye, .target = target, .projection = projection, .fov_degrees = 2, .height = 3};
}

TEST(Transparency, GlassWaterGlassAcrossChunkBordersBlendInOrderFromSixSides) {
  const Material red = must(block_material("red_stained_glass"));
  const Material water = must(block_material("water"));
  const Material lime = must(block_material("lime_stained_glass"));
  for (int face = 0; face < 6; ++face) {
    VoxelModel model;
    const auto layer = [&](int from, int to, Voxel voxel) {
      Box box{Vec3i(-4), Vec3i(3)};
      box.min[face / 2] = from;
      box.max[face / 2] = to;
      model.fill(box, voxel);
    };
    layer(-35, -30, model.add(red));
    layer(-29, 1, model.add(water));
    layer(2, 31, model.add(must(block_material("water[level=8]"))));
    layer(32, 33, model.add(lime));
    std::vector layers{pixel_of(red), pixel_of(water), pixel_of(lime)};
    if (face % 2 == 1) std::ranges::reverse(layers);
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
      for_each_simd_target([&] {
        const Frame frame = draw_frame(
            model.snapshot(), flat_options(close_to({0, 0, 0}, static_cast<Face>(face), projection), {20, 20}));
        EXPECT_THAT(frame.image.pixels, testing::Each(is_near(blended(layers, kMagenta)))) << face;
        EXPECT_THAT(frame.depth.pixels, testing::Each(testing::FloatNear(face % 2 == 0 ? 55 : 56, 1e-3f)));
      });
    }
  }
}

TEST(Transparency, FromInsideWaterTheRestShowsThroughItAtDepthZero) {
  VoxelModel model;
  model.fill({{-40, -9, -9}, {9, 9, 9}}, Voxel::colored({0, 0, 200}, 100));
  model.fill({{-41, -9, -9}, {-41, 9, 9}}, Voxel::colored({250, 200, 0}));
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    const Frame frame =
        draw_frame(model.snapshot(), flat_options(close_to({-85, 0, 0}, Face::positive_x, projection), {20, 20}));
    EXPECT_THAT(frame.image.pixels, testing::Each(is_near(blended({{0, 0, 200, 100}}, {250, 200, 0}))));
    EXPECT_THAT(frame.depth.pixels, testing::Each(0));
  }
}

TEST(Transparency, ARayStopsAfterManyUnlikeLayers) {
  VoxelModel model;
  for (int x = -200; x < 50; ++x)
    model.fill({{x, -4, -4}, {x, 3, 3}}, Voxel::colored({0, 90, 0}, x % 2 == 0 ? 16 : 17));
  const Frame frame = draw_frame(model.snapshot(),
                                 flat_options(close_to({0, 0, 0}, Face::positive_x, Projection::orthographic), {8, 8}));
  EXPECT_THAT(frame.image.pixels, testing::Each(is_near({0, 90, 0})));
}

TEST(Transparency, FlatWaterShowsNoLineOrGapWhereTiersMeet) {
  constexpr Pixel kBed{200, 180, 90};
  constexpr Pixel kSea{20, 60, 200, 150};
  for (int level = 16; level < 20; ++level) {
    VoxelModel model;
    model.fill({{-8, 0, 0}, {7, 7, 511}}, Voxel::colored({kBed.r, kBed.g, kBed.b}));
    model.fill({{-8, 8, 0}, {7, level, 511}}, Voxel::colored({kSea.r, kSea.g, kSea.b}, kSea.a));
    RenderOptions options = flat_options({.eye = {0, 70, -10}, .target = {0, 8, 110}, .fov_degrees = 36}, {1, 400});
    options.tier.reset();
    options.lod_pixels = 16;
    const Frame frame =
        draw_frame(Internals::snapshot(must(build_ladder(model.state(), LodRule::silhouette))), options);
    EXPECT_GE(std::ranges::count_if(frame.pixels_by_tier, [](std::uint64_t count) { return count > 0; }), 2);
    EXPECT_THAT(frame.image.pixels, testing::Each(is_near(blended({kSea}, kBed)))) << level;
  }
}

TEST(Transparency, VoxGlassBlendsAndVoxLampsGlowInTheProgram) {
  const TempDir folder;
  // Indices 1, 2 and 3 are white, ffffcc and ffff99.
  const IndexedCells cells{{{0, 0, 0}, 1}, {{0, 1, 0}, 1}, {{1, 0, 0}, 2}, {{2, 0, 0}, 3}};
  folder.write("a.vox", vox_file(vox_model({3, 2, 1}, cells) +
                                 vox_chunk("MATL", raw(1) + vox_dict({{"_type", "_glass"}, {"_trans", "0.6"}})) +
                                 vox_chunk("MATL", raw(2) + vox_dict({{"_type", "_emit"}, {"_emit", "1"}}))));
  const auto draw = [&](const char* shading) {
    run_cairn(folder, {"render", "a.vox", "-o", "a.png", "--size=3x1", "--eye=1.5,0.5,9", "--target=1.5,0.5,0",
                       "--ortho-height=1", "--background=000000", "--sun=0,1,-1", "--shading", shading, "--json"})
        .json();
    return decode_png(folder.read("a.png"));
  };
  EXPECT_THAT(draw("flat").pixels[0], is_near(blended({{255, 255, 255, 102}}, {0, 0, 0})));
  const Image lit = draw("lit");
  EXPECT_EQ(lit.pixels[1].r, 255);
  EXPECT_LT(lit.pixels[2].r, 200);
}

TEST(Slice, LeavesOutWhatIsAboveInEveryTierAsCroppingDoes) {
  std::mt19937 random(8);
  const Snapshot world = Internals::snapshot(must(build_ladder(random_obstacles(random).state(), LodRule::silhouette)));
  Renderer renderer;
  for (const int top : {-7, 31, -1, 3}) {
    RenderOptions options = flat_options({.eye = {40, 70, 50}, .target = {0, 0, 0}});
    options.tier = top & 1;
    const Frame cropped = draw_frame(must(world.cropped({{-99, -99, -99}, {99, top, 99}})), options);
    options.slice = top;
    Frame sliced;
    must(renderer.draw(world, options, sliced));
    EXPECT_EQ(differing_pixels(sliced, cropped), 0) << top;
  }
}

}  // namespace
}  // namespace cairn
