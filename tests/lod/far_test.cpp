#include <gtest/gtest.h>

#include <numeric>

#include "lod/far_checks.hpp"
#include "lod/worlds.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

TEST(FromAfar, AShellHidesTheSky) {
  Renderer renderer;
  expect_a_shell_hides_the_sky(renderer);
}

TEST(FromAfar, FacesKeepTheirColors) {
  Renderer renderer;
  expect_faces_keep_their_colors(renderer);
}

TEST(FromAfar, FlatSurfacesKeepTheirHeight) {
  Renderer renderer;
  expect_flat_surfaces_keep_their_height(renderer);
}

TEST(FromAfar, ACoastStays) {
  Renderer renderer;
  expect_a_coast_stays(renderer);
}

TEST(FromAfar, ThinThingsKeepTheirWeight) {
  Renderer renderer;
  expect_thin_things_keep_their_weight(renderer);
}

TEST(FromAfar, PixelsAreFilteredAsTheScalarReferenceHasIt) {
  Renderer renderer;
  expect_far_pixels_are_filtered(renderer, 101);
}

TEST(FromAfar, AnAreaIsFilteredAsInTheWholeImage) {
  std::mt19937 random(22);
  const Snapshot world = Internals::snapshot(laddered(random_clutter(random)));
  RenderOptions options{.size = {64, 64}, .camera = Camera{.eye = {60, 50, 40}, .target = {0, 0, 0}}, .lod_pixels = 9};
  Frame whole;
  must(Renderer().draw(world, options, whole));
  ASSERT_LT(whole.pixels_by_tier.at(0), std::reduce(whole.pixels_by_tier.begin(), whole.pixels_by_tier.end()));
  Frame parts{.image = whole.image};
  std::ranges::fill(parts.image.pixels, Pixel{});
  for (const Area area : {Area{0, 0, 64, 32}, Area{0, 32, 32, 64}, Area{32, 32, 99, 99}}) {
    options.area = area;
    must(Renderer().draw(world, options, parts));
  }
  EXPECT_TRUE(parts.image.pixels == whole.image.pixels);
}

}  // namespace
}  // namespace cairn
