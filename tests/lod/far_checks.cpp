#include "lod/far_checks.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "lod/worlds.hpp"
#include "support/results.hpp"
#include "view/frame_plan.hpp"

namespace cairn {
namespace {

constexpr Color kTurf{60, 160, 50};
constexpr Color kSoil{110, 70, 40};
constexpr Voxel kSeaWater = Voxel::colored({0, 60, 200}, 120);

Snapshot with_tiers(const VoxelModel& model) { return Internals::snapshot(laddered(model)); }

Frame drawn_by(FrameRenderer& renderer, const Snapshot& world, const RenderOptions& options) {
  Frame frame;
  must(renderer.draw(world, options, frame));
  return frame;
}

/// A flat orthographic view with a pixel for each voxel, from 100 voxels before `target`.
RenderOptions square_view(Vec3d target, Vec3d facing, int width, int tier) {
  return {.size = {width, width},
          .camera = Camera{.eye = target - 100.0 * facing,
                           .target = target,
                           .up = facing.y != 0 ? Vec3d(0, 0, -1) : Vec3d(0, 1, 0),
                           .projection = Projection::orthographic,
                           .height = static_cast<double>(width)},
          .depth = true,
          .shading = Shading::flat,
          .tier = tier};
}

int farthest_from(const Image& image, Color color) {
  int most = 0;
  for (const Pixel pixel : image.pixels)
    most = std::max({most, std::abs(pixel.r - color.r), std::abs(pixel.g - color.g), std::abs(pixel.b - color.b)});
  return most;
}

/// Each is 128 voxels long, and they are spread out so that they meet the cells of every tier in many ways.
std::array<VoxelModel, 3> poles_cables_and_fences() {
  constexpr Voxel kInk = Voxel::colored({0, 0, 0});
  std::array<VoxelModel, 3> models;
  for (int i = 0; i < 12; ++i) {
    const int z = i * 37 % 101;
    models[0].fill({{43 * i, 0, z}, {43 * i, 127, z}}, kInk);
    for (int step = 0; step < 128; ++step) models[1].set({43 * i + step * (i + 1) / 48, step, z + step / 3}, kInk);
  }
  for (int i = 0; i < 4; ++i) {
    const Vec3i corner(128 * i + i, 0, 37 * i);
    for (int x = 0; x < 96; x += 4) models[2].fill(moved({{x, 0, 0}, {x, 127, 0}}, corner), kInk);
    for (const int y : {20, 101}) models[2].fill(moved({{0, y, 0}, {92, y, 0}}, corner), kInk);
  }
  return models;
}

/// The share of a white background's light that is blocked, summed over the image.
double ink_of(const Frame& frame) {
  double ink = 0;
  for (const float alpha : frame.alpha.pixels) ink += static_cast<double>(alpha);
  return ink;
}

/// The scalar reference of the far filter, for one pixel.
Pixel filtered_pixel(const Image& image, int x, int y) {
  glm::dvec4 sum(0);
  for_each_cell({{-1, -1, 0}, {1, 1, 0}}, [&](Vec3i step) {
    const auto weight = [](int along) {
      return static_cast<double>(along != 0 ? kFarFilterWeight : 1 - 2 * kFarFilterWeight);
    };
    const Pixel near =
        image.at(std::clamp(x + step.x, 0, image.size.width - 1), std::clamp(y + step.y, 0, image.size.height - 1));
    sum += weight(step.x) * weight(step.y) * near.a * glm::dvec4(near.r * near.r, near.g * near.g, near.b * near.b, 1);
  });
  const auto byte = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
  const auto channel = [&](int i) { return byte(std::sqrt(sum[i] / std::max(sum.a, 1e-3))); };
  return {channel(0), channel(1), channel(2), byte(sum.a)};
}

}  // namespace

void expect_far_pixels_are_filtered(FrameRenderer& renderer, int width) {
  std::mt19937 random(21);
  const Snapshot world = with_tiers(random_clutter(random));
  for (const bool transparent : {false, true}) {
    RenderOptions options{
        .size = {width, 150},
        .camera =
            Camera{.eye = {90, 70, 100}, .target = {0, 0, 0}, .projection = Projection::orthographic, .height = 50},
        .background = kTurf,
        .lod_pixels = 8,
        .transparent = transparent};
    const Frame frame = drawn_by(renderer, world, options);
    ASSERT_GT(frame.pixels_by_tier.at(1), 1000);
    options.tier = 1;
    const Image plain = drawn_by(renderer, world, options).image;
    int most = 0;
    for_each_cell({{std::max(width / 2 - 100, 0), 0, 0}, {std::min(width / 2 + 100, width - 1), 149, 0}},
                  [&](Vec3i at) {
                    const Pixel wanted = filtered_pixel(plain, at.x, at.y);
                    const Pixel own = frame.image.at(at.x, at.y);
                    most = std::max({most, std::abs(own.r - wanted.r), std::abs(own.g - wanted.g),
                                     std::abs(own.b - wanted.b), std::abs(own.a - wanted.a)});
                  });
    EXPECT_LE(most, 1) << transparent;
  }
}

void expect_a_shell_hides_the_sky(FrameRenderer& renderer) {
  VoxelModel model;
  const auto is_inside = [](Vec3i cell) { return glm::length(Vec3d(cell) - 0.3) < 37.6; };
  for_each_cell({Vec3i(-40), Vec3i(40)}, [&](Vec3i cell) {
    for (int face = 0; face < 6 && is_inside(cell); ++face) {
      if (!is_inside(cell + normal(static_cast<Face>(face)))) model.set(cell, Voxel::colored(kSoil));
    }
  });
  const Snapshot world = with_tiers(model);
  for (int tier = 1; tier <= 3; ++tier) {
    for (const Vec3d target : {Vec3d(1, 2, 1), Vec3d(-1, -2, 1), Vec3d(-2, 0.3, -1)}) {
      const Frame frame = drawn_by(renderer, world,
                                   {.size = {96, 96},
                                    .camera = Camera{.eye = {0.2, 0.3, 0.1}, .target = target, .fov_degrees = 120},
                                    .shading = Shading::flat,
                                    .tier = tier});
      EXPECT_LE(farthest_from(frame.image, kSoil), 1) << "tier " << tier;
    }
  }
}

void expect_faces_keep_their_colors(FrameRenderer& renderer) {
  for (const bool of_materials : {false, true}) {
    VoxelModel model;
    const Voxel turf = of_materials ? model.add({.color = kTurf}) : Voxel::colored(kTurf);
    const Voxel soil = of_materials ? model.add({.color = kSoil}) : Voxel::colored(kSoil);
    for (int x = 0; x < 32; ++x) {
      model.fill({{x, -16, 0}, {x, 3 * x - 1, 31}}, soil);
      model.fill({{x, 3 * x, 0}, {x, 3 * x, 31}}, turf);
    }
    model.fill({{64, 0, 2}, {95, 31, 2}}, turf);
    model.fill({{64, 0, 3}, {95, 31, 3}}, soil);
    const Snapshot world = with_tiers(model);
    for (int tier = 1; tier <= 3; ++tier) {
      const auto seen = [&](Vec3d target, Vec3d facing) {
        return drawn_by(renderer, world, square_view(target, facing, 32, tier)).image;
      };
      EXPECT_LE(farthest_from(seen({16, 50, 16}, {0, -1, 0}), kTurf), 1) << "the slope in tier " << tier;
      EXPECT_LE(farthest_from(seen({80, 16, 0}, {0, 0, 1}), kTurf), 1) << "the wall in tier " << tier;
      EXPECT_LE(farthest_from(seen({80, 16, 0}, {0, 0, -1}), kSoil), 1) << "the wall in tier " << tier;
    }
  }
}

void expect_flat_surfaces_keep_their_height(FrameRenderer& renderer) {
  // There are 16 terraces of each kind, at every height within a cell of tier 4.
  VoxelModel model;
  const auto top_of = [](int x, int z) { return 17 + x / 16 * 7 % 16 + (z < 16 ? 0 : 16); };
  for (int x = 0; x < 256; x += 16) {
    model.fill({{x, 0, 0}, {x + 15, top_of(x, 0) - 1, 15}}, Voxel::colored(kTurf));
    model.fill({{2 * x, 16, 32}, {2 * x + 15, top_of(x, 32) - 1, 47}}, kSeaWater);
  }
  const Snapshot world = with_tiers(model);
  double worst = 0;
  for (int tier = 1; tier <= 4; ++tier) {
    for (int x = 0; x < 256; x += 16) {
      for (const Vec3d middle : {Vec3d(x + 8, top_of(x, 0), 8), Vec3d(2 * x + 8, top_of(x, 32), 40)}) {
        const Frame above = drawn_by(renderer, world, square_view(middle, {0, -1, 0}, 2, tier));
        const double error = std::abs(static_cast<double>(above.depth.pixels[0]) - 100);
        worst = std::max(worst, std::ldexp(error, -tier));
        EXPECT_LE(error, tier <= 3 ? 0.01 : 1.01) << "tier " << tier << " at " << middle.x << ", " << middle.z;
      }
    }
  }
  // From the side, the outline is that of full detail.
  const auto outline = [&](int tier) {
    RenderOptions options = square_view({64, 24, 0}, {0, 0, 1}, 128, tier);
    std::vector<bool> covered;
    for (const float depth : drawn_by(renderer, world, options).depth.pixels) covered.push_back(depth < 200);
    return covered;
  };
  for (int tier = 1; tier <= 3; ++tier) EXPECT_TRUE(outline(tier) == outline(0)) << "tier " << tier;
  fmt::print(stderr, "Greatest error in height: {:.3f} of a cell\n", worst);
}

void expect_a_coast_stays(FrameRenderer& renderer) {
  double worst = 0;
  for (const int sea : {17, 20, 22, 24}) {
    VoxelModel model;
    for_each_cell({{24, 0, 0}, {103, 0, 63}}, [&](Vec3i foot) {
      const int height = sea + (foot.x + foot.z / 4) / 8 - 9;
      for (int y = sea - 9; y < std::max(sea, height); ++y)
        model.set({foot.x, y, foot.z}, y < height ? Voxel::colored({255, 0, 0}) : kSeaWater);
    });
    const Snapshot world = with_tiers(model);
    const auto shore = [&](int tier) {
      const Image image = drawn_by(renderer, world, square_view({64, 24, 32}, {0, -1, 0}, 64, tier)).image;
      return static_cast<double>(std::ranges::count_if(image.pixels, [](Pixel pixel) { return pixel.b > 40; })) / 64;
    };
    for (int tier = 1; tier <= 3; ++tier) worst = std::max(worst, std::ldexp(std::abs(shore(tier) - shore(0)), -tier));
  }
  EXPECT_LE(worst, 0.75);
  fmt::print(stderr, "Greatest move of a coast: {:.2f} of a cell\n", worst);
}

void expect_thin_things_keep_their_weight(FrameRenderer& renderer) {
  double least = 1;
  double most = 1;
  for (int kind = 0; const VoxelModel& model : poles_cables_and_fences()) {
    const Snapshot world = with_tiers(model);
    for (const double distance : {700.0, 1300.0, 2500.0, 4800.0}) {
      const Vec3d middle(256, 64, 50);
      RenderOptions options{.size = {192, 64},
                            .camera = Camera{.eye = middle + distance * glm::normalize(Vec3d(0.3, 0.25, 1)),
                                             .target = middle,
                                             .fov_degrees = 18},
                            .shading = Shading::flat,
                            .radiance = true,
                            .transparent = true};
      const double ink = ink_of(drawn_by(renderer, world, options));
      options.tier = 0;
      options.samples = 64;
      Renderer reference;
      const double ratio = ink / ink_of(drawn_by(reference, world, options));
      EXPECT_TRUE(ratio >= 0.7 && ratio <= 1.4) << ratio << " for kind " << kind << " at " << distance;
      least = std::min(least, ratio);
      most = std::max(most, ratio);
    }
    ++kind;
  }
  fmt::print(stderr, "Ink of thin things: {:.2f} to {:.2f} times that of full detail\n", least, most);
}

}  // namespace cairn
